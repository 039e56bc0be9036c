//! Grades an `FBoard` class as a black box.
//!
//! `survey` learns how the class answers at the start. `plan` and `tour` write scripts, `referee`
//! finds the mistakes in the answers, and `runner` keeps that going. `diagnose` finds out by
//! experiment what each mistake depends on, `verdict` charges it to one rule, and `shrink`
//! shortens its script.

mod atlas;
mod diagnose;
mod exam;
mod game;
mod ledger;
mod plan;
mod referee;
mod rule;
mod runner;
mod script;
mod shrink;
mod step;
mod survey;
mod tour;
mod verdict;
mod walk;

pub use exam::{Outcome, examine};
pub use referee::Symptom;
pub use rule::Rule;
pub use runner::Coverage;
pub use script::{Action, Call, Method};
pub use step::Expected;
pub use tour::Toured;
pub use verdict::Fault;
