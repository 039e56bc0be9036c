//! Tracks the legal moves that a student's class gets wrong, so that later scripts can avoid them.

use rustc_hash::FxHashSet;

use crate::fboard::{Move, Side, State};
use crate::grading::fboard::model::Board;
use crate::square::{Coordinates, Square, SquareSet};

/// A property that several legal moves share, and that may explain why a class gets them wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Feature {
    /// The side that moves, and the side that made the previous move.
    Turn(Side, Option<Side>),
    /// The side that moves, and for each side whether it was the last to leave the target square.
    Trail(Side, [bool; 2]),
    Direction(Side, Coordinates),
    /// The side that moves, and whether afterwards x can move only to squares that pieces have
    /// left. If so, holds which sides left them. A class that does not clear squares would think x
    /// is trapped.
    WaysOut(Side, Option<[bool; 2]>),
    Exactly(Move),
    /// The side that moves, the square of x after the move, and a bit mask of the o pieces next to
    /// x.
    Arrangement(Side, Square, usize),
}

/// The functions that compute each feature of a move, from the most general feature to the most
/// specific.
const FEATURE_EXTRACTORS: [fn(Board, Move) -> Feature; 6] = [
    |board, mv| Feature::Turn(mv.side, board.last_side()),
    |board, mv| Feature::Trail(mv.side, board.trail(SquareSet::EMPTY.with(mv.to))),
    |_, mv| Feature::Direction(mv.side, mv.from.step_to(mv.to)),
    extract_ways_out,
    |_, mv| Feature::Exactly(mv),
    extract_arrangement,
];

const FEATURES: usize = FEATURE_EXTRACTORS.len();

/// How many of the first [`FEATURE_EXTRACTORS`] give broad features. A broad feature, such as a
/// direction, is shared by a large part of all moves.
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
    Feature::Arrangement(mv.side, after.x(), after.o().encode_diagonals(after.x()))
}

fn extract_features(board: Board, mv: Move) -> [Feature; FEATURES] {
    FEATURE_EXTRACTORS.map(|extract| extract(board, mv))
}

/// The legal moves that scripts should avoid, because the class gets them wrong. Each failed move
/// is blamed on a feature, such as its direction, that no successful move has. Avoided moves are
/// never tried again. So a broad feature is avoided only if it is the only broad feature that could
/// explain some failure.
///
/// Say `move_x(1, 4)` works, but `move_x(2, 5)` after it fails. If x has never moved twice in a
/// row, scripts now alternate the sides. If x has moved twice in a row, and also in that direction,
/// scripts avoid only that one move.
#[derive(Default)]
pub struct Obstacles {
    worked: FxHashSet<Feature>,
    failed: FxHashSet<[Feature; FEATURES]>,
    /// The features to avoid, with one set for each of [`FEATURE_EXTRACTORS`]. Most sets are empty,
    /// so checking a move is fast.
    avoided: [FxHashSet<Feature>; FEATURES],
}

impl Obstacles {
    pub fn record_success(&mut self, board: Board, mv: Move) {
        self.worked.extend(extract_features(board, mv));
    }

    pub fn record_failure(&mut self, board: Board, mv: Move) {
        self.failed.insert(extract_features(board, mv));
    }

    /// Recomputes which move features to avoid, and returns whether they changed.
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

    /// Whether `side` can move now, given that the class may wrongly enforce turns. If the side
    /// cannot, its refusal of an illegal move proves nothing.
    pub fn allows_turn(&self, board: Board, side: Side) -> bool {
        !self.avoided[0].contains(&Feature::Turn(side, board.last_side()))
    }
}
