//! The interface through which an exam calls a student's solution.

use strum::IntoStaticStr;

use super::outcome::Requests;
use super::{Answer, Request};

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
    /// For core checks that a slow solution may leave out. The calls run as for `Required`, but stop
    /// at a fixed limit on the solution's own time.
    Core,
    /// For the wider search. The calls run as for `Required`, but stop at the search's time limit.
    Optional,
    /// To confirm a mistake. The calls run in a new worker, and each call gets the full timeout.
    Confirm,
}

/// The hash of a file's name and a line number in the student's code.
pub type Line = u32;

/// A statement about an object's data, such as "square (3, 4) of the board holds R".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    /// The number of a data member, such as the board.
    pub member: u32,
    /// The number of one place in that member, such as one square.
    pub slot: u32,
    /// The number of the value there.
    pub value: u32,
}

/// What a call does to an object's data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Change {
    /// The facts that hold after the call, and did not before it.
    pub made_true: Vec<Fact>,
    /// The facts that held before the call, and no longer do.
    pub made_false: Vec<Fact>,
}

impl Change {
    /// The facts that the call makes true or false.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.made_true.iter().chain(&self.made_false).copied()
    }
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

    /// Runs each script, and returns what its requests do to the object in slot 0. The first few
    /// requests, whose number comes with the script, are not watched. A result may be empty.
    fn watch(&mut self, _scripts: &[(Requests, usize)]) -> Vec<Vec<Change>> {
        Vec::new()
    }

    /// Runs each script, and returns the lines that its last call ran, in the order in which each
    /// last ran. A result may be empty.
    fn trace(&mut self, _scripts: &[Requests]) -> Vec<Vec<Line>> {
        Vec::new()
    }

    /// How many batches can run at once.
    fn workers(&self) -> usize;

    /// Reports the progress of a long run: `done` of `total` steps are finished.
    fn report_progress(&mut self, done: usize, total: usize);
}
