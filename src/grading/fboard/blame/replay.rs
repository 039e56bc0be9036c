//! Runs calls again, with a snapshot of the board after each.

use crate::fboard::Attempt;
use crate::grading::fboard::model::{Action, BOARDS, Call, requests};
use crate::grading::subject::Confirmation;
use crate::grading::{Answer, Confirmations, LOAD, Operation, Purpose, Request, Subject};

/// The answers that make one snapshot: eight rows, and the other data.
const PARTS: usize = 9;

/// A board's data at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The markers in its grid, if it has one, by the class's own two indices.
    pub cells: Option<[[u8; 8]; 8]>,
    /// A digest of all its other data.
    rest: Option<Answer>,
}

impl Snapshot {
    fn read(parts: &[Answer]) -> Self {
        let row = |&answer| if let Answer::Cells(cells) = answer { Some(cells) } else { None };
        let rows: Vec<_> = parts.iter().map_while(row).collect();
        Self { cells: rows.try_into().ok(), rest: parts.last().copied() }
    }
}

/// What one call answered, and its board before and after.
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

/// Reads the answers to [`watched`], as far as they go.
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

/// Runs one script at a time, each on code that no earlier script has changed.
pub struct Replayer<'a, S: Subject> {
    pub subject: &'a mut S,
    /// Whether a used process has misled us, so that we reload the code even if it looks unchanged.
    pub always_reloads: bool,
    /// Whether the limit by the clock has cut a script short, so that its result means nothing.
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

    /// Runs a script in a new process.
    pub fn confirm(&mut self, script: &[Call]) -> &Confirmation<S::CallResult> {
        let confirmation = self.confirmations.confirm(self.subject, requests(script).collect());
        self.hit_clock_limit |= confirmation.hit_clock_limit;
        confirmation
    }

    /// The request that undoes what earlier scripts have done.
    pub fn load_request(&self) -> Request {
        if self.always_reloads { Operation::Reload.on(0, [0; 4]) } else { LOAD }
    }

    fn run(&mut self, batch: impl Iterator<Item = Request>, purpose: Purpose) -> Vec<Answer> {
        let load = if purpose == Purpose::Confirm { LOAD } else { self.load_request() };
        let (answers, is_cut) = self.subject.ask_after(load, batch, purpose);
        self.hit_clock_limit |= is_cut;
        answers
    }

    /// The answer to the last call, if the script gets that far.
    pub fn run_for_last_answer(&mut self, script: &[Call], purpose: Purpose) -> Option<Answer> {
        self.run(requests(script), purpose).get(script.len().checked_sub(1)?).copied()
    }

    pub fn watch(&mut self, script: &[Call], purpose: Purpose) -> Vec<CallRecord> {
        read_transcript(script, &self.run(request_with_snapshots(script), purpose))
    }

    /// Tries each attempt on a board of its own, after the calls of `setup`. The list ends early if
    /// one takes the process down.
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
