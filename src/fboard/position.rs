//! A position, its state and its moves.

use std::fmt;

use super::Edition;
use crate::square::{Coordinates, Square, SquareSet, diagram};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The single piece that runs for the goal.
    X,
    /// The four pieces that try to trap x.
    O,
}

impl Side {
    /// x, then o.
    pub const BOTH: [Self; 2] = [Self::X, Self::O];

    /// The opponent.
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    /// The side's mark on the board.
    pub fn letter(self) -> char {
        match self {
            Self::X => 'x',
            Self::O => 'o',
        }
    }
}

/// The state of a game: unfinished, or won by one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    /// Nobody has won. The game is also unfinished if no o can move.
    Unfinished,
    /// x stands on its goal.
    XWon,
    /// x has no move.
    OWon,
}

impl State {
    /// The assignment's string for this state.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unfinished => "UNFINISHED",
            Self::XWon => "X_WON",
            Self::OWon => "O_WON",
        }
    }
}

/// A move that somebody asks for, legal or not: the arguments of `move_x` or of `move_o`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Attempt {
    /// Move x to these coordinates.
    X(Coordinates),
    /// Move the o at the first coordinates to the second coordinates.
    O(Coordinates, Coordinates),
}

impl Attempt {
    /// The side whose piece the call tries to move.
    pub fn side(self) -> Side {
        match self {
            Self::X(_) => Side::X,
            Self::O(..) => Side::O,
        }
    }

    /// The arguments, in the order that the assignment's method takes them.
    pub fn arguments(self) -> Vec<i8> {
        match self {
            Self::X(to) => vec![to.0, to.1],
            Self::O(from, to) => vec![from.0, from.1, to.0, to.1],
        }
    }
}

/// A move that has been checked and is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Who moves.
    pub side: Side,
    /// The square that the piece leaves.
    pub from: Square,
    /// The square that the piece moves to.
    pub to: Square,
}

impl From<Move> for Attempt {
    fn from(Move { side, from, to }: Move) -> Self {
        match side {
            Side::X => Self::X(to.coordinates()),
            Side::O => Self::O(from.coordinates(), to.coordinates()),
        }
    }
}

/// Why a move is not allowed. Of several reasons, the first in this list is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[expect(missing_docs, reason = "each variant has its description")]
pub enum Refusal {
    #[strum(to_string = "the game has already been won")]
    GameOver,
    #[strum(to_string = "the square to move from is off the board")]
    SourceOffBoard,
    #[strum(to_string = "the square to move to is off the board")]
    TargetOffBoard,
    #[strum(to_string = "there is no o on the square to move from")]
    NoPiece,
    #[strum(to_string = "it is not one square diagonally")]
    NotDiagonal,
    #[strum(to_string = "an o may not go in that direction")]
    Backwards,
    #[strum(to_string = "the square to move to is occupied")]
    Occupied,
}

/// The squares of the pieces, and the edition being played. The game state is computed from these.
/// There is no side to move, because the game has no turns.
///
/// ```
/// use boardwork::fboard::{Attempt, Position, ROW7, Refusal};
///
/// let start = Position::start(&ROW7);
/// assert_eq!(start.check(Attempt::O((7, 0), (6, -1))), Err(Refusal::TargetOffBoard));
/// let next = start.after(start.check(Attempt::X((1, 4)))?);
/// assert_eq!(next.notation(), "o1o1o1o1/8/8/8/8/8/4x3/8");
/// # Ok::<(), Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    edition: &'static Edition,
    x: Square,
    o: SquareSet,
}

impl Position {
    /// The position that a game starts from.
    pub fn start(edition: &'static Edition) -> Self {
        Self::unchecked(edition, edition.x_start, edition.o_start)
    }

    /// Creates a position without validating it. Positions from users go through
    /// [`Position::parse`] instead.
    pub(crate) fn unchecked(edition: &'static Edition, x: Square, o: SquareSet) -> Self {
        Self { edition, x, o }
    }

    /// The edition being played.
    pub fn edition(self) -> &'static Edition {
        self.edition
    }

    /// The square of x.
    pub fn x(self) -> Square {
        self.x
    }

    /// The squares of the o pieces.
    pub fn o(self) -> SquareSet {
        self.o
    }

    /// Whose piece stands on `square`.
    pub fn side_at(self, square: Square) -> Option<Side> {
        (square == self.x).then_some(Side::X).or(self.o.contains(square).then_some(Side::O))
    }

    /// Who has won, if anyone. If x is both on its goal and trapped, x has won.
    pub fn state(self) -> State {
        if self.edition.goal.contains(self.x) {
            State::XWon
        } else if self.targets(Side::X, self.x).is_empty() {
            State::OWon
        } else {
            State::Unfinished
        }
    }

    /// The free squares that a piece of `side` on `from` can step to.
    pub(crate) fn targets(self, side: Side, from: Square) -> SquareSet {
        let reach = match side {
            Side::X => self.edition.x_reach(from),
            Side::O => self.edition.o_reach(from),
        };
        reach - self.o.with(self.x)
    }

    /// The legal moves of `side`, in order of their squares. A game that is won has none.
    pub fn moves(self, side: Side) -> impl Iterator<Item = Move> + Clone {
        let pieces = match (self.state(), side) {
            (State::Unfinished, Side::X) => SquareSet::EMPTY.with(self.x),
            (State::Unfinished, Side::O) => self.o,
            _ => SquareSet::EMPTY,
        };
        pieces.iter().flat_map(move |from| {
            self.targets(side, from).iter().map(move |to| Move { side, from, to })
        })
    }

    /// The legal moves of both sides.
    pub fn all_moves(self) -> impl Iterator<Item = Move> + Clone {
        self.moves(Side::X).chain(self.moves(Side::O))
    }

    /// The move that `attempt` asks for, or why it is not allowed.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured: it makes `move_x` and `move_o` faster")]
    pub fn check(self, attempt: Attempt) -> Result<Move, Refusal> {
        if self.state() != State::Unfinished {
            return Err(Refusal::GameOver);
        }
        let (side, from, to) = match attempt {
            Attempt::X(to) => (Side::X, self.x, to),
            Attempt::O(from, to) => {
                (Side::O, Square::new(from).ok_or(Refusal::SourceOffBoard)?, to)
            }
        };
        let to = Square::new(to).ok_or(Refusal::TargetOffBoard)?;
        if self.side_at(from) != Some(side) {
            Err(Refusal::NoPiece)
        } else if self.targets(side, from).contains(to) {
            Ok(Move { side, from, to })
        } else if !self.edition.x_reach(from).contains(to) {
            Err(Refusal::NotDiagonal)
        } else if side == Side::O && !self.edition.o_reach(from).contains(to) {
            Err(Refusal::Backwards)
        } else {
            Err(Refusal::Occupied)
        }
    }

    /// The position after one of this position's legal moves.
    pub fn after(self, Move { side, from, to }: Move) -> Self {
        match side {
            Side::X => Self { x: to, ..self },
            Side::O => Self { o: self.o.without(from).with(to), ..self },
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&diagram(|square| self.side_at(square).map_or('.', Side::letter)))
    }
}
