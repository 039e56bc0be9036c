//! The exam for any game that has a reference solution. It knows no game: calls, answers and rules
//! are only numbers, and a [`Suite`] of recorded games says what is right.

mod blame;
mod evidence;
mod exam;
mod play;
mod scripts;
mod suite;
mod survey;

pub use exam::examine;
pub use scripts::list_checks;
pub use suite::{Kind, Profile, Step, Suite, SuiteError};
