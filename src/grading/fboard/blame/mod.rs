//! From a wrong answer to the call and the rule at fault.
//!
//! Answers decide whether something is wrong. Snapshots of the student's own grid decide who is to
//! blame: `replay` takes them, `reading` learns what they mean, and `judge` goes through them call
//! by call. `experiments` looks for the causes that no snapshot shows, and `charges` keeps each
//! fault once. `likeness` recognises a class that was written for another edition.

mod charges;
mod example;
mod experiments;
mod judge;
mod legend;
mod likeness;
mod reading;
mod replay;

pub use charges::{Charge, Charges, Symptom};
pub use example::Example;
pub use experiments::refine;
pub use judge::{Mistake, Verdict, judge};
pub use legend::Grid;
pub use likeness::{is_unrelated, other_edition};
pub use reading::{Reading, Start};
pub use replay::{Replayer, Seen, transcript, watched};
