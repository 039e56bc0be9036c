//! Which rules the calls have shown to be kept.

use std::collections::BTreeMap;

use crate::fboard::{Position, Side, State};
use crate::grading::fboard::blame::Charges;
use crate::grading::fboard::model::{
    Call, CallCategory, Expected, Method, Rule, RuleSet, Script, Step, follow, is_on_one_board,
};
use crate::square::SquareSet;

/// A method that moves to this many squares knows more than a few moves by heart. So does one that
/// moves to a third of those that it can.
const MANY_TARGETS: usize = 10;

/// What the calls that went right add up to.
#[derive(Default)]
pub struct Evidence {
    /// By side: the rules that a call of its method has kept, or for a win the state.
    verified: [RuleSet; 2],
    /// By side: the squares that it has moved to.
    targets: [SquareSet; 2],
    has_state: bool,
    /// Whether an o has been refused the square of another.
    keeps_o_apart: bool,
    /// Whether one has tried, and was not seen to be refused. On a grid, an o that lands on another
    /// can look just like some other fault.
    may_stack_o: bool,
}

impl Evidence {
    /// What a correct class shows on these scripts. No more than that is asked of any.
    pub fn ideal(start: Position, scripts: &[Script]) -> Self {
        let mut ideal = Self::default();
        scripts.iter().flat_map(|script| follow(start, script)).for_each(|step| ideal.add(step));
        ideal
    }

    /// Counts a call that did the right thing.
    pub fn add(&mut self, step: Step) {
        let mut verify = |side: Side, rule| {
            self.verified[side as usize] = self.verified[side as usize].with(rule);
        };
        match (step.expected, step.call.method()) {
            (Expected::Move(mv), _) => {
                if step.board.last_side() == Some(mv.side) {
                    verify(mv.side, Rule::NoTurns);
                }
                if step.trail() != [false; 2] {
                    verify(mv.side, Rule::BoardUpdates);
                }
                if step.call.board > 0 {
                    verify(mv.side, Rule::Independent);
                }
                self.targets[mv.side as usize] = self.targets[mv.side as usize].with(mv.to);
            }
            // With a second reason to refuse, there is no telling which one the class had.
            (Expected::Refusal(_), Method::Move(side)) if step.other_reasons().is_empty() => {
                verify(side, step.rule());
                verify(side, Rule::NoSideEffects);
                self.keeps_o_apart |= is_o_onto_o(step);
            }
            (Expected::State(State::XWon), _) => verify(Side::X, step.rule()),
            (Expected::State(State::OWon), _) => verify(Side::O, step.rule()),
            (Expected::State(State::Unfinished), _) => self.has_state = true,
            _ => {}
        }
    }

    /// Counts a call that was not seen to do the right thing.
    pub fn add_inconclusive(&mut self, step: Step) {
        self.may_stack_o |= is_o_onto_o(step);
    }

    /// Whether a side's method tells legal moves from illegal ones at all. Its refusals prove
    /// nothing if it refuses nearly everything, nor its moves if it accepts everything.
    pub fn works(&self, side: Side, charges: &Charges, ideal: &Self) -> bool {
        let is_faulty = charges.any(|charge| charge.rule == Rule::Moves(side));
        let many = ideal.targets[side as usize].len().div_ceil(3).clamp(1, MANY_TARGETS);
        let needed = if is_faulty { many } else { 1 };
        self.targets[side as usize].len() >= needed
            && self.verified[side as usize].contains(Rule::NoSideEffects)
    }

    /// Whether the calls have shown `rule` kept, if it has no fault.
    pub fn has_tested(&self, rule: Rule, charges: &Charges, ideal: &Self) -> bool {
        let by_side = |evidence: &Self, charges| {
            let works = Side::BOTH.map(|side| evidence.works(side, charges, ideal));
            (works, [0, 1].map(|side| works[side] && evidence.verified[side].contains(rule)))
        };
        let none = Charges::default();
        let ((works, verified), (can_work, can_verify)) =
            (by_side(self, charges), by_side(ideal, &none));
        let any = |done: [bool; 2]| done.contains(&true);
        let all = |done: [bool; 2], can: [bool; 2]| {
            any(done) && (0..2).all(|side| done[side] || !can[side])
        };
        match rule {
            Rule::Start => all(works, can_work),
            Rule::Moves(side) | Rule::Wins(side) => verified[side as usize],
            Rule::OwnPiece | Rule::OffBoardSource => verified[Side::O as usize],
            Rule::Occupied => {
                all(verified, can_verify) && (self.keeps_o_apart || !self.may_stack_o)
            }
            Rule::OffBoardTarget | Rule::NoSideEffects => all(verified, can_verify),
            Rule::BoardUpdates | Rule::GameOver => all(works, can_work) && any(verified),
            Rule::NoTurns | Rule::Independent => any(verified),
            Rule::ReturnValues => any(works) && self.has_state,
        }
    }
}

fn is_o_onto_o(step: Step) -> bool {
    step.rule() == Rule::Occupied && (step.squares() - step.board.position.o()).is_empty()
}

/// For each sort of call, the first script that ends in one. A board's data members are looked at
/// after each, since any branch of a method may add one.
#[derive(Default)]
pub struct Samples(BTreeMap<CallCategory, Script>);

impl Samples {
    pub fn offer(&mut self, script: &[Call], last: Step) {
        if is_on_one_board(script) {
            self.0.entry(last.category()).or_insert_with(|| script.to_vec());
        }
    }

    /// The shortest first.
    pub fn scripts(&self) -> Vec<Script> {
        let mut scripts: Vec<_> = self.0.values().cloned().collect();
        scripts.sort_by_key(Vec::len);
        scripts
    }
}
