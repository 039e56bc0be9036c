//! A script that shows a mistake, and the code that shrinks such a script.

use super::{Charge, Mistake, SnapshotReader, judge, watch};
use crate::fboard::{Position, Side};
use crate::grading::fboard::model::{
    Action, BOARDS, Board, Call, Expected, ModelStep, Rule, Script, follow, write,
};
use crate::grading::shrink::shrink;
use crate::grading::{Purpose, Runner, Subject};

/// The maximum number of calls to spend on shrinking one script. Only a script with hundreds of
/// calls reaches this limit.
const SHRINKING_CALLS: usize = 150_000;

/// A script that ends in a mistake.
#[derive(Clone, Debug)]
pub struct Example {
    /// The position that the script's boards start in.
    pub start: Position,
    pub script: Script,
    pub mistake: Mistake,
}

impl Example {
    /// Whether the script's last answer is also wrong when judged from the edition's correct start
    /// position. This matters if the student's board starts in a different position.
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

    /// Returns the index in the script of the call to blame. Sometimes rerunning variants of the
    /// script showed that an earlier call did the damage, but not which call. Then the last earlier
    /// call of the charged method is blamed.
    pub(super) fn find_blamed_call(&self, charge: Charge) -> usize {
        let Mistake { index, blamed, .. } = self.mistake;
        let earlier = self.script[..index].iter().rposition(|call| call.method() == charge.method);
        earlier.filter(|_| blamed == index && charge.symptom.is_delayed()).unwrap_or(blamed)
    }

    /// Whether the script's legal moves alternate on each board, and x moves first.
    pub(super) fn takes_turns(&self) -> bool {
        follow(self.start, &self.script).all(|step| match step.expected {
            Expected::Move(mv) => mv.side == step.board.last_side().map_or(Side::X, Side::other),
            _ => true,
        })
    }

    /// A sort key for choosing the best example, where lower is better. Scripts that are valid from
    /// the correct start position come first, and then shorter scripts.
    pub(super) fn rank(&self) -> (bool, usize) {
        (!self.is_testable(), self.script.len())
    }

    /// How basic the script's last call is, from 4 for the constructor down to 0 for an illegal or
    /// winning move. If several calls crash alike, the most basic call is reported.
    pub(super) fn simplicity(&self) -> u8 {
        let ModelStep { expected, board, .. } = self.mistake.step;
        match expected {
            Expected::Board => 4,
            Expected::State(_) if board.last_move.is_none() => 3,
            Expected::State(_) => 2,
            Expected::Move(_) if matches!(self.mistake.step.rule(), Rule::Moves(_)) => 1,
            Expected::Move(_) | Expected::Refusal(_) => 0,
        }
    }

    pub fn is_confirmed(&self, runner: &mut Runner<impl Subject>) -> bool {
        runner.confirm(&write(&self.script)).answer == Some(self.mistake.answer)
    }

    /// Shrinks the script to the shortest one that can be found with the same mistake. A clear
    /// script is never made one that `is_ambiguous`.
    pub(super) fn shorten(
        &self,
        runner: &mut Runner<impl Subject>,
        reader: &SnapshotReader,
        is_ambiguous: impl Fn(&Self) -> bool,
    ) -> Self {
        let Self { start, mistake, .. } = *self;
        let mut best = self.clone();
        // Do not shrink a script that kills the worker: each try would wait for a timeout or
        // restart.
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
            // Most shorter scripts lose the mistake. Check that first without snapshots, which is
            // faster.
            runner
                .ask_last(&write(&script), Purpose::Required)
                .filter(|&answer| answer == mistake.answer)?;
            let transcript = watch(runner, &script, Purpose::Required);
            let again =
                judge(reader, start, &script, &transcript).mistakes.into_iter().find(|found| {
                    found.index + 1 == script.len()
                        && (found.charge.rule, found.charge.symptom)
                            == (mistake.charge.rule, mistake.charge.symptom)
                        && found.charge.method == mistake.charge.method
                        && found.apparent.rule == mistake.apparent.rule
                })?;
            let shorter = Self { start, script, mistake: again };
            let is_as_clear = is_ambiguous(&best) || !is_ambiguous(&shorter);
            (is_as_clear && shorter.rank() < best.rank()).then(|| {
                best = shorter;
                follow(start, &best.script).collect()
            })
        });
        best
    }
}

/// Makes a valid script from the calls that remain after shrinking. Drops each move that was legal
/// and no longer is, and puts back a board's constructor if it was removed.
fn repair_script(start: Position, steps: &[ModelStep]) -> Script {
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
