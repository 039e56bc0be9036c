//! Chooses more cases of a fault, and cases like them that go right, for the search for hints.

use super::causes::Mistake;
use super::evidence::is_right_but_for_type;
use super::game::{Game, Node};
use super::observe::Observations;
use super::oracle::Step;
use super::scripts::{on_one_object, spread, write};
use crate::grading::outcome::Examples;

const MOST_WRONG: usize = 8;
const MOST_RIGHT: usize = 12;

/// `mistakes` are those of one fault, and the first is the one that the report shows.
pub fn choose(game: &Game, seen: &Observations, mistakes: &[Mistake]) -> Examples {
    let write_call =
        |node: Node, step: Step| write(game, &on_one_object(&game.route_and(node, step)));
    let describe = |step: Step| {
        let profile = game.profile(step);
        (profile.method, profile.kind, profile.reasons.first())
    };
    let shown = mistakes[0].cause;
    let alike = mistakes.iter().filter(|it| {
        (it.cause.symptom, describe(it.cause.step)) == (shown.symptom, describe(shown.step))
            && !it.actual.is_fatal()
    });
    let wrong = alike.take(MOST_WRONG).map(|it| (write_call(it.node, it.step), it.step.answer));
    let refused = seen.trials.iter().filter(|it| {
        describe(it.step) == describe(shown.step)
            && game.profile(it.step).reasons.len() == 1
            && is_right_but_for_type(game, seen, **it)
    });
    let right =
        spread(game, refused.map(|it| (it.node, it.step)).collect(), MOST_RIGHT).into_iter();
    Examples {
        wrong: wrong.collect(),
        right: right.map(|(at, step)| write_call(at, step)).collect(),
    }
}
