//! What a suite shows about each rule, whatever the solution: where it applies, and what it changes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suite::{Kind, Rule, Step, Suite};
use crate::grading::Answer;

#[derive(Default)]
pub struct Survey {
    /// Each rule that has an effect, with the share of the moves that carry it out.
    pub effects: FxHashMap<Rule, f64>,
    /// From 0 to 1, how closely a rule's effect and a change in a getter's answers go together.
    pub links: FxHashMap<(Rule, usize), f64>,
    /// The rules that give each answer of each method, such as a message.
    pub speakers: FxHashMap<(usize, Answer), FxHashSet<Rule>>,
    /// The branches that a rule's own refusals take. Such a branch is part of a longer condition.
    pub guards: FxHashSet<(Rule, u32)>,
    /// The last of those branches in each refusal: the labelled statement itself.
    pub exits: FxHashSet<(Rule, u32)>,
    /// The fewest moves after which each rule refuses a call, the constructor included.
    pub earliest: FxHashMap<Rule, usize>,
}

/// Splits a game into visits. A **visit** is a move, and the calls up to the next move.
fn list_visits<'a>(suite: &'a Suite, game: &'a [Step]) -> impl Iterator<Item = &'a [Step]> {
    game.chunk_by(|_, &next| !suite.is_move(next))
}

impl Survey {
    pub fn new(suite: &Suite) -> Self {
        let mut survey = Self::default();
        for game in &suite.games {
            for (moves, visit) in (1..).zip(list_visits(suite, game)) {
                for &step in visit {
                    survey.add_step(suite, step, moves);
                }
            }
        }
        survey.measure_effects(suite);
        survey
    }

    fn add_step(&mut self, suite: &Suite, step: Step, moves: usize) {
        let profile = suite.profile(step);
        let refuser = profile.reasons.first();
        let speakers = self.speakers.entry((profile.method, step.answer)).or_default();
        speakers.extend(refuser.into_iter().chain(&profile.effects));
        let own = profile.branches.iter().filter(|(rule, _)| refuser == Some(rule));
        self.exits.extend(own.clone().next_back());
        self.guards.extend(own);
        for &rule in &profile.reasons {
            let fewest = self.earliest.entry(rule).or_insert(moves);
            *fewest = moves.min(*fewest);
        }
    }

    fn measure_effects(&mut self, suite: &Suite) {
        let (mut runs, mut changes) = (FxHashMap::default(), FxHashMap::default());
        let (mut together, mut moves) = (FxHashMap::default(), 0.0);
        for visit in suite.games.iter().flat_map(|game| list_visits(suite, game)) {
            let telling = visit[1..].iter().filter(|step| step.shows_last_move());
            let getters =
                telling.map(|&step| suite.profile(step)).filter(|it| it.kind == Kind::Query);
            let effects = &suite.profile(visit[0]).effects;
            moves += 1.0;
            for &rule in effects {
                *runs.entry(rule).or_insert(0.0) += 1.0;
            }
            for method in getters.map(|profile| profile.method).collect::<FxHashSet<_>>() {
                *changes.entry(method).or_insert(0.0) += 1.0;
                for &rule in effects {
                    *together.entry((rule, method)).or_insert(0.0) += 1.0;
                }
            }
        }
        for (&rule, &ran) in &runs {
            self.effects.insert(rule, ran / moves);
            for (&method, &all) in &changes {
                let both: f64 = together.get(&(rule, method)).copied().unwrap_or_default();
                let (with, without) = (both / ran, (all - both) / (moves - ran + 1.0));
                // An effect can also keep an answer from changing, as an extra turn does.
                let link = f64::max(with * (0.5 + 0.5 * both / all), without - with);
                self.links.insert((rule, method), link);
            }
        }
    }
}
