//! How each piece moves and kills.

use strum::{EnumIter, EnumString, IntoStaticStr};

use super::{BackRowPawn, PieceEdition};
use crate::square::{Coordinates, Square};

/// The side that a piece belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// Black pawns move to lower rows.
    Black,
    /// White pawns move to higher rows.
    White,
}

impl Color {
    /// Black, then white.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The opponent's colour.
    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// The assignment's name for this colour.
    pub fn name(self) -> &'static str {
        match self {
            Self::Black => "BLACK",
            Self::White => "WHITE",
        }
    }
}

/// The six kinds of piece, named as the assignment's classes are.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumIter, EnumString, IntoStaticStr,
)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Kind {
    Bishop,
    Knight,
    Queen,
    Rook,
    Pawn,
    King,
}

/// A piece's square and colour, without its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placed {
    /// The square that the piece stands on.
    pub square: Square,
    /// The piece's colour.
    pub color: Color,
}

impl Placed {
    /// Whether `victim` could be killed at all: an opponent, on another square.
    pub fn opposes(self, victim: Self) -> bool {
        self.color != victim.color && self.square != victim.square
    }

    /// Converts a board row to a row counted from this piece's own back row.
    fn rank(self, row: i8) -> i32 {
        match self.color {
            Color::White => row.into(),
            Color::Black => 7 - i32::from(row),
        }
    }
}

/// A piece of one of the six kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// The kind of piece, such as a rook, which decides how it moves.
    pub kind: Kind,
    /// The piece's square and colour.
    pub placed: Placed,
}

impl Piece {
    /// Whether this is a pawn behind its starting row.
    pub fn is_back_row_pawn(self) -> bool {
        self.kind == Kind::Pawn && self.placed.rank(self.placed.square.row()) == 0
    }

    /// Whether the edition lets a constructor make such a piece.
    pub fn may_exist(self, edition: PieceEdition) -> bool {
        !self.is_back_row_pawn() || edition.back_row_pawn != BackRowPawn::Refused
    }

    /// Whether the edition lets a constructor refuse such a piece.
    pub fn may_be_refused(self, edition: PieceEdition) -> bool {
        self.is_back_row_pawn() && edition.back_row_pawn != BackRowPawn::Allowed
    }

    /// Whether the piece can move to `target`. Staying where it is does not count as a move.
    pub fn can_move(self, target: Square, edition: PieceEdition) -> bool {
        self.has_step_to(target.coordinates(), edition)
    }

    /// Whether the piece could move to `target` if the board had no edges.
    pub(crate) fn has_step_to(self, target: Coordinates, edition: PieceEdition) -> bool {
        let (ahead, aside) = self.step_to(target);
        let (diagonal, straight) = (ahead.abs() == aside, ahead == 0 || aside == 0);
        match self.kind {
            _ if (ahead, aside) == (0, 0) => false,
            Kind::Bishop => diagonal,
            Kind::Knight => ahead.abs() * aside == 2,
            Kind::Queen => diagonal || straight,
            Kind::Rook => straight,
            Kind::King => ahead.abs().max(aside) == 1,
            Kind::Pawn => {
                let may_leap =
                    edition.has_double_step && self.placed.rank(self.placed.square.row()) == 1;
                aside == 0 && (ahead == 1 || ahead == 2 && may_leap)
            }
        }
    }

    /// Whether the piece can kill `victim`. Every piece but the pawn kills on the squares that it
    /// can move to.
    pub fn can_kill(self, victim: Placed) -> bool {
        self.placed.opposes(victim)
            && match self.kind {
                Kind::Pawn => self.step_to(victim.square.coordinates()) == (1, 1),
                _ => self.can_move(victim.square, PieceEdition::DEFAULT),
            }
    }

    /// How many rows ahead `target` is, and how many columns to either side.
    pub(crate) fn step_to(self, (row, column): Coordinates) -> (i32, i32) {
        let Self { placed, .. } = self;
        let ahead = placed.rank(row) - placed.rank(placed.square.row());
        (ahead, column.abs_diff(placed.square.column()).into())
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    fn pieces(kind: Kind, color: Color) -> impl Iterator<Item = Piece> {
        Square::all().map(move |square| Piece { kind, placed: Placed { square, color } })
    }

    fn moves(kind: Kind, color: Color, edition: PieceEdition) -> usize {
        let targets = |piece: Piece| Square::all().filter(move |&to| piece.can_move(to, edition));
        pieces(kind, color).flat_map(targets).count()
    }

    #[test]
    fn moves_on_an_empty_board_add_up_to_the_known_totals() {
        for color in Color::BOTH {
            let totals = Kind::iter().map(|kind| moves(kind, color, PieceEdition::DEFAULT));
            assert_eq!(totals.collect::<Vec<_>>(), [560, 336, 1456, 896, 56, 420]);
        }
    }

    #[test]
    fn double_step_pawns_move_two_squares_and_never_stand_on_the_back_row() {
        for color in Color::BOTH {
            assert_eq!(moves(Kind::Pawn, color, PieceEdition::DOUBLE_STEP), 56 + 8);
            let pawns =
                pieces(Kind::Pawn, color).filter(|p| p.may_exist(PieceEdition::DOUBLE_STEP));
            assert_eq!(pawns.count(), 56);
        }
    }
}
