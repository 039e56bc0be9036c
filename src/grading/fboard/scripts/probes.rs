//! Builds scripts that reveal damaged squares through a wrong answer, because a snapshot alone
//! never counts as a fault.

use crate::fboard::{Attempt, Position};
use crate::grading::fboard::model::{Action, Call, ModelStep, Script, follow};
use crate::square::SquareSet;

/// Builds scripts that each consist of `setup` and one more move, onto or off one of `squares`. The
/// move is a diagonal step that is legal, or illegal for exactly one reason.
///
/// ```text
/// fb.move_o(7, 2, 6, 1)    False, since x stands there, but the grid loses the o
/// fb.move_x(7, 2)          True, which shows that the o is gone
/// ```
pub fn build_probes(start: Position, setup: &[Call], squares: SquareSet) -> Vec<Script> {
    let Some(board) = follow(start, setup).last().map(ModelStep::board_after) else {
        return Vec::new();
    };
    let mut attempts = Vec::new();
    for square in squares.iter() {
        for neighbour in start.edition().x_reach(square).iter() {
            let (here, there) = (square.coordinates(), neighbour.coordinates());
            attempts.extend([Attempt::O(here, there), Attempt::O(there, here)]);
            attempts.extend([Attempt::X(here), Attempt::X(there)]);
        }
    }
    attempts.sort_unstable();
    attempts.dedup();
    let calls = attempts.into_iter().map(|attempt| Call::from(Action::Move(attempt)));
    let decisive = calls.filter(|&call| board.step(call).other_reasons().is_empty());
    decisive.map(|call| [setup, &[call]].concat()).collect()
}
