//! The squares of an 8×8 board, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

/// A row and a column that may lie off the board, or the difference between two squares.
pub type Coordinates = (i8, i8);

/// A square. It is on the board by construction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(i8);

impl Square {
    /// The square at these coordinates, if they are on the board.
    pub const fn new((row, column): Coordinates) -> Option<Self> {
        match (row, column) {
            (0..8, 0..8) => Some(Self(row * 8 + column)),
            _ => None,
        }
    }

    /// All 64 squares, row by row.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..64).map(Self)
    }

    /// The square's row, from 0 at the bottom to 7 at the top.
    pub const fn row(self) -> i8 {
        self.0 >> 3
    }

    /// The square's column, from 0 at the left to 7 at the right.
    pub const fn column(self) -> i8 {
        self.0 & 7
    }

    /// The row and the column.
    pub const fn coordinates(self) -> Coordinates {
        (self.row(), self.column())
    }

    /// The square's index in [`Square::all`], from 0 to 63.
    #[expect(clippy::cast_sign_loss, reason = "masked to 0..64")]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The coordinates that are `rows` and `columns` away from this square. They may be off the
    /// board.
    pub const fn offset(self, (rows, columns): Coordinates) -> Coordinates {
        (self.row().saturating_add(rows), self.column().saturating_add(columns))
    }

    /// How many rows and columns away `other` is.
    pub const fn step_to(self, other: Self) -> Coordinates {
        (other.row() - self.row(), other.column() - self.column())
    }

    /// The distance to `other` in king moves: the larger of the row distance and the column
    /// distance.
    pub fn distance(self, other: Self) -> i8 {
        let (rows, columns) = self.step_to(other);
        rows.abs().max(columns.abs())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row(), self.column())
    }
}

/// A set of squares, one bit for each. It iterates row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SquareSet(u64);

impl SquareSet {
    /// The empty set of squares.
    pub const EMPTY: Self = Self(0);

    /// The squares that lie one of `steps` away from `origin`, less those off the board.
    pub const fn around(origin: Square, mut steps: &[Coordinates]) -> Self {
        let mut set = Self::EMPTY;
        while let [step, rest @ ..] = steps {
            if let Some(square) = Square::new(origin.offset(*step)) {
                set = set.with(square);
            }
            steps = rest;
        }
        set
    }

    /// A lookup table of [`SquareSet::around`] for all 64 origins, indexed by [`Square::index`].
    pub const fn table(steps: &[Coordinates]) -> [Self; 64] {
        let mut table = [Self::EMPTY; 64];
        let mut origin = Square(0);
        while origin.0 < 64 {
            table[origin.index()] = Self::around(origin, steps);
            origin.0 += 1;
        }
        table
    }

    /// The squares at these coordinates.
    pub const fn of(squares: &[Coordinates]) -> Self {
        Self::around(Square(0), squares)
    }

    /// A copy of this set with `square` added.
    pub const fn with(self, square: Square) -> Self {
        Self(self.0 | 1 << square.index())
    }

    /// A copy of this set with `square` removed.
    pub const fn without(self, square: Square) -> Self {
        Self(self.0 & !(1 << square.index()))
    }

    /// The squares of this set that come before `square`, in row-by-row order.
    pub const fn before(self, square: Square) -> Self {
        Self(self.0 & ((1 << square.index()) - 1))
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 == 1
    }

    /// A number below 16, with a bit for each diagonal neighbour of `square` that is in the set.
    pub const fn encode_diagonals(self, square: Square) -> usize {
        const NEIGHBOURS: [SquareSet; 64] = SquareSet::table(&[(-1, -1), (-1, 1), (1, -1), (1, 1)]);
        // The neighbours are 9 and 7 bits below the square, and 7 and 9 above it.
        let bits = (self.0 & NEIGHBOURS[square.index()].0)
            .rotate_left(9)
            .rotate_right(square.0.unsigned_abs() as u32);
        (bits & 0b0101 | bits >> 15 & 0b1010).to_le_bytes()[0] as usize
    }

    /// Whether the set has no square.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many squares the set has.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The squares, row by row.
    pub fn iter(mut self) -> impl Iterator<Item = Square> + Clone {
        std::iter::from_fn(move || {
            let first = i8::try_from(self.0.trailing_zeros()).ok().filter(|_| self.0 != 0)?;
            self.0 &= self.0 - 1;
            Some(Square(first))
        })
    }
}

impl fmt::Display for SquareSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(|square| square.to_string()).collect();
        if names.is_empty() { f.write_str("no square") } else { f.write_str(&names.join(", ")) }
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for SquareSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A labelled diagram with row 7 at the top and one character for each square.
pub fn diagram(mark: impl Fn(Square) -> char) -> String {
    let mut text = String::new();
    for (row, label) in (0..8).zip('0'..).collect::<Vec<_>>().into_iter().rev() {
        text.push(label);
        for square in Square::all().filter(|square| square.row() == row) {
            text.extend([' ', mark(square)]);
        }
        text.push('\n');
    }
    text + "  0 1 2 3 4 5 6 7"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_coordinates_on_the_board_make_a_square() {
        let bytes = || i8::MIN..=i8::MAX;
        let squares = bytes().flat_map(|row| bytes().filter_map(move |c| Square::new((row, c))));
        assert!(squares.eq(Square::all()));
    }

    #[test]
    fn steps_do_not_wrap_round_an_edge() {
        let edge = Square::new((3, 7)).unwrap();
        let steps = [(1, 1), (1, -1), (i8::MAX, 0), (0, i8::MIN)];
        assert_eq!(SquareSet::around(edge, &steps), SquareSet::of(&[(4, 6)]));
    }
}

#[test]
fn each_diagonal_neighbour_has_a_bit_of_its_own() {
    for square in Square::all() {
        for other in Square::all() {
            let steps = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
            let bit = steps.iter().position(|&step| step == square.step_to(other));
            let set = SquareSet::EMPTY.with(other);
            assert_eq!(set.encode_diagonals(square), bit.map_or(0, |bit| 1 << bit));
        }
    }
}
