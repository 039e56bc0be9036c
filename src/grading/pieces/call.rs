//! The calls that a student's pieces receive.

use crate::chess::{Color, Kind, Piece};
use crate::grading::{Operation, Request};
use crate::square::Coordinates;

/// The constructor and the methods that the assignment requires of a chess piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum PieceMethod {
    Constructor,
    GetRow,
    GetColumn,
    GetColor,
    CanMove,
    CanKill,
}

/// A call on a chess piece. Slot 0 holds the piece under test, and slot 1 holds the victim, which
/// is the piece passed to `canKill`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceCall {
    /// A constructor call, with the slot to keep the piece in, and its kind, square and colour.
    Make(i8, Kind, Coordinates, Color),
    /// `getRow` of the piece in this slot.
    Row(i8),
    /// `getColumn` of the piece in this slot.
    Column(i8),
    /// The colour getter of the piece in this slot.
    Color(i8),
    /// `canMove` of the piece in slot 0, with this target square.
    CanMove(Coordinates),
    /// `canKill` of the piece in slot 0, with the piece in slot 1 as the argument.
    CanKill,
}

impl PieceCall {
    pub(super) fn make(slot: i8, piece: Piece) -> Self {
        Self::Make(slot, piece.kind, piece.placed.square.coordinates(), piece.placed.color)
    }

    /// The method called.
    pub fn method(self) -> PieceMethod {
        match self {
            Self::Make(..) => PieceMethod::Constructor,
            Self::Row(_) => PieceMethod::GetRow,
            Self::Column(_) => PieceMethod::GetColumn,
            Self::Color(_) => PieceMethod::GetColor,
            Self::CanMove(_) => PieceMethod::CanMove,
            Self::CanKill => PieceMethod::CanKill,
        }
    }

    /// The slot of the piece that receives the call.
    pub fn slot(self) -> i8 {
        match self {
            Self::Make(slot, ..) | Self::Row(slot) | Self::Column(slot) | Self::Color(slot) => slot,
            Self::CanMove(_) | Self::CanKill => 0,
        }
    }

    /// Encodes the call as a request for a worker.
    pub fn request(self) -> Request {
        let (operation, arguments) = match self {
            Self::Make(_, kind, at, color) => {
                (Operation::NewPiece, [kind as i8, at.0, at.1, color as i8])
            }
            Self::Row(_) => (Operation::GetRow, [0; 4]),
            Self::Column(_) => (Operation::GetColumn, [0; 4]),
            Self::Color(_) => (Operation::GetColor, [0; 4]),
            Self::CanMove(to) => (Operation::CanMove, [to.0, to.1, 0, 0]),
            Self::CanKill => (Operation::CanKill, [0; 4]),
        };
        operation.on(self.slot(), arguments)
    }
}
