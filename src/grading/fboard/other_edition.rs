//! Detects a class that implements a different built-in edition from the assigned one.

use std::collections::BTreeMap;

use super::reading::Start;
use crate::fboard::{Edition, Position};
use crate::grading::fboard::model::{Expected, ModelStep, Rule, Script, follow, write};
use crate::grading::fboard::scripts::get_core_checks;
use crate::grading::{Answer, Purpose, Runner, Subject};

/// For each rule, how many calls to try whose right answer differs between the two editions.
const PROBES: usize = 5;

/// Returns the built-in edition that the class implements instead of the assigned one, if any. The
/// class must have that edition's start position, and give that edition's answers where the two
/// editions differ.
///
/// Say the assigned edition is `row7` with an extra direction for o and a different goal. A class
/// that lacks the extra direction but has the new goal just has a fault. A class that has neither
/// implements `row7`.
pub fn detect_other_edition(
    runner: &mut Runner<impl Subject>,
    edition: &'static Edition,
    real: Start,
) -> Option<&'static Edition> {
    Edition::ALL.into_iter().filter(|&other| other != edition).find(|&other| {
        let (start, set) = (Position::start(other), Position::start(edition));
        if !real.could_be(start, set) {
            return false;
        }
        if is_unrelated(start, set) {
            return true;
        }
        let probes = find_differing_scripts(start, edition);
        let differs = !probes.is_empty() || (start.x(), start.o()) != (set.x(), set.o());
        differs && probes.values().all(|probes| mostly_agrees(runner, probes))
    })
}

/// Whether two start positions are too different for a typo to explain: x is on a different square,
/// and no o is on the same square.
pub fn is_unrelated(one: Position, other: Position) -> bool {
    one.x() != other.x() && (one.o() & other.o()).is_empty()
}

/// Finds scripts whose last call has a different right answer in `edition` than in the edition of
/// `start`, and groups them by rule.
fn find_differing_scripts(
    start: Position,
    edition: &'static Edition,
) -> BTreeMap<Rule, Vec<(Script, ModelStep)>> {
    let same_start = Position::unchecked(edition, start.x(), start.o());
    let mut probes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for script in get_core_checks(start.edition()).iter() {
        let steps = follow(start, script).zip(follow(same_start, script)).enumerate();
        let mut differing = steps.filter(|(_, (a, b))| a.expected.answer() != b.expected.answer());
        if let Some((index, (step, ours))) = differing.next() {
            let alike = probes.entry(step.rule().min(ours.rule())).or_default();
            if alike.len() < PROBES {
                alike.push((script[..=index].to_vec(), step));
            }
        }
    }
    probes
}

fn mostly_agrees(runner: &mut Runner<impl Subject>, probes: &[(Script, ModelStep)]) -> bool {
    let agrees = |step: &ModelStep, answer: Answer| match step.expected {
        Expected::State(_) => step.is_right(answer),
        _ => answer.is_value() && answer.is_truthy() == step.changes_state(),
    };
    let agreeing = probes.iter().filter(|(script, step)| {
        runner
            .ask_last(&write(script), Purpose::Required)
            .is_some_and(|answer| agrees(step, answer))
    });
    2 * agreeing.count() > probes.len()
}
