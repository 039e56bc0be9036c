//! The exam for a student's `FBoard` class.
//!
//! `model` says what a correct board does on each call. `scripts` generates the scripts, and `search`
//! runs them. If one goes wrong, `faults` hands them to the engine, with the model as its `oracle`
//! and with `reading` to say what each call has done to the board. `exam` runs these stages in order.
//! `seeds` has the seeded faults for measuring a student's own tests.

mod data;
mod exam;
mod faults;
mod model;
mod oracle;
mod other_edition;
mod reading;
mod scripts;
mod search;
mod seeds;
mod start;
#[cfg(test)]
mod tests;

pub use exam::{examine, list_testable_rules, plan_ahead};
pub use model::Rule;
pub use scripts::list_checks;
pub use seeds::BoardSeeds;
