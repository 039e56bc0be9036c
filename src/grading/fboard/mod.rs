//! Grades an `FBoard` class as a black box.
//!
//! `survey` learns how the class answers at the start. `plan` and `tour` write scripts, `oracle`
//! finds the mistakes in the answers, and `runner` keeps that going. `diagnose` finds out by
//! experiment what each mistake depends on, `verdict` charges it to one rule, and `shrink`
//! shortens its script.

mod blame;
mod exam;
mod model;
mod scripts;
mod search;

pub use blame::verdict::Fault;
pub use exam::{Outcome, examine};
pub use model::call::{Action, Call, Method};
pub use model::oracle::Symptom;
pub use model::rule::Rule;
pub use model::step::Expected;
pub use scripts::tour::Toured;
pub use search::runner::Coverage;
