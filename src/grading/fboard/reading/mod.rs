//! Reads the student's board, so that the engine need not guess what a call has done.
//!
//! `replay` takes snapshots, and `reader` and `legend` learn how to decode them. `meaning` says what
//! one call has really done, and `lost_pieces` tests the data that is kept beside the grid.
//! `readings` remembers all that, and `translator` passes it to the engine.

mod legend;
mod lost_pieces;
mod meaning;
mod reader;
mod readings;
mod replay;
mod translator;

pub use legend::Grid;
pub use lost_pieces::has_lost_a_piece;
pub use meaning::{Deed, Reading};
pub use reader::{SnapshotReader, Start};
pub use readings::Readings;
pub use translator::Translator;
