//! Runs the scripts, and tracks the faults found and the rules tested.

mod evidence;
mod known_failures;
mod survey;
mod sweep;

pub use evidence::BoardEvidence;
use evidence::Samples;
use known_failures::KnownFailures;
pub use survey::Investigator;
pub use sweep::{Mode, Scheduler};
