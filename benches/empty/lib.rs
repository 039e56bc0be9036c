//! Methods that do nothing, with the arguments of boardwork's. Their time is the limit for any
//! `PyO3` class. Only `benches/calls.py` builds this module.

#![expect(unused_variables, reason = "the methods are empty")]

use pyo3::prelude::*;

type Any<'py> = Bound<'py, PyAny>;

#[pyclass(frozen)]
struct Empty;

#[pymethods]
impl Empty {
    #[new]
    fn new() -> Self {
        Self
    }

    fn move_x(&self, row: &Any<'_>, column: &Any<'_>) {}

    fn move_o(&self, row: &Any<'_>, column: &Any<'_>, to_row: &Any<'_>, to_column: &Any<'_>) {}

    fn get_game_state(&self) {}

    #[pyo3(name = "canMove")]
    fn can_move(&self, row: &Any<'_>, col: &Any<'_>) {}

    #[pyo3(name = "canKill")]
    fn can_kill(&self, piece: &Any<'_>) {}

    #[pyo3(name = "getRow")]
    fn row(&self) {}

    #[pyo3(name = "getColor")]
    fn color(&self) {}
}

#[pymodule]
mod empty {
    #[pymodule_export]
    use super::Empty;
}
