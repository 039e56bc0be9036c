//! Grades the chess pieces. Their whole behaviour fits in a table, so all of it is asked.

mod blame;
mod call;
mod exam;
mod questions;

pub use blame::{Fault, Rule, Symptom};
pub use call::{Call, Method};
pub use exam::{Outcome, examine};
