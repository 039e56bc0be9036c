//! The chess pieces. A piece knows only its own square, so nothing blocks it.

mod edition;
mod piece;

pub use edition::{BackRowPawn, PieceEdition};
pub use piece::{Color, Kind, Piece, Placed};
