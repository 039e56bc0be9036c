//! Remembers what a student's class gets wrong, so that later scripts can skip calls that would
//! only repeat a known mistake.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fboard::Position;
use crate::grading::Answer;
use crate::grading::fboard::model::{
    BoardMethod, CallCategory, Expected, IllegalMoveCategory, ModelStep, Rule, RuleSet, Script,
    follow,
};
use crate::grading::fboard::reading::{Deed, Reading};
use crate::grading::fboard::scripts::Obstacles;

/// How many times calls in this call's category may kill the worker before the category is skipped.
/// Constructors and legal moves get a higher limit, because later calls depend on them.
fn max_fatal_calls(step: ModelStep) -> usize {
    if step.changes_state() { 20 } else { 2 }
}

/// A group of wrong answers that probably have the same cause, because they agree in all of these
/// fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WrongAnswerCategory {
    pub rule: Rule,
    other_reasons: RuleSet,
    method: BoardMethod,
    answer: Answer,
    trail: [bool; 2],
}

impl WrongAnswerCategory {
    pub fn of(step: ModelStep, answer: Answer) -> Self {
        let (rule, other_reasons) = (step.rule(), step.other_reasons());
        Self { rule, other_reasons, method: step.call.method(), answer, trail: step.trail() }
    }
}

#[derive(Default)]
pub struct KnownFailures {
    pub obstacles: Obstacles,
    /// The known wrong answers that leave the board correct, so that a script can continue after
    /// them.
    harmless: FxHashSet<(CallCategory, Answer)>,
    /// The categories of illegal move that the wider search skips, because the class has already
    /// accepted such a move or raised an exception on it.
    accepted: FxHashSet<IllegalMoveCategory>,
    fatal_counts: FxHashMap<CallCategory, usize>,
}

impl KnownFailures {
    /// Learns from the calls of one script, of which at most the last has done the wrong thing. The
    /// move at the index `shortcut` has worked only because of a fault, and counts as having failed.
    pub fn learn(&mut self, calls: &[Reading], shortcut: Option<usize>) {
        let mistake = calls.last().filter(|it| it.deed == Deed::Wrong);
        // A wrong state is put down to the move before it.
        let has_failed =
            mistake.is_some_and(|it| !matches!(it.step.expected, Expected::Refusal(_)));
        let last_move = calls.iter().rposition(|it| it.step.changes_state());
        let obstacle = shortcut.or(last_move.filter(|_| has_failed));
        // A move may have ended the game by mistake. Only the state or the next move shows that.
        let goes_on = |next: &Reading| {
            next.deed != Deed::Wrong && !matches!(next.step.expected, Expected::Refusal(_))
        };
        for (index, call) in calls.iter().enumerate().take(obstacle.map_or(usize::MAX, |it| it + 1))
        {
            match call.step.expected {
                Expected::Move(mv) if Some(index) == obstacle => {
                    self.obstacles.record_failure(call.step.board, mv);
                }
                Expected::Move(mv)
                    if call.deed == Deed::Right && calls.get(index + 1).is_some_and(goes_on) =>
                {
                    self.obstacles.record_success(call.step.board, mv);
                }
                _ => {}
            }
        }
        let harmless = calls.iter().filter(|it| it.is_a_mistake() && it.deed != Deed::Wrong);
        self.harmless.extend(harmless.map(|it| (it.step.category(), it.answer)));
        if let Some(last) = mistake.filter(|it| it.answer.is_fatal()) {
            *self.fatal_counts.entry(last.step.category()).or_default() += 1;
            self.obstacles.update();
        }
    }

    pub fn is_harmless(&self, step: ModelStep, answer: Answer) -> bool {
        self.harmless.contains(&(step.category(), answer))
    }

    pub fn leave_out(&mut self, step: ModelStep) {
        if let Some(category) = step.illegal_move_category() {
            self.accepted.insert(category);
        }
    }

    /// Whether any call has killed a worker. Each such call costs a timeout or a restart, so even
    /// the core checks then skip similar calls.
    pub fn has_fatal_calls(&self) -> bool {
        !self.fatal_counts.is_empty()
    }

    /// Removes the calls from `script` that would only repeat a known mistake. If a constructor or
    /// legal move is removed, the script ends there, because the later calls depend on that call.
    pub fn prune(&self, start: Position, script: Script) -> Script {
        if self.accepted.is_empty() && self.fatal_counts.is_empty() && self.obstacles.is_empty() {
            return script;
        }
        let is_skipped = |step: ModelStep| {
            self.has_fatal_calls()
                && self.fatal_counts.get(&step.category()) >= Some(&max_fatal_calls(step))
                || match step.expected {
                    Expected::Move(mv) => !self.obstacles.allows(step.board, mv),
                    _ => step
                        .illegal_move_category()
                        .is_some_and(|category| self.accepted.contains(&category)),
                }
        };
        let steps = follow(start, &script).map(|step| (step, is_skipped(step)));
        let alive = steps.take_while(|&(step, is_skipped)| !(is_skipped && step.changes_state()));
        alive.filter(|&(_, is_skipped)| !is_skipped).map(|(step, _)| step.call).collect()
    }
}
