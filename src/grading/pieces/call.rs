//! The calls that a student's pieces receive.

use crate::chess::{Color, Kind, Piece};
use crate::grading::{Operation, Request};
use crate::square::Coordinates;

/// What the assignment lets us call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Method {
    Constructor,
    GetRow,
    GetColumn,
    GetColor,
    CanMove,
    CanKill,
}

/// A call on one of two live pieces: 0 is the piece under test, and 1 is its victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// The constructor.
    Make(i8, Kind, Coordinates, Color),
    /// `getRow`.
    Row(i8),
    /// `getColumn`.
    Column(i8),
    /// The colour's getter.
    Color(i8),
    /// `canMove` of piece 0.
    CanMove(Coordinates),
    /// `canKill` of piece 0, on piece 1.
    CanKill,
}

impl Call {
    pub(super) fn make(slot: i8, piece: Piece) -> Self {
        Self::Make(slot, piece.kind, piece.placed.square.coordinates(), piece.placed.color)
    }

    /// The method called.
    pub fn method(self) -> Method {
        match self {
            Self::Make(..) => Method::Constructor,
            Self::Row(_) => Method::GetRow,
            Self::Column(_) => Method::GetColumn,
            Self::Color(_) => Method::GetColor,
            Self::CanMove(_) => Method::CanMove,
            Self::CanKill => Method::CanKill,
        }
    }

    /// Which of the two pieces the call is for.
    pub fn slot(self) -> i8 {
        match self {
            Self::Make(slot, ..) | Self::Row(slot) | Self::Column(slot) | Self::Color(slot) => slot,
            Self::CanMove(_) | Self::CanKill => 0,
        }
    }

    /// The call as a worker receives it.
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
