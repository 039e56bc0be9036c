//! The rules of two programming assignments: the `FBoard` game and the chess pieces.
//!
//! Everything here builds and tests without Python. The `python` feature adds the extension module.

#[cfg(feature = "python")]
mod bindings;
pub mod chess;
pub mod fboard;
pub mod grading;
pub mod picture;
pub mod square;
