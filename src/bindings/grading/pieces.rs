//! The exam of the chess pieces.

use pyo3::prelude::*;
use strum::IntoEnumIterator;

use super::subject::{PythonSubject, bytes};
use super::{Caveats, Check};
use crate::bindings::arguments::value_error;
use crate::chess::{self, Color, Kind};
use crate::grading::check::MADE;
use crate::grading::pieces::{self, Example, Expected, Symptom};
use crate::grading::protocol::Answer;
use crate::square::Coordinates;

/// An argument, or what a method returns.
#[derive(Clone, IntoPyObject)]
enum Value {
    Bool(bool),
    Number(i8),
    Color(Color),
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Call {
    slot: i8,
    method: &'static str,
    /// The class, if this is its constructor.
    piece: Option<&'static str>,
    arguments: Vec<Value>,
}

impl From<pieces::Call> for Call {
    fn from(call: pieces::Call) -> Self {
        let square = |(row, column)| vec![Value::Number(row), Value::Number(column)];
        let (piece, arguments) = match call {
            pieces::Call::Make(_, kind, at, color) => {
                (Some(kind.into()), [square(at), vec![Value::Color(color)]].concat())
            }
            pieces::Call::CanMove(to) => (None, square(to)),
            _ => (None, Vec::new()),
        };
        Self { slot: call.slot(), method: call.method().into(), piece, arguments }
    }
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Diagram {
    piece: Coordinates,
    expected: Vec<Coordinates>,
    actual: Vec<Coordinates>,
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Fault {
    rules: Vec<String>,
    method: &'static str,
    symptom: &'static str,
    pieces: Vec<&'static str>,
    count: usize,
    calls: Vec<Call>,
    requests: Vec<u8>,
    expected: Option<Value>,
    must_raise: bool,
    answer: u64,
    diagram: Option<Diagram>,
}

impl From<pieces::Fault> for Fault {
    fn from(fault: pieces::Fault) -> Self {
        let Example { script, expected, squares } = fault.example;
        let diagram = match (script.first(), squares) {
            (Some(&pieces::Call::Make(_, _, piece, _)), Some([expected, actual])) => {
                Some(Diagram { piece, expected, actual })
            }
            _ => None,
        };
        Self {
            rules: names_of(fault.rules),
            method: fault.method.into(),
            symptom: match fault.symptom {
                Symptom::Fatal(how) => how.into(),
                other => other.into(),
            },
            pieces: fault.kinds.iter().map(Into::into).collect(),
            count: fault.count,
            requests: bytes(&script.iter().map(|call| call.request()).collect::<Vec<_>>()),
            calls: script.into_iter().map(Into::into).collect(),
            expected: match expected {
                Expected::Answer(Answer::Bool(value)) => Some(Value::Bool(value)),
                Expected::Answer(Answer::Number(number)) => Some(Value::Number(number)),
                Expected::Answer(Answer::Color(color)) => Some(Value::Color(color)),
                _ => None,
            },
            must_raise: expected == Expected::Refusal,
            answer: if let Expected::Answer(right) = expected { right } else { MADE }.word(),
            diagram,
        }
    }
}

#[pyclass(frozen, get_all)]
pub struct Outcome {
    faults: Vec<Fault>,
    shown: Vec<String>,
    unsteady: Vec<String>,
    has_working_piece: bool,
    inheritors: Vec<&'static str>,
    own_square: Vec<&'static str>,
    other_edition: Option<&'static str>,
    caveats: Caveats,
}

/// Grades the behaviour of the chess pieces with these class names.
#[pyfunction(name = "_examine_pieces")]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 extracts no slices")]
pub fn examine(subject: &Bound<'_, PyAny>, edition: &str, names: Vec<String>) -> PyResult<Outcome> {
    let edition = edition.parse().map_err(value_error)?;
    let kinds: Result<Vec<Kind>, _> = names.iter().map(|name| name.parse()).collect();
    let kinds = kinds.map_err(value_error)?;
    let outcome = PythonSubject::examine(subject, |it| pieces::examine(it, edition, &kinds))?;
    Ok(Outcome {
        faults: outcome.faults.into_iter().map(Into::into).collect(),
        shown: names_of(outcome.shown),
        unsteady: names_of(outcome.unsteady),
        has_working_piece: outcome.has_working_piece,
        inheritors: outcome.inheritors.iter().map(Into::into).collect(),
        own_square: outcome.own_square.into_iter().map(Into::into).collect(),
        other_edition: outcome.other_edition.map(Into::into),
        caveats: outcome.caveats.into(),
    })
}

/// The core's questions for the piece of this name, with their right answers.
#[pyfunction(name = "_piece_checks")]
pub fn checks(edition: &str, name: &str) -> PyResult<Vec<Check>> {
    let (edition, kind) =
        (edition.parse().map_err(value_error)?, name.parse().map_err(value_error)?);
    Ok(pieces::checks(kind, edition).into_iter().map(Into::into).collect())
}

/// Whether the piece of this name gives back the row and column that it was made with.
#[pyfunction(name = "_keeps_its_square")]
pub fn keeps_its_square(subject: &Bound<'_, PyAny>, name: &str) -> PyResult<bool> {
    let kind = name.parse().map_err(value_error)?;
    PythonSubject::examine(subject, |it| pieces::keeps_its_square(it, kind))
}

#[pyclass(frozen, get_all)]
pub struct Edition {
    name: &'static str,
    /// The pieces that a submission may leave out.
    optional: Vec<&'static str>,
    restricts_constructors: bool,
}

/// The editions of the assignment, the default first.
#[pyfunction(name = "_piece_editions")]
pub fn editions() -> Vec<Edition> {
    let convert = |edition: chess::Edition| Edition {
        name: edition.into(),
        optional: Kind::iter().filter(|&kind| !edition.requires(kind)).map(Into::into).collect(),
        restricts_constructors: edition.restricts_constructors(),
    };
    chess::Edition::iter().map(convert).collect()
}

/// The names of the pieces, in the order that requests number them.
#[pyfunction(name = "_piece_names")]
pub fn names() -> Vec<&'static str> {
    Kind::iter().map(Into::into).collect()
}

/// The name of each rule that calls can test.
#[pyfunction(name = "_piece_rules")]
pub fn rules() -> Vec<String> {
    names_of(pieces::Rule::all())
}

fn names_of(rules: impl IntoIterator<Item = pieces::Rule>) -> Vec<String> {
    rules.into_iter().map(pieces::Rule::name).collect()
}
