//! Replays scripts, and takes a snapshot of the board after each call.

use crate::fboard::Attempt;
use crate::grading::fboard::model::{Action, BOARDS, Call, requests};
use crate::grading::{Answer, Operation, Purpose, Request, Runner, Subject};

/// The number of answers in one snapshot: eight rows of the grid, and a hash of the other data.
const PARTS: usize = 9;

/// A board's data at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The cell values of the board's grid, if it has a grid. They are indexed as the student's
    /// class indexes them, which may be transposed or flipped.
    pub cells: Option<[[u8; 8]; 8]>,
    /// A hash of all the board's data other than the grid.
    pub rest: Option<Answer>,
}

impl Snapshot {
    fn read(parts: &[Answer]) -> Self {
        let row = |&answer| if let Answer::Cells(cells) = answer { Some(cells) } else { None };
        let rows: Vec<_> = parts.iter().map_while(row).collect();
        Self { cells: rows.try_into().ok(), rest: parts.last().copied() }
    }
}

/// One call's answer, with snapshots of its board before and after the call.
#[derive(Clone, Copy, Debug)]
pub struct CallRecord {
    pub answer: Answer,
    pub before: Snapshot,
    pub after: Snapshot,
}

fn request_snapshot(call: Call) -> impl Iterator<Item = Request> {
    (0..).take(PARTS).map(move |part| Operation::Look.on(call.request()[1], [part, 0, 0, 0]))
}

/// The requests that make each call and then take a snapshot.
pub fn request_with_snapshots(script: &[Call]) -> impl Iterator<Item = Request> {
    script.iter().flat_map(|&call| std::iter::once(call.request()).chain(request_snapshot(call)))
}

/// Decodes the answers to [`request_with_snapshots`] into one record for each call. Stops early if
/// the answers do.
pub fn read_transcript(script: &[Call], answers: &[Answer]) -> Vec<CallRecord> {
    let mut snapshots = [Snapshot::default(); BOARDS];
    let read = |(call, answers): (&Call, &[Answer])| {
        let before = snapshots[call.slot()];
        if let Some(&answer) = answers.last().filter(|answer| answer.is_fatal()) {
            return Some(CallRecord { answer, before, after: before });
        }
        snapshots[call.slot()] = Snapshot::read(answers.get(1..=PARTS)?);
        Some(CallRecord { answer: answers[0], before, after: snapshots[call.slot()] })
    };
    script.iter().zip(answers.chunks(1 + PARTS)).map_while(read).collect()
}

/// Runs a script, with a snapshot after each call.
pub fn watch(
    runner: &mut Runner<impl Subject>,
    script: &[Call],
    purpose: Purpose,
) -> Vec<CallRecord> {
    read_transcript(script, &runner.ask(request_with_snapshots(script), purpose))
}

/// Tries each move in `attempts` on a new board, after the calls in `setup`. The result ends early
/// if a call kills the worker.
pub fn try_each(
    runner: &mut Runner<impl Subject>,
    setup: &[Call],
    attempts: &[Attempt],
) -> Vec<CallRecord> {
    let Some((&last, earlier)) = setup.split_last() else { return Vec::new() };
    let ends: Vec<_> = attempts.iter().map(|&it| [last, Action::Move(it).into()]).collect();
    let scripts = ends.iter().map(|end| requests(earlier).chain(request_with_snapshots(end)));
    let read = |(end, answers): (&[Call; 2], Vec<Answer>)| {
        read_transcript(end, answers.get(earlier.len()..)?).get(1).copied()
    };
    ends.iter().zip(runner.ask_each(scripts, Purpose::Required)).map_while(read).collect()
}
