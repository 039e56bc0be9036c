//! Grades an `FBoard` class.
//!
//! `scripts` says what to try, `search` runs that and keeps the account, and `blame` turns a wrong
//! answer into a fault. `exam` puts them in order, and all of them hold calls to the `model`.
//! `seeds` has the faults that a student's own tests should notice.

mod blame;
mod exam;
mod model;
mod scripts;
mod search;
mod seeds;
#[cfg(test)]
mod tests;

pub use exam::{examine, list_testable_rules};
pub use model::Rule;
pub use scripts::list_checks;
pub use seeds::BoardSeeds;
