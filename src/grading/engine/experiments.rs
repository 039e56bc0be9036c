//! Repeats calls in other circumstances, to find what no look at the object shows.

use std::collections::{BTreeMap, BTreeSet};

use super::causes::{Causes, Mistake};
use super::driver::Driver;
use super::game::{Game, Node};
use super::observe::Observations;
use super::oracle::{CallKind, Step, StepScript};
use super::scripts::{self, on_one_object};
use crate::grading::{Answer, Purpose, Subject};

/// How many mistakes of each sort are repeated in isolation, in the search for side effects.
const MISTAKES_REPEATED: usize = 20;
/// How many other calls may follow a move, in a game that is played beside a second object.
const MOST_CALLS_PER_MOVE: usize = 60;
/// A slow solution plays only so many calls of one such game.
const CALLS_IF_SLOW: usize = 20;

/// A script whose last call goes wrong.
#[derive(Clone)]
pub struct Witness {
    pub script: StepScript,
    pub actual: Answer,
}

/// Repeats each mistake with only the moves before it. Returns whether each still happens.
///
/// For example, a refused move may pass the turn. The next legal move is then refused too, but not
/// when it is played without the refused one.
pub fn isolate(driver: &mut Driver<impl Subject>, game: &Game, mistakes: &[Mistake]) -> Vec<bool> {
    let is_in_doubt = |it: &Mistake| it.place.is_some() && !it.actual.is_fatal();
    let script = |it: &Mistake| {
        if is_in_doubt(it) { game.route_and(it.node, it.step) } else { Vec::new() }
    };
    let played = driver.play(&mistakes.iter().map(script).collect::<Vec<_>>(), Purpose::Required);
    let persists = |(mistake, calls): (&Mistake, Vec<(Step, Answer)>)| {
        calls.last().is_none_or(|&(step, actual)| step != mistake.step || actual == mistake.actual)
    };
    mistakes.iter().zip(played).map(persists).collect()
}

/// A mistake that does not happen in isolation, if there is one. Of each sort, those that come
/// earliest in their games are tried, and some later ones.
pub fn find_hidden_mistake(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    all: &[Mistake],
) -> Option<Mistake> {
    let mut sorts: BTreeMap<_, Vec<Mistake>> = BTreeMap::new();
    for &mistake in all.iter().filter(|it| it.place.is_some()) {
        let profile = game.profile(mistake.step);
        let sort = (profile.method, profile.kind, profile.reasons.first(), mistake.cause.symptom);
        sorts.entry(sort).or_default().push(mistake);
    }
    let mut chosen = Vec::new();
    for mut mistakes in sorts.into_values() {
        mistakes.sort_by_key(|it| it.place.map(|(_, index)| index));
        chosen.extend(mistakes.iter().step_by(mistakes.len().div_ceil(MISTAKES_REPEATED)));
    }
    let persists = isolate(driver, game, &chosen);
    let hidden = chosen.into_iter().zip(persists).filter(|it| !it.1).map(|it| it.0);
    hidden.min_by_key(|it| it.place.map(|(_, index)| index))
}

/// For a mistake that does not happen in isolation: a short script that shows it, and the index in
/// that of the call which should have changed nothing. `None` if it does not happen again at all.
pub fn find_side_effect(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    seen: &Observations,
    mistake: Mistake,
) -> Option<(Witness, usize)> {
    let (number, index) = mistake.place?;
    let steps = seen.games[number][..=index].to_vec();
    let again = driver.play(std::slice::from_ref(&steps), Purpose::Required);
    again[0].last().filter(|&&call| call == (mistake.step, mistake.actual))?;
    let script = scripts::shorten(driver, game, on_one_object(&steps), mistake.actual);
    let culprit = script[..script.len() - 1].iter().rposition(|&(_, step)| !game.is_move(step))?;
    Some((Witness { script, actual: mistake.actual }, culprit))
}

/// If a refused call is made in an object whose data is wrong already: every position like that.
///
/// Suppose that a player has been charged too little rent, and so is not bankrupt. That the player
/// then moves is no second bug.
pub fn list_spoilt_positions(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    seen: &Observations,
    refusal: Step,
) -> BTreeSet<u32> {
    let causes = Causes::new(game, seen);
    let origins = game.nodes().filter_map(|node| {
        Some((game.last_move(node).position, causes.find_origin(node, refusal)?))
    });
    let origins: BTreeSet<_> = origins.collect();
    // The refused call may itself be why a getter is wrong there.
    let mut witnesses = causes.list_mistakes();
    witnesses.retain(|it| {
        origins.contains(&(refusal.position, it.node))
            && game.profile(it.step).kind == CallKind::Query
    });
    witnesses.truncate(MISTAKES_REPEATED);
    let positions: BTreeSet<_> = origins.into_iter().map(|(position, _)| position).collect();
    let is_spoilt = positions.contains(&refusal.position)
        && (witnesses.is_empty() || isolate(driver, game, &witnesses).contains(&true));
    if is_spoilt { positions } else { BTreeSet::new() }
}

/// The result of playing on two objects at once.
pub enum Independence {
    Shown,
    Broken(Witness),
    /// No game has got as far as a move.
    Untried,
}

/// Plays games on two objects in turns, and compares the answers with those of one object alone.
/// The games are the shortest that end with each effect, so each way to win is played to its end.
pub fn try_two_objects(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    seen: &Observations,
) -> Independence {
    let mut games = choose_games(game, seen);
    if driver.runner.caveats.out_of_time {
        games.truncate(1);
        for steps in &mut games {
            steps.truncate(CALLS_IF_SLOW);
        }
    }
    let mut played = driver.play(&games, Purpose::Required);
    played.retain(|calls| calls.len() > 1 && !calls.iter().any(|it| it.1.is_fatal()));
    let mut scripts = Vec::<StepScript>::new();
    for (calls, other) in played.iter().zip(played.iter().cycle().skip(1)) {
        let (new, rest) = calls.split_at(1);
        let (early, late) = calls.split_at(calls.len().div_ceil(2));
        let orders = [
            vec![(0, early), (1, &other[..]), (0, late)],
            vec![(0, new), (1, new), (0, rest), (1, rest)],
        ];
        for order in orders {
            let steps =
                order.into_iter().flat_map(|(slot, part)| part.iter().map(move |it| (slot, it.0)));
            scripts.push(steps.collect());
        }
    }
    let mut result = Independence::Untried;
    for script in scripts.iter().chain(game.oracle.interleaved_games()) {
        let answers = driver.ask(script);
        if let Some(index) = find_interference(driver, script, &answers) {
            let script = script[..=index].to_vec();
            return Independence::Broken(Witness { script, actual: answers[index] });
        }
        if answers.len() == script.len() {
            result = Independence::Shown;
        }
    }
    result
}

/// The index of the first wrong answer that its object does not give when it is played alone.
fn find_interference(
    driver: &mut Driver<impl Subject>,
    script: &StepScript,
    answers: &[Answer],
) -> Option<usize> {
    let mut alone = BTreeMap::new();
    script.iter().zip(answers).enumerate().position(|(index, (&(slot, step), &actual))| {
        let list_own = |calls: &[(i8, Step)]| -> StepScript {
            calls.iter().copied().filter(|it| it.0 == slot).collect()
        };
        actual != step.answer && {
            let own = alone.entry(slot).or_insert_with(|| driver.ask(&list_own(script)));
            own.get(list_own(&script[..index]).len()).is_some_and(|&it| it != actual)
        }
    })
}

/// For each set of effects, the shortest route that ends with it. At its first and last positions it
/// has the calls there that tell most, of those that the solution answers rightly.
fn choose_games(game: &Game, seen: &Observations) -> Vec<Vec<Step>> {
    let mut nodes: Vec<_> =
        game.nodes().filter(|&it| seen.is_reached(it) && game.depth(it) > 1).collect();
    nodes.sort_by_key(|&node| game.depth(node));
    let mut known = BTreeSet::new();
    nodes.retain(|&node| {
        let profile = game.profile(game.last_move(node));
        let effects = profile.effects.iter().map(Some).chain([None]);
        effects.filter(|&effect| known.insert((profile.method, effect))).count() > 0
    });
    let mut calls: BTreeMap<Node, Vec<Step>> = BTreeMap::new();
    for trial in seen.trials.iter().filter(|trial| trial.is_right()) {
        let known = calls.entry(trial.node).or_default();
        let is_a_query = game.profile(trial.step).kind == CallKind::Query;
        let is_telling =
            trial.step.depends_on_last_move || (is_a_query && game.depth(trial.node) == 1);
        if is_telling && known.len() < MOST_CALLS_PER_MOVE && !known.contains(&trial.step) {
            known.push(trial.step);
        }
    }
    let write = |end: Node| {
        let visit = |node: Node| {
            let is_at_an_end = game.depth(node) <= 2 || node == end;
            let others = calls.get(&node).filter(|_| is_at_an_end).into_iter().flatten();
            std::iter::once(game.last_move(node)).chain(others.copied())
        };
        game.lineage(end).into_iter().flat_map(visit).collect()
    };
    nodes.into_iter().map(write).collect()
}
