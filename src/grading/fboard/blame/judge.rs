//! Goes through a script call by call, and judges what each did apart from what it answered.

use super::{Charge, Grid, Reading, Seen, Symptom};
use crate::fboard::{Move, Position, Refusal, Side, State};
use crate::grading::Answer;
use crate::grading::fboard::model::{
    BOARDS, Board, Call, Expected, Method, Rule, RuleSet, Step, follow, wrapped,
};
use crate::square::{Coordinates, Square, SquareSet};

/// A call that went wrong, and what that is put down to.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    /// The call's place in its script.
    pub index: usize,
    pub step: Step,
    pub answer: Answer,
    pub charge: Charge,
    /// The place of the call that the charge is about.
    pub blamed: usize,
    /// The student's own grid, before the call and after.
    pub grids: Option<[Grid; 2]>,
    /// Whether the board may now differ from ours, so that later answers mean nothing.
    pub derails: bool,
}

/// All that one script showed.
#[derive(Default)]
pub struct Verdict {
    /// Up to the first that derails.
    pub mistakes: Vec<Mistake>,
    /// The calls that did the right thing, and not by luck.
    pub kept: Vec<Step>,
    /// The other calls that were judged.
    pub doubted: Vec<Step>,
    /// The legal move that the script did not get past.
    pub obstacle: Option<(Board, Move)>,
    /// The first call that damaged the grid, what it would be charged with, and the squares.
    pub suspect: Option<(usize, Charge, SquareSet)>,
    /// The first move onto a damaged square, after how many of the kept calls.
    pub trespass: Option<(usize, Board, Move)>,
}

/// What is known of one of a script's boards.
#[derive(Clone, Copy)]
struct History {
    /// By square: the call that made it wrong, if it is.
    culprits: [Option<(usize, Charge)>; 64],
    damaged: SquareSet,
    last_move: Option<(Board, Move)>,
    /// The crash of the last legal move, if it had one after it was made.
    crash: Option<(usize, Charge)>,
}

const NEW: History =
    History { culprits: [None; 64], damaged: SquareSet::EMPTY, last_move: None, crash: None };

/// What to make of one call.
#[derive(Default)]
struct Ruling {
    /// A fault in the answer alone: the board is as it should be.
    harmless: Option<Charge>,
    /// A fault in what it did.
    harmful: Option<Charge>,
    /// Whether it was seen to do the right thing.
    is_kept: bool,
}

impl Ruling {
    fn harmful(charge: Charge) -> Self {
        Self { harmful: Some(charge), ..Self::default() }
    }
}

/// Judges a script that ran on boards which begin at `start`.
pub fn judge(reading: &Reading, start: Position, script: &[Call], transcript: &[Seen]) -> Verdict {
    let mut verdict = Verdict::default();
    let mut histories = [NEW; BOARDS];
    for (index, (step, seen)) in follow(start, script).zip(transcript).enumerate() {
        let history = &mut histories[step.call.slot()];
        let ruling = Judge { reading, history, step, seen }.rule();
        let answer = seen.answer;
        let mistake = |(blamed, charge), derails| {
            let grids = reading.grid(&seen.before).zip(reading.grid(&seen.after)).map(Into::into);
            Mistake { index, step, answer, charge, blamed, grids, derails }
        };
        if let Some(charge) = ruling.harmless {
            verdict.mistakes.push(mistake((index, charge), false));
        }
        if let Expected::Move(mv) = step.expected {
            if history.damaged.contains(mv.to) {
                verdict.trespass.get_or_insert((verdict.kept.len(), step.board, mv));
            }
            history.last_move = Some((step.board, mv));
            history.crash =
                ruling.harmless.filter(|it| it.symptom.is_failure()).map(|it| (index, it));
        }
        if ruling.is_kept && !history.may_be_luck(step) {
            verdict.kept.push(step);
        } else {
            verdict.doubted.push(step);
        }
        if let Some(charge) = ruling.harmful {
            let is_illegal = matches!(step.expected, Expected::Refusal(_));
            verdict.obstacle = history.last_move.filter(|_| !is_illegal);
            verdict
                .mistakes
                .push(mistake(history.culprit(step, charge).unwrap_or((index, charge)), true));
            break;
        }
        history.update(reading, index, step, seen);
        if let Some((_, charge)) = history.first_culprit(history.damaged) {
            verdict.suspect.get_or_insert((index, charge, history.damaged));
        }
    }
    verdict
}

impl History {
    fn update(&mut self, reading: &Reading, index: usize, step: Step, seen: &Seen) {
        let method = step.call.method();
        let culprit = match (step.expected, method) {
            (Expected::Board, _) => {
                *self = NEW;
                Charge::new(Rule::Start, method, Symptom::Damage)
            }
            (Expected::Move(mv), _) if seen.after == seen.before => {
                // Two wrong writes can cancel out.
                Charge::new(Rule::Moves(mv.side), method, Symptom::NotMade)
                    .unless(Rule::BoardUpdates)
            }
            (Expected::Move(_), _) => Charge::new(Rule::BoardUpdates, method, Symptom::Damage),
            _ => Charge::new(Rule::NoSideEffects, method, Symptom::Damage),
        };
        let damaged = reading.differences(&seen.after, step.board_after().position);
        for square in (damaged - self.damaged).iter() {
            self.culprits[square.index()] = Some((index, culprit));
        }
        self.damaged = damaged;
    }

    /// Whether a refusal or a trap may owe more to a damaged square than to the rule.
    fn may_be_luck(&self, step: Step) -> bool {
        let squares = step.squares().without(step.board.position.x());
        matches!(step.expected, Expected::Refusal(_) | Expected::State(State::OWon))
            && !(squares & self.damaged).is_empty()
    }

    /// The earlier call to blame, if a wrong answer is right for the board as it really is.
    ///
    /// ```text
    /// fb.move_o(7, 0, 6, 1)    True, but the grid keeps an o on (7, 0)
    /// ...
    /// fb.move_x(7, 0)          False, and rightly so for that grid: move_o is to blame
    /// ```
    fn culprit(&self, step: Step, charge: Charge) -> Option<(usize, Charge)> {
        let position = step.board.position;
        if position.state() != State::Unfinished && self.crash.is_some() {
            return self.crash;
        }
        let x = SquareSet::EMPTY.with(position.x());
        let [from, to] = step.ends().map_or([x, x], |ends| ends.map(wrapped));
        let ways_out = position.targets(Side::X, position.x());
        let telling = match (charge.symptom, step.expected) {
            (Symptom::Refused, _) | (Symptom::Accepted, Expected::Refusal(Refusal::Occupied)) => {
                from | to
            }
            (Symptom::Accepted, Expected::Refusal(Refusal::NoPiece)) => from,
            (Symptom::Accepted, Expected::Refusal(Refusal::NotDiagonal)) => from & x,
            (Symptom::EarlyWin, _) if (ways_out - self.damaged).is_empty() => ways_out,
            (Symptom::MissedWin, Expected::State(State::OWon)) => step.squares(),
            (Symptom::EarlyWin | Symptom::MissedWin, _) => x,
            _ => SquareSet::EMPTY,
        };
        self.first_culprit(telling)
    }

    fn first_culprit(&self, squares: SquareSet) -> Option<(usize, Charge)> {
        (squares & self.damaged).iter().find_map(|square| self.culprits[square.index()])
    }
}

struct Judge<'a> {
    reading: &'a Reading,
    history: &'a History,
    step: Step,
    seen: &'a Seen,
}

impl Judge<'_> {
    fn charge(&self, rule: Rule, symptom: Symptom) -> Charge {
        Charge::new(rule, self.step.call.method(), symptom)
    }

    fn rule(&self) -> Ruling {
        let step = self.step;
        match (self.seen.answer, step.expected, step.call.method(), step.ends()) {
            (Answer::Fatal(how), ..) => Ruling::harmful(self.failure(Symptom::Fatal(how))),
            (Answer::Raised(digest), ..) => self.crash(digest),
            (_, Expected::Move(mv), ..) => self.legal_move(mv),
            (_, Expected::Refusal(_), Method::Move(side), Some(ends)) => {
                self.illegal_move(side, ends)
            }
            (_, Expected::State(state), ..) => self.state(state),
            _ => Ruling { is_kept: true, ..Ruling::default() },
        }
    }

    /// The charge for a call that gave no answer. Of several reasons to refuse a move, only a
    /// square off the board is likely to cause that.
    fn failure(&self, symptom: Symptom) -> Charge {
        let off_board = [Rule::OffBoardSource, Rule::OffBoardTarget].into_iter();
        let unless = off_board.filter(|&rule| self.step.other_reasons().contains(rule)).collect();
        Charge { unless, ..self.charge(self.step.rule(), symptom) }
    }

    /// ```text
    /// fb.move_o(7, 0, 6, 1)    IndexError, and the o is on (6, 1): the test for a win crashed
    /// fb.move_o(8, 0, 7, 1)    IndexError, and nothing moved: the move should have been refused
    /// ```
    fn crash(&self, digest: u32) -> Ruling {
        let Self { reading, step, seen, .. } = *self;
        let raised = self.failure(Symptom::Raised(digest));
        match step.expected {
            Expected::Move(mv)
                if reading.arrived(mv.side, mv.to.coordinates(), seen) == Some(true) =>
            {
                let win = Rule::for_state(step.board_after().position.state());
                let charge = self
                    .charge(win.unwrap_or(Rule::Wins(Side::O)), Symptom::RaisedAfterMove(digest));
                let damaged = reading.differences(&seen.after, step.board_after().position);
                if (damaged - self.history.damaged).is_empty() {
                    Ruling { harmless: Some(charge), harmful: None, is_kept: true }
                } else {
                    Ruling::harmful(charge)
                }
            }
            Expected::Refusal(_) if self.is_carried_out() => Ruling::harmful(self.acceptance()),
            _ if step.builds() || seen.after != seen.before => Ruling::harmful(raised),
            _ => Ruling { harmless: Some(raised), ..Ruling::default() },
        }
    }

    /// Whether an illegal move was made as fully as the class makes any.
    fn is_carried_out(&self) -> bool {
        let (Method::Move(side), Some([from, to])) = (self.step.call.method(), self.step.ends())
        else {
            return false;
        };
        let has_left =
            self.reading.has_left(from, self.seen) || self.reading.leaves_trail[side as usize];
        // No list takes an index past its end for one of its squares.
        let is_indexable = from.0 < 8 && from.1 < 8;
        has_left && is_indexable && self.reading.arrived(side, to, self.seen) == Some(true)
    }

    /// The charge for an answer that is neither True nor False, or that belies what was done.
    fn misreport(&self, moved: bool) -> Option<Charge> {
        let symptom = if moved { Symptom::MovedUnreported } else { Symptom::Value };
        (self.seen.answer != Answer::Bool(moved)).then(|| self.charge(Rule::ReturnValues, symptom))
    }

    /// ```text
    /// fb.move_x(1, 4)    None, and x is on (1, 4): only the answer is wrong
    /// fb.move_x(1, 4)    None, and x is on (0, 3): the answer is wrong, and the move was refused
    /// ```
    fn legal_move(&self, mv: Move) -> Ruling {
        let (step, seen) = (self.step, self.seen);
        let wins = step.rule() != Rule::Moves(mv.side);
        let has_changed = seen.after != seen.before;
        // If a piece already seems to stand on the target, a change to the grid need be no move.
        let would_show = seen.answer == Answer::Bool(true) || !self.history.damaged.contains(mv.to);
        let moved = would_show && (self.reading.moved(mv.side, seen) || wins && has_changed);
        if moved || seen.answer == Answer::Bool(true) {
            // A right answer is never a fault, but with no move behind it, it is no evidence either.
            return Ruling { harmless: self.misreport(true), harmful: None, is_kept: moved };
        }
        let unless = if wins { RuleSet::EMPTY.with(Rule::Moves(mv.side)) } else { RuleSet::EMPTY };
        let refused = Charge { unless, ..self.charge(step.rule(), Symptom::Refused) };
        Ruling { harmless: self.misreport(false), ..Ruling::harmful(refused) }
    }

    /// ```text
    /// fb.move_x(1, 3)    True, and x is on (1, 3): the move was accepted
    /// fb.move_x(1, 3)    True, and x is on (0, 3): only the answer is wrong
    /// ```
    fn illegal_move(&self, side: Side, [from, to]: [Coordinates; 2]) -> Ruling {
        let Self { reading, seen, .. } = *self;
        let grid = reading.grid(&seen.before).unwrap_or_default();
        let is_onto_own = !(grid.of(side) & wrapped(to)).is_empty();
        // After an answer that means no, a change to the board is a side effect and not a move.
        let may_mean_yes = Some(seen.answer) == reading.says_yes[side as usize];
        let moved = match (seen.answer, reading.arrived(side, to, seen)) {
            (Answer::Bool(false), _) => may_mean_yes && self.is_carried_out(),
            (Answer::Bool(true), _) | (_, None) => reading.moved(side, seen),
            (_, Some(has_arrived)) => has_arrived && (may_mean_yes || !is_onto_own),
        };
        let accepted = |unless| Ruling::harmful(self.acceptance().unless(unless));
        if moved && is_onto_own && seen.answer != Answer::Bool(true) {
            // On the grid, that looks just like a refusal which loses the piece.
            return accepted(Rule::NoSideEffects);
        }
        if moved {
            return Ruling::harmful(self.acceptance());
        }
        // To move nothing, or a piece onto its like, may leave a grid just as it was. And a move
        // onto a damaged square may be legal on that grid.
        let would_show = Square::new(from)
            .is_some_and(|from| (grid.of(side) - self.history.damaged).contains(from))
            && !is_onto_own
            && (self.history.damaged & wrapped(to)).is_empty();
        if seen.answer == Answer::Bool(true) && !would_show {
            return accepted(Rule::ReturnValues);
        }
        // A class that leaves a trail, and gives this answer for a move too, may have made one.
        let may_have_moved = may_mean_yes && is_onto_own && reading.leaves_trail[side as usize];
        Ruling { harmless: self.misreport(false), harmful: None, is_kept: !may_have_moved }
    }

    /// The charge for an illegal move that was made. Any other reason to refuse it may be the real
    /// fault. So may a win that was never noticed, if the state cannot be asked.
    fn acceptance(&self) -> Charge {
        let mut unless = self.step.other_reasons();
        if self.step.rule() == Rule::GameOver && !self.reading.new_state.is_some_and(says_something)
        {
            unless = unless.with(Rule::ReturnValues);
        }
        Charge { unless, ..self.charge(self.step.rule(), Symptom::Accepted) }
    }

    /// A class that has words of its own for the state is still judged by what it means.
    fn state(&self, right: State) -> Ruling {
        let (answer, new_state) = (self.seen.answer, self.reading.new_state);
        let proper_words = matches!(new_state, Some(Answer::State(_)));
        let last_side = self.step.board.last_side();
        let said = match answer {
            _ if Some(answer) == new_state => Some(State::Unfinished),
            Answer::State(state) => Some(state),
            _ if proper_words => None,
            _ if right != State::Unfinished => Some(right),
            _ => last_side.map(|side| if side == Side::X { State::XWon } else { State::OWon }),
        };
        let rule = match (answer, Rule::for_state(right)) {
            (Answer::State(_), _) => Rule::Start,
            (_, Some(win)) if proper_words => win,
            _ => Rule::ReturnValues,
        };
        let wrong_word = self.charge(rule, Symptom::Value);
        let Some(said) = said.filter(|&said| said != right) else {
            let harmless = (answer != Answer::State(right)).then_some(wrong_word);
            return Ruling { harmless, harmful: None, is_kept: true };
        };
        if !says_something(answer) {
            return Ruling { harmless: Some(wrong_word), ..Ruling::default() };
        }
        match (Rule::for_state(right), Rule::for_state(said)) {
            (Some(win), other) => Ruling::harmful(Charge {
                unless: other.into_iter().collect(),
                ..self.charge(win, Symptom::MissedWin)
            }),
            (None, win) => Ruling::harmful(self.charge(win.unwrap_or(rule), Symptom::EarlyWin)),
        }
    }
}

fn says_something(answer: Answer) -> bool {
    answer.is_value() && answer != Answer::Nothing
}
