//! The reference model of `FBoard`: the possible calls, what a correct board does on each call, and
//! which rule each call tests.

mod call;
mod rule;
mod step;

pub use call::{Action, BOARDS, BoardMethod, Call, Script, is_on_one_board, requests, write};
pub use rule::{Rule, RuleSet};
pub use step::{
    Board, CallCategory, Expected, IllegalMoveCategory, ModelStep, follow, wrap_around,
};
