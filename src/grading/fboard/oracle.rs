//! The model of `FBoard` as an oracle for the engine.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::data::{BoardDamage, STATE, list_changes, list_facts, list_members_used};
use super::model::{
    Action, BOARDS, Board, BoardMethod, Call, Expected, ModelStep, Rule, Script, follow,
    is_on_one_board,
};
use crate::fboard::{Move, Position, Side};
use crate::grading::engine::{
    CallKind, Effect, Member, Oracle, Outline, Profile, RuleId, Step, StepScript,
};
use crate::grading::{Answer, Fact, Request};

/// The rules of the game itself. The engine adds those that every game has.
const RULES: [Rule; 11] = [
    Rule::GameOver,
    Rule::OffBoardSource,
    Rule::OffBoardTarget,
    Rule::OwnPiece,
    Rule::Moves(Side::X),
    Rule::Moves(Side::O),
    Rule::Occupied,
    Rule::NoTurns,
    Rule::BoardUpdates,
    Rule::Wins(Side::X),
    Rule::Wins(Side::O),
];

/// Numbers each value by the order in which it first comes up.
type Numbered<T> = IndexSet<T, FxBuildHasher>;

#[derive(Default)]
pub struct BoardOracle {
    outline: Outline,
    games: Vec<Vec<Step>>,
    interleaved: Vec<StepScript>,
    actions: Numbered<Action>,
    profiles: Numbered<Profile>,
    /// The positions, of which the first has the number 1. A shortened script meets new ones.
    boards: RefCell<Numbered<Board>>,
    effects: FxHashMap<(u32, u32), Effect>,
}

impl BoardOracle {
    /// An oracle whose games are these scripts.
    pub fn new(start: Position, scripts: &[Script]) -> Self {
        let mut oracle = Self::default();
        oracle.number_board(Board::new(start));
        for script in scripts {
            // The index of the game that each board is playing.
            let mut current = [0; BOARDS];
            let mut steps = Vec::new();
            for model in follow(start, script) {
                let game = &mut current[model.call.slot()];
                if model.call.action == Action::New {
                    *game = oracle.games.len();
                    oracle.games.push(Vec::new());
                }
                let step = oracle.add_step(model);
                oracle.games[*game].push(step);
                steps.push((model.call.request()[1], step));
            }
            oracle.interleaved.extend((!is_on_one_board(script)).then_some(steps));
        }
        oracle.outline.rules = RULES.map(|rule| rule.name().into()).into();
        oracle.outline.core_games = oracle.games.len();
        oracle
    }

    fn add_step(&mut self, model: ModelStep) -> Step {
        let call = to_u32(self.actions.insert_full(model.call.action).0);
        let profile = self.profiles.insert_full(describe_call(model)).0;
        if model.changes_state() {
            let is_new = model.call.action == Action::New;
            let position = if is_new { 0 } else { self.number_board(model.board) };
            self.effects.entry((position, call)).or_insert_with(|| describe_effect(model));
        }
        self.make_step(model, call, profile)
    }

    fn make_step(&self, model: ModelStep, call: u32, profile: usize) -> Step {
        let (board, answer) = (model.board, model.expected.answer());
        let undo =
            |mv: Move| Board::new(board.position.after(Move { from: mv.to, to: mv.from, ..mv }));
        let earlier = board.last_move.map(|mv| undo(mv).step(model.call).expected.answer());
        Step {
            call,
            question: call,
            answer,
            profile,
            position: self.number_board(model.board_after()),
            depends_on_last_move: earlier.is_some_and(|it| it != answer),
        }
    }

    fn number_board(&self, board: Board) -> u32 {
        to_u32(self.boards.borrow_mut().insert_full(board).0 + 1)
    }
}

impl Oracle for BoardOracle {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn games(&self) -> &[Vec<Step>] {
        &self.games
    }

    fn profile(&self, step: Step) -> &Profile {
        &self.profiles[step.profile]
    }

    fn look_up(&self, position: u32, call: u32) -> Option<Step> {
        let action = *self.actions.get_index(call as usize)?;
        let board = if action == Action::New { 0 } else { position.checked_sub(1)? };
        let model = self.boards.borrow().get_index(board as usize)?.step(action.into());
        // A shorter script needs only the right rules, and not the right squares.
        let wanted = describe_call(model);
        let has_same_rules = |it: &Profile| {
            (it.method, &it.reasons, &it.effects)
                == (wanted.method, &wanted.reasons, &wanted.effects)
        };
        let known = self.profiles.get_index_of(&wanted);
        let profile = known.or_else(|| self.profiles.iter().position(has_same_rules))?;
        Some(self.make_step(model, call, profile))
    }

    fn effect(&self, position: u32, call: u32) -> Option<&Effect> {
        self.effects.get(&(position, call))
    }

    fn request(&self, slot: i8, step: Step) -> Request {
        Call { board: slot.unsigned_abs(), action: self.actions[step.call as usize] }.request()
    }

    fn interleaved_games(&self) -> &[StepScript] {
        &self.interleaved
    }

    fn is_read_exactly(&self, member: Member) -> bool {
        member != STATE
    }

    fn rule_reported_by(&self, answer: Answer) -> Option<RuleId> {
        let Answer::State(state) = answer else { return None };
        Rule::for_state(state).map(number_rule)
    }

    fn rule_tested_after_moves(&self) -> Option<RuleId> {
        Some(number_rule(Rule::Wins(Side::O)))
    }
}

fn to_u32(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}

fn number_rule(rule: Rule) -> RuleId {
    RULES.iter().take_while(|&&other| other != rule).count()
}

fn describe_call(step: ModelStep) -> Profile {
    let (mut reasons, mut effects) = (Vec::new(), Vec::new());
    let kind = match step.expected {
        Expected::Board => CallKind::Move,
        Expected::Move(mv) => {
            effects.extend([Rule::Moves(mv.side), Rule::BoardUpdates]);
            // A class that insists on turns may let either side begin.
            let is_in_turn = step.board.last_side() == Some(mv.side.other());
            effects.extend((!is_in_turn).then_some(Rule::NoTurns));
            effects.extend(Rule::for_state(step.board_after().position.state()));
            CallKind::Move
        }
        Expected::Refusal(_) => {
            let others = step.other_reasons();
            reasons.push(step.rule());
            reasons.extend(RULES.into_iter().filter(|&rule| others.contains(rule)));
            CallKind::Refusal
        }
        Expected::State(_) => CallKind::Query,
    };
    let method = match step.call.method() {
        BoardMethod::New => 0,
        BoardMethod::State => 1,
        BoardMethod::Move(side) => 2 + side as usize,
    };
    let [reasons, effects] = [reasons, effects].map(|it| it.into_iter().map(number_rule).collect());
    Profile { kind, method, reasons, effects, members: Some(list_members_used(step)) }
}

fn describe_effect(step: ModelStep) -> Effect {
    let describe = |board: Board| {
        let state = Fact { member: STATE, slot: STATE, value: board.position.state() as u32 };
        [list_facts(board.position, BoardDamage::default()), vec![state]].concat()
    };
    let is_new = step.call.action == Action::New;
    let before = if is_new { Vec::new() } else { describe(step.board) };
    let change = list_changes(&before, &describe(step.board_after()));
    let squares = change.made_false.iter().map(|it| it.slot).filter(|&slot| slot != STATE);
    let mut written = vec![(number_rule(Rule::BoardUpdates), squares.collect())];
    let win = Rule::for_state(step.board_after().position.state());
    written.extend(win.map(|rule| (number_rule(rule), vec![STATE])));
    Effect { change, written }
}
