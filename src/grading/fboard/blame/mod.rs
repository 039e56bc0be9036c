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
mod other_edition;
mod reader;
mod replay;

pub use charges::{Charge, Charges, Symptom};
pub use example::Example;
pub use experiments::refine;
pub use judge::{Mistake, ScriptJudgement, judge};
pub use legend::Grid;
pub use other_edition::{detect_other_edition, is_unrelated};
pub use reader::{SnapshotReader, Start};
pub use replay::{CallRecord, Replayer, read_transcript, request_with_snapshots};
