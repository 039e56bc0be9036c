//! Learns which way round a class keeps its grid, and which markers stand for the pieces.

use super::replay::Snapshot;
use crate::fboard::{Move, Position, Side};
use crate::square::{Coordinates, Square, SquareSet};

type Cells = [[u8; 8]; 8];

/// One of the first moves of a game, which changed the grid.
pub struct Opening {
    pub mv: Move,
    pub before: Cells,
    pub after: Cells,
}

/// What a student's grid holds. It need not be a position that a game can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// The squares with the marker of x.
    pub x: SquareSet,
    /// The squares with a marker of o.
    pub o: SquareSet,
    /// The squares with a marker that a new board does not have.
    pub unknown: SquareSet,
}

impl Grid {
    pub(crate) fn of(self, side: Side) -> SquareSet {
        if side == Side::X { self.x } else { self.o }
    }

    /// Each occupied square, with the character to draw on it.
    pub fn list_marks(self) -> Vec<(Coordinates, char)> {
        let sets = [(self.o, 'o'), (self.x, 'x'), (self.unknown, '?')].into_iter();
        sets.flat_map(|(set, mark)| set.iter().map(move |at| (at.coordinates(), mark))).collect()
    }

    pub(crate) fn occupied(self) -> SquareSet {
        self.x | self.o | self.unknown
    }
}

impl From<Position> for Grid {
    fn from(position: Position) -> Self {
        Self { x: SquareSet::EMPTY.with(position.x()), o: position.o(), unknown: SquareSet::EMPTY }
    }
}

/// One of the eight ways to index a grid. Its bits flip the rows, flip the columns, and transpose.
#[derive(Clone, Copy)]
struct Orientation(u8);

impl Orientation {
    fn marker(self, cells: &Cells, square: Square) -> u8 {
        let flip = |bit: u8, index: usize| if self.0 & bit == 0 { index } else { 7 - index };
        let (row, column) = (flip(1, square.index() / 8), flip(2, square.index() % 8));
        if self.0 & 4 == 0 { cells[row][column] } else { cells[column][row] }
    }

    /// How well it fits the first moves, and less weightily the start.
    ///
    /// If `move_o(7, 0, 6, 1)` changes `grid[0][7]` and `grid[1][6]`, the grid is transposed.
    fn score_fit(self, start: Position, new: &Cells, openings: &[Opening]) -> usize {
        let changes = openings.iter().flat_map(|Opening { mv, before, after }| {
            [mv.from, mv.to]
                .into_iter()
                .filter(|&at| self.marker(after, at) != self.marker(before, at))
        });
        let pieces = start.o().with(start.x()).iter();
        2 * changes.count() + pieces.filter(|&at| is_rare(new, self.marker(new, at))).count()
    }
}

fn count(markers: &[u8], marker: u8) -> usize {
    markers.iter().map(|&other| usize::from(other == marker)).sum()
}

/// Whether a marker is too rare to mean an empty square.
fn is_rare(cells: &Cells, marker: u8) -> bool {
    count(cells.as_flattened(), marker) <= 8
}

/// How to read a class's grid.
pub struct Legend {
    orientation: Orientation,
    /// By side: its markers.
    pieces: [Vec<u8>; 2],
    /// By side: whether it has said that it moved.
    says_it_moves: [bool; 2],
    new: Cells,
}

impl Legend {
    /// Learns from a new board, and from the first moves.
    pub fn learn(
        start: Position,
        new: Cells,
        openings: &[Opening],
        says_it_moves: [bool; 2],
    ) -> Self {
        let orientations = (0..8).rev().map(Orientation);
        let orientation =
            orientations.max_by_key(|candidate| candidate.score_fit(start, &new, openings));
        let orientation = orientation.unwrap_or(Orientation(0));
        let mut legend = Self { orientation, pieces: Default::default(), says_it_moves, new };
        legend.pieces = Side::BOTH.map(|side| legend.find_markers(side, start.into(), openings));
        legend
    }

    /// Those on the side's starting squares, if they stand on no empty square too. Otherwise the
    /// start is wrong: then the one that its moves write, or else one that is as rare as its pieces.
    fn find_markers(&self, side: Side, start: Grid, openings: &[Opening]) -> Vec<u8> {
        let on_new = |square| self.orientation.marker(&self.new, square);
        let at_home: Vec<_> = start.of(side).iter().map(on_new).collect();
        let mut elsewhere = Square::all().filter(|&square| !start.occupied().contains(square));
        if !elsewhere.any(|square| at_home.contains(&on_new(square))) {
            return at_home;
        }
        let on_target = |opening: &Opening| {
            [&opening.before, &opening.after]
                .map(|cells| self.orientation.marker(cells, opening.mv.to))
        };
        let changes = openings.iter().filter(|opening| opening.mv.side == side).map(on_target);
        let written: Vec<_> =
            changes.filter(|[then, now]| then != now).map(|[_, now]| now).collect();
        let usual = written.iter().max_by_key(|&&marker| count(&written, marker));
        let is_likely = |&marker: &u8| {
            is_rare(&self.new, marker)
                && (count(self.new.as_flattened(), marker) == 1) == (side == Side::X)
        };
        let rare = || {
            Square::all()
                .map(on_new)
                .find(is_likely)
                .or(at_home.into_iter().find(|&marker| is_rare(&self.new, marker)))
        };
        usual.copied().or_else(rare).into_iter().collect()
    }

    /// Whether the grid shows the pieces of `side`. Some classes keep x only as two numbers. But
    /// pieces that have no marker and do not move either are missing.
    pub fn is_visible(&self, side: Side) -> bool {
        !self.pieces[side as usize].is_empty() || !self.says_it_moves[side as usize]
    }

    pub fn read(&self, snapshot: &Snapshot) -> Option<Grid> {
        let cells = snapshot.cells.as_ref()?;
        let mut grid = Grid::default();
        for square in Square::all() {
            let marker = self.orientation.marker(cells, square);
            let [is_x, is_o] = self.pieces.each_ref().map(|markers| markers.contains(&marker));
            if is_x {
                grid.x = grid.x.with(square);
            }
            if is_o {
                grid.o = grid.o.with(square);
            }
            if !is_x && !is_o && !self.new.as_flattened().contains(&marker) {
                grid.unknown = grid.unknown.with(square);
            }
        }
        Some(grid)
    }

    /// The squares on which a grid is not as `position` is.
    pub fn find_damage(&self, grid: Grid, position: Position) -> SquareSet {
        let right = Grid::from(position);
        let mut wrong = grid.occupied() - right.occupied();
        if self.is_visible(Side::O) {
            wrong = wrong | (right.o - grid.o);
        }
        // No move asks for the marker of x, so any will do that fills its square.
        if self.is_visible(Side::X) {
            wrong = wrong | (right.x - grid.x - grid.unknown);
        }
        wrong
    }
}
