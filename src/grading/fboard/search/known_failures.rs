//! What a class is known to get wrong, and so what is still worth asking.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fboard::Position;
use crate::grading::Answer;
use crate::grading::fboard::blame::ScriptJudgement;
use crate::grading::fboard::model::{
    CallCategory, Expected, IllegalMoveCategory, Script, Step, follow,
};
use crate::grading::fboard::scripts::Obstacles;

/// How often calls on one matter may cost a process. Later calls need the legal moves, so those get
/// more chances.
fn max_fatal_calls(step: Step) -> usize {
    if step.changes_state() { 20 } else { 2 }
}

#[derive(Default)]
pub struct KnownFailures {
    pub obstacles: Obstacles,
    /// The wrong answers that leave the board right, so that a script can go on past them.
    harmless: FxHashSet<(CallCategory, Answer)>,
    /// The sorts of illegal move that the wider search leaves out.
    accepted: FxHashSet<IllegalMoveCategory>,
    fatal_counts: FxHashMap<CallCategory, usize>,
}

impl KnownFailures {
    pub fn learn(&mut self, judgement: &ScriptJudgement) {
        // The last move before a mistake may have ended the game too soon.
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

    pub fn is_harmless(&self, step: Step, answer: Answer) -> bool {
        self.harmless.contains(&(step.category(), answer))
    }

    pub fn leave_out(&mut self, step: Step) {
        if let Some(category) = step.illegal_move_category() {
            self.accepted.insert(category);
        }
    }

    /// Whether calls have cost processes. Each costs a wait, so that even the core avoids them.
    pub fn has_fatal_calls(&self) -> bool {
        !self.fatal_counts.is_empty()
    }

    /// `script`, less the calls that have shown all that they can. It ends where a move that later
    /// calls need has to go.
    pub fn prune(&self, start: Position, script: Script) -> Script {
        if self.accepted.is_empty() && self.fatal_counts.is_empty() && self.obstacles.is_empty() {
            return script;
        }
        let is_skipped = |step: Step| {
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
