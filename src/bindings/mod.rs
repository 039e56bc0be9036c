//! The extension module `boardwork._core`. It only converts values between Python and Rust, and
//! contains no game or grading logic.

#![expect(clippy::doc_markdown, reason = "these comments become plain-text docstrings")]

mod analysis;
mod arguments;
mod board;
mod color;
mod edition;
mod grading;
mod pickling;
mod pieces;

use pyo3::prelude::*;

/// The compiled part of boardwork. Import its names from `boardwork`.
#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::analysis::{Analysis, RankedMove, analyze};
    #[pymodule_export]
    use super::board::{FBoard, refusal, restore_board};
    #[pymodule_export]
    use super::edition::{board_editions, define_game, game, steps_to_goal};
    #[pymodule_export]
    use super::grading::{
        PySuite, board_checks, board_rules, board_seeds, codes, examine_board, examine_pieces,
        keeps_its_square, operations, piece_checks, piece_editions, piece_names, piece_rules,
        piece_seeds, plan_ahead,
    };
    #[pymodule_export]
    use super::pieces::{Bishop, ChessPiece, King, Knight, Pawn, Queen, Rook, restore_piece};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        super::pieces::record_classes(module)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("Color", super::color::class(module.py())?)
    }
}
