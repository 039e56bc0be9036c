//! How the judge talks to a submission. `docs/architecture.md` lists the codes for workers.

use crate::chess::Color;
use crate::fboard::State;

/// One call: an operation, the object that it is for, and four arguments.
pub type Request = [i8; 6];

/// Loads the submission's code anew, so that nothing remains of earlier calls.
pub const LOAD: Request = [0; 6];

/// About how many calls to send at a time.
pub const BATCH: usize = 50_000;

/// Why calls are made, which decides how long to wait for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// A batch ends early after a [`Fatal`] answer, or when time is up.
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

/// The ways in which a call takes its process down with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fatal {
    /// It did not return.
    Stuck,
    /// It ended the process.
    Died,
    /// It used up the memory.
    OutOfMemory,
}

/// What a worker saw when it made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Answer {
    /// A real `True` or `False`.
    Bool(bool),
    /// `None`.
    Nothing,
    /// One of the three strings of the game's state.
    State(State),
    /// A member of the submission's `Color`.
    Color(Color),
    /// An integer from 0 to 7.
    Number(i8),
    /// Some other text. The number tells most texts apart, such as `"True"` and `"False"`.
    Text(u8),
    /// Any other value, with its truth.
    Other(bool),
    /// An exception. The number tells its types apart.
    Raised(u8),
    /// No answer will come.
    Fatal(Fatal),
}

impl Answer {
    /// How `if` would read the answer.
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Bool(false) | Self::Nothing | Self::Number(0) | Self::Other(false))
    }

    /// Whether the call returned at all.
    pub fn is_value(self) -> bool {
        !matches!(self, Self::Raised(_) | Self::Fatal(_))
    }
}

impl From<u8> for Answer {
    fn from(code: u8) -> Self {
        match code {
            1 | 2 => Self::Bool(code == 2),
            3 => Self::Nothing,
            4 | 5 => Self::Other(code == 5),
            6 => Self::State(State::Unfinished),
            7 => Self::State(State::XWon),
            8 => Self::State(State::OWon),
            9 => Self::Color(Color::Black),
            10 => Self::Color(Color::White),
            11 => Self::Fatal(Fatal::Stuck),
            13 => Self::Fatal(Fatal::OutOfMemory),
            16..24 => Self::Number(i8::from_ne_bytes([code - 16])),
            24..32 => Self::Text(code),
            32.. => Self::Raised(code),
            _ => Self::Fatal(Fatal::Died),
        }
    }
}
