//! The exam for a student's `FBoard` class.
//!
//! `scripts` generates the scripts, `search` runs them and records the results, and `blame` turns a
//! mistake into a fault. `exam` runs these stages in order. `model` says what a correct board does
//! on each call. `seeds` has the seeded faults for measuring a student's own tests.

mod blame;
mod exam;
mod model;
mod scripts;
mod search;
mod seeds;
#[cfg(test)]
mod tests;

pub use exam::{examine, list_testable_rules, plan_ahead};
pub use model::Rule;
pub use scripts::list_checks;
pub use seeds::BoardSeeds;
