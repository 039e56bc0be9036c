//! Runs scripts on a solution for every exam: one at a time, in batches, or in a new worker to
//! confirm a fault. It records when time runs out.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::outcome::{Caveats, Requests};
use super::{Answer, LOAD, Operation, Purpose, Request, Subject};

/// What the last call of a script did when the script was run again in a new worker.
#[derive(Clone)]
pub struct Confirmation<R> {
    /// The answer to the script's last call, or `None` if the script stopped before that call.
    pub answer: Option<Answer>,
    pub result: R,
    /// The indices of the script's calls that raised an exception.
    pub raising_calls: Vec<usize>,
}

/// Scripts that one worker runs in a row. Each has a tag, which comes back with its answers.
pub struct Batch<T> {
    requests: Vec<Request>,
    scripts: Vec<(T, Range<usize>)>,
}

/// Each script's tag and answers. The answers end early after a fatal one, or if time is up. They
/// are `None` if the worker died before the script's first call.
pub type Replies<T> = Vec<(T, Option<Vec<Answer>>)>;

impl<T> Batch<T> {
    pub fn new() -> Self {
        Self { requests: Vec::new(), scripts: Vec::new() }
    }

    /// Adds a script. Without a `load`, it meets whatever the script before it has left behind.
    pub fn push(
        &mut self,
        tag: T,
        load: Option<Request>,
        calls: impl IntoIterator<Item = Request>,
    ) {
        self.requests.extend(load);
        let start = self.requests.len();
        self.requests.extend(calls);
        self.scripts.push((tag, start..self.requests.len()));
    }

    pub fn count_requests(&self) -> usize {
        self.requests.len()
    }
}

pub struct Runner<'a, S: Subject> {
    pub subject: &'a mut S,
    pub caveats: Caveats,
    /// Whether to load the student's code anew before every script, even if its shared data looks
    /// unchanged. An exam sets this once a used worker has given an answer that a new one does not.
    pub always_reloads: bool,
    /// Starting a worker is slow, so each script is confirmed only once.
    confirmations: FxHashMap<Requests, Confirmation<S::CallResult>>,
}

impl<'a, S: Subject> Runner<'a, S> {
    pub fn new(subject: &'a mut S) -> Self {
        let (caveats, confirmations) = Default::default();
        Self { subject, caveats, always_reloads: false, confirmations }
    }

    /// The request that keeps earlier scripts from affecting the next one.
    pub fn load(&self) -> Request {
        if self.always_reloads { Operation::Reload.on(0, [0; 4]) } else { LOAD }
    }

    /// Runs the batches, in parallel if the subject can.
    pub fn run<T>(&mut self, batches: Vec<Batch<T>>, purpose: Purpose) -> Vec<Replies<T>> {
        let (requests, scripts): (Vec<_>, Vec<_>) =
            batches.into_iter().map(|it| (it.requests, it.scripts)).unzip();
        let mut all_answers = self.subject.run(&requests, purpose).into_iter();
        let read = |(requests, scripts): (&Vec<Request>, Vec<(T, Range<usize>)>)| {
            let answers = all_answers.next().unwrap_or_default();
            let has_died = answers.last().is_some_and(|it| it.is_fatal());
            if answers.len() < requests.len() && !has_died {
                self.caveats.out_of_time = true;
                self.caveats.hit_clock_limit |=
                    matches!(purpose, Purpose::Required | Purpose::Confirm);
            }
            let find_own = |(tag, range): (T, Range<usize>)| {
                let own =
                    answers.get(range.start..range.end.min(answers.len())).unwrap_or_default();
                (tag, (!own.is_empty() || !has_died).then(|| own.to_vec()))
            };
            scripts.into_iter().map(find_own).collect()
        };
        requests.iter().zip(scripts).map(read).collect()
    }

    /// Runs scripts in one worker, and returns their answers. There are none for the scripts after
    /// one that kills the worker.
    pub fn ask_each(
        &mut self,
        scripts: impl IntoIterator<Item = impl Iterator<Item = Request>>,
        purpose: Purpose,
    ) -> Vec<Vec<Answer>> {
        let load = if purpose == Purpose::Confirm { LOAD } else { self.load() };
        let mut batch = Batch::new();
        for calls in scripts {
            batch.push((), Some(load), calls);
        }
        let replies = self.run(vec![batch], purpose).into_iter().flatten();
        replies.map_while(|((), answers)| answers).collect()
    }

    /// Runs one script, and returns its answers.
    pub fn ask(&mut self, calls: impl Iterator<Item = Request>, purpose: Purpose) -> Vec<Answer> {
        self.ask_each([calls], purpose).pop().unwrap_or_default()
    }

    /// The answer to a script's last call, or `None` if the script stops before that call.
    pub fn ask_last(&mut self, script: &Requests, purpose: Purpose) -> Option<Answer> {
        let answers = self.ask(script.0.iter().copied(), purpose);
        answers.last().copied().filter(|_| answers.len() == script.0.len())
    }

    /// Lets [`Self::confirm`] run every script again.
    pub fn forget_confirmations(&mut self) {
        self.confirmations.clear();
    }

    /// Runs a script in a new worker.
    pub fn confirm(&mut self, script: &Requests) -> &Confirmation<S::CallResult> {
        if !self.confirmations.contains_key(script) {
            let answers = self.ask(script.0.iter().copied(), Purpose::Confirm);
            let raising = (0..answers.len()).filter(|&it| matches!(answers[it], Answer::Raised(_)));
            let confirmation = Confirmation {
                answer: answers.last().copied().filter(|_| answers.len() == script.0.len()),
                result: self.subject.describe_last_call(),
                raising_calls: raising.collect(),
            };
            self.confirmations.insert(script.clone(), confirmation);
        }
        &self.confirmations[script]
    }
}
