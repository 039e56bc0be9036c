//! Lets the grader's Python side run the exams. None of this is public.

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::arguments::EditionName;
use crate::chess::{self, Kind};
use crate::grading::fboard::{self, Expected, Symptom};
use crate::grading::{Answer, Fatal, Purpose, Request, Subject, pieces};
use crate::square::Coordinates;

/// A `boardwork._grading.subject.Subject`.
struct PythonSubject {
    object: Py<PyAny>,
    workers: usize,
    /// The first exception, such as Ctrl-C. To the exam it looks as if time were up.
    error: Option<PyErr>,
}

impl PythonSubject {
    /// Runs an exam with the GIL released between batches.
    fn examine<T: Send>(
        object: &Bound<'_, PyAny>,
        exam: impl FnOnce(&mut Self) -> T + Send,
    ) -> PyResult<T> {
        let workers = object.getattr("workers")?.extract()?;
        let mut subject = Self { object: object.clone().unbind(), workers, error: None };
        let outcome = object.py().detach(|| exam(&mut subject));
        subject.error.map_or(Ok(outcome), Err)
    }

    fn call<T: Default>(&mut self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> T {
        if self.error.is_some() {
            return T::default();
        }
        Python::attach(|py| call(self.object.bind(py))).unwrap_or_else(|error| {
            self.error = Some(error);
            T::default()
        })
    }
}

impl Subject for PythonSubject {
    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<u8>> {
        let batches: Vec<_> = batches.iter().map(|batch| bytes(batch)).collect();
        let purpose = match purpose {
            Purpose::Survey => "survey",
            Purpose::Search => "search",
            Purpose::Explain => "explain",
            Purpose::Wait => "wait",
        };
        self.call(|subject| {
            let answers: Vec<Bound<PyBytes>> =
                subject.call_method1("run", (batches, purpose))?.extract()?;
            Ok(answers.iter().map(|codes| codes.as_bytes().to_vec()).collect())
        })
    }

    fn workers(&self) -> usize {
        self.workers.max(1)
    }

    fn progress(&mut self, done: usize, total: usize) {
        self.call(|subject| subject.call_method1("progress", (done, total)).map(drop));
    }
}

fn bytes(requests: &[Request]) -> Vec<u8> {
    requests.as_flattened().iter().map(|byte| byte.to_ne_bytes()[0]).collect()
}

fn fatal_name(how: Fatal) -> &'static str {
    match how {
        Fatal::Stuck => "stuck",
        Fatal::Died => "died",
        Fatal::OutOfMemory => "memory",
    }
}

fn board_calls(script: &[fboard::Call]) -> Vec<u8> {
    bytes(&script.iter().map(|call| call.request()).collect::<Vec<_>>())
}

#[derive(IntoPyObject)]
struct BoardFault {
    rule: &'static str,
    method: &'static str,
    symptom: &'static str,
    calls: Vec<u8>,
    board: String,
    expected: String,
    reason: Option<String>,
}

impl From<fboard::Fault> for BoardFault {
    fn from(fault: fboard::Fault) -> Self {
        let (expected, reason) = match fault.expected {
            Expected::Board => ("a new board".into(), None),
            Expected::Move(_) => ("True".into(), None),
            Expected::Refusal(why) => ("False".into(), Some(why.to_string())),
            Expected::State(state) => (format!("'{}'", state.name()), None),
        };
        Self {
            rule: fault.rule.name(),
            method: fault.method.name(),
            symptom: match fault.symptom {
                Symptom::Refused => "refused",
                Symptom::Accepted => "accepted",
                Symptom::State(_) => "state",
                Symptom::Value => "value",
                Symptom::Raised(_) => "raised",
                Symptom::Fatal(how) => fatal_name(how),
            },
            calls: board_calls(&fault.script),
            board: fault.position.to_string(),
            expected,
            reason,
        }
    }
}

#[derive(IntoPyObject)]
pub struct BoardOutcome {
    faults: Vec<BoardFault>,
    untried: Vec<&'static str>,
    crippled: bool,
    other_edition: Option<&'static str>,
    start: String,
    samples: Vec<Vec<u8>>,
    coverage: Vec<(&'static str, usize, usize)>,
    toured: Option<(usize, usize, usize, usize)>,
    out_of_time: bool,
}

/// Grades the behaviour of an FBoard class.
#[pyfunction(name = "_examine_board")]
pub fn examine_board(
    subject: &Bound<'_, PyAny>,
    rules: EditionName,
    exhaustive: bool,
) -> PyResult<BoardOutcome> {
    let outcome = PythonSubject::examine(subject, |it| fboard::examine(it, rules.0, exhaustive))?;
    let start = outcome.start;
    Ok(BoardOutcome {
        faults: outcome.faults.into_iter().map(Into::into).collect(),
        untried: outcome.untried.into_iter().map(fboard::Rule::name).collect(),
        crippled: outcome.crippled,
        other_edition: outcome.other_edition.map(|rules| rules.name),
        start: format!("x on {} and o on {}", start.x(), start.o()),
        samples: outcome.samples.iter().map(|script| board_calls(script)).collect(),
        coverage: outcome.coverage.iter().map(|it| (it.name, it.played, it.planned)).collect(),
        toured: outcome.toured.map(|it| (it.positions, it.all_positions, it.moves, it.all_moves)),
        out_of_time: outcome.out_of_time,
    })
}

#[derive(IntoPyObject)]
struct PieceFault {
    rule: String,
    method: &'static str,
    symptom: &'static str,
    pieces: Vec<String>,
    count: usize,
    calls: Vec<u8>,
    expected: String,
    squares: Option<[Vec<Coordinates>; 2]>,
}

impl From<pieces::Fault> for PieceFault {
    fn from(fault: pieces::Fault) -> Self {
        Self {
            rule: fault.rule.name(),
            method: fault.method,
            symptom: match fault.symptom {
                pieces::Symptom::Wrong => "wrong",
                pieces::Symptom::OffBoard => "off-board",
                pieces::Symptom::BackRow => "back-row",
                pieces::Symptom::Raised(_) => "raised",
                pieces::Symptom::Fatal(how) => fatal_name(how),
            },
            pieces: fault.kinds.iter().map(|kind| format!("{kind:?}")).collect(),
            count: fault.count,
            calls: bytes(&fault.script.iter().map(|call| call.request()).collect::<Vec<_>>()),
            expected: match fault.expected {
                Answer::Bool(true) => "True".into(),
                Answer::Bool(false) => "False".into(),
                Answer::Number(number) => number.to_string(),
                Answer::Color(color) => format!("Color.{}", color.name()),
                Answer::Raised(_) => "an exception".into(),
                _ => "a new piece".into(),
            },
            squares: fault.squares,
        }
    }
}

#[derive(IntoPyObject)]
pub struct PiecesOutcome {
    faults: Vec<PieceFault>,
    tried: Vec<String>,
    own_square: Vec<&'static str>,
    other_edition: bool,
    out_of_time: bool,
}

/// Grades the behaviour of the chess pieces with these class names.
#[pyfunction(name = "_examine_pieces")]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 extracts no slices")]
pub fn examine_pieces(
    subject: &Bound<'_, PyAny>,
    double_step: bool,
    names: Vec<String>,
) -> PyResult<PiecesOutcome> {
    let edition = if double_step { chess::Edition::DoubleStep } else { chess::Edition::SingleStep };
    let kinds: Vec<_> =
        Kind::ALL.into_iter().filter(|kind| names.contains(&format!("{kind:?}"))).collect();
    let outcome = PythonSubject::examine(subject, |it| pieces::examine(it, edition, &kinds))?;
    Ok(PiecesOutcome {
        faults: outcome.faults.into_iter().map(Into::into).collect(),
        tried: outcome.tried.into_iter().map(pieces::Rule::name).collect(),
        own_square: outcome.own_square,
        other_edition: outcome.other_edition,
        out_of_time: outcome.out_of_time,
    })
}
