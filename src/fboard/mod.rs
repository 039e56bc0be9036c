//! The `FBoard` game, which is Fox and Hounds: one x runs for its goal and four o try to trap it.

pub(crate) mod index;
mod notation;
mod position;
mod rules;
mod solver;
#[cfg(test)]
mod tests;

pub use notation::NotationError;
pub use position::{Attempt, Move, Position, Refusal, Side, State};
pub use rules::{CORNER, DIAGONALS, ROW7, Rules, UnknownRules};
pub use solver::{Solution, Value};
