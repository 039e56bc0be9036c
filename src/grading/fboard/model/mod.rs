//! The calls, what a correct board does on each, and the rule that this tests.

mod call;
mod rule;
mod step;

pub use call::{Action, BOARDS, Call, Method, Script, is_on_one_board, requests};
pub use rule::{Rule, RuleSet};
pub use step::{Board, CallCategory, Expected, IllegalMoveCategory, Step, follow, wrap_around};
