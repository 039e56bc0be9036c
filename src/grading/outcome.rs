//! What every exam returns. Each struct reaches Python as a dictionary of its fields, which
//! `run/exam.py` reads.

use super::{Answer, Request};
use crate::square::Coordinates;

/// The result of an exam. `R` is the [`Subject::CallResult`](super::Subject::CallResult).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Outcome<R> {
    /// The distinct faults. Each has happened again in a new process.
    pub faults: Vec<Fault<R>>,
    /// The rules that calls have tested enough. Such a rule passes unless it has a fault.
    pub tested: Vec<String>,
    /// The rules with a wrong answer that a new process did not repeat.
    pub flaky: Vec<String>,
    /// The built-in edition that the submission implements instead of the one that was set.
    pub other_edition: Option<&'static str>,
    /// What kept the exam from going as planned.
    pub caveats: Caveats,
    /// How much of each kind of search was run.
    pub coverage: Vec<Coverage>,
    /// Short scripts after which to inspect an object's data members, the shortest first.
    pub samples: Vec<Requests>,
    /// Facts that are no faults, for the report's messages and notes.
    pub observations: Vec<Observation>,
}

/// One cause of wrong answers, and a short script that shows it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Fault<R> {
    /// The rules that the fault breaks. It is reported under the first.
    pub rules: Vec<String>,
    /// The classes that have the fault. The script uses the first.
    pub classes: Vec<&'static str>,
    /// The method to blame, which need not be the one that gives the wrong answer.
    pub method: &'static str,
    /// What is wrong with that method, such as `accepted` or `raised`.
    pub symptom: &'static str,
    /// The calls. The last one gives the wrong answer.
    pub script: Requests,
    /// The index in `script` of the call to blame.
    pub blamed: usize,
    /// The right answer to the last call, or `None` if that call should raise an exception.
    pub expected: Option<Answer>,
    /// What the last call did in a new process.
    pub result: R,
    /// Why the last call should be refused, in words, if it is an illegal move.
    pub refusal: Option<&'static str>,
    /// Whether the script fails on the submission and passes on a correct solution. It does not if
    /// the calls work only from the submission's own wrong start.
    pub is_testable: bool,
    /// How many of the calls that were tried have this fault, if the exam counts them.
    pub affected_calls: Option<usize>,
    /// Boards to draw beside the fault.
    pub diagram: Option<Diagram>,
}

/// The submission's board and the right one. Each is a list of the squares that have a mark.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Diagram {
    /// The submission's board, if it could be read.
    pub actual: Option<Vec<(Coordinates, char)>>,
    /// The right board.
    pub expected: Vec<(Coordinates, char)>,
    /// The squares that the move to blame goes from and to.
    pub moved: Vec<Coordinates>,
}

/// What kept an exam from going as planned.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Caveats {
    /// The clock limit ran out during the core checks, or while a mistake was being examined.
    pub hit_clock_limit: bool,
    /// Some calls were left out for lack of time.
    pub out_of_time: bool,
    /// A worker had to be restarted, because it gave a wrong answer that a new worker did not.
    pub needed_restart: bool,
}

/// How much of one kind of search was run, such as 80 of 100 `long_games`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
#[expect(missing_docs, reason = "as in the example")]
pub struct Coverage {
    pub name: &'static str,
    pub done: usize,
    pub planned: usize,
}

/// A fact about a submission. For example, `start`, `x` and `[(0, 5)]` say that a new board has x on
/// (0, 5). Each exam lists the names that it uses.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
#[expect(missing_docs, reason = "as in the example")]
pub struct Observation {
    pub name: &'static str,
    pub about: &'static str,
    pub squares: Vec<Coordinates>,
}

/// A script with its right answers. The search for hints runs these on a changed copy of the code.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Check {
    /// The calls.
    pub script: Requests,
    /// The right answer to each call.
    pub answers: Vec<Answer>,
    /// The index and the rule of a call that should be refused for one reason only, if any.
    pub refusal: Option<(usize, String)>,
}

/// A script in the form that a worker receives. It reaches Python as `bytes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requests(pub Vec<Request>);

impl FromIterator<Request> for Requests {
    fn from_iter<I: IntoIterator<Item = Request>>(requests: I) -> Self {
        Self(requests.into_iter().collect())
    }
}
