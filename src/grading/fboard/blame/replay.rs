//! Replays scripts, and takes a snapshot of the board after each call.

use crate::fboard::Attempt;
use crate::grading::fboard::model::{Action, BOARDS, Call, Script, requests};
use crate::grading::subject::Confirmation;
use crate::grading::{Answer, Confirmations, LOAD, Operation, Purpose, Request, Subject};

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

/// Runs one script at a time. Before each script, the student's code is reloaded if an earlier
/// script changed its shared data.
pub struct Replayer<'a, S: Subject> {
    pub subject: &'a mut S,
    /// Whether to reload the student's code before every script, even if its shared data looks
    /// unchanged. Set after a reused worker gives a flaky answer.
    pub always_reloads: bool,
    /// Whether the hard limit on wall-clock time has stopped a script, so that the script's result
    /// cannot be used.
    pub hit_clock_limit: bool,
    confirmations: Confirmations<S::CallResult>,
}

impl<'a, S: Subject> Replayer<'a, S> {
    pub fn new(subject: &'a mut S) -> Self {
        Self {
            subject,
            always_reloads: false,
            hit_clock_limit: false,
            confirmations: Confirmations::default(),
        }
    }

    /// Runs a script in a new worker, or returns the cached result of doing so.
    pub fn confirm(&mut self, script: &[Call]) -> &Confirmation<S::CallResult> {
        let confirmation = self.confirmations.confirm(self.subject, requests(script).collect());
        self.hit_clock_limit |= confirmation.hit_clock_limit;
        confirmation
    }

    /// The request that resets the student's code, so that earlier scripts cannot affect the next
    /// one.
    pub fn load_request(&self) -> Request {
        if self.always_reloads { Operation::Reload.on(0, [0; 4]) } else { LOAD }
    }

    fn run(&mut self, batch: impl Iterator<Item = Request>, purpose: Purpose) -> Vec<Answer> {
        let load = if purpose == Purpose::Confirm { LOAD } else { self.load_request() };
        let (answers, is_cut) = self.subject.ask_after(load, batch, purpose);
        self.hit_clock_limit |= is_cut;
        answers
    }

    /// Runs a script without snapshots. Returns the answer to its last call, or `None` if the
    /// script stopped before that call.
    pub fn run_for_last_answer(&mut self, script: &[Call], purpose: Purpose) -> Option<Answer> {
        self.run(requests(script), purpose).get(script.len().checked_sub(1)?).copied()
    }

    /// Like [`Self::run_for_last_answer`], for many scripts in one batch. The result ends early if a
    /// call kills the worker.
    pub fn run_for_last_answers(&mut self, scripts: &[&Script]) -> Vec<Answer> {
        let load = self.load_request();
        let batch = scripts.iter().flat_map(|script| requests(script).chain([load]));
        let mut answers = self.run(batch, Purpose::Required).into_iter();
        let read = |script: &&Script| {
            let last = answers.nth(script.len().checked_sub(1)?);
            answers.next().and(last)
        };
        scripts.iter().map_while(read).collect()
    }

    pub fn watch(&mut self, script: &[Call], purpose: Purpose) -> Vec<CallRecord> {
        read_transcript(script, &self.run(request_with_snapshots(script), purpose))
    }

    /// Tries each move in `attempts` on a new board, after the calls in `setup`. The result ends
    /// early if a call kills the worker.
    pub fn try_each(&mut self, setup: &[Call], attempts: &[Attempt]) -> Vec<CallRecord> {
        let Some((&last, earlier)) = setup.split_last() else { return Vec::new() };
        let ends = |&attempt| [last, Action::Move(attempt).into()];
        let mut batch = Vec::new();
        for end in attempts.iter().map(ends) {
            batch.extend(
                requests(earlier).chain(request_with_snapshots(&end)).chain([self.load_request()]),
            );
        }
        let each = (batch.len() / attempts.len().max(1)).max(1);
        let answers = self.run(batch.into_iter(), Purpose::Required);
        let read = |(end, answers): ([Call; 2], &[Answer])| {
            read_transcript(&end, answers.get(earlier.len()..)?).get(1).copied()
        };
        attempts.iter().map(ends).zip(answers.chunks(each)).map_while(read).collect()
    }
}
