//! Runs the scripts, and tracks the faults found and the rules tested.

mod evidence;
mod investigator;
mod known_failures;
mod scheduler;

pub use evidence::BoardEvidence;
use evidence::Samples;
pub use investigator::Investigator;
use known_failures::KnownFailures;
pub use scheduler::{Mode, Scheduler};
