//! Runs scripts with snapshots, and remembers the reading of each call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::meaning::Habit;
use super::replay::{read_transcript, request_with_snapshots};
use super::{Reading, SnapshotReader};
use crate::fboard::Position;
use crate::grading::fboard::model::{Call, Script, follow, is_on_one_board, requests, write};
use crate::grading::{Purpose, Runner, Subject};

/// The readings of a class whose boards begin at `start`. A snapshot takes far longer than a call,
/// and the engine plays the same games many times, so no sequence of calls is read twice.
pub struct Readings {
    pub reader: SnapshotReader,
    pub start: Position,
    calls: Vec<Reading>,
    /// The index of a call's reading, by the index of the reading before it.
    next: FxHashMap<(Option<usize>, Call), usize>,
    habits: FxHashSet<Habit>,
    has_had_a_fatal_call: bool,
}

impl Readings {
    pub fn new(reader: SnapshotReader, start: Position) -> Self {
        let (calls, next, habits) = Default::default();
        Self { reader, start, calls, next, habits, has_had_a_fatal_call: false }
    }

    /// Lets every script run again.
    pub fn forget(&mut self) {
        self.next.clear();
    }

    /// The readings of a script's calls, as far as they are known.
    pub fn recall(&self, script: &[Call]) -> Vec<Reading> {
        let indices = script.iter().scan(None, |last, &call| {
            *last = self.next.get(&(*last, call)).copied();
            *last
        });
        indices.map(|it| self.calls[it].allow_for(|habit| self.habits.contains(&habit))).collect()
    }

    /// Reads scripts, up to the first that kills the worker or runs out of time.
    pub fn read(
        &mut self,
        runner: &mut Runner<impl Subject>,
        scripts: &[Script],
    ) -> Vec<Vec<Reading>> {
        let mut unread = Vec::new();
        for script in scripts {
            let known = self.recall(script);
            if is_fatal(&known) {
                break;
            } else if known.len() < script.len() {
                // The last known call needs a snapshot too, to compare the next one with.
                let skipped = if is_on_one_board(script) { known.len().max(1) - 1 } else { 0 };
                unread.push((script, skipped));
            }
        }
        if !unread.is_empty() {
            self.run(runner, &unread);
        }
        let mut all = Vec::new();
        for script in scripts {
            let own = self.recall(script);
            if is_fatal(&own) && self.was_only_slow(runner, &script[..own.len()]) {
                self.forget();
                return self.read(runner, scripts);
            }
            let is_last = own.len() < script.len() || is_fatal(&own);
            all.push(own);
            if is_last {
                break;
            }
        }
        all
    }

    /// Runs scripts, each with the number of its first calls that need no snapshot.
    fn run(&mut self, runner: &mut Runner<impl Subject>, scripts: &[(&Script, usize)]) {
        let batch = scripts.iter().map(|&(script, skipped)| {
            requests(&script[..skipped]).chain(request_with_snapshots(&script[skipped..]))
        });
        for (&(script, skipped), answers) in
            scripts.iter().zip(runner.ask_each(batch, Purpose::Required))
        {
            let answers = answers.get(skipped..).unwrap_or_default();
            let records = read_transcript(&script[skipped..], answers);
            let mut last = None;
            for (index, step) in follow(self.start, script).enumerate() {
                let key = (last, step.call);
                if !self.next.contains_key(&key) {
                    let Some(seen) = records.get(index - skipped) else { break };
                    let reading = Reading::new(&self.reader, step, seen);
                    self.habits.extend(reading.habit);
                    self.next.insert(key, self.calls.len());
                    self.calls.push(reading);
                }
                last = Some(self.next[&key]);
            }
        }
    }

    /// Repeats the first fatal call with the full timeout. If it then answers, the subject gives
    /// every later call that much time too.
    fn was_only_slow(&mut self, runner: &mut Runner<impl Subject>, script: &[Call]) -> bool {
        !std::mem::replace(&mut self.has_had_a_fatal_call, true)
            && runner.confirm(&write(script)).answer.is_some_and(|it| !it.is_fatal())
    }
}

fn is_fatal(readings: &[Reading]) -> bool {
    readings.last().is_some_and(|last| last.answer.is_fatal())
}
