//! The class `FBoard`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

use super::arguments::{coordinate, text, value_error};
use super::edition::RulesArgument;
use super::pickling;
use crate::fboard::{Attempt, Edition, Move, Position, Side, State};
use crate::picture;
use crate::square::{Coordinates, Square};

/// A game of Fox and Hounds on an 8x8 board.
///
/// The x piece wins by reaching its goal, and the four o pieces win by leaving
/// it no move. There are no turns: either side may move at any time.
///
/// `rules` is "row7", where the goal is row 7, "corner", where it is (7, 7),
/// the path of an edition file, or an edition from `load_rules`.
#[pyclass(module = "boardwork", frozen, subclass, weakref, dict)]
pub struct FBoard {
    /// The board's position. The mutex is never held while Python code runs, so it cannot deadlock.
    inner: Mutex<Position>,
}

impl FBoard {
    fn lock(&self) -> MutexGuard<'_, Position> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn position(&self) -> Position {
        *self.lock()
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "measured: each method then checks only its own side")]
    fn play(&self, attempt: Attempt) -> bool {
        let mut position = self.lock();
        position.check(attempt).map(|mv| *position = position.after(mv)).is_ok()
    }

    fn legal_moves<'py>(&self, py: Python<'py>, side: Side) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        self.position().moves(side).map(|mv| mv.into_pyobject(py)).collect()
    }
}

impl From<Position> for FBoard {
    fn from(position: Position) -> Self {
        Self { inner: Mutex::new(position) }
    }
}

#[pymethods]
impl FBoard {
    // `__new__` accepts any arguments, because Python also passes it the arguments of a subclass's
    // constructor.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "(rules='row7')")]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> Self {
        Position::start(Edition::DEFAULT).into()
    }

    #[pyo3(signature = (rules = RulesArgument::DEFAULT))]
    fn __init__(&self, rules: RulesArgument) {
        *self.lock() = Position::start(rules.0);
    }

    /// Return a board with the position that `get_position` wrote as `text`.
    ///
    /// Raises ValueError, saying what is wrong, unless the text has one x and
    /// four o on playable squares. A subclass is called with no arguments.
    #[classmethod]
    #[pyo3(signature = (text, rules = RulesArgument::DEFAULT))]
    #[pyo3(text_signature = "($cls, text, rules='row7')")]
    fn from_position<'py>(
        cls: &Bound<'py, PyType>,
        text: &Bound<'py, PyAny>,
        rules: RulesArgument,
    ) -> PyResult<Bound<'py, Self>> {
        let position = parse(text, rules)?;
        Ok(set_up(cls.call0()?.cast_into()?, position))
    }

    /// Return "UNFINISHED", "X_WON" or "O_WON".
    fn get_game_state<'py>(&self, py: Python<'py>) -> &Bound<'py, PyString> {
        match self.position().state() {
            State::Unfinished => intern!(py, State::Unfinished.name()),
            State::XWon => intern!(py, State::XWon.name()),
            State::OWon => intern!(py, State::OWon.name()),
        }
    }

    /// Move x one square diagonally, to (row, column), and return True.
    ///
    /// If the move is not allowed or the game is won, change nothing and return False.
    fn move_x(&self, row: &Bound<'_, PyAny>, column: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.play(Attempt::X((coordinate(row, "row")?, coordinate(column, "column")?))))
    }

    /// Move an o one square diagonally, as the rules allow, and return True.
    ///
    /// If the move is not allowed or the game is won, change nothing and return False.
    fn move_o(
        &self,
        from_row: &Bound<'_, PyAny>,
        from_column: &Bound<'_, PyAny>,
        to_row: &Bound<'_, PyAny>,
        to_column: &Bound<'_, PyAny>,
    ) -> PyResult<bool> {
        let from = (coordinate(from_row, "from_row")?, coordinate(from_column, "from_column")?);
        let to = (coordinate(to_row, "to_row")?, coordinate(to_column, "to_column")?);
        Ok(self.play(Attempt::O(from, to)))
    }

    /// Return the moves of x as tuples for `move_x(*move)`; none once the game is won.
    fn legal_x_moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        self.legal_moves(py, Side::X)
    }

    /// Return the moves of o as tuples for `move_o(*move)`; none once the game is won.
    fn legal_o_moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        self.legal_moves(py, Side::O)
    }

    /// Return a new 8x8 list of lists of "x", "o" and "", indexed [row][column].
    fn get_board(&self) -> Vec<Vec<String>> {
        let position = self.position();
        let mark = |square| position.side_at(square).map(Side::letter).into_iter().collect();
        let marks: Vec<String> = Square::all().map(mark).collect();
        marks.chunks(8).map(<[_]>::to_vec).collect()
    }

    /// Return the square of x, as (row, column).
    fn get_x_square(&self) -> Coordinates {
        self.position().x().coordinates()
    }

    /// Return the squares of the four o, as a sorted list of (row, column).
    fn get_o_squares(&self) -> Vec<Coordinates> {
        let position = self.position();
        let has_o = |&square: &Square| position.side_at(square) == Some(Side::O);
        Square::all().filter(has_o).map(Square::coordinates).collect()
    }

    /// Return the position as text, row 7 first, such as "o1o1o1o1/8/8/8/8/8/8/3x4".
    fn get_position(&self) -> String {
        self.position().notation()
    }

    /// Return the `rules` that the board was made with.
    fn get_rules(&self) -> RulesArgument {
        RulesArgument(self.position().edition())
    }

    /// Print a labelled diagram of the board, with row 7 at the top.
    fn print_board(slf: &Bound<'_, Self>) -> PyResult<()> {
        slf.py().import("builtins")?.call_method1("print", (slf,)).map(drop)
    }

    /// Return an independent board with the same position, as `copy.copy` does.
    fn copy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let attributes = slf.getattr(intern!(slf.py(), "__dict__"))?;
        if slf.is_exact_instance_of::<Self>() && attributes.is_empty()? {
            return Ok(Bound::new(slf.py(), Self::from(slf.get().position()))?.into_any());
        }
        slf.py().import("copy")?.call_method1("copy", (slf,))
    }

    /// Return a picture of the board as the text of an SVG file.
    fn to_svg(&self) -> String {
        picture::board(self.position())
    }

    fn _repr_svg_(&self) -> String {
        self.to_svg()
    }

    fn __str__(&self) -> String {
        self.position().to_string()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (class, position) = (slf.get_type().name()?, slf.get().position());
        let rules = match position.edition() {
            rules if rules == Edition::DEFAULT => String::new(),
            rules => format!(", rules={}", RulesArgument(rules).into_pyobject(slf.py())?.repr()?),
        };
        Ok(format!("{class}.from_position('{}'{rules})", position.notation()))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let position = slf.get().position();
        let arguments = (slf.get_type(), position.notation(), RulesArgument(position.edition()));
        pickling::reduce(slf, "_restore_board", arguments)
    }
}

/// Rebuilds a pickled board without calling a subclass's `__init__`.
#[pyfunction(name = "_restore_board")]
pub fn restore_board<'py>(
    cls: &Bound<'py, PyType>,
    text: &Bound<'py, PyAny>,
    rules: RulesArgument,
) -> PyResult<Bound<'py, FBoard>> {
    Ok(set_up(pickling::allocate(cls)?, parse(text, rules)?))
}

/// Returns the reason why `move_x(*move)` or `move_o(*move)` would be refused, or None if the move
/// is legal.
#[pyfunction(name = "_refusal")]
pub fn refusal(board: &FBoard, r#move: &Bound<'_, PyTuple>) -> PyResult<Option<&'static str>> {
    let at = |index| -> PyResult<_> {
        Ok((
            coordinate(&r#move.get_item(index)?, "row")?,
            coordinate(&r#move.get_item(index + 1)?, "column")?,
        ))
    };
    let attempt = if r#move.len() == 2 { Attempt::X(at(0)?) } else { Attempt::O(at(0)?, at(2)?) };
    Ok(board.position().check(attempt).err().map(Into::into))
}

fn parse(notation: &Bound<'_, PyAny>, rules: RulesArgument) -> PyResult<Position> {
    Position::parse(&text(notation, "text")?, rules.0).map_err(value_error)
}

fn set_up(board: Bound<'_, FBoard>, position: Position) -> Bound<'_, FBoard> {
    *board.get().lock() = position;
    board
}

/// A move reaches Python as the arguments of `move_x` or `move_o`.
impl<'py> IntoPyObject<'py> for Move {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.into() {
            Attempt::X(to) => to.into_pyobject(py),
            Attempt::O(from, to) => (from.0, from.1, to.0, to.1).into_pyobject(py),
        }
    }
}
