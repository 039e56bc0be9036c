//! The exam of an FBoard.

use pyo3::prelude::*;

use super::subject::{PythonSubject, bytes};
use super::{Caveats, Check};
use crate::bindings::edition::Rules;
use crate::grading::fboard::{self, Action, Expected, Symptom};
use crate::square::{Coordinates, Square};

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Call {
    board: u8,
    method: &'static str,
    arguments: Vec<i8>,
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Script {
    calls: Vec<Call>,
    requests: Vec<u8>,
}

impl From<&[fboard::Call]> for Script {
    fn from(script: &[fboard::Call]) -> Self {
        let call = |call: &fboard::Call| Call {
            board: call.board,
            method: call.method().name(),
            arguments: match call.action {
                Action::Move(attempt) => attempt.arguments(),
                Action::New | Action::State => Vec::new(),
            },
        };
        let requests: Vec<_> = script.iter().map(|call| call.request()).collect();
        Self { calls: script.iter().map(call).collect(), requests: bytes(&requests) }
    }
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Grid {
    x: Vec<Coordinates>,
    o: Vec<Coordinates>,
    unknown: Vec<Coordinates>,
}

impl From<fboard::Grid> for Grid {
    fn from(grid: fboard::Grid) -> Self {
        let [x, o, unknown] =
            [grid.x, grid.o, grid.unknown].map(|set| set.iter().map(Square::coordinates).collect());
        Self { x, o, unknown }
    }
}

/// What a method returns.
#[derive(Clone, IntoPyObject, IntoPyObjectRef)]
enum Value {
    Bool(bool),
    State(&'static str),
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Fault {
    rule: &'static str,
    method: &'static str,
    symptom: &'static str,
    script: Script,
    is_testable: bool,
    blamed: usize,
    positions: [Grid; 2],
    grids: Option<[Grid; 2]>,
    squares: Vec<Coordinates>,
    answer: u64,
    expected: Option<Value>,
    refusal: Option<&'static str>,
}

impl From<fboard::Fault> for Fault {
    fn from(fault: fboard::Fault) -> Self {
        let (expected, refusal) = match fault.expected {
            Expected::Board => (None, None),
            Expected::Move(_) => (Some(Value::Bool(true)), None),
            Expected::Refusal(why) => (Some(Value::Bool(false)), Some(why.into())),
            Expected::State(state) => (Some(Value::State(state.name())), None),
        };
        Self {
            rule: fault.rule.name(),
            method: fault.method.name(),
            symptom: match fault.symptom {
                Symptom::Fatal(how) => how.into(),
                other => other.into(),
            },
            script: fault.script.as_slice().into(),
            is_testable: fault.is_testable,
            blamed: fault.blamed,
            positions: fault.positions.map(|it| fboard::Grid::from(it).into()),
            grids: fault.grids.map(|both| both.map(Into::into)),
            squares: fault.squares,
            answer: fault.expected.answer().word(),
            expected,
            refusal,
        }
    }
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Coverage {
    family: &'static str,
    played: usize,
    planned: usize,
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Toured {
    positions: usize,
    all_positions: usize,
    moves: usize,
    all_moves: usize,
}

impl From<fboard::Toured> for Toured {
    fn from(fboard::Toured { positions, all_positions, moves, all_moves }: fboard::Toured) -> Self {
        Self { positions, all_positions, moves, all_moves }
    }
}

#[pyclass(frozen, get_all)]
pub struct Outcome {
    faults: Vec<Fault>,
    shown: Vec<&'static str>,
    unsteady: Vec<&'static str>,
    other_edition: Option<&'static str>,
    start: Option<Grid>,
    x_moves_from: Option<Coordinates>,
    samples: Vec<Script>,
    coverage: Vec<Coverage>,
    toured: Option<Toured>,
    caveats: Caveats,
}

/// Grades the behaviour of an FBoard class.
#[pyfunction(name = "_examine_board")]
pub fn examine(subject: &Bound<'_, PyAny>, edition: Rules, exhaustive: bool) -> PyResult<Outcome> {
    let outcome = PythonSubject::examine(subject, |it| fboard::examine(it, edition.0, exhaustive))?;
    let coverage = |(family, fboard::Coverage { played, planned }): (fboard::Family, _)| Coverage {
        family: family.into(),
        played,
        planned,
    };
    Ok(Outcome {
        faults: outcome.faults.into_iter().map(Into::into).collect(),
        shown: outcome.shown.into_iter().map(fboard::Rule::name).collect(),
        unsteady: outcome.unsteady.into_iter().map(fboard::Rule::name).collect(),
        other_edition: outcome.other_edition.map(|edition| edition.name),
        start: outcome.start.map(Into::into),
        x_moves_from: outcome.x_moves_from.map(Square::coordinates),
        samples: outcome.samples.iter().map(|script| script.as_slice().into()).collect(),
        coverage: outcome.coverage.into_iter().map(coverage).collect(),
        toured: outcome.toured.map(Into::into),
        caveats: outcome.caveats.into(),
    })
}

/// The scripts of the core, with their right answers.
#[pyfunction(name = "_board_checks")]
pub fn checks(edition: Rules) -> Vec<Check> {
    fboard::checks(edition.0).into_iter().map(Into::into).collect()
}

/// The name of each rule that calls can test in an edition.
#[pyfunction(name = "_board_rules")]
pub fn rules(edition: Rules) -> Vec<&'static str> {
    fboard::triable(edition.0).into_iter().map(fboard::Rule::name).collect()
}
