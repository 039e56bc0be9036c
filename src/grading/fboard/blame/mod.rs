//! Finds the call and the rule to blame for a wrong answer.
//!
//! Answers decide whether something is wrong. Snapshots of the student's grid decide which call is
//! to blame. `replay` takes the snapshots, `reader` learns how to decode them, and `judge` checks
//! them call by call. `experiments` looks for causes that no snapshot shows, and `charges` removes
//! duplicate faults. `other_edition` detects a class that was written for another edition.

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
pub use judge::{FalseTrap, Mistake, ScriptJudgement, judge};
pub use legend::Grid;
pub use other_edition::{detect_other_edition, is_unrelated};
pub use reader::{SnapshotReader, Start};
pub use replay::{CallRecord, read_transcript, request_with_snapshots, watch};
