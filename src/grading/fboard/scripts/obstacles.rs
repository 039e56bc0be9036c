//! The legal moves that a class cannot be trusted with, so that scripts can go round them.

use rustc_hash::FxHashSet;

use super::landmarks::pattern;
use crate::fboard::{Move, Side};
use crate::grading::fboard::model::Board;
use crate::square::{Coordinates, Square, SquareSet};

/// Something that legal moves have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Feature {
    /// The side that moves, and the one that moved before.
    Turn(Side, Option<Side>),
    /// The side that moves, and which side has left the target.
    Trail(Side, [bool; 2]),
    Direction(Side, Coordinates),
    Exactly(Move),
    /// The side that moves, and the square of x and the pattern of o round it afterwards.
    Arrangement(Side, Square, usize),
}

/// A move's features, the broadest first.
fn features(board: Board, mv: Move) -> [Feature; 5] {
    let after = board.position.after(mv);
    [
        Feature::Turn(mv.side, board.last_side()),
        Feature::Trail(mv.side, board.trail(SquareSet::EMPTY.with(mv.to))),
        Feature::Direction(mv.side, mv.from.step_to(mv.to)),
        Feature::Exactly(mv),
        Feature::Arrangement(mv.side, after.x(), pattern(after.x(), after.o())),
    ]
}

/// Each legal move that failed is put down to the broadest of its features that never worked.
///
/// Say `move_x(1, 4)` works, but `move_x(2, 5)` after it fails. If x has never moved twice in a row,
/// scripts now alternate. If it has, and has also gone that way, they avoid just that one move.
#[derive(Default)]
pub struct Obstacles {
    worked: FxHashSet<Feature>,
    failed: FxHashSet<[Feature; 5]>,
    /// By their place among a move's features. Most of the sets are empty, and so quick to ask.
    avoided: [FxHashSet<Feature>; 5],
}

impl Obstacles {
    pub fn worked(&mut self, board: Board, mv: Move) {
        self.worked.extend(features(board, mv));
    }

    pub fn failed(&mut self, board: Board, mv: Move) {
        self.failed.insert(features(board, mv));
    }

    /// Decides anew what to avoid, and returns whether that changed.
    pub fn update(&mut self) -> bool {
        let mut avoided: [FxHashSet<Feature>; 5] = Default::default();
        for all in &self.failed {
            if let Some(place) = all.iter().position(|it| !self.worked.contains(it)) {
                avoided[place].insert(all[place]);
            }
        }
        std::mem::replace(&mut self.avoided, avoided) != self.avoided
    }

    pub fn is_empty(&self) -> bool {
        self.avoided.iter().all(FxHashSet::is_empty)
    }

    pub fn allows(&self, board: Board, mv: Move) -> bool {
        self.is_empty()
            || !features(board, mv).iter().zip(&self.avoided).any(|(it, set)| set.contains(it))
    }

    /// Whether `side` may move at all. If not, its refusals prove nothing.
    pub fn allows_turn(&self, board: Board, side: Side) -> bool {
        !self.avoided[0].contains(&Feature::Turn(side, board.last_side()))
    }
}
