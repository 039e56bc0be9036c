//! Tells whether a class implements a built-in edition instead of the one that was set.

use std::collections::BTreeMap;

use super::{Replayer, Start};
use crate::fboard::{Edition, Position};
use crate::grading::fboard::model::{Expected, Rule, Script, Step, follow};
use crate::grading::fboard::scripts::get_core_checks;
use crate::grading::{Answer, Purpose, Subject};

/// How many calls on which two editions differ are tried under each rule.
const PROBES: usize = 5;

/// The built-in edition whose start the class has, and whose answers it gives where the two differ.
///
/// Say the edition that was set is `row7` with one more step for an o, and another goal. A class
/// that lacks the step but has the new goal has a fault. One that has neither implements `row7`.
pub fn detect_other_edition(
    replayer: &mut Replayer<impl Subject>,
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
        differs && probes.values().all(|probes| mostly_agrees(replayer, probes))
    })
}

/// Whether two starts differ too much for one to be a slip for the other.
pub fn is_unrelated(one: Position, other: Position) -> bool {
    one.x() != other.x() && (one.o() & other.o()).is_empty()
}

/// Scripts from `start` that end in the first call on which its edition and `edition` differ.
fn find_differing_scripts(
    start: Position,
    edition: &'static Edition,
) -> BTreeMap<Rule, Vec<(Script, Step)>> {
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

fn mostly_agrees(replayer: &mut Replayer<impl Subject>, probes: &[(Script, Step)]) -> bool {
    let agrees = |step: &Step, answer: Answer| match step.expected {
        Expected::State(_) => step.is_right(answer),
        _ => answer.is_value() && answer.is_truthy() == step.changes_state(),
    };
    let agreeing = probes.iter().filter(|(script, step)| {
        replayer
            .run_for_last_answer(script, Purpose::Required)
            .is_some_and(|answer| agrees(step, answer))
    });
    2 * agreeing.count() > probes.len()
}
