//! Lets the grader's Python side run the exams. None of this is public.
//!
//! Results cross as read-only objects, and the variant of an enum as its name.

pub mod fboard;
pub mod pieces;
pub mod seeds;
mod subject;

use std::collections::HashMap;

use pyo3::prelude::*;
use strum::IntoEnumIterator;

use crate::grading;
use crate::grading::protocol::{Answer, Code, Operation};

#[pyclass(frozen, get_all)]
#[derive(Clone)]
struct Caveats {
    was_cut: bool,
    out_of_time: bool,
    is_worn: bool,
}

impl From<grading::Caveats> for Caveats {
    fn from(grading::Caveats { was_cut, out_of_time, is_worn }: grading::Caveats) -> Self {
        Self { was_cut, out_of_time, is_worn }
    }
}

#[pyclass(frozen, get_all)]
pub struct Check {
    requests: Vec<u8>,
    answers: Vec<u64>,
    refusal: Option<(usize, String)>,
}

impl From<grading::check::Check> for Check {
    fn from(check: grading::check::Check) -> Self {
        let answers = check.answers.into_iter().map(Answer::word).collect();
        Self { requests: subject::bytes(&check.requests), answers, refusal: check.refusal }
    }
}

/// The number of each operation, by name.
#[pyfunction(name = "_operations")]
pub fn operations() -> HashMap<&'static str, i8> {
    Operation::iter().map(|operation| (operation.into(), operation as i8)).collect()
}

/// The number of each answer's code, by name.
#[pyfunction(name = "_codes")]
pub fn codes() -> HashMap<&'static str, u8> {
    Code::iter().map(|code| (code.into(), code as u8)).collect()
}
