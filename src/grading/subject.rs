//! What an exam needs of a submission.

use rustc_hash::FxHashMap;
use strum::IntoStaticStr;

use super::outcome::Requests;
use super::{Answer, LOAD, Request};

/// About how many calls to send at a time.
pub const BATCH: usize = 50_000;

/// Why calls are made, which decides how long to wait for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    /// For the core, or to explain a fault. Only the limit by the clock cuts these short. A call is
    /// soon given up on, since nothing is held against it before it is confirmed.
    Required,
    /// For the wider search. As `Required`, but only until the time limit.
    Optional,
    /// To see whether a mistake happens again: in a new process, with the whole call limit.
    Confirm,
}

/// A submission that can be called.
pub trait Subject {
    /// What a call returned or raised, in words. An exam only passes this on, in a fault.
    type CallResult: Clone + Default;

    /// Runs each batch in order within itself, and returns one [`Answer`] for each call made.
    ///
    /// A batch ends early after an [`Answer::Fatal`], or when time is up.
    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>>;

    /// What the last call did in the latest batch that was run with [`Purpose::Confirm`].
    fn describe_last_call(&mut self) -> Self::CallResult;

    /// How many batches can run at once.
    fn workers(&self) -> usize;

    /// Hears how far a long run has come.
    fn report_progress(&mut self, done: usize, total: usize);

    /// The answers to one batch.
    fn ask(&mut self, batch: Vec<Request>, purpose: Purpose) -> Vec<Answer> {
        self.run(&[batch], purpose).concat()
    }

    /// The answers to calls that follow `load`, and whether time ran out before the last.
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

/// What the last call of a script did in a new process.
#[derive(Clone)]
pub struct Confirmation<R> {
    /// `None` if the script did not get that far.
    pub answer: Option<Answer>,
    pub result: R,
    /// Whether the clock limit ended the script.
    pub hit_clock_limit: bool,
}

/// Runs scripts in a new process, as is done for every fault. Starting a process is slow, so each
/// script runs only once.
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
