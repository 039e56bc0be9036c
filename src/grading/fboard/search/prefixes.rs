//! Caches the answers and snapshots of script prefixes. Most scripts start with the same calls, and
//! snapshots are slow.

use rustc_hash::FxHashMap;

use crate::grading::Answer;
use crate::grading::fboard::blame::{CallRecord, read_transcript};
use crate::grading::fboard::model::Call;

/// A trie of calls on a single board. Maps a node's id and a call to the child node's id and the
/// call's recorded answer and snapshots. The root has id 0.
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

    /// How many calls at the start of a script can skip their snapshots, because they are cached.
    /// The last cached call is not counted: it needs a new snapshot, because only snapshots of the
    /// same board object can be compared.
    pub fn count_cached(&self, script: &[Call]) -> usize {
        self.recall(script).count().saturating_sub(1)
    }

    /// Builds the record of a script whose first `cached` calls ran without snapshots, by filling
    /// in their snapshots from the cache. Returns `None` if the answers to those calls differ from
    /// the cached answers.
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
