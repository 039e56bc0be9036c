//! Learns how a student's grid is oriented, and which cell values (markers) stand for x and o.

use super::replay::Snapshot;
use crate::fboard::{Move, Position, Side};
use crate::square::{Coordinates, Square, SquareSet};

type Cells = [[u8; 8]; 8];

/// One of the first moves of a game, with the student's grid before and after the move changed it.
pub struct Opening {
    pub mv: Move,
    pub before: Cells,
    pub after: Cells,
}

/// The pieces on a student's grid. They need not form a valid position: there may be two x, say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// The squares where the student's grid has an x.
    pub x: SquareSet,
    /// The squares where the student's grid has an o.
    pub o: SquareSet,
    /// The squares that hold an unrecognised value: one that appears nowhere on a new board.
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

    /// Scores how well this orientation explains the student's grid. A square that the first moves
    /// changed as expected scores 2, and a piece on its starting square scores 1.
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

/// Whether a cell value appears at most 8 times in the grid, which is too few to mean "empty".
fn is_rare(cells: &Cells, marker: u8) -> bool {
    count(cells.as_flattened(), marker) <= 8
}

/// How to decode a student's grid: its orientation, and the cell values that stand for x and o.
pub struct Legend {
    orientation: Orientation,
    /// For each side (x, then o): the cell values that stand for its pieces.
    pieces: [Vec<u8>; 2],
    /// For each side (x, then o): whether its move method has ever returned True or changed the
    /// board's data.
    says_it_moves: [bool; 2],
    new: Cells,
    /// For each cell value: whether it stands for x, for o, or for something unrecognised.
    meanings: [[bool; 3]; 256],
}

impl Legend {
    /// Infers the grid's orientation and the cell values for x and o, from a new board and from the
    /// first moves.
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
        let meanings = [[false; 3]; 256];
        let mut legend =
            Self { orientation, pieces: Default::default(), says_it_moves, new, meanings };
        legend.pieces = Side::BOTH.map(|side| legend.find_markers(side, start.into(), openings));
        for marker in 0..=u8::MAX {
            let [is_x, is_o] = legend.pieces.each_ref().map(|markers| markers.contains(&marker));
            let is_unknown = !is_x && !is_o && !new.as_flattened().contains(&marker);
            legend.meanings[usize::from(marker)] = [is_x, is_o, is_unknown];
        }
        legend
    }

    /// Finds the cell values that stand for a side's pieces. Normally these are the values on the
    /// side's starting squares. If such a value is also on a square that should be empty, the start
    /// position is wrong. Then use the value that the side's moves write most often, or else a rare
    /// value: one that appears once for x, or a few times for o.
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

    /// Whether the grid is where the class stores the pieces of `side`. Some classes store x only
    /// as a row and a column. If a side has no value on the grid and cannot move either, this
    /// returns true, so that its pieces count as missing.
    pub fn is_visible(&self, side: Side) -> bool {
        !self.pieces[side as usize].is_empty() || !self.says_it_moves[side as usize]
    }

    pub fn read(&self, snapshot: &Snapshot) -> Option<Grid> {
        let cells = snapshot.cells.as_ref()?;
        let mut grid = Grid::default();
        for square in Square::all() {
            let marker = self.orientation.marker(cells, square);
            let [is_x, is_o, is_unknown] = self.meanings[usize::from(marker)];
            if is_x {
                grid.x = grid.x.with(square);
            }
            if is_o {
                grid.o = grid.o.with(square);
            }
            if is_unknown {
                grid.unknown = grid.unknown.with(square);
            }
        }
        Some(grid)
    }

    /// Returns the damaged squares: those where the student's grid differs from `position`.
    pub fn find_damage(&self, grid: Grid, position: Position) -> SquareSet {
        let right = Grid::from(position);
        let mut wrong = grid.occupied() - right.occupied();
        if self.is_visible(Side::O) {
            wrong = wrong | (right.o - grid.o);
        }
        // No move has to look up x on the grid, so accept an unrecognised value on the square of x.
        if self.is_visible(Side::X) {
            wrong = wrong | (right.x - grid.x - grid.unknown);
        }
        wrong
    }
}
