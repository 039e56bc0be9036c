//! Scripts together with their right answers, for trying a changed copy of a student's code.

use super::{Answer, Request};

/// Calls, and what a correct class answers to each.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// The calls.
    pub requests: Vec<Request>,
    /// The right answers.
    pub answers: Vec<Answer>,
    /// If it is about a call that should get false, for just one reason: which call, and the rule.
    pub refusal: Option<(usize, String)>,
}

/// What a constructor answers.
pub const MADE: Answer = Answer::Other(true, 0);
