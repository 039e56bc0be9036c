//! The faults that a student's own tests should notice.

use pyo3::prelude::*;

use crate::bindings::arguments::value_error;
use crate::bindings::edition::Rules;
use crate::grading::fboard::BoardSeeds;
use crate::grading::pieces::PieceSeeds;
use crate::grading::seeds;

#[pyclass]
pub struct Seeds(Box<dyn seeds::Seeds + Send + Sync>);

#[pymethods]
impl Seeds {
    #[getter]
    fn names(&self) -> Vec<&'static str> {
        self.0.names()
    }

    fn reply(&mut self, question: &str) -> String {
        self.0.reply(question)
    }
}

#[pyfunction(name = "_board_seeds")]
pub fn board_seeds(edition: Rules) -> Seeds {
    Seeds(Box::new(BoardSeeds::new(edition.0)))
}

#[pyfunction(name = "_piece_seeds")]
pub fn piece_seeds(edition: &str) -> PyResult<Seeds> {
    Ok(Seeds(Box::new(PieceSeeds::new(edition.parse().map_err(value_error)?))))
}
