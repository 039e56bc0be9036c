//! Grades the chess pieces. Their whole behaviour fits in a table, so all of it is asked.

mod call;
mod exam;
mod findings;
mod sheet;

pub use call::Call;
pub use exam::{Outcome, examine};
pub use findings::{Fault, Rule, Symptom};
