//! The calls that a student's pieces receive.

use crate::chess::{Color, Kind, Piece};
use crate::grading::Request;
use crate::square::Coordinates;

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

    /// The method's name.
    pub fn method(self) -> &'static str {
        match self {
            Self::Make(..) => "constructor",
            Self::Row(_) => "getRow",
            Self::Column(_) => "getColumn",
            Self::Color(_) => "getColor",
            Self::CanMove(_) => "canMove",
            Self::CanKill => "canKill",
        }
    }

    /// The call as a worker receives it.
    pub fn request(self) -> Request {
        match self {
            Self::Make(slot, kind, at, color) => [5, slot, kind as i8, at.0, at.1, color as i8],
            Self::Row(slot) => [6, slot, 0, 0, 0, 0],
            Self::Column(slot) => [7, slot, 0, 0, 0, 0],
            Self::Color(slot) => [8, slot, 0, 0, 0, 0],
            Self::CanMove(to) => [9, 0, to.0, to.1, 0, 0],
            Self::CanKill => [10, 0, 0, 0, 0, 0],
        }
    }
}
