//! The suite of a game that has a reference solution.

use pyo3::prelude::*;

use super::parse;
use super::subject::{CallResult, PythonSubject};
use crate::bindings::arguments::value_error;
use crate::grading::outcome::{Check, Outcome};
use crate::grading::reference::{self, Profile, Step};

/// The fields of a [`Profile`], in order.
type ProfileFields = (String, usize, Vec<usize>, Vec<usize>, Vec<(usize, u32)>);
/// The fields of a [`Step`], in order.
type StepFields = (u32, u64, usize, u32, u8);

#[pyclass(frozen, name = "_Suite")]
pub struct Suite(reference::Suite);

#[pymethods]
impl Suite {
    #[new]
    fn new(
        rules: Vec<String>,
        profiles: Vec<ProfileFields>,
        games: Vec<Vec<StepFields>>,
        core: usize,
    ) -> PyResult<Self> {
        let make_profile = |(kind, method, reasons, effects, branches): ProfileFields| {
            Ok(Profile { kind: parse(&kind)?, method, reasons, effects, branches })
        };
        let make_step = |(call, answer, profile, position, changes): StepFields| Step {
            call,
            answer: answer.into(),
            profile,
            position,
            changes,
        };
        let profiles = profiles.into_iter().map(make_profile).collect::<PyResult<_>>()?;
        let games = games.into_iter().map(|game| game.into_iter().map(make_step).collect());
        reference::Suite::new(rules, profiles, games.collect(), core).map(Self).map_err(value_error)
    }

    /// Runs the exam on a student's class, which lacks the methods with the `absent` numbers.
    #[expect(clippy::needless_pass_by_value, reason = "PyO3 cannot lend a list")]
    fn examine(
        &self,
        subject: &Bound<'_, PyAny>,
        absent: Vec<usize>,
    ) -> PyResult<Outcome<CallResult>> {
        PythonSubject::examine(subject, |subject| reference::examine(subject, &self.0, &absent))
    }

    /// The core checks, with their right answers.
    fn list_checks(&self) -> Vec<Check> {
        reference::list_checks(&self.0)
    }
}
