//! The suite of a game that has a reference solution.

use pyo3::prelude::*;

use super::parse;
use super::subject::{CallResult, PythonSubject};
use crate::bindings::arguments::value_error;
use crate::grading::engine::{self, Effect, Outline, Profile, Step};
use crate::grading::outcome::{Check, Outcome};
use crate::grading::reference::{self, SuiteError};
use crate::grading::{Change, Fact};

// The tuples of `model/suite.py`.
type ProfileFields = (String, usize, Vec<usize>, Vec<usize>, Option<Vec<u32>>);
type StepFields = (u32, u32, u64, usize, u32, u8);
type FactFields = (u32, u32, u32);
type MoveFields = (u32, u32, Vec<usize>, Vec<usize>, Vec<(usize, Vec<u32>)>);

#[pyclass(frozen, name = "_Suite")]
pub struct PySuite(reference::SuiteOracle);

#[pymethods]
impl PySuite {
    #[new]
    #[expect(clippy::needless_pass_by_value, reason = "PyO3 cannot lend a list")]
    fn new(
        outline: Outline,
        profiles: Vec<ProfileFields>,
        games: Vec<Vec<StepFields>>,
        facts: Vec<FactFields>,
        moves: Vec<MoveFields>,
    ) -> PyResult<Self> {
        let make_profile = |(kind, method, reasons, effects, members): ProfileFields| {
            Ok(Profile { kind: parse(&kind)?, method, reasons, effects, members })
        };
        let make_step = |(call, question, answer, profile, position, changes): StepFields| Step {
            call,
            question,
            answer: answer.into(),
            profile,
            position,
            depends_on_last_move: changes & 1 != 0,
        };
        let make_fact = |&number: &usize| {
            let &(member, slot, value) =
                facts.get(number).ok_or(SuiteError("a fact is missing"))?;
            Ok(Fact { member, slot, value })
        };
        let make_effect = |(position, call, made_true, made_false, written): MoveFields| {
            let made_true = made_true.iter().map(make_fact).collect::<Result<_, SuiteError>>()?;
            let made_false = made_false.iter().map(make_fact).collect::<Result<_, _>>()?;
            Ok::<_, SuiteError>((
                (position, call),
                Effect { change: Change { made_true, made_false }, written },
            ))
        };
        let profiles = profiles.into_iter().map(make_profile).collect::<PyResult<_>>()?;
        let games = games.into_iter().map(|game| game.into_iter().map(make_step).collect());
        let effects = moves.into_iter().map(make_effect).collect::<Result<_, _>>();
        effects
            .and_then(|it| reference::SuiteOracle::new(outline, profiles, games.collect(), it))
            .map(Self)
            .map_err(value_error)
    }

    /// Runs the exam on a student's class, which lacks what the `absent` calls need.
    #[expect(clippy::needless_pass_by_value, reason = "PyO3 cannot lend a list")]
    fn examine(
        &self,
        subject: &Bound<'_, PyAny>,
        absent: Vec<u32>,
    ) -> PyResult<Outcome<CallResult>> {
        PythonSubject::examine(subject, |subject| engine::examine(subject, &self.0, &absent))
    }

    /// The core checks, with their right answers.
    fn list_checks(&self) -> Vec<Check> {
        engine::list_checks(&self.0)
    }
}
