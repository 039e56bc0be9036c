//! The chess pieces. A piece knows only its own square, so nothing blocks it.

mod piece;

pub use piece::{Color, Edition, Kind, Piece, Placed};
