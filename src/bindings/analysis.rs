//! `analyze` and the values that it returns.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use super::arguments::{text, wrong_type};
use super::board::FBoard;
use crate::fboard::{Attempt, Move, Position, Side, Solution, Value};

/// The parsed `to_move` argument of `analyze`: the side that moves first.
#[derive(Clone, Copy)]
pub struct ToMove(Side);

impl FromPyObject<'_, '_> for ToMove {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match &*text(&value, "to_move")? {
            "x" => Ok(Self(Side::X)),
            "o" => Ok(Self(Side::O)),
            other => Err(PyValueError::new_err(format!(
                r#"to_move must be "x" or "o", not {:?}"#,
                other.chars().take(40).collect::<String>()
            ))),
        }
    }
}

/// Return the Analysis of a board with "x" or "o" to move. The board is left as it is.
///
/// From there the sides alternate, and an o with no move passes. The first call
/// for an edition solves the whole game, which takes a fraction of a second.
#[pyfunction]
#[pyo3(signature = (board, to_move = ToMove(Side::X)), text_signature = "(board, to_move='x')")]
pub fn analyze(board: &Bound<'_, PyAny>, to_move: ToMove) -> PyResult<Analysis> {
    let position = board.cast::<FBoard>().map_err(|_| not_our_board(board))?.get().position();
    let rules = position.edition();
    let solution =
        Solution::ready(rules).unwrap_or_else(|| board.py().detach(|| Solution::of(rules)));
    Ok(Analysis { position, to_move: to_move.0, value: solution.value(position, to_move.0) })
}

/// The error for an argument that is not a `boardwork.FBoard`. A student's own class is also called
/// FBoard, so the standard type error would be confusing.
fn not_our_board(board: &Bound<'_, PyAny>) -> PyErr {
    let error = wrong_type(board, "board", "an FBoard");
    PyTypeError::new_err(format!(
        "{}. Pass one of boardwork's own: make the same moves on boardwork.FBoard(), or use \
         boardwork.FBoard.from_position(text)",
        error.value(board.py())
    ))
}

/// The outcome of a position under perfect play: the winner hurries and the loser delays.
#[pyclass(module = "boardwork", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Analysis {
    position: Position,
    to_move: Side,
    value: Value,
}

impl Analysis {
    fn ranked(&self) -> Vec<(Move, Value)> {
        Solution::of(self.position.edition()).ranked(self.position, self.to_move)
    }
}

#[pymethods]
impl Analysis {
    /// "x", "o", or None for a draw, which is endless play.
    #[getter]
    fn winner(&self) -> Option<char> {
        self.value.winner().map(Side::letter)
    }

    /// How many moves and passes are left: 0 if the game is over, and None for a draw.
    #[getter]
    fn plies(&self) -> Option<u16> {
        self.value.plies()
    }

    /// A tuple for `move_x(*move)` or `move_o(*move)`, or None if there is no move.
    #[getter]
    fn best_move(&self) -> Option<Move> {
        self.ranked().first().map(|&(mv, _)| mv)
    }

    /// Every legal move as a RankedMove, best first.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let moves = self.ranked().into_iter().map(|(mv, value)| {
            RankedMove::new(
                Attempt::from(mv).arguments(),
                value.winner().map(Side::letter),
                value.plies(),
            )
        });
        PyTuple::new(py, moves)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let fields = (self.winner(), self.plies(), self.best_move());
        format(py, "<Analysis winner=%r plies=%r best_move=%r>", fields)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (FBoard, char))> {
        Ok((
            py.import("boardwork._core")?.getattr("analyze")?,
            (self.position.into(), self.to_move.letter()),
        ))
    }
}

/// A legal move, and the outcome if it is played. Its `plies` count the move itself.
#[pyclass(module = "boardwork", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct RankedMove {
    arguments: Vec<i8>,
    /// "x", "o", or None for a draw.
    #[pyo3(get)]
    winner: Option<char>,
    /// How many moves and passes the win takes, or None for a draw.
    #[pyo3(get)]
    plies: Option<u16>,
}

type Fields<'py> = (Bound<'py, PyTuple>, Option<char>, Option<u16>);

#[pymethods]
impl RankedMove {
    #[new]
    fn new(r#move: Vec<i8>, winner: Option<char>, plies: Option<u16>) -> Self {
        Self { arguments: r#move, winner, plies }
    }

    /// A tuple for `move_x(*move)` or `move_o(*move)`.
    #[getter]
    fn r#move<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.arguments)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        format(
            py,
            "RankedMove(move=%r, winner=%r, plies=%r)",
            (self.r#move(py)?, self.winner, self.plies),
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Fields<'py>)> {
        Ok((py.get_type::<Self>(), (self.r#move(py)?, self.winner, self.plies)))
    }
}

/// Formats a string with Python's `%` operator: `template % fields`.
fn format<'py>(
    py: Python<'py>,
    template: &str,
    fields: impl IntoPyObject<'py>,
) -> PyResult<String> {
    template.into_pyobject(py)?.rem(fields)?.extract()
}
