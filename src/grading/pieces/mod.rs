//! The exam for the chess pieces. A piece has few possible inputs, so the exam tries all of them.
//!
//! `questions` lists the calls to make, and `search` runs them. `exam` decides the order and judges
//! the answers, and `blame` groups the wrong answers into faults. `seeds` has the seeded faults for
//! measuring a student's own tests.

mod blame;
mod call;
mod evidence;
mod exam;
mod questions;
mod rule;
mod search;
mod seeds;

use blame::{Example, PieceSymptom, RightReply};
use call::{PieceCall, PieceMethod};
pub use exam::{examine, keeps_its_square};
pub use questions::list_checks;
pub use rule::PieceRule;
pub use seeds::{PieceSeeds, SharedCode};
