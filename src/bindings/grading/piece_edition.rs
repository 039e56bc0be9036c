//! Converts an edition of the chess pieces to and from the `[pieces]` table of an edition file.

use pyo3::prelude::*;

use super::parse;
use crate::chess::PieceEdition;

/// The keys of the table that calls can test. Python checks the others.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Table {
    king: String,
    double_step: bool,
    back_row_pawn: String,
}

impl From<PieceEdition> for Table {
    fn from(edition: PieceEdition) -> Self {
        Self {
            king: if edition.requires_king { "required" } else { "optional" }.into(),
            double_step: edition.has_double_step,
            back_row_pawn: <&str>::from(edition.back_row_pawn).into(),
        }
    }
}

impl TryFrom<Table> for PieceEdition {
    type Error = PyErr;

    fn try_from(table: Table) -> PyResult<Self> {
        Ok(Self {
            requires_king: table.king == "required",
            has_double_step: table.double_step,
            back_row_pawn: parse(&table.back_row_pawn)?,
        })
    }
}
