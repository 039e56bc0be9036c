//! A script that shows a mistake, and how to shorten it.

use super::{Charge, Mistake, Replayer, SnapshotReader, judge};
use crate::fboard::Position;
use crate::grading::fboard::model::{
    Action, BOARDS, Board, Call, Expected, Rule, Script, Step, follow,
};
use crate::grading::shrink::shrink;
use crate::grading::{Purpose, Subject};

/// How many calls may go into shortening one script. Only one of hundreds of calls needs them all.
const SHRINKING_CALLS: usize = 150_000;

/// A script that ends in a mistake.
#[derive(Clone, Debug)]
pub struct Example {
    /// Where its boards begin.
    pub start: Position,
    pub script: Script,
    pub mistake: Mistake,
}

impl Example {
    /// Whether the last answer is wrong for a correct class too, which begins at the right start.
    pub(super) fn is_testable(&self) -> bool {
        let right = follow(Position::start(self.start.edition()), &self.script).last();
        let step = self.mistake.step;
        right.is_some_and(|right| {
            let is_alike = match (right.expected, step.expected) {
                (Expected::State(a), Expected::State(b)) => a == b,
                _ => right.changes_state() == step.changes_state(),
            };
            is_alike && !step.is_right(self.mistake.answer)
        })
    }

    /// The place of the call to blame. If only an experiment showed that to be an earlier call, it
    /// is the last of the method's.
    pub(super) fn find_blamed_call(&self, charge: Charge) -> usize {
        let Mistake { index, blamed, .. } = self.mistake;
        let earlier = self.script[..index].iter().rposition(|call| call.method() == charge.method);
        earlier.filter(|_| blamed == index && charge.symptom.is_delayed()).unwrap_or(blamed)
    }

    /// Lower is better.
    pub(super) fn rank(&self) -> (bool, usize) {
        (!self.is_testable(), self.script.len())
    }

    /// How little the last call asks of a class.
    pub(super) fn simplicity(&self) -> u8 {
        let Step { expected, board, .. } = self.mistake.step;
        match expected {
            Expected::Board => 4,
            Expected::State(_) if board.last_move.is_none() => 3,
            Expected::State(_) => 2,
            Expected::Move(_) if matches!(self.mistake.step.rule(), Rule::Moves(_)) => 1,
            Expected::Move(_) | Expected::Refusal(_) => 0,
        }
    }

    pub fn is_confirmed(&self, replayer: &mut Replayer<impl Subject>) -> bool {
        replayer.confirm(&self.script).answer == Some(self.mistake.answer)
    }

    /// The shortest example that can be found of the same mistake.
    pub(super) fn shorten(
        &self,
        replayer: &mut Replayer<impl Subject>,
        reader: &SnapshotReader,
    ) -> Self {
        let Self { start, mistake, .. } = *self;
        let mut best = self.clone();
        // Each try of a call that takes its process down would cost a wait.
        if mistake.answer.is_fatal() {
            return best;
        }
        let mut calls_left = SHRINKING_CALLS;
        shrink(follow(start, &self.script).collect(), |steps| {
            let script = repair_script(start, &steps);
            let last = follow(start, &script).last()?;
            if last.changes_state() != mistake.step.changes_state()
                || last.call.action != mistake.step.call.action
            {
                return None;
            }
            calls_left = calls_left.checked_sub(script.len())?;
            // Most tries fail, and without snapshots that is quick to see.
            replayer
                .run_for_last_answer(&script, Purpose::Required)
                .filter(|&answer| answer == mistake.answer)?;
            let transcript = replayer.watch(&script, Purpose::Required);
            let again =
                judge(reader, start, &script, &transcript).mistakes.into_iter().find(|found| {
                    found.index + 1 == script.len()
                        && (found.charge.rule, found.charge.symptom)
                            == (mistake.charge.rule, mistake.charge.symptom)
                        && found.charge.method == mistake.charge.method
                })?;
            let shorter = Self { start, script, mistake: again };
            (shorter.rank() < best.rank()).then(|| {
                best = shorter;
                follow(start, &best.script).collect()
            })
        });
        best
    }
}

/// The calls of `steps`, less those that are no longer the legal moves that they were. A board that
/// has lost its making gets it back.
fn repair_script(start: Position, steps: &[Step]) -> Script {
    let mut boards = [None; BOARDS];
    let mut script = Script::new();
    for old in steps {
        let (call, slot) = (old.call, &mut boards[old.call.slot()]);
        if call.action == Action::New {
            *slot = Some(Board::new(start));
        }
        let board = slot.get_or_insert_with(|| {
            script.push(Call { action: Action::New, ..call });
            Board::new(start)
        });
        let step = board.step(call);
        if step.changes_state() || !old.changes_state() {
            *board = step.board_after();
            script.push(call);
        }
    }
    script
}
