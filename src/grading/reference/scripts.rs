//! Makes short scripts from a suite's games.

use rustc_hash::FxHashMap;

use super::suite::{Class, Kind, Step, Suite};
use crate::grading::outcome::{Check, Requests};
use crate::grading::shrink::shrink;
use crate::grading::{Answer, Purpose, Request, Subject};

/// Steps, each with the slot of the game that it is for.
pub type Script = Vec<(i8, Step)>;

pub fn on_one_game(steps: &[Step]) -> Script {
    steps.iter().map(|&step| (0, step)).collect()
}

pub fn write(suite: &Suite, script: &[(i8, Step)]) -> Requests {
    script.iter().map(|&(slot, step)| suite.request(slot, step)).collect()
}

/// The same calls with the answers that they have in this order. `None` if the suite does not know
/// one of them in the position that it would now meet.
fn look_up(suite: &Suite, script: &[(i8, Step)]) -> Option<Script> {
    let mut positions = FxHashMap::default();
    let follow = |&(slot, step): &(i8, Step)| {
        let step = suite.look_up(positions.get(&slot).copied().unwrap_or(0), step.call)?;
        positions.insert(slot, step.position);
        Some((slot, step))
    };
    script.iter().map(follow).collect()
}

/// Shrinks a script whose last call gives the wrong answer `actual`. The last call keeps its class
/// and both its answers.
pub fn shorten(
    subject: &mut impl Subject,
    suite: &Suite,
    load: Request,
    script: Script,
    actual: Answer,
) -> Script {
    let describe_end =
        |script: &Script| script.last().map(|&(_, end)| (suite.class(end), end.answer));
    let end = describe_end(&script);
    shrink(script, |fewer| {
        let fewer = look_up(suite, &fewer).filter(|fewer| describe_end(fewer) == end)?;
        let (answers, _) =
            subject.ask_after(load, write(suite, &fewer).0.into_iter(), Purpose::Required);
        (answers.len() == fewer.len() && answers.last() == Some(&actual)).then_some(fewer)
    })
}

/// For each class of call that is not a move, up to `most` short games that end in such a call and
/// have only moves before it.
pub fn isolate_probes(suite: &Suite, most: usize) -> Vec<Vec<Step>> {
    let mut counts: FxHashMap<Class, usize> = FxHashMap::default();
    let mut games = Vec::new();
    for game in &suite.games {
        for (index, &step) in game.iter().enumerate().filter(|&(_, &step)| !suite.is_move(step)) {
            let count = counts.entry(suite.class(step)).or_default();
            if *count < most {
                *count += 1;
                games.push(suite.keep_moves(&game[..=index]));
            }
        }
    }
    games
}

/// Scripts after which to inspect an object, since a data member can appear late. For each class
/// of call and each set of effects in `games`, there is the shortest way to it.
pub fn list_samples(suite: &Suite, games: &[Vec<Step>]) -> Vec<Requests> {
    let mut shortest = FxHashMap::default();
    for game in games {
        let mut moves = 0;
        for (index, &step) in game.iter().enumerate() {
            let key = (suite.class(step), &suite.profile(step).effects);
            let best = shortest.entry(key).or_insert((moves, &game[..=index]));
            if moves < best.0 {
                *best = (moves, &game[..=index]);
            }
            moves += usize::from(suite.is_move(step));
        }
    }
    let mut samples: Vec<_> = shortest.values().map(|(_, steps)| suite.keep_moves(steps)).collect();
    samples.sort_by_key(|steps| (steps.len(), steps.last().map(|step| step.call)));
    samples.iter().map(|steps| write(suite, &on_one_game(steps))).collect()
}

/// The core checks for the search for hints, and a few lone refusals for each rule.
pub fn list_checks(suite: &Suite) -> Vec<Check> {
    let check = |steps: &[Step], refusal| Check {
        script: write(suite, &on_one_game(steps)),
        answers: steps.iter().map(|step| step.answer).collect(),
        refusal,
    };
    let lone = isolate_probes(suite, 12).into_iter().filter_map(|steps| {
        let profile = suite.profile(*steps.last()?);
        let rule = profile.reasons.first().filter(|_| profile.kind == Kind::Refusal)?;
        Some(check(&steps, Some((steps.len() - 1, suite.rules()[*rule].clone()))))
    });
    lone.chain(suite.games[..suite.core].iter().map(|game| check(game, None))).collect()
}
