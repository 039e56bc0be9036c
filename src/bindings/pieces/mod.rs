//! `ChessPiece` and the six pieces.

mod patches;
mod placed;

use pyo3::exceptions::{PyNotImplementedError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, PyTypeInfo, intern};

pub use self::patches::record_classes;
use self::placed::{PlacedPiece, read_victim};
use super::arguments::coordinate;
use super::{color, pickling};
use crate::chess::{Kind, Piece, PieceEdition, Placed};
use crate::picture;
use crate::square::{Coordinates, Square, SquareSet};

/// The interface of every chess piece. It cannot be instantiated itself.
///
/// A piece never moves. It is equal and hashable by class, square and colour.
/// To add a kind of piece, subclass this and define `canMove(row, col)`:
/// `canKill` and `legal_moves` follow it.
#[pyclass(module = "boardwork", extends = PlacedPiece, frozen, subclass)]
pub struct ChessPiece;

impl ChessPiece {
    fn of_kind(kind: Option<Kind>) -> PyClassInitializer<Self> {
        PyClassInitializer::from(PlacedPiece::new(kind)).add_subclass(Self)
    }

    /// The piece as a Rust value, unless a subclass or a patch may have replaced a getter or
    /// `canMove`.
    #[inline]
    fn unmodified(slf: &Bound<'_, Self>) -> Option<Piece> {
        PlacedPiece::unmodified(slf.as_super())
            .filter(|piece| patches::has_built_in_can_move(slf.py(), piece.kind))
    }

    /// Whether the object's `canMove` accepts `target`.
    fn reaches(slf: &Bound<'_, Self>, target: Square) -> PyResult<bool> {
        match Self::unmodified(slf) {
            Some(piece) => Ok(piece.can_move(target, PieceEdition::DEFAULT)),
            None => {
                slf.call_method1(intern!(slf.py(), "canMove"), target.coordinates())?.is_truthy()
            }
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
    ) -> PyResult<PyClassInitializer<Self>> {
        if cls.getattr("canMove")?.is(Self::type_object(cls.py()).getattr("canMove")?) {
            return Err(PyTypeError::new_err(format!(
                "{} cannot be instantiated: use a piece such as Rook, or a subclass that \
                 defines canMove",
                cls.name()?
            )));
        }
        Ok(Self::of_kind(None))
    }

    fn __init__(
        slf: &Bound<'_, Self>,
        row: &Bound<'_, PyAny>,
        column: &Bound<'_, PyAny>,
        color: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        PlacedPiece::initialize(slf.as_super(), row, column, color)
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
    ///
    /// `piece` is any object with `getRow`, `getColumn` and `getColor`.
    #[pyo3(name = "canKill")]
    fn can_kill(slf: &Bound<'_, Self>, piece: &Bound<'_, PyAny>) -> PyResult<bool> {
        let Some(victim) = read_victim(piece)? else { return Ok(false) };
        if let Some(killer) = Self::unmodified(slf) {
            return Ok(killer.can_kill(victim));
        }
        let placed = PlacedPiece::reported(slf.as_super())?;
        match slf.as_super().get().kind {
            Some(kind @ Kind::Pawn) => Ok(Piece { kind, placed }.can_kill(victim)),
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
        let (py, placed) = (slf.py(), PlacedPiece::reported(slf.as_super())?);
        let moves = squares_where(|target| Self::reaches(slf, target))?;
        let opponent = color::member(py, placed.color.other())?;
        let kills = squares_where(|at| {
            let victim = Pawn::type_object(py).call1((at.row(), at.column(), &opponent))?;
            slf.call_method1("canKill", (victim,))?.is_truthy()
        })?;
        let name = slf.get_type().name()?;
        Ok(picture::piece(&name.to_string_lossy(), slf.as_super().get().kind, placed, moves, kills))
    }

    fn _repr_svg_(slf: &Bound<'_, Self>) -> PyResult<String> {
        Self::to_svg(slf)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        match other.cast::<Self>() {
            Ok(other) if other.get_type().is(slf.get_type()) => (slf.as_super().get().placed()?
                == other.as_super().get().placed()?)
            .into_py_any(slf.py()),
            _ => Ok(slf.py().NotImplemented()),
        }
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<isize> {
        let Placed { square, color } = slf.as_super().get().placed()?;
        (slf.get_type(), square.index(), color as u8).into_pyobject(slf.py())?.hash()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let class = slf.get_type().name()?;
        Ok(match slf.as_super().get().placed() {
            Ok(Placed { square, color }) => {
                format!("{class}({}, {}, Color.{})", square.row(), square.column(), color.name())
            }
            Err(_) => format!("<{class} with no square>"),
        })
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let this = slf.as_super().get();
        let arguments = (slf.get_type(), this.row()?, this.column()?, this.color()?);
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
    PlacedPiece::initialize(piece.as_super(), row, column, color)?;
    Ok(piece)
}

fn squares_where(test: impl Fn(Square) -> PyResult<bool>) -> PyResult<SquareSet> {
    Square::all().filter_map(|at| test(at).map(|yes| yes.then_some(at)).transpose()).collect()
}

macro_rules! piece {
    ($name:ident, $doc:literal) => {
        #[doc = $doc]
        #[pyclass(module = "boardwork", extends = ChessPiece, frozen, subclass)]
        pub struct $name;

        #[pymethods]
        impl $name {
            #[new]
            #[pyo3(signature = (*_args, **_kwargs), text_signature = None)]
            fn new(
                _args: &Bound<'_, PyTuple>,
                _kwargs: Option<&Bound<'_, PyDict>>,
            ) -> PyClassInitializer<Self> {
                ChessPiece::of_kind(Some(Kind::$name)).add_subclass(Self)
            }

            // The first `copy` or `pickle` would add this attribute, which would look like a patch
            // and make `canKill` slower from then on.
            #[classattr]
            fn __slotnames__() -> Vec<String> {
                Vec::new()
            }

            /// Return whether the piece can move to (row, col) on an otherwise empty board.
            #[pyo3(name = "canMove")]
            fn can_move(
                slf: &Bound<'_, Self>,
                row: &Bound<'_, PyAny>,
                col: &Bound<'_, PyAny>,
            ) -> PyResult<bool> {
                let target = Square::new((coordinate(row, "row")?, coordinate(col, "col")?));
                let placed = PlacedPiece::reported(slf.as_super().as_super())?;
                let piece = Piece { kind: Kind::$name, placed };
                Ok(target.is_some_and(|target| piece.can_move(target, PieceEdition::DEFAULT)))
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
