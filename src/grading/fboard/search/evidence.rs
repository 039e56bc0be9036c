//! Which rules the calls have shown to be kept.

use std::collections::BTreeMap;

use crate::fboard::{Position, Side, State};
use crate::grading::fboard::blame::Charges;
use crate::grading::fboard::model::{
    Call, Expected, Matter, Method, Rule, RuleSet, Script, Step, follow, is_on_one_board,
};
use crate::square::SquareSet;

/// A method that moves to this many squares knows more than a few moves by heart. So does one that
/// moves to a third of those that it can.
const MANY_TARGETS: usize = 10;

/// What the calls that went right add up to.
#[derive(Default)]
pub struct Evidence {
    /// By side: the rules that a call of its method has kept, or for a win the state.
    kept: [RuleSet; 2],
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
        scripts.iter().flat_map(|it| follow(start, it)).for_each(|step| ideal.add(step));
        ideal
    }

    /// Counts a call that did the right thing.
    pub fn add(&mut self, step: Step) {
        let mut keep =
            |side: Side, rule| self.kept[side as usize] = self.kept[side as usize].with(rule);
        match (step.expected, step.call.method()) {
            (Expected::Move(mv), _) => {
                if step.board.last_side() == Some(mv.side) {
                    keep(mv.side, Rule::NoTurns);
                }
                if step.trail() != [false; 2] {
                    keep(mv.side, Rule::BoardUpdates);
                }
                if step.call.board > 0 {
                    keep(mv.side, Rule::Independent);
                }
                self.targets[mv.side as usize] = self.targets[mv.side as usize].with(mv.to);
            }
            // With a second reason to refuse, there is no telling which one the class had.
            (Expected::Refusal(_), Method::Move(side)) if step.other_reasons().is_empty() => {
                keep(side, step.rule());
                keep(side, Rule::NoSideEffects);
                self.keeps_o_apart |= is_o_onto_o(step);
            }
            (Expected::State(State::XWon), _) => keep(Side::X, step.rule()),
            (Expected::State(State::OWon), _) => keep(Side::O, step.rule()),
            (Expected::State(State::Unfinished), _) => self.has_state = true,
            _ => {}
        }
    }

    /// Counts a call that was not seen to do the right thing.
    pub fn doubt(&mut self, step: Step) {
        self.may_stack_o |= is_o_onto_o(step);
    }

    /// Whether a side's method tells legal moves from illegal ones at all. Its refusals prove
    /// nothing if it refuses nearly everything, nor its moves if it accepts everything.
    pub fn works(&self, side: Side, charges: &Charges, ideal: &Self) -> bool {
        let is_faulty = charges.any(|it| it.rule == Rule::Moves(side));
        let many = ideal.targets[side as usize].len().div_ceil(3).clamp(1, MANY_TARGETS);
        let needed = if is_faulty { many } else { 1 };
        self.targets[side as usize].len() >= needed
            && self.kept[side as usize].contains(Rule::NoSideEffects)
    }

    /// Whether the calls have shown `rule` kept, if it has no fault.
    pub fn shows(&self, rule: Rule, charges: &Charges, ideal: &Self) -> bool {
        let by_side = |evidence: &Self, charges| {
            let works = Side::BOTH.map(|side| evidence.works(side, charges, ideal));
            (works, [0, 1].map(|side| works[side] && evidence.kept[side].contains(rule)))
        };
        let none = Charges::default();
        let ((works, kept), (can_work, can_keep)) = (by_side(self, charges), by_side(ideal, &none));
        let any = |done: [bool; 2]| done.contains(&true);
        let all =
            |done: [bool; 2], can: [bool; 2]| any(done) && (0..2).all(|it| done[it] || !can[it]);
        match rule {
            Rule::Start => all(works, can_work),
            Rule::Moves(side) | Rule::Wins(side) => kept[side as usize],
            Rule::OwnPiece | Rule::OffBoardSource => kept[Side::O as usize],
            Rule::Occupied => all(kept, can_keep) && (self.keeps_o_apart || !self.may_stack_o),
            Rule::OffBoardTarget | Rule::NoSideEffects => all(kept, can_keep),
            Rule::BoardUpdates | Rule::GameOver => all(works, can_work) && any(kept),
            Rule::NoTurns | Rule::Independent => any(kept),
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
pub struct Samples(BTreeMap<Matter, Script>);

impl Samples {
    pub fn offer(&mut self, script: &[Call], last: Step) {
        if is_on_one_board(script) {
            self.0.entry(last.matter()).or_insert_with(|| script.to_vec());
        }
    }

    /// The shortest first.
    pub fn scripts(&self) -> Vec<Script> {
        let mut scripts: Vec<_> = self.0.values().cloned().collect();
        scripts.sort_by_key(Vec::len);
        scripts
    }
}
