//! Tracks which rules of `FBoard` have been tested enough to pass.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::fboard::{Move, Position, Side, State};
use crate::grading::fboard::model::{
    BoardMethod, Call, CallCategory, Expected, ModelStep, Rule, RuleSet, Script, follow,
    is_on_one_board,
};
use crate::grading::fboard::reading::{Deed, Reading};
use crate::square::SquareSet;

/// A move method that has reached this many different squares does not just hard-code a few moves.
/// A third of the squares that a correct class reaches is also enough, if that is fewer.
const MANY_TARGETS: usize = 10;

/// A position in which an o has just moved next to x, and x can still move, but only to damaged
/// squares. On the student's own grid, x is trapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FalseTrap {
    /// Whether the grid has an x, an o, or an unrecognised value on any of those squares.
    markers: [bool; 3],
    /// Whether the class says that o has won.
    is_reported: bool,
}

/// A summary of the calls that went right, which decides whether each rule has been tested enough
/// to pass.
#[derive(Default)]
pub struct BoardEvidence {
    /// For each side (x, then o): the rules that a call of its move method has been seen to obey.
    /// The side's rule for winning is added when `get_game_state` reports its win correctly.
    verified: [RuleSet; 2],
    /// For each side (x, then o): the squares that its pieces have correctly moved to.
    targets: [SquareSet; 2],
    has_state: bool,
    /// Whether the class has correctly refused to move an o onto another o.
    keeps_o_apart: bool,
    /// Whether a move of an o onto another o was tried without a clear refusal. On the grid, that
    /// move can look just like a different fault.
    may_stack_o: bool,
    false_traps: FxHashSet<FalseTrap>,
}

impl BoardEvidence {
    /// The evidence that a correct class would produce on these scripts. No student's class is
    /// required to produce more.
    pub fn ideal(start: Position, scripts: &[Script]) -> Self {
        let mut ideal = Self::default();
        scripts.iter().flat_map(|script| follow(start, script)).for_each(|step| ideal.add(step));
        ideal
    }

    /// Counts a call that did the right thing.
    fn add(&mut self, step: ModelStep) {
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
            // Count a refusal only if the move breaks exactly one rule. Otherwise we cannot tell
            // which rule the class checked.
            (Expected::Refusal(_), BoardMethod::Move(side)) if step.other_reasons().is_empty() => {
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

    /// Counts the calls of one script.
    pub fn add_readings(&mut self, calls: &[Reading]) {
        for call in calls {
            if call.deed == Deed::Right && !may_be_luck(call) {
                self.add(call.step);
            } else {
                self.may_stack_o |= is_o_onto_o(call.step);
            }
        }
        let answered = calls.windows(2).filter(|it| it.iter().all(|it| it.answer.is_value()));
        self.false_traps.extend(answered.filter_map(|pair| find_false_trap(&pair[1])));
    }

    /// Counts the moves on other boards than the first, for `independent-boards` alone.
    pub fn add_second_boards(&mut self, calls: &[Reading]) {
        for call in calls.iter().filter(|it| it.deed == Deed::Right && it.step.call.board > 0) {
            if let Expected::Move(Move { side, .. }) = call.step.expected {
                self.verified[side as usize] = self.verified[side as usize].with(Rule::Independent);
            }
        }
    }

    /// Whether a side's move method distinguishes legal from illegal moves at all. If the method
    /// refuses nearly everything, its refusals prove nothing. If it accepts everything, its moves
    /// prove nothing.
    pub fn works(&self, side: Side, failed: RuleSet, ideal: &Self) -> bool {
        let is_faulty = failed.contains(Rule::Moves(side));
        let many = ideal.targets[side as usize].len().div_ceil(3).clamp(1, MANY_TARGETS);
        let needed = if is_faulty { many } else { 1 };
        self.targets[side as usize].len() >= needed
            && self.verified[side as usize].contains(Rule::NoSideEffects)
    }

    pub fn has_seen_win(&self, side: Side) -> bool {
        self.verified[side as usize].contains(Rule::Wins(side))
    }

    /// Whether the class's test for a trap contradicts itself on the class's own damaged grid.
    ///
    /// If x leaves a trail, no o can follow it, so x can really be trapped only on its first square.
    /// But the trail shuts x in on other squares. A class that reports some of those traps and
    /// misses others would miss real traps once the trail is fixed.
    fn misses_some_traps(&self) -> bool {
        self.false_traps.iter().any(|&trap| {
            trap.is_reported && self.false_traps.contains(&FalseTrap { is_reported: false, ..trap })
        })
    }

    /// Whether `rule` has been tested enough to pass, provided that no fault is charged to it.
    pub fn has_tested(&self, rule: Rule, failed: RuleSet, ideal: &Self) -> bool {
        let by_side = |evidence: &Self, failed| {
            let works = Side::BOTH.map(|side| evidence.works(side, failed, ideal));
            (works, [0, 1].map(|side| works[side] && evidence.verified[side].contains(rule)))
        };
        let ((works, verified), (can_work, can_verify)) =
            (by_side(self, failed), by_side(ideal, RuleSet::EMPTY));
        let any = |done: [bool; 2]| done.contains(&true);
        let all = |done: [bool; 2], can: [bool; 2]| {
            any(done) && (0..2).all(|side| done[side] || !can[side])
        };
        match rule {
            Rule::Start => all(works, can_work),
            Rule::Wins(Side::O) if self.misses_some_traps() => false,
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

/// Whether a correct refusal, or a correct win for o, may be luck: a square that it depends on is
/// damaged, so the class may not implement the rule at all.
fn may_be_luck(call: &Reading) -> bool {
    let squares = call.step.squares().without(call.step.board.position.x());
    matches!(call.step.expected, Expected::Refusal(_) | Expected::State(State::OWon))
        && !(squares & call.damaged[0]).is_empty()
}

fn find_false_trap(call: &Reading) -> Option<FalseTrap> {
    let (step, [grid, _]) = (call.step, call.grids?);
    let (position, last) = (step.board.position, step.board.last_move?);
    let ways_out = position.targets(Side::X, position.x());
    let is_false_trap = step.expected == Expected::State(State::Unfinished)
        && last.side == Side::O
        && step.squares().contains(last.to)
        && call.damaged[0] & step.squares() == ways_out;
    is_false_trap.then(|| FalseTrap {
        markers: [grid.x, grid.o, grid.unknown].map(|set| !(set & ways_out).is_empty()),
        is_reported: call.deed == Deed::Wrong,
    })
}

fn is_o_onto_o(step: ModelStep) -> bool {
    step.rule() == Rule::Occupied && (step.squares() - step.board.position.o()).is_empty()
}

/// For each category of call, the first script that ends in such a call. Python inspects the
/// board's data members after each of these scripts, because any branch of a method may add a data
/// member.
#[derive(Default)]
pub struct Samples(BTreeMap<CallCategory, Script>);

impl Samples {
    /// The samples of a correct class.
    pub fn ideal(start: Position, scripts: &[Script]) -> Self {
        let mut samples = Self::default();
        for script in scripts {
            for (index, step) in follow(start, script).enumerate() {
                samples.offer(&script[..=index], step);
            }
        }
        samples
    }

    pub fn offer(&mut self, script: &[Call], last: ModelStep) {
        if is_on_one_board(script) {
            self.0.entry(last.category()).or_insert_with(|| script.to_vec());
        }
    }

    /// The sample scripts, the shortest first.
    pub fn scripts(&self) -> Vec<Script> {
        let mut scripts: Vec<_> = self.0.values().cloned().collect();
        scripts.sort_by_key(Vec::len);
        scripts
    }
}
