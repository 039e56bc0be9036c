//! A piece's square and colour: the private base class that holds them, and how they are read.

use std::sync::OnceLock;

use pyo3::exceptions::{PyAttributeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit, intern};

use super::patches;
use crate::bindings::arguments::coordinate;
use crate::bindings::color;
use crate::chess::{Color, Kind, Piece, Placed};
use crate::square::Square;

/// The private base class of ChessPiece, with a piece's data and its three getters.
// The getters stand here so that a patch of one is quick to detect: see `patches.rs`.
#[pyclass(name = "_PlacedPiece", module = "boardwork._core", frozen, subclass, weakref, dict)]
pub struct PlacedPiece {
    /// The built-in kind of piece that this object's class is or inherits from, if any.
    pub kind: Option<Kind>,
    /// Set once, by `__init__` and not by `__new__`, so that a subclass's constructor can take
    /// different arguments.
    data: OnceLock<Data>,
}

struct Data {
    placed: Placed,
    /// The object's `__dict__`, where `mock.patch.object(piece, ...)` puts its replacement.
    attributes: Py<PyDict>,
}

impl PlacedPiece {
    pub fn new(kind: Option<Kind>) -> Self {
        Self { kind, data: OnceLock::new() }
    }

    /// Sets the square and the colour from the arguments of a constructor.
    pub fn initialize(
        slf: &Bound<'_, Self>,
        row: &Bound<'_, PyAny>,
        column: &Bound<'_, PyAny>,
        color: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let at = (coordinate(row, "row")?, coordinate(column, "column")?);
        let color = color::read(color, "color")?;
        let square = Square::new(at).ok_or_else(|| match at {
            (0..8, _) => off_board("column", column),
            _ => off_board("row", row),
        })?;
        let placed = Placed { square, color };
        let attributes = slf.getattr(intern!(slf.py(), "__dict__"))?.cast_into()?.unbind();
        if slf.get().data.get_or_init(|| Data { placed, attributes }).placed != placed {
            return Err(PyAttributeError::new_err("a piece is read-only: make a new one instead"));
        }
        Ok(())
    }

    /// The square and the colour that the piece was made with.
    #[inline]
    pub fn placed(&self) -> PyResult<Placed> {
        self.data.get().map(|data| data.placed).ok_or_else(|| {
            PyAttributeError::new_err(
                "this piece has no square: its __init__ must call \
                 super().__init__(row, column, color)",
            )
        })
    }

    /// The piece as a Rust value, unless a subclass or a patch may have replaced a getter.
    #[inline]
    pub fn unmodified(slf: &Bound<'_, Self>) -> Option<Piece> {
        let (kind, data) = (slf.get().kind?, slf.get().data.get()?);
        let is_unmodified =
            data.attributes.bind(slf.py()).is_empty() && patches::has_built_in_getters(slf, kind);
        is_unmodified.then_some(Piece { kind, placed: data.placed })
    }

    /// The square and the colour that the piece's getters report.
    #[inline]
    pub fn reported(slf: &Bound<'_, Self>) -> PyResult<Placed> {
        if let Some(piece) = Self::unmodified(slf) {
            return Ok(piece.placed);
        }
        let (square, color) = call_getters(slf)?;
        let square = square.ok_or_else(|| {
            PyValueError::new_err("getRow() and getColumn() must each give a number from 0 to 7")
        })?;
        Ok(Placed { square, color })
    }
}

#[pymethods]
impl PlacedPiece {
    /// Return the piece's row, from 0 at the bottom to 7 at the top.
    #[pyo3(name = "getRow")]
    pub fn row(&self) -> PyResult<i8> {
        Ok(self.placed()?.square.row())
    }

    /// Return the piece's column, from 0 at the left to 7 at the right.
    #[pyo3(name = "getColumn")]
    pub fn column(&self) -> PyResult<i8> {
        Ok(self.placed()?.square.column())
    }

    /// Return Color.BLACK or Color.WHITE.
    #[pyo3(name = "getColor")]
    pub fn color(&self) -> PyResult<Color> {
        Ok(self.placed()?.color)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.data.get().map(|data| &data.attributes))
    }
}

/// Reads the argument of `canKill`, which is any object with the three getters. The result is None
/// if that object stands off the board.
#[inline]
pub fn read_victim(piece: &Bound<'_, PyAny>) -> PyResult<Option<Placed>> {
    if let Some(victim) = piece.cast().ok().and_then(PlacedPiece::unmodified) {
        return Ok(Some(victim.placed));
    }
    let (square, color) = call_getters(piece)?;
    Ok(square.map(|square| Placed { square, color }))
}

fn call_getters(piece: &Bound<'_, PyAny>) -> PyResult<(Option<Square>, Color)> {
    let py = piece.py();
    let call = |name| match piece.getattr_opt(name)? {
        Some(getter) => getter.call0(),
        None => Err(PyTypeError::new_err(format!(
            "piece must be a ChessPiece, not {}: it has no method {name}",
            piece.get_type().name()?
        ))),
    };
    let (row, column) = (call(intern!(py, "getRow"))?, call(intern!(py, "getColumn"))?);
    let color = call(intern!(py, "getColor"))?;
    let at = (
        coordinate(&row, "the result of getRow()")?,
        coordinate(&column, "the result of getColumn()")?,
    );
    Ok((Square::new(at), color::read(&color, "the result of getColor()")?))
}

#[cold]
fn off_board(name: &str, value: &Bound<'_, PyAny>) -> PyErr {
    // Python's `str` raises an error for an integer with thousands of digits.
    let value = value.str().map_or_else(|_| "such a huge number".into(), |text| text.to_string());
    PyValueError::new_err(format!("{name} must be from 0 to 7, not {value}"))
}
