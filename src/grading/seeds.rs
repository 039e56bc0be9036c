//! Seeded faults, which measure a student's own tests.
//!
//! The tests run against the student's own classes. Their worker knows no rules, so it asks about
//! each call that a test makes, and gets the answer to give in each mode and under each fault. For
//! `canMove(1, 1)` of a white rook on (0, 0), it asks `[9, 3, 0, 0, 1, 1, 1]`. The reply says that
//! the right answer is false, and that fault 8, "a rook can move diagonally", answers true.

use std::collections::BTreeMap;

use super::{Answer, Operation};
use crate::fboard::State;

/// The seeded faults of one edition of an assignment.
pub trait Seeds {
    /// What each fault does, such as "a rook can move diagonally". A fault's number is its index.
    fn descriptions(&self) -> Vec<&'static str>;

    /// The answers for a call, and for any other calls that are likely to follow. A call whose
    /// answer the assignment leaves open is left out.
    fn list_answers(&mut self, operation: Operation, arguments: &[i32]) -> Vec<SeededAnswers>;

    /// [`Seeds::list_answers`] for a call as a worker writes it: the operation, then the arguments.
    fn look_up(&mut self, call: &[i32]) -> Vec<SeededAnswers> {
        let answers = call.split_first().and_then(|(&operation, arguments)| {
            Some(self.list_answers(Operation::from_repr(operation.try_into().ok()?)?, arguments))
        });
        answers.unwrap_or_default()
    }
}

/// The answers that a worker may give to one call in place of the student's own.
#[derive(Debug)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct SeededAnswers {
    /// The operation, then the arguments.
    pub call: Vec<i32>,
    /// The answers for the modes `right` and `wrong`. It is empty if the right answer is unknown.
    pub by_mode: BTreeMap<&'static str, Answer>,
    /// The answer under each fault that changes it, by the fault's number.
    pub by_fault: BTreeMap<usize, Answer>,
    /// Whether an exception would be right too.
    pub may_raise: bool,
    /// For an `FBoard`: the number of its game after the right answer.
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

/// Another answer of the same type.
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
