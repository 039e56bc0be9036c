//! Replays scripts, and takes a snapshot of the board after each call.

use crate::fboard::Attempt;
use crate::grading::fboard::model::{Action, Call, requests};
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

/// Each call, with whether its board needs a snapshot before it too. A call on another board may
/// have changed this one.
fn plan_snapshots(script: &[Call]) -> impl Iterator<Item = (Call, bool)> {
    let mut last_board = None;
    script.iter().map(move |&call| {
        let has_switched = last_board.replace(call.board).is_some_and(|it| it != call.board);
        (call, has_switched && call.action != Action::New)
    })
}

/// The requests that make each call and then take a snapshot.
pub fn request_with_snapshots(script: &[Call]) -> impl Iterator<Item = Request> {
    plan_snapshots(script).flat_map(|(call, looks_first)| {
        let first = request_snapshot(call).filter(move |_| looks_first);
        first.chain([call.request()]).chain(request_snapshot(call))
    })
}

/// Decodes the answers to [`request_with_snapshots`] into one record for each call. Stops early if
/// the answers do.
pub fn read_transcript(script: &[Call], mut answers: &[Answer]) -> Vec<CallRecord> {
    let mut take = |count: usize| {
        let (own, rest) = answers.split_at(count.min(answers.len()));
        answers = rest;
        own
    };
    let mut after = Snapshot::default();
    let read = |(_, looks_first): (Call, bool)| {
        let before = if looks_first { Snapshot::read(take(PARTS)) } else { after };
        let own = take(1 + PARTS);
        if let Some(&answer) = own.last().filter(|answer| answer.is_fatal()) {
            return Some(CallRecord { answer, before, after: before });
        }
        after = Snapshot::read(own.get(1..=PARTS)?);
        Some(CallRecord { answer: own[0], before, after })
    };
    plan_snapshots(script).map_while(read).collect()
}

/// Runs a script, with a snapshot after each call.
pub fn watch(runner: &mut Runner<impl Subject>, script: &[Call]) -> Vec<CallRecord> {
    read_transcript(script, &runner.ask(request_with_snapshots(script), Purpose::Required))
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
