//! Runs the scripts, and keeps going past each mistake so that one fault does not hide the next.

mod evidence;
mod known_failures;
mod survey;
mod sweep;

pub use evidence::{BoardEvidence, Samples};
use known_failures::{KnownFailures, WrongAnswerCategory};
pub use survey::Survey;
pub use sweep::{Mode, Sweep};
