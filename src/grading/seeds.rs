//! Seeded faults, for measuring a student's own tests.
//!
//! The tests run against the student's own classes. Their worker holds no rules, so it asks about
//! each call that they make, and learns the right answer and what each fault would answer instead.
//!
//! ```text
//! 9 3 0 0 1 1 1        canMove of a Rook on (0, 0) that is white, to (1, 1)
//! 9 3 0 0 1 1 1:1 0 0 8=2    False; it may not raise; no next game; fault 8 answers True
//! ```

use std::fmt;

use super::{Answer, Operation};

/// The faults of one edition of an assignment.
pub trait Seeds {
    /// The name of each fault. Its place in this list is its number.
    fn names(&self) -> Vec<&'static str>;

    /// The verdict on a call, and on any others that are likely to follow. There is none where the
    /// assignment leaves the answer open.
    fn verdicts(&mut self, operation: Operation, arguments: &[i32]) -> Vec<Verdict>;

    /// The reply to a worker's question, which is an operation and its arguments.
    fn reply(&mut self, question: &str) -> String {
        let numbers: Vec<i32> = question.split(' ').map_while(|it| it.parse().ok()).collect();
        let verdicts = numbers.split_first().and_then(|(&operation, arguments)| {
            Some(self.verdicts(Operation::from_repr(operation.try_into().ok()?)?, arguments))
        });
        verdicts.iter().flatten().map(Verdict::to_string).collect::<Vec<_>>().join(";")
    }
}

/// What there is to know about one call.
#[derive(Debug)]
pub struct Verdict {
    /// The call.
    pub question: (Operation, Vec<i32>),
    /// The right answer, if it is known.
    pub right: Option<Answer>,
    /// Whether an exception would be right too.
    pub may_raise: bool,
    /// For a board: the number of its game after the right answer.
    pub next: usize,
    /// The number of each fault that applies, and its answer.
    pub wrong: Vec<(usize, Answer)>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (operation, arguments) = &self.question;
        write!(f, "{}", *operation as i8)?;
        arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
        let right = self.right.map_or(0, Answer::word);
        write!(f, ":{right} {} {}", u8::from(self.may_raise), self.next)?;
        self.wrong.iter().try_for_each(|(fault, answer)| write!(f, " {fault}={}", answer.word()))
    }
}

/// A row and a column. Those further off the board than this are all alike.
pub(super) fn coordinates(row: i32, column: i32) -> (i8, i8) {
    [row, column].map(|it| i8::try_from(it.clamp(-100, 100)).unwrap_or(100)).into()
}
