//! Makes short scripts from an oracle's games.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::driver::Driver;
use super::game::{Game, Node};
use super::oracle::{CallKind, Oracle, Step, StepScript};
use crate::grading::outcome::{Check, Requests};
use crate::grading::shrink::shrink;
use crate::grading::{Answer, Subject};

/// Only a script with hundreds of calls takes so many to shorten.
const MOST_CALLS_TO_SHORTEN: usize = 150_000;

pub fn on_one_object(steps: &[Step]) -> StepScript {
    steps.iter().map(|&step| (0, step)).collect()
}

pub fn write(game: &Game, script: &[(i8, Step)]) -> Requests {
    script.iter().map(|&(slot, step)| game.oracle.request(slot, step)).collect()
}

/// The same calls with the answers that they have in this order, less the moves that are now illegal.
/// `None` if the oracle does not know a call in the position that it would now meet.
fn look_up(game: &Game, script: &[(i8, Step)]) -> Option<StepScript> {
    let (mut positions, mut steps) = (FxHashMap::default(), StepScript::new());
    for (index, &(slot, old)) in script.iter().enumerate() {
        let step = game.oracle.look_up(positions.get(&slot).copied().unwrap_or(0), old.call)?;
        if game.is_move(step) || !game.is_move(old) || index + 1 == script.len() {
            positions.insert(slot, step.position);
            steps.push((slot, step));
        }
    }
    Some(steps)
}

/// Shrinks a script whose last call gives the wrong answer `actual`. The last call keeps its rules
/// and both its answers. No earlier call may go wrong in a new way, since that could be another bug.
pub fn shorten(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    script: StepScript,
    actual: Answer,
) -> StepScript {
    let describe_end = |script: &StepScript| {
        let &(_, step) = script.last()?;
        Some((&game.profile(step).reasons, &game.profile(step).effects, step.answer))
    };
    let mut list_wrong_answers = |script: &StepScript| {
        let answers = driver.ask(script);
        let ends_alike = answers.len() == script.len() && answers.last() == Some(&actual);
        let earlier = script[..script.len() - 1].iter().zip(answers);
        let wrong = earlier.filter(|((_, step), answer)| step.answer != *answer);
        let sorts =
            wrong.map(|(&(_, step), answer)| (game.profile(step).method, step.answer, answer));
        ends_alike.then(|| sorts.collect::<BTreeSet<_>>())
    };
    let (end, known) = (describe_end(&script), list_wrong_answers(&script).unwrap_or_default());
    let mut calls_left = MOST_CALLS_TO_SHORTEN;
    shrink(script, |fewer| {
        let fewer = look_up(game, &fewer).filter(|fewer| describe_end(fewer) == end)?;
        calls_left = calls_left.checked_sub(fewer.len())?;
        list_wrong_answers(&fewer)?.is_subset(&known).then_some(fewer)
    })
}

/// For each method and each list of reasons, up to `most` of these calls that are no move, the
/// nearest to the start first.
pub fn choose_lone_calls(
    game: &Game,
    calls: impl Iterator<Item = (Node, Step)>,
    most: usize,
) -> Vec<(Node, Step)> {
    let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (node, step) in calls {
        let profile = game.profile(step);
        if profile.kind != CallKind::Move {
            classes.entry((profile.method, &profile.reasons)).or_default().push((node, step));
        }
    }
    let pick = |((_, reasons), calls): ((usize, &Vec<_>), _)| {
        spread(game, calls, if reasons.len() > 1 { most.div_ceil(10) } else { most })
    };
    classes.into_iter().flat_map(pick).collect()
}

/// Up to `most` of these calls, from the nearest to the start to the farthest.
pub fn spread(game: &Game, mut calls: Vec<(Node, Step)>, most: usize) -> Vec<(Node, Step)> {
    calls.sort_by_key(|&(node, step)| (game.depth(node), node, step.call));
    calls.dedup();
    let stride = calls.len().div_ceil(most).max(1);
    calls.into_iter().step_by(stride).collect()
}

/// Scripts after which to inspect an object, since a data member can appear late. For each method,
/// first reason and set of effects among `calls`, there is the shortest way to it.
pub fn list_samples(game: &Game, calls: impl Iterator<Item = (Node, Step)>) -> Vec<Requests> {
    let mut nearest = BTreeMap::new();
    for (node, step) in calls {
        let profile = game.profile(step);
        let key = (profile.method, profile.kind, profile.reasons.first(), &profile.effects);
        let best = nearest.entry(key).or_insert((node, step));
        if game.depth(node) < game.depth(best.0) {
            *best = (node, step);
        }
    }
    let mut samples: Vec<_> =
        nearest.values().map(|&(at, step)| game.route_and(at, step)).collect();
    samples.sort_by_key(Vec::len);
    samples.iter().map(|steps| write(game, &on_one_object(steps))).collect()
}

/// The core checks for the search for hints, and a few lone refusals for each rule.
pub fn list_checks(oracle: &dyn Oracle) -> Vec<Check> {
    let game = Game::new(oracle);
    let check = |steps: &[Step], refusal| Check {
        script: write(&game, &on_one_object(steps)),
        answers: steps.iter().map(|step| step.answer).collect(),
        refusal,
        getters: (0..steps.len())
            .filter(|&it| game.profile(steps[it]).kind == CallKind::Query)
            .collect(),
    };
    let lone = choose_lone_calls(&game, game.list_calls(), 12);
    let lone = lone.into_iter().filter_map(|(node, step)| {
        let (steps, profile) = (game.route_and(node, step), game.profile(step));
        let &rule = profile.reasons.first().filter(|_| profile.kind == CallKind::Refusal)?;
        Some(check(&steps, Some((steps.len() - 1, game.rule_name(rule)))))
    });
    let core = oracle.games().iter().take(oracle.outline().core_games);
    // One illegal call that is accepted would spoil the rest of a game, so most go without.
    let drop_refusals = |steps: &Vec<Step>| -> Vec<Step> {
        steps.iter().copied().filter(|&it| game.profile(it).kind != CallKind::Refusal).collect()
    };
    let whole = core.clone().step_by(3).map(|steps| check(steps, None));
    lone.chain(core.map(|steps| check(&drop_refusals(steps), None))).chain(whole).collect()
}
