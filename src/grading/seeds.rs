//! Seeded faults, which measure a student's own tests.
//!
//! The student's tests run against the student's own classes. The worker that runs the tests does
//! not know the assignment's rules. So for each call that a test makes, the worker asks this module
//! for the right answer, a wrong answer, and the answer under each seeded fault.
//!
//! For `canMove(1, 1)` of a white rook on (0, 0), the worker asks `[9, 3, 0, 0, 1, 1, 1]`. The
//! reply says that the right answer is false, and that fault 8, "a rook can move diagonally",
//! answers true.

use std::collections::BTreeMap;

use super::{Answer, Operation};
use crate::fboard::State;

/// The seeded faults of one edition of an assignment.
pub trait SeedSet {
    /// What each fault does, such as "a rook can move diagonally". A fault's number is its index.
    fn descriptions(&self) -> Vec<&'static str>;

    /// The numbers of the faults in a getter. The student's other methods call getters, so these
    /// faults apply to nested calls too.
    fn list_faults_in_getters(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Lists the right, wrong and seeded answers for a call, and for other calls that a test is
    /// likely to make next. A call is left out if the assignment does not specify its answer.
    fn list_answers(&mut self, operation: Operation, arguments: &[i32]) -> Vec<SeededAnswers>;

    /// Does [`SeedSet::list_answers`] for a call in the worker's format: a list of integers that
    /// holds the operation and then the arguments.
    fn look_up(&mut self, call: &[i32]) -> Vec<SeededAnswers> {
        let answers = call.split_first().and_then(|(&operation, arguments)| {
            Some(self.list_answers(Operation::from_repr(operation.try_into().ok()?)?, arguments))
        });
        answers.unwrap_or_default()
    }
}

/// The answers that a worker may substitute for the solution's real answer to one call, while the
/// student's tests run.
#[derive(Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct SeededAnswers {
    /// The call that these answers are for: the operation's number, then the arguments.
    pub call: Vec<i32>,
    /// The correct answer under the key `right`, and an incorrect answer under `wrong`. The
    /// worker's mode selects one. The map is empty if the correct answer is unknown.
    pub by_mode: BTreeMap<&'static str, Answer>,
    /// Maps a seeded fault's number to the answer under that fault. Only faults that change the
    /// answer, or that keep the call from raising an exception, are listed.
    pub by_fault: BTreeMap<usize, Answer>,
    /// Whether the assignment also allows the call to raise an exception. For a getter of a piece,
    /// this is about the piece's constructor.
    pub may_raise: bool,
    /// For an `FBoard`: the id of the game state that a correct board has after this call. The
    /// worker sends the id with the next call on the same board.
    pub next_game: usize,
}

impl SeededAnswers {
    pub(super) fn new(operation: Operation, arguments: &[i32], right: Option<Answer>) -> Self {
        let modes = |right| [("right", right), ("wrong", negate(right))];
        Self {
            call: [&[operation as i32], arguments].concat(),
            by_mode: right.into_iter().flat_map(modes).collect(),
            by_fault: BTreeMap::new(),
            may_raise: false,
            next_game: 0,
        }
    }
}

/// Returns a different answer of the same type, such as false for true, or black for white.
fn negate(answer: Answer) -> Answer {
    match answer {
        Answer::Number(number) => Answer::Number(number ^ 1),
        Answer::Color(color) => Answer::Color(color.other()),
        Answer::State(State::Unfinished) => Answer::State(State::XWon),
        Answer::State(_) => Answer::State(State::Unfinished),
        _ => Answer::Bool(!answer.is_truthy()),
    }
}

/// A row and a column, each clamped to ±100. All squares that far off the board behave alike.
pub(super) fn clamp_coordinates(row: i32, column: i32) -> (i8, i8) {
    [row, column].map(|index| i8::try_from(index.clamp(-100, 100)).unwrap_or(100)).into()
}
