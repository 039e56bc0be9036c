//! Grades the chess pieces. Their whole behaviour fits in a table, so all of it is asked.
//!
//! `questions` says what to ask, `search` asks it, `exam` orders and judges that, and `blame` gathers
//! the wrong answers into faults. `seeds` has the faults that a student's own tests should notice.

mod blame;
mod call;
mod evidence;
mod exam;
mod questions;
mod rule;
mod search;
mod seeds;

use blame::{Example, Expected, Symptom};
use call::{Call, Method};
pub use exam::{examine, keeps_its_square};
pub use questions::list_checks;
pub use rule::Rule;
pub use seeds::PieceSeeds;
