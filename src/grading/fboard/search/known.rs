//! What a class is known to get wrong, and so what is still worth asking.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fboard::Position;
use crate::grading::Answer;
use crate::grading::fboard::blame::Verdict;
use crate::grading::fboard::model::{Expected, Matter, Script, Sort, Step, follow};
use crate::grading::fboard::scripts::Obstacles;

/// How often calls on one matter may cost a process. Later calls need the legal moves, so those get
/// more chances.
fn lives(step: Step) -> usize {
    if step.builds() { 20 } else { 2 }
}

#[derive(Default)]
pub struct Known {
    pub obstacles: Obstacles,
    /// The wrong answers that leave the board right, so that a script can go on past them.
    harmless: FxHashSet<(Matter, Answer)>,
    /// The sorts of illegal move that the wider search leaves out.
    accepted: FxHashSet<Sort>,
    lost: FxHashMap<Matter, usize>,
}

impl Known {
    pub fn learn(&mut self, verdict: &Verdict) {
        // The last move before a mistake may have ended the game too soon.
        let passed = verdict.kept.len().saturating_sub(usize::from(verdict.obstacle.is_some()));
        for step in &verdict.kept[..passed] {
            match step.expected {
                Expected::Move(mv) if verdict.obstacle.is_none_or(|it| it.1 != mv) => {
                    self.obstacles.worked(step.board, mv);
                }
                _ => {}
            }
        }
        if let Some((board, mv)) = verdict.obstacle {
            self.obstacles.failed(board, mv);
        }
        let derailed = verdict.mistakes.last().filter(|last| last.derails);
        for mistake in
            verdict.mistakes.iter().filter(|it| derailed.is_none_or(|last| it.index < last.index))
        {
            self.harmless.insert((mistake.step.matter(), mistake.answer));
        }
        if let Some(last) = derailed.filter(|last| last.answer.is_fatal()) {
            *self.lost.entry(last.step.matter()).or_default() += 1;
            self.obstacles.update();
        }
    }

    pub fn is_harmless(&self, step: Step, answer: Answer) -> bool {
        self.harmless.contains(&(step.matter(), answer))
    }

    pub fn leave_out(&mut self, step: Step) {
        if let Some(sort) = step.sort() {
            self.accepted.insert(sort);
        }
    }

    /// Whether calls have cost processes. Each costs a wait, so that even the core avoids them.
    pub fn has_losses(&self) -> bool {
        !self.lost.is_empty()
    }

    /// `script`, less the calls that have shown all that they can. It ends where a move that later
    /// calls need has to go.
    pub fn prune(&self, start: Position, script: Script) -> Script {
        if self.accepted.is_empty() && self.lost.is_empty() && self.obstacles.is_empty() {
            return script;
        }
        let is_spent = |step: Step| {
            self.has_losses() && self.lost.get(&step.matter()) >= Some(&lives(step))
                || match step.expected {
                    Expected::Move(mv) => !self.obstacles.allows(step.board, mv),
                    _ => step.sort().is_some_and(|sort| self.accepted.contains(&sort)),
                }
        };
        let steps = follow(start, &script).map(|step| (step, is_spent(step)));
        let alive = steps.take_while(|&(step, is_spent)| !(is_spent && step.builds()));
        alive.filter(|&(_, is_spent)| !is_spent).map(|(step, _)| step.call).collect()
    }
}
