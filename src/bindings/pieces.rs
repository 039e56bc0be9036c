//! `ChessPiece` and the six pieces.

use std::sync::OnceLock;

use pyo3::exceptions::{PyAttributeError, PyNotImplementedError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, PyTypeInfo, intern};

use super::arguments::{coordinate, wrong_type};
use super::{color, pickling};
use crate::chess::{Edition, Kind, Piece, Placed};
use crate::picture;
use crate::square::{Coordinates, Square, SquareSet};

/// The interface of every chess piece. It cannot be instantiated itself.
///
/// A piece is a read-only value, equal and hashable by class, square and colour.
/// To add a kind of piece, subclass this and define `canMove(row, col)`:
/// `canKill` and `legal_moves` follow it.
#[pyclass(module = "boardwork", frozen, subclass, weakref)]
pub struct ChessPiece {
    /// The piece's square and colour. They are set once, by `__init__` and not by `__new__`, so
    /// that a subclass's constructor can take different arguments.
    inner: OnceLock<Placed>,
    /// The built-in kind of piece that this object's class is or inherits from, if any.
    kind: Option<Kind>,
    /// Whether the object's class is a Python subclass, which may override methods. If not, the
    /// Rust methods are called directly.
    subclassed: bool,
}

impl ChessPiece {
    #[inline]
    fn placed(&self) -> PyResult<Placed> {
        self.inner.get().copied().ok_or_else(|| {
            PyAttributeError::new_err(
                "this piece has no square: its __init__ must call \
                 super().__init__(row, column, color)",
            )
        })
    }

    /// The piece's square and colour. For a Python subclass they are read by calling the getters,
    /// which may be overridden.
    #[inline]
    fn reported(slf: &Bound<'_, Self>) -> PyResult<Placed> {
        if !slf.get().subclassed {
            return slf.get().placed();
        }
        let get = |getter| slf.call_method0(getter);
        place(&get("getRow")?, &get("getColumn")?, &get("getColor")?)
    }

    /// Whether the piece can move to `target`. For a Python subclass this calls `canMove`, which
    /// may be overridden.
    fn reaches(slf: &Bound<'_, Self>, target: Square) -> PyResult<bool> {
        match slf.get() {
            this @ Self { kind: Some(kind), subclassed: false, .. } => {
                Ok(Piece { kind: *kind, placed: this.placed()? }.can_move(target, Edition::DEFAULT))
            }
            _ => slf.call_method1(intern!(slf.py(), "canMove"), target.coordinates())?.is_truthy(),
        }
    }
}

#[pymethods]
impl ChessPiece {
    // `__new__` accepts any arguments, because Python also passes it the arguments of a subclass's
    // constructor.
    #[new]
    #[classmethod]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "(row, column, color)")]
    fn new(
        cls: &Bound<'_, PyType>,
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        if cls.getattr("canMove")?.is(Self::type_object(cls.py()).getattr("canMove")?) {
            return Err(PyTypeError::new_err(format!(
                "{} cannot be instantiated: use a piece such as Rook, or a subclass that \
                 defines canMove",
                cls.name()?
            )));
        }
        Ok(Self { inner: OnceLock::new(), kind: None, subclassed: true })
    }

    fn __init__(
        &self,
        row: &Bound<'_, PyAny>,
        column: &Bound<'_, PyAny>,
        color: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let placed = place(row, column, color)?;
        if *self.inner.get_or_init(|| placed) != placed {
            return Err(PyAttributeError::new_err("a piece is read-only: make a new one instead"));
        }
        Ok(())
    }

    /// Return the piece's row, from 0 at the bottom to 7 at the top.
    #[pyo3(name = "getRow")]
    fn row(&self) -> PyResult<i8> {
        Ok(self.placed()?.square.row())
    }

    /// Return the piece's column, from 0 at the left to 7 at the right.
    #[pyo3(name = "getColumn")]
    fn column(&self) -> PyResult<i8> {
        Ok(self.placed()?.square.column())
    }

    /// Return Color.BLACK or Color.WHITE.
    #[pyo3(name = "getColor")]
    fn color<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        color::member(py, self.placed()?.color)
    }

    /// Return whether the piece can move to (row, col) on an otherwise empty board.
    ///
    /// It is False for the piece's own square and for any square off the board.
    #[pyo3(name = "canMove")]
    #[expect(unused_variables, clippy::unused_self, reason = "it is abstract")]
    fn can_move(&self, row: &Bound<'_, PyAny>, col: &Bound<'_, PyAny>) -> PyResult<bool> {
        Err(PyNotImplementedError::new_err("a subclass of ChessPiece must define canMove"))
    }

    /// Return whether this piece can kill `piece`, which must be of the other colour.
    #[pyo3(name = "canKill")]
    fn can_kill(slf: &Bound<'_, Self>, piece: &Bound<'_, PyAny>) -> PyResult<bool> {
        let victim =
            piece.cast::<Self>().map_err(|_| wrong_type(piece, "piece", "a ChessPiece"))?;
        let (placed, victim) = (Self::reported(slf)?, Self::reported(victim)?);
        match (slf.get().kind, slf.get().subclassed) {
            (Some(kind @ Kind::Pawn), _) | (Some(kind), false) => {
                Ok(Piece { kind, placed }.can_kill(victim))
            }
            _ => Ok(placed.opposes(victim) && Self::reaches(slf, victim.square)?),
        }
    }

    /// Return the squares that `canMove` accepts, as a list of (row, column).
    fn legal_moves(slf: &Bound<'_, Self>) -> PyResult<Vec<Coordinates>> {
        let squares = squares_where(|target| Self::reaches(slf, target))?;
        Ok(squares.iter().map(Square::coordinates).collect())
    }

    /// Return a picture of where the piece can move and kill, as the text of an SVG file.
    fn to_svg(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (py, placed) = (slf.py(), Self::reported(slf)?);
        let moves = squares_where(|target| Self::reaches(slf, target))?;
        let opponent = color::member(py, placed.color.other())?;
        let kills = squares_where(|at| {
            let victim = Pawn::type_object(py).call1((at.row(), at.column(), &opponent))?;
            slf.call_method1("canKill", (victim,))?.is_truthy()
        })?;
        let name = slf.get_type().name()?;
        Ok(picture::piece(&name.to_string_lossy(), slf.get().kind, placed, moves, kills))
    }

    fn _repr_svg_(slf: &Bound<'_, Self>) -> PyResult<String> {
        Self::to_svg(slf)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        match other.cast::<Self>() {
            Ok(other) if other.get_type().is(slf.get_type()) => {
                (slf.get().placed()? == other.get().placed()?).into_py_any(slf.py())
            }
            _ => Ok(slf.py().NotImplemented()),
        }
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<isize> {
        let Placed { square, color } = slf.get().placed()?;
        (slf.get_type(), square.index(), color as u8).into_pyobject(slf.py())?.hash()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let class = slf.get_type().name()?;
        Ok(match slf.get().inner.get() {
            Some(Placed { square, color }) => {
                format!("{class}({}, {}, Color.{})", square.row(), square.column(), color.name())
            }
            None => format!("<{class} with no square>"),
        })
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let this = slf.get();
        let arguments = (slf.get_type(), this.row()?, this.column()?, this.color(slf.py())?);
        pickling::reduce(slf, "_restore_piece", arguments)
    }
}

/// Rebuilds a pickled piece without calling a subclass's `__init__`.
#[pyfunction(name = "_restore_piece")]
pub fn restore_piece<'py>(
    cls: &Bound<'py, PyType>,
    row: &Bound<'py, PyAny>,
    column: &Bound<'py, PyAny>,
    color: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, ChessPiece>> {
    let piece = pickling::allocate::<ChessPiece>(cls)?;
    piece.get().__init__(row, column, color)?;
    Ok(piece)
}

fn place(
    row: &Bound<'_, PyAny>,
    column: &Bound<'_, PyAny>,
    color: &Bound<'_, PyAny>,
) -> PyResult<Placed> {
    let at = (coordinate(row, "row")?, coordinate(column, "column")?);
    let color = color::read(color)?;
    let square = Square::new(at).ok_or_else(|| match at {
        (0..8, _) => off_board("column", column),
        _ => off_board("row", row),
    })?;
    Ok(Placed { square, color })
}

fn squares_where(test: impl Fn(Square) -> PyResult<bool>) -> PyResult<SquareSet> {
    Square::all().filter_map(|at| test(at).map(|yes| yes.then_some(at)).transpose()).collect()
}

#[cold]
fn off_board(name: &str, value: &Bound<'_, PyAny>) -> PyErr {
    // Python's `str` raises an error for an integer with thousands of digits.
    let value = value.str().map_or_else(|_| "such a huge number".into(), |text| text.to_string());
    PyValueError::new_err(format!("{name} must be from 0 to 7, not {value}"))
}

macro_rules! piece {
    ($name:ident, $doc:literal) => {
        #[doc = $doc]
        #[pyclass(module = "boardwork", extends = ChessPiece, frozen, subclass)]
        pub struct $name;

        #[pymethods]
        impl $name {
            #[new]
            #[classmethod]
            #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
            fn new(
                cls: &Bound<'_, PyType>,
                _args: &Bound<'_, PyTuple>,
                _kwargs: Option<&Bound<'_, PyDict>>,
            ) -> PyClassInitializer<Self> {
                let subclassed = !cls.is(Self::type_object(cls.py()));
                let base =
                    ChessPiece { inner: OnceLock::new(), kind: Some(Kind::$name), subclassed };
                PyClassInitializer::from(base).add_subclass(Self)
            }

            /// Return whether the piece can move to (row, col) on an otherwise empty board.
            #[pyo3(name = "canMove")]
            fn can_move(
                slf: &Bound<'_, Self>,
                row: &Bound<'_, PyAny>,
                col: &Bound<'_, PyAny>,
            ) -> PyResult<bool> {
                let target = Square::new((coordinate(row, "row")?, coordinate(col, "col")?));
                let placed = ChessPiece::reported(slf.as_super())?;
                let piece = Piece { kind: Kind::$name, placed };
                Ok(target.is_some_and(|target| piece.can_move(target, Edition::DEFAULT)))
            }
        }
    };
}

piece!(Bishop, "A piece that moves and kills along diagonals.");
piece!(Knight, "A piece that moves and kills in an L: two squares one way and one the other.");
piece!(Queen, "A piece that moves and kills along rows, columns and diagonals.");
piece!(Rook, "A piece that moves and kills along rows and columns.");
piece!(Pawn, "A piece that moves one square ahead and kills one square diagonally ahead.");
piece!(King, "A piece that moves and kills one square in any direction.");
