//! What an exam needs of a submission.

use strum::IntoStaticStr;

use super::protocol::{Answer, Request};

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
    /// Runs each batch in order within itself, and returns one [`Answer`] for each call made.
    ///
    /// A batch ends early after an [`Answer::Fatal`], or when time is up.
    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>>;

    /// How many batches can run at once.
    fn workers(&self) -> usize;

    /// Hears how far a long run has come.
    fn progress(&mut self, done: usize, total: usize);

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
        let is_cut = answers.len() < length && !answers.last().is_some_and(|it| it.is_fatal());
        (answers.into_iter().skip(1).collect(), is_cut)
    }
}

/// What kept an exam from going as planned.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caveats {
    /// The limit by the clock cut the core short, or the following up of a mistake.
    pub was_cut: bool,
    /// Calls were left out for lack of time.
    pub out_of_time: bool,
    /// A used process gave an answer that a new one did not, with no fault behind it.
    pub is_worn: bool,
}
