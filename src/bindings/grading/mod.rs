//! Lets the grader's Python side run the exams. None of this is public.
//!
//! A struct reaches Python as a dictionary, and an enum variant as its name.

mod piece_edition;
mod subject;
mod suite;

use std::collections::HashMap;
use std::convert::Infallible;
use std::str::FromStr;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};
use strum::IntoEnumIterator;

use super::arguments::value_error;
use super::edition::RulesArgument;
use crate::chess::{self, Kind};
use crate::grading::outcome::{Check, Outcome, Requests};
use crate::grading::protocol::{Answer, Code, Operation};
use crate::grading::seeds::{self, SeededAnswers};
use crate::grading::{fboard, pieces};
use piece_edition::Table;
use subject::{CallResult, PythonSubject};
pub use suite::PySuite;

impl<'py> IntoPyObject<'py> for Answer {
    type Target = PyInt;
    type Output = Bound<'py, PyInt>;
    type Error = Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Infallible> {
        self.word().into_pyobject(py)
    }
}

impl<'py> IntoPyObject<'py> for Requests {
    type Target = PyBytes;
    type Output = Bound<'py, PyBytes>;
    type Error = Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Infallible> {
        Ok(PyBytes::new(py, &subject::encode(&self.0)))
    }
}

fn parse<T: FromStr<Err: std::error::Error>>(name: &str) -> PyResult<T> {
    name.parse().map_err(value_error)
}

fn parse_kinds(names: &[String]) -> PyResult<Vec<Kind>> {
    names.iter().map(|name| parse(name)).collect()
}

/// The number of each operation, by name.
#[pyfunction(name = "_operations")]
pub fn operations() -> HashMap<&'static str, i8> {
    Operation::iter().map(|operation| (operation.into(), operation as i8)).collect()
}

/// The number of each answer type tag ([`Code`]), by name.
#[pyfunction(name = "_codes")]
pub fn codes() -> HashMap<&'static str, u8> {
    Code::iter().map(|code| (code.into(), code as u8)).collect()
}

/// Starts to plan the exam of the default edition of FBoard, in the background.
#[pyfunction(name = "_plan_ahead")]
pub fn plan_ahead() {
    fboard::plan_ahead(RulesArgument::DEFAULT.0);
}

/// Runs the exam on a student's FBoard class.
#[pyfunction(name = "_examine_board")]
pub fn examine_board(
    subject: &Bound<'_, PyAny>,
    edition: RulesArgument,
    exhaustive: bool,
) -> PyResult<Outcome<CallResult>> {
    PythonSubject::examine(subject, |subject| fboard::examine(subject, edition.0, exhaustive))
}

/// The core checks of an FBoard, with their right answers.
#[pyfunction(name = "_board_checks")]
pub fn board_checks(edition: RulesArgument) -> Vec<Check> {
    fboard::list_checks(edition.0)
}

/// The name of each rule that calls can test in an edition of FBoard.
#[pyfunction(name = "_board_rules")]
pub fn board_rules(edition: RulesArgument) -> Vec<&'static str> {
    fboard::list_testable_rules(edition.0).into_iter().map(fboard::Rule::name).collect()
}

/// Runs the exam on the student's chess pieces with these class names.
#[pyfunction(name = "_examine_pieces")]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 extracts no slices")]
pub fn examine_pieces(
    subject: &Bound<'_, PyAny>,
    edition: Table,
    names: Vec<String>,
) -> PyResult<Outcome<CallResult>> {
    let (edition, kinds) = (edition.try_into()?, parse_kinds(&names)?);
    PythonSubject::examine(subject, |subject| pieces::examine(subject, edition, &kinds))
}

/// The core checks of the piece with this name, with their right answers.
#[pyfunction(name = "_piece_checks")]
pub fn piece_checks(edition: Table, name: &str) -> PyResult<Vec<Check>> {
    Ok(pieces::list_checks(parse(name)?, edition.try_into()?))
}

/// Whether the getters of the named chess piece return the row and column that its constructor was
/// given.
#[pyfunction(name = "_keeps_its_square")]
pub fn keeps_its_square(subject: &Bound<'_, PyAny>, name: &str) -> PyResult<bool> {
    let kind = parse(name)?;
    PythonSubject::examine(subject, |subject| pieces::keeps_its_square(subject, kind))
}

/// The name and the table of each built-in edition of the chess pieces, the default first.
#[pyfunction(name = "_piece_editions")]
pub fn piece_editions() -> [(&'static str, Table); 2] {
    chess::PieceEdition::BUILT_IN.map(|(name, edition)| (name, edition.into()))
}

/// The names of the chess pieces. A piece's index in this list is its number in a request.
#[pyfunction(name = "_piece_names")]
pub fn piece_names() -> Vec<&'static str> {
    Kind::iter().map(Into::into).collect()
}

/// The name of each rule that calls can test in the chess pieces.
#[pyfunction(name = "_piece_rules")]
pub fn piece_rules() -> Vec<String> {
    pieces::PieceRule::all().map(pieces::PieceRule::name).collect()
}

/// The seeded faults of one edition.
#[pyclass]
pub struct Seeds(Box<dyn seeds::SeedSet + Send + Sync>);

#[pymethods]
impl Seeds {
    #[getter]
    fn descriptions(&self) -> Vec<&'static str> {
        self.0.descriptions()
    }

    #[getter]
    fn in_getters(&self) -> Vec<usize> {
        self.0.list_faults_in_getters()
    }

    #[expect(clippy::needless_pass_by_value, reason = "PyO3 extracts no slices")]
    fn look_up(&mut self, call: Vec<i32>) -> Vec<SeededAnswers> {
        self.0.look_up(&call)
    }
}

#[pyfunction(name = "_board_seeds")]
pub fn board_seeds(edition: RulesArgument) -> Seeds {
    Seeds(Box::new(fboard::BoardSeeds::new(edition.0)))
}

/// The last two arguments are groups of pieces' names, as in [`pieces::SharedCode`].
#[pyfunction(name = "_piece_seeds")]
pub fn piece_seeds(
    edition: Table,
    can_kill: Vec<Vec<String>>,
    color_check: Vec<Vec<String>>,
) -> PyResult<Seeds> {
    let convert = |groups: Vec<Vec<String>>| -> PyResult<_> {
        groups.iter().map(|names| parse_kinds(names)).collect()
    };
    let shared =
        pieces::SharedCode { can_kill: convert(can_kill)?, color_check: convert(color_check)? };
    Ok(Seeds(Box::new(pieces::PieceSeeds::new(edition.try_into()?, shared))))
}
