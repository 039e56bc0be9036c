//! Remembers what a student's class gets wrong, so that later scripts can skip calls that would
//! only repeat a known mistake.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fboard::Position;
use crate::grading::Answer;
use crate::grading::fboard::blame::ScriptJudgement;
use crate::grading::fboard::model::{
    CallCategory, Expected, IllegalMoveCategory, ModelStep, Script, follow,
};
use crate::grading::fboard::scripts::Obstacles;

/// How many times calls in this call's category may kill the worker before the category is skipped.
/// Constructors and legal moves get a higher limit, because later calls depend on them.
fn max_fatal_calls(step: ModelStep) -> usize {
    if step.changes_state() { 20 } else { 2 }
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
    pub fn learn(&mut self, judgement: &ScriptJudgement) {
        // Do not count the last verified call before a mistake as a success: it may be a move that
        // ended the game too early.
        let passed =
            judgement.verified.len().saturating_sub(usize::from(judgement.obstacle.is_some()));
        for step in &judgement.verified[..passed] {
            match step.expected {
                Expected::Move(mv)
                    if judgement.obstacle.is_none_or(|obstacle| obstacle.1 != mv) =>
                {
                    self.obstacles.record_success(step.board, mv);
                }
                _ => {}
            }
        }
        if let Some((board, mv)) = judgement.obstacle {
            self.obstacles.record_failure(board, mv);
        }
        let diverged = judgement.mistakes.last().filter(|last| last.diverges);
        for mistake in judgement
            .mistakes
            .iter()
            .filter(|mistake| diverged.is_none_or(|last| mistake.index < last.index))
        {
            self.harmless.insert((mistake.step.category(), mistake.answer));
        }
        if let Some(last) = diverged.filter(|last| last.answer.is_fatal()) {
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
