//! Exports the core checks with their right answers, for the search for hints.

use super::{drop_state_checks, get_core_checks};
use crate::fboard::{Edition, Position};
use crate::grading::fboard::model::{Expected, ModelStep, follow, requests};
use crate::grading::outcome::Check;

/// Lists each script of an edition's core checks, with its right answers.
pub fn list_checks(edition: &'static Edition) -> Vec<Check> {
    let start = Position::start(edition);
    let check = |script: &Vec<_>| {
        let script = drop_state_checks(start, script);
        let is_probe = |(_, step): &(usize, ModelStep)| {
            matches!(step.expected, Expected::Refusal(_)) && step.other_reasons().is_empty()
        };
        let probe = follow(start, &script).enumerate().find(is_probe);
        Check {
            getters: Vec::new(),
            script: requests(&script).collect(),
            answers: follow(start, &script).map(|step| step.expected.answer()).collect(),
            refusal: probe.map(|(index, step)| (index, step.rule().name().into())),
        }
    };
    get_core_checks(edition).iter().map(check).collect()
}
