//! Compares the student's data with the reference's along a fault's script, for the report to draw.

use std::collections::{BTreeMap, BTreeSet};

use super::driver::Driver;
use super::game::Game;
use super::observe::Observations;
use super::oracle::Step;
use super::pairing::{Comparison, Pairing, Place, SlotValue, list_transitions};
use crate::grading::outcome::{DataComparison, Difference};
use crate::grading::{Change, Subject};

/// The data of two objects, and where it does not go together.
#[derive(Default)]
struct Objects {
    right: BTreeMap<Place, SlotValue>,
    own: BTreeMap<Place, SlotValue>,
    /// For each pair of slots that differ, the index of the call since which they do.
    conflicts: BTreeMap<(Place, Place), usize>,
    /// The reference's slots whose partners cannot be read.
    unclear: BTreeSet<Place>,
}

impl Objects {
    fn apply(&mut self, pairing: &Pairing, index: usize, right: &Change, own: &Change) {
        for (values, change) in [(&mut self.right, right), (&mut self.own, own)] {
            values.extend(list_transitions(change).into_iter().map(|(at, (_, new))| (at, new)));
        }
        for pair in pairing.list_touched(right, own) {
            let since = self.conflicts.remove(&pair);
            self.unclear.remove(&pair.0);
            match pairing.compare(pair, self.get_values(pair)) {
                Comparison::Fit => {}
                Comparison::Conflict(_)
                    if since.is_some() || !pairing.is_shared(pair, (right, own)) =>
                {
                    self.conflicts.insert(pair, since.unwrap_or(index));
                }
                _ => {
                    self.unclear.insert(pair.0);
                }
            }
        }
    }

    fn get_values(&self, (right, own): (Place, Place)) -> (SlotValue, SlotValue) {
        (self.right.get(&right).copied().flatten(), self.own.get(&own).copied().flatten())
    }
}

/// What differs after all these calls, of which the one at `blamed` went wrong.
///
/// The pairing is trusted only for the members that agree until that call, and differ from then on.
/// `None` if there is no such member.
pub fn compare(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    seen: &Observations,
    steps: &[Step],
    blamed: usize,
) -> Option<DataComparison> {
    let changes = driver.runner.subject.watch(&[(driver.write(steps), 1)]).pop()?;
    let (pairing, unchanged) = (&seen.pairing, Change::default());
    let (mut objects, mut position) = (Objects::default(), 0);
    let start =
        game.walk(steps).find_map(|(node, step)| seen.moves.get(&game.child(node, step)?))?;
    for (index, step) in steps.iter().enumerate() {
        let right = game.oracle.effect(position, step.call).map_or(&unchanged, |it| &it.change);
        objects.apply(pairing, index, right, changes.get(index)?);
        position = step.position;
        // The exam has found which of a new object's conflicts are real, and which are bad pairs.
        for (pair, _) in objects.conflicts.iter().filter(|(_, since)| **since == 0) {
            objects.unclear.extend((!start.mismatches.contains_key(pair)).then_some(pair.0));
        }
        objects.conflicts.retain(|pair, since| *since > 0 || start.mismatches.contains_key(pair));
    }
    let mut first_conflicts = BTreeMap::new();
    for (&(right, _), &since) in &objects.conflicts {
        let first = first_conflicts.entry(right.0).or_insert(since);
        *first = since.min(*first);
    }
    let is_trusted = |place: Place| first_conflicts.get(&place.0) == Some(&blamed);
    let describe = |&pair: &(Place, Place)| {
        let (right, own) = objects.get_values(pair);
        let meaning = pairing.translate(pair, own);
        Difference {
            slot: pair.0.1,
            own_slot: pair.1.1,
            right,
            meaning: meaning.flatten(),
            has_meaning: meaning.is_some(),
        }
    };
    let trusted = objects.conflicts.keys().filter(|it| is_trusted(it.0) && pairing.is_likely(**it));
    let differences: Vec<_> = trusted.map(describe).collect();
    let compared =
        pairing.list_paired().filter(|it| is_trusted(*it) && !objects.unclear.contains(it));
    (!differences.is_empty()).then(|| DataComparison {
        calls: steps.len(),
        compared: compared.map(|(_, slot)| slot).collect(),
        differences,
    })
}
