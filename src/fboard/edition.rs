//! The editions of the game.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Side;
use crate::square::{Coordinates, Square, SquareSet};

/// The four diagonal steps that x can take, as row and column offsets.
pub const DIAGONALS: [Coordinates; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

static NEIGHBOURS: [SquareSet; 64] = SquareSet::table(&DIAGONALS);

/// An edition of the game: the start position, the goal of x, and the directions in which an o may
/// move.
pub struct Edition {
    /// The edition's name, such as `row7`.
    pub name: &'static str,
    /// The squares on which x wins.
    pub goal: SquareSet,
    pub(super) x_start: Square,
    pub(super) o_start: SquareSet,
    o_reach: [SquareSet; 64],
}

/// The default edition: x runs from row 0 to row 7.
pub static ROW7: Edition = Edition::new(
    "row7",
    Square::new((0, 3)).unwrap(),
    SquareSet::of(&[(7, 0), (7, 2), (7, 4), (7, 6)]),
    &[(-1, -1), (-1, 1)],
    SquareSet::of(&[(7, 0), (7, 1), (7, 2), (7, 3), (7, 4), (7, 5), (7, 6), (7, 7)]),
);

/// The other edition: x runs from one corner to the opposite one.
pub static CORNER: Edition = Edition::new(
    "corner",
    Square::new((0, 0)).unwrap(),
    SquareSet::of(&[(5, 7), (6, 6), (7, 5), (7, 7)]),
    &[(-1, -1), (-1, 1), (1, -1)],
    SquareSet::of(&[(7, 7)]),
);

/// The error for a name that is not a built-in edition.
#[derive(Debug, thiserror::Error)]
#[error("unknown rules {0:?}; the known ones are {known:?}, and load_rules reads a file", known = Edition::ALL)]
pub struct UnknownEdition(String);

impl Edition {
    /// The edition that is played unless another is named.
    pub const DEFAULT: &'static Self = &ROW7;

    /// Every built-in edition, the default first.
    pub const ALL: [&'static Self; 2] = [Self::DEFAULT, &CORNER];

    pub(super) const fn new(
        name: &'static str,
        x_start: Square,
        o_start: SquareSet,
        o_steps: &[Coordinates],
        goal: SquareSet,
    ) -> Self {
        Self { name, goal, x_start, o_start, o_reach: SquareSet::table(o_steps) }
    }

    /// The built-in edition with this name.
    pub fn named(name: &str) -> Result<&'static Self, UnknownEdition> {
        let known = Self::ALL.into_iter().find(|edition| edition.name == name);
        known.ok_or_else(|| UnknownEdition(name.chars().take(40).collect()))
    }

    /// The steps that an o can take, as row and column offsets.
    pub fn o_steps(&self) -> impl Iterator<Item = Coordinates> {
        DIAGONALS.into_iter().filter(|&step| self.has_step(Side::O, step))
    }

    /// Whether a piece can ever stand on `square`. Pieces move diagonally, so they stay on squares
    /// of one colour.
    pub fn is_playable(&self, square: Square) -> bool {
        let (rows, columns) = self.x_start.step_to(square);
        (rows + columns) % 2 == 0
    }

    /// How many moves x needs from `square` to its goal, on an empty board.
    pub fn steps_to_goal(&self, square: Square) -> i8 {
        let goal = self.goal.iter().filter(|&target| self.is_playable(target));
        goal.map(|target| square.distance(target)).min().unwrap_or(0)
    }

    /// Whether a piece of `side` may step that many rows and columns, edges and other pieces aside.
    pub fn has_step(&self, side: Side, step: Coordinates) -> bool {
        const MIDDLE: Square = Square::new((3, 3)).unwrap();
        let reach = if side == Side::X { self.x_reach(MIDDLE) } else { self.o_reach(MIDDLE) };
        Square::new(MIDDLE.offset(step)).is_some_and(|to| reach.contains(to))
    }

    /// Where x could step from `square` on an empty board.
    pub fn x_reach(&self, square: Square) -> SquareSet {
        NEIGHBOURS[square.index()]
    }

    /// Where an o could step from `square` on an empty board.
    pub fn o_reach(&self, square: Square) -> SquareSet {
        self.o_reach[square.index()]
    }
}

impl PartialEq for Edition {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Edition {}

impl Hash for Edition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
