//! What a class has got right and wrong so far, and so what is still worth asking.

use std::collections::HashMap;

use crate::fboard::{Move, Refusal, Side, State};
use crate::grading::fboard::model::call::{Call, Method, Script};
use crate::grading::fboard::model::oracle::{Mistake, Oracle, Symptom};
use crate::grading::fboard::model::rule::Rule;
use crate::grading::fboard::model::step::{Expected, Sort, Step, sort};
use crate::square::{Coordinates, Square};

/// The running account of an exam.
pub struct Record {
    /// By rule, in the order of [`Rule::ALL`]: whether an answer has shown the class to keep it.
    kept: [bool; Rule::ALL.len()],
    /// By side, source and target: whether the move was ever made.
    made: Box<[[[bool; 64]; 64]; 2]>,
    /// The legal moves that went wrong.
    failed: Vec<Move>,
    wrong: HashMap<Sort, usize>,
    /// By rule, method and whether the call was a legal move: how often it cost the process.
    fatal: HashMap<(Rule, Method, bool), usize>,
    /// The methods that are no longer called.
    pub dropped: Vec<Method>,
}

impl Record {
    pub fn new() -> Self {
        Self {
            kept: [false; Rule::ALL.len()],
            made: Box::new([[[false; 64]; 64]; 2]),
            failed: Vec::new(),
            wrong: HashMap::new(),
            fatal: HashMap::new(),
            dropped: Vec::new(),
        }
    }

    #[inline]
    pub fn right(&mut self, step: Step) {
        let mut keeps = |rule, shown: bool| {
            self.kept[slot(rule)] |= shown;
        };
        match step.expected {
            Expected::Move(legal @ Move { side, from, to }) => {
                keeps(Rule::Moves(side), true);
                keeps(
                    Rule::NoTurns,
                    step.board.last_move.is_some_and(|last| last.side == legal.side),
                );
                keeps(Rule::BoardUpdates, step.trail() != [false; 2]);
                keeps(Rule::Independent, step.call.board > 0);
                self.made[side as usize][from.index()][to.index()] = true;
            }
            Expected::Refusal(Refusal::NotDiagonal | Refusal::Backwards) => {
                keeps(Rule::NoSideEffects, true);
            }
            Expected::State(State::Unfinished) => keeps(Rule::ReturnValues, true),
            Expected::Refusal(_) | Expected::State(_) => keeps(step.rule(), true),
            Expected::Board => keeps(Rule::Start, true),
        }
    }

    pub fn wrong(&mut self, mistake: &Mistake) {
        let step = mistake.step;
        if let Symptom::Fatal(_) = mistake.symptom {
            *self.fatal.entry((mistake.rule, step.call.method(), step.builds())).or_default() += 1;
        }
        match (step.expected, sort(step)) {
            _ if mistake.symptom == Symptom::Value => {}
            (_, Some(sort)) => *self.wrong.entry(sort).or_default() += 1,
            (Expected::Move(legal), _) if !self.failed.contains(&legal) => self.failed.push(legal),
            _ => {}
        }
    }

    /// Whether `side` has ever made a legal move.
    pub fn moves(&self, side: Side) -> bool {
        self.kept[slot(Rule::Moves(side))]
    }

    /// Whether the answers so far put `rule` to a real test. Refusing proves nothing about a
    /// method that refuses everything.
    pub fn has_tried(&self, rule: Rule) -> bool {
        let moves = Side::BOTH.map(|side| self.moves(side));
        self.kept[slot(rule)]
            && match rule {
                Rule::Start
                | Rule::Occupied
                | Rule::OffBoardTarget
                | Rule::GameOver
                | Rule::NoSideEffects => moves == [true; 2],
                Rule::OwnPiece | Rule::OffBoardSource => self.moves(Side::O),
                _ => moves != [false; 2],
            }
    }

    /// Whether any legal move has gone wrong.
    pub fn has_obstacles(&self) -> bool {
        !self.failed.is_empty()
    }

    /// Whether a legal move is worth making: neither it nor its direction has only ever failed.
    pub fn allows(&self, step: Move) -> bool {
        let made =
            |from: Square, to: Square| self.made[step.side as usize][from.index()][to.index()];
        let heading = |step: Move| -> Coordinates { step.from.step_to(step.to) };
        let direction_works = || {
            Square::all().any(|from| {
                Square::new(from.offset(heading(step))).is_some_and(|to| made(from, to))
            })
        };
        let direction_failed = || {
            self.failed
                .iter()
                .any(|&other| other.side == step.side && heading(other) == heading(step))
        };
        made(step.from, step.to)
            || !self.failed.contains(&step) && (!direction_failed() || direction_works())
    }

    /// `script`, less the calls that have already shown all that they can. It ends where a move
    /// that later calls need has to go.
    pub fn prune(&self, oracle: &Oracle, script: Script) -> Script {
        if self.wrong.is_empty() && self.fatal.is_empty() && self.dropped.is_empty() {
            return script;
        }
        let spent = |step: Step| {
            let method = step.call.method();
            // Many calls depend on the legal moves, so those get more chances.
            let lives = if matches!(step.expected, Expected::Refusal(_)) { 2 } else { 6 };
            self.dropped.contains(&method)
                || !self.fatal.is_empty()
                    && self.fatal.get(&(step.rule(), method, step.builds())) >= Some(&lives)
                || sort(step).is_some_and(|sort| self.wrong.get(&sort) >= Some(&8))
        };
        let steps = oracle.follow(&script).map(|step| (step, spent(step)));
        let alive = steps.take_while(|&(step, spent)| !(spent && step.builds()));
        alive.filter_map(|(step, spent)| (!spent).then_some(step.call)).collect::<Vec<Call>>()
    }
}

#[inline]
fn slot(rule: Rule) -> usize {
    Rule::ALL.iter().take_while(|&&other| other != rule).count()
}
