//! Remembers what the first calls of scripts did. Most scripts begin alike, and snapshots are slow.

use rustc_hash::FxHashMap;

use crate::grading::Answer;
use crate::grading::fboard::blame::{CallRecord, read_transcript};
use crate::grading::fboard::model::Call;

/// A tree of calls on one board. For each call after the one with some number: its own number, and
/// what it did. No call has the number 0.
#[derive(Default)]
pub struct PrefixTrie(FxHashMap<(usize, Call), (usize, CallRecord)>);

impl PrefixTrie {
    fn recall(&self, script: &[Call]) -> impl Iterator<Item = CallRecord> {
        script.iter().scan(0, |number, &call| {
            let &(next, seen) = self.0.get(&(*number, call))?;
            *number = next;
            Some(seen)
        })
    }

    /// How many of a script's calls need no snapshot. The last that is known gets one again, since
    /// only snapshots of the very same board can be compared.
    pub fn count_cached(&self, script: &[Call]) -> usize {
        self.recall(script).count().saturating_sub(1)
    }

    /// Reads the answers to a script that was watched from its call `known` on. Gives nothing if
    /// the calls up to that one have not gone as they did before.
    pub fn read_transcript(
        &self,
        script: &[Call],
        cached: usize,
        answers: &[Answer],
    ) -> Option<Vec<CallRecord>> {
        if cached == 0 {
            return Some(read_transcript(script, answers));
        }
        let mut all: Vec<_> = self.recall(script).take(cached + 1).collect();
        if !all.iter().map(|seen| &seen.answer).eq(answers.get(..=cached)?) {
            return None;
        }
        all.extend(read_transcript(&script[cached..], &answers[cached..]).into_iter().skip(1));
        Some(all)
    }

    pub fn learn(&mut self, script: &[Call], transcript: &[CallRecord]) {
        let mut number = 0;
        for (&call, &seen) in script.iter().zip(transcript) {
            if call.board > 0 || seen.answer.is_fatal() {
                return;
            }
            let new = (self.0.len() + 1, seen);
            number = self.0.entry((number, call)).or_insert(new).0;
        }
    }
}
