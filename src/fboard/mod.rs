//! The `FBoard` game, which is Fox and Hounds: one x runs for its goal and four o try to trap it.

mod cache;
mod design;
mod edition;
pub(crate) mod index;
mod notation;
mod position;
mod solver;
#[cfg(test)]
mod tests;

pub(crate) use cache::Cache;
pub use design::{Design, DesignError};
pub use edition::{CORNER, DIAGONALS, Edition, ROW7, UnknownEdition};
pub use notation::NotationError;
pub use position::{Attempt, Move, Position, Refusal, Side, State};
pub use solver::{Solution, Value};
