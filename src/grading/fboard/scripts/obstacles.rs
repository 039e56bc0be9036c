//! The legal moves that a class cannot be trusted with, so that scripts can go round them.

use rustc_hash::FxHashSet;

use super::landmarks::encode_neighbours;
use crate::fboard::{Move, Side, State};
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
    /// The side that moves, and if x then needs a square that was left to go on, by which side.
    WaysOut(Side, Option<[bool; 2]>),
    Exactly(Move),
    /// The side that moves, and the square of x and the pattern of o round it afterwards.
    Arrangement(Side, Square, usize),
}

/// How to tell each feature of a move, the broadest first.
const FEATURE_EXTRACTORS: [fn(Board, Move) -> Feature; 6] = [
    |board, mv| Feature::Turn(mv.side, board.last_side()),
    |board, mv| Feature::Trail(mv.side, board.trail(SquareSet::EMPTY.with(mv.to))),
    |_, mv| Feature::Direction(mv.side, mv.from.step_to(mv.to)),
    extract_ways_out,
    |_, mv| Feature::Exactly(mv),
    extract_arrangement,
];

const FEATURES: usize = FEATURE_EXTRACTORS.len();

/// How many of them are broad: a large share of all moves may have one.
const BROAD: usize = 4;

fn extract_ways_out(board: Board, mv: Move) -> Feature {
    let after = board.after(mv);
    let ways_out = after.position.targets(Side::X, after.position.x());
    let are_all_left = (ways_out - after.left[0] - after.left[1]).is_empty();
    let is_hemmed_in = are_all_left && after.position.state() != State::XWon;
    Feature::WaysOut(mv.side, is_hemmed_in.then(|| after.trail(ways_out)))
}

fn extract_arrangement(board: Board, mv: Move) -> Feature {
    let after = board.position.after(mv);
    Feature::Arrangement(mv.side, after.x(), encode_neighbours(after.x(), after.o()))
}

fn extract_features(board: Board, mv: Move) -> [Feature; FEATURES] {
    FEATURE_EXTRACTORS.map(|extract| extract(board, mv))
}

/// Each legal move that failed is put down to a feature that never worked. What is avoided is never
/// tried again, so a broad feature is avoided only if it is the one broad suspect of some failure.
///
/// Say `move_x(1, 4)` works, but `move_x(2, 5)` after it fails. If x has never moved twice in a row,
/// scripts now alternate. If it has, and has also gone that way, they avoid just that one move.
#[derive(Default)]
pub struct Obstacles {
    worked: FxHashSet<Feature>,
    failed: FxHashSet<[Feature; FEATURES]>,
    /// By their place among a move's features. Most of the sets are empty, and so quick to ask.
    avoided: [FxHashSet<Feature>; FEATURES],
}

impl Obstacles {
    pub fn record_success(&mut self, board: Board, mv: Move) {
        self.worked.extend(extract_features(board, mv));
    }

    pub fn record_failure(&mut self, board: Board, mv: Move) {
        self.failed.insert(extract_features(board, mv));
    }

    /// Decides anew what to avoid, and returns whether that changed.
    pub fn update(&mut self) -> bool {
        let mut avoided: [FxHashSet<Feature>; FEATURES] = Default::default();
        for all in &self.failed {
            let mut suspects = (0..BROAD).filter(|&place| !self.worked.contains(&all[place]));
            if let (Some(place), None) = (suspects.next(), suspects.next()) {
                avoided[place].insert(all[place]);
            }
        }
        for all in &self.failed {
            let narrow = (BROAD..FEATURES).find(|&place| !self.worked.contains(&all[place]));
            let is_avoided = (0..BROAD).any(|place| avoided[place].contains(&all[place]));
            if let Some(place) = narrow.filter(|_| !is_avoided) {
                avoided[place].insert(all[place]);
            }
        }
        std::mem::replace(&mut self.avoided, avoided) != self.avoided
    }

    pub fn is_empty(&self) -> bool {
        self.avoided.iter().all(FxHashSet::is_empty)
    }

    pub fn allows(&self, board: Board, mv: Move) -> bool {
        let mut in_use =
            FEATURE_EXTRACTORS.iter().zip(&self.avoided).filter(|(_, set)| !set.is_empty());
        !in_use.any(|(extract, set)| set.contains(&extract(board, mv)))
    }

    /// Whether `side` may move at all. If not, its refusals prove nothing.
    pub fn allows_turn(&self, board: Board, side: Side) -> bool {
        !self.avoided[0].contains(&Feature::Turn(side, board.last_side()))
    }
}
