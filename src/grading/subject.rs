//! What an exam needs of a submission.

use strum::IntoStaticStr;

use super::protocol::{Answer, Request};

/// About how many calls to send at a time.
pub const BATCH: usize = 50_000;

/// Why calls are made, which decides how long to wait for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    /// To get to know the submission. As `Search`, but with only a share of the time.
    Survey,
    /// To look for faults. This stops at the time limit, and soon gives up on a call.
    Search,
    /// To understand a fault that was found. This may run a little past the time limit.
    Explain,
    /// To see whether a call that was given up on is really stuck, or only slow.
    Wait,
}

/// A submission that can be called.
pub trait Subject {
    /// Runs each batch in order within itself, and returns one [`Answer`] code for each call made.
    ///
    /// A batch ends early after an [`Answer::Fatal`], or when time is up.
    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<u8>>;

    /// How many batches can run at once.
    fn workers(&self) -> usize;

    /// Hears how far a long run has come.
    fn progress(&mut self, done: usize, total: usize);

    /// The answers to one batch.
    fn ask(&mut self, batch: Vec<Request>, purpose: Purpose) -> Vec<Answer> {
        self.run(&[batch], purpose).concat().into_iter().map(Answer::from).collect()
    }
}
