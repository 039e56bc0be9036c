//! The result types that every exam returns. Each struct reaches Python as a dictionary of its
//! fields, which `run/exam.py` reads.

use std::collections::BTreeMap;

use super::{Answer, Request};
use crate::square::Coordinates;

/// The result of an exam. `R` is the [`Subject::CallResult`](super::Subject::CallResult).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Outcome<R> {
    /// The distinct faults. Each fault has been confirmed in a new worker.
    pub faults: Vec<Fault<R>>,
    /// The rules that the calls have tested enough. A tested rule passes unless a fault is charged
    /// to it.
    pub tested: Vec<String>,
    /// The rules with a flaky mistake: a wrong answer that did not happen again in a new worker.
    pub flaky: Vec<String>,
    /// For a rule that legal play could not reach, the rule of the fault that was in the way.
    pub blockers: BTreeMap<String, String>,
    /// The built-in edition that the submission implements instead of the assigned one.
    pub other_edition: Option<&'static str>,
    /// The problems that kept the exam from going as planned, such as running out of time.
    pub caveats: Caveats,
    /// For each part of the search, how much was planned and how much was run.
    pub coverage: Vec<Coverage>,
    /// Short scripts, the shortest first. Python runs each script and then inspects the data
    /// members of the student's object.
    pub samples: Vec<Requests>,
    /// Facts about the solution that are not faults. The report uses them in its messages and
    /// notes.
    pub observations: Vec<Observation>,
}

/// One cause of wrong answers, and a short script that shows it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Fault<R> {
    /// The rules that the fault breaks. The report lists the fault under the first rule.
    pub rules: Vec<String>,
    /// The other rules that the evidence fits almost as well as the first of `rules`.
    pub also_fits: Vec<String>,
    /// The student's classes that have the fault. The script uses the first class.
    pub classes: Vec<&'static str>,
    /// The method to blame, which need not be the one that gives the wrong answer. Empty if the exam
    /// knows methods only by their numbers.
    pub method: &'static str,
    /// What is wrong with the blamed method, such as `accepted` (an illegal move) or `raised` (an
    /// exception).
    pub symptom: &'static str,
    /// The calls that show the fault. The last call gives the wrong answer.
    pub script: Requests,
    /// The index in `script` of the call to blame.
    pub blamed: usize,
    /// The right answer to the script's last call, or `None` if that call should raise an
    /// exception.
    pub expected: Option<Answer>,
    /// What the script's last call returned or raised when the fault was confirmed.
    pub result: R,
    /// The indices in `script` of the calls that raised then. A pasted script has to get past them.
    pub raising_calls: Vec<usize>,
    /// If the script's last call is an illegal move: the reason why it is illegal, in words.
    pub refusal: Option<&'static str>,
    /// Whether the script works as a test: it fails on the student's solution and passes on a
    /// correct one. This is false if the script relies on the solution's wrong start position.
    pub is_testable: bool,
    /// How many of the calls that were tried have this fault, if the exam counts them.
    pub affected_calls: Option<usize>,
    /// The boards that the report draws beside the fault.
    pub diagram: Option<Diagram>,
    /// For an exam that knows no board: what the blamed call has left wrong in the student's data.
    pub data: Option<DataComparison>,
    /// More scripts like this one, for the search for hints.
    pub examples: Examples,
}

/// Other cases of a fault, and cases like them that go right.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Examples {
    /// Each script, with the right answer to its last call.
    pub wrong: Vec<(Requests, Answer)>,
    /// For an illegal call that is not refused: scripts that end in one which the same rule forbids.
    pub right: Vec<Requests>,
}

/// The student's data beside the reference's, part of the way through a script. Slots and values
/// are numbered as in [`Fact`](super::Fact).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct DataComparison {
    /// How many of the script's calls have been made.
    pub calls: usize,
    /// The reference's slots that could be compared, in the data members that differ.
    pub compared: Vec<u32>,
    /// The slots that differ.
    pub differences: Vec<Difference>,
}

/// A slot of the reference's, and its partner in the student's object, whose value is wrong.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Difference {
    /// The reference's slot.
    pub slot: u32,
    /// The student's slot.
    pub own_slot: u32,
    /// The reference's value. `None` if the slot is not there, as for a key that a dictionary lacks.
    pub right: Option<u32>,
    /// The reference's value that the student's stands for.
    pub meaning: Option<u32>,
    /// False if it is not known what the student's value stands for.
    pub has_meaning: bool,
}

/// The student's board and the correct board, for the report to draw. Each board is a list of
/// squares, with the character to draw on each square.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Diagram {
    /// The student's board, if the grader could read it.
    pub actual: Option<Vec<(Coordinates, char)>>,
    /// The board that a correct solution would have.
    pub expected: Vec<(Coordinates, char)>,
    /// The source and target squares of the move that is blamed for the fault.
    pub moved: Vec<Coordinates>,
}

/// The problems that kept an exam from going as planned: lack of time, or worker restarts.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Caveats {
    /// Whether the hard limit on wall-clock time was reached during the core checks, or while a
    /// mistake was being investigated.
    pub hit_clock_limit: bool,
    /// Some calls were left out for lack of time.
    pub out_of_time: bool,
    /// A worker had to be restarted, because it gave a wrong answer that a new worker did not.
    pub needed_restart: bool,
}

/// How much of one part of the search was run, such as 80 of the 100 planned `long_games` scripts.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
#[expect(missing_docs, reason = "as in the example")]
pub struct Coverage {
    pub name: &'static str,
    pub done: usize,
    pub planned: usize,
}

/// A fact about a solution that is not a fault. For example, the name `start`, about `x`, with the
/// squares `[(0, 5)]`, says that a new board has x on (0, 5). Each exam lists the names that it
/// uses.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
#[expect(missing_docs, reason = "as in the example")]
pub struct Observation {
    pub name: String,
    pub about: String,
    pub squares: Vec<Coordinates>,
}

/// A script with its right answers. The search for hints runs these scripts on a modified copy of
/// the student's code.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct Check {
    /// The calls of the script.
    pub script: Requests,
    /// The right answer to each call.
    pub answers: Vec<Answer>,
    /// If the script has a call that should be refused for exactly one reason: the index of that
    /// call, and the name of the rule that forbids it.
    pub refusal: Option<(usize, String)>,
    /// The indices of the calls after which a game is still in step, whatever they answer.
    pub getters: Vec<usize>,
}

/// A script in the form that a worker receives. It reaches Python as `bytes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requests(pub Vec<Request>);

impl FromIterator<Request> for Requests {
    fn from_iter<I: IntoIterator<Item = Request>>(requests: I) -> Self {
        Self(requests.into_iter().collect())
    }
}
