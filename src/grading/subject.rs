//! The interface through which an exam calls a student's solution.

use rustc_hash::FxHashMap;
use strum::IntoStaticStr;

use super::outcome::Requests;
use super::{Answer, LOAD, Request};

/// About how many calls to send at a time.
pub const BATCH: usize = 50_000;

/// Why a batch of calls is run. The purpose decides which timeouts apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    /// For the core checks, or to investigate a mistake. Only the hard limit on wall-clock time
    /// stops these calls. Each call has a short timeout, which is safe because a timeout is not
    /// charged until it is confirmed.
    Required,
    /// For the wider search. The calls run as for `Required`, but stop at the search's time limit.
    Optional,
    /// To confirm a mistake. The calls run in a new worker, and each call gets the full timeout.
    Confirm,
}

/// A student's solution, as an exam sees it: something that runs batches of calls and returns the
/// answers.
pub trait Subject {
    /// A description of what a call returned or raised, for the report. An exam never reads the
    /// description, and only stores it in a fault.
    type CallResult: Clone + Default;

    /// Runs the batches, and returns one [`Answer`] for each call that was made. The calls within a
    /// batch run in order, but different batches may run in parallel.
    ///
    /// A batch ends early after an [`Answer::Fatal`], or when time is up.
    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>>;

    /// Describes what the last call returned or raised, in the latest batch that was run with
    /// [`Purpose::Confirm`].
    fn describe_last_call(&mut self) -> Self::CallResult;

    /// How many batches can run at once.
    fn workers(&self) -> usize;

    /// Reports the progress of a long run: `done` of `total` steps are finished.
    fn report_progress(&mut self, done: usize, total: usize);

    /// Runs a single batch and returns its answers.
    fn ask(&mut self, batch: Vec<Request>, purpose: Purpose) -> Vec<Answer> {
        self.run(&[batch], purpose).concat()
    }

    /// Sends the request `load` and then `calls`, as one batch. Returns the answers to `calls`, and
    /// whether time ran out before the last call.
    fn ask_after(
        &mut self,
        load: Request,
        calls: impl Iterator<Item = Request>,
        purpose: Purpose,
    ) -> (Vec<Answer>, bool) {
        let batch: Vec<_> = std::iter::once(load).chain(calls).collect();
        let length = batch.len();
        let answers = self.ask(batch, purpose);
        let is_cut =
            answers.len() < length && !answers.last().is_some_and(|answer| answer.is_fatal());
        (answers.into_iter().skip(1).collect(), is_cut)
    }
}

/// What the last call of a script did when the script was run again in a new worker.
#[derive(Clone)]
pub struct Confirmation<R> {
    /// The answer to the script's last call, or `None` if the script stopped before that call.
    pub answer: Option<Answer>,
    pub result: R,
    /// Whether the script was stopped by the hard limit on wall-clock time.
    pub hit_clock_limit: bool,
}

/// Confirms scripts by running them in a new worker, and caches the results. Starting a worker is
/// slow, so each distinct script runs only once.
#[derive(Default)]
pub struct Confirmations<R>(FxHashMap<Requests, Confirmation<R>>);

impl<R> Confirmations<R> {
    pub fn confirm(
        &mut self,
        subject: &mut impl Subject<CallResult = R>,
        script: Requests,
    ) -> &Confirmation<R> {
        self.0.entry(script).or_insert_with_key(|Requests(calls)| {
            let (answers, hit_clock_limit) =
                subject.ask_after(LOAD, calls.iter().copied(), Purpose::Confirm);
            let answer = answers.last().copied().filter(|_| answers.len() == calls.len());
            Confirmation { answer, result: subject.describe_last_call(), hit_clock_limit }
        })
    }
}
