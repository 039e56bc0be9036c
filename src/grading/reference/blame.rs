//! Finds the fewest rules that explain a solution's mistakes.
//!
//! A **context** is a set of calls that would go wrong if one rule were broken, such as "the calls
//! that only `blocked` refuses", or "the getter, straight after a move that ran `capture`". Each
//! call lies in several contexts. A context explains a mistake well if most of its calls are
//! mistakes.
//!
//! For example, a solution forgets to empty the square that a piece leaves, and so accepts a move
//! from there. The reference refuses that move under `empty-source`, but only 2% of those refusals
//! go wrong. Of the ones that the last `move` caused, all do. So `move` is charged.

use std::collections::BTreeMap;

// Unlike `f64::ln`, this rounds alike on every system, so a tie never depends on the machine.
use libm::log as ln;
use rustc_hash::{FxHashMap, FxHashSet};

use super::suite::{Class, Kind, Rule, Step, Suite};
use super::survey::Survey;
use crate::grading::Answer;

/// The fit of a rule that has no context for a mistake.
const NO_FIT: f64 = 1e-7;
/// One more rule is charged only if it explains its mistakes so many times better.
const MARGIN: f64 = 8.0;
/// An earlier move that went wrong can cause any mistake. So beside such a cause, another rule is
/// charged only if it fits at least so well.
const SYSTEMATIC: f64 = 0.15;
/// A rule whose fit is above this share of the charged rule's is named as an alternative.
const NEARLY: f64 = 0.6;

/// A call that was made, and the moves before it.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub step: Step,
    /// The constructor is the first of these.
    pub moves: &'a [Step],
    /// The solution's answer, if it is a mistake.
    pub mistake: Option<Answer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Context {
    /// Refusals of a class with this second reason, or with none.
    Refused(Class, Option<Rule>),
    /// Calls of a class that take this branch.
    Branch(Class, u32),
    /// Calls of a class and with these `changes`, so many moves after a move of this method took
    /// this branch.
    After(Class, u8, usize, (usize, u32)),
    /// Calls of a class and with these `changes`, at any time after the rule's effect.
    Since(Class, u8),
    /// One call, wherever it has the answer that it has in a new game.
    AsAtStart(u32),
}

/// What the trials show as a whole.
struct Seen {
    /// Whether any getter has given a wrong answer.
    getters_fail: bool,
    /// The calls that a new game answers rightly.
    right_at_start: FxHashSet<u32>,
}

/// How well a rule explains one mistake.
#[derive(Clone, Copy)]
pub struct Fit {
    pub likelihood: f64,
    /// How many moves before the wrong answer the rule was broken. 0 means in that call.
    pub lag: usize,
}

/// A rule, and the mistakes that it explains.
pub struct Charge {
    pub rule: Rule,
    /// Each is an index among the mistakes of the trials, with its fit.
    pub mistakes: Vec<(usize, Fit)>,
    pub also_fits: Vec<Rule>,
}

pub struct Blamer<'a> {
    suite: &'a Suite,
    survey: Survey,
}

impl<'a> Blamer<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        Self { suite, survey: Survey::new(suite) }
    }

    /// Calls `visit` with each context of a trial, its rule, and its lag.
    fn visit_contexts(&self, trial: Trial, mut visit: impl FnMut(Rule, Context, usize)) {
        let (suite, step) = (self.suite, trial.step);
        let (profile, class) = (suite.profile(step), suite.class(step));
        for &rule in &profile.reasons {
            visit(rule, Context::Refused(class, profile.reasons.get(1).copied()), 0);
        }
        for &(rule, branch) in &profile.branches {
            visit(rule, Context::Branch(class, branch), 0);
        }
        let mut earlier = Vec::new();
        for (lag, &made) in (1..).zip(trial.moves.iter().rev()) {
            let made = suite.profile(made);
            for &(rule, branch) in if lag <= 2 { &made.branches[..] } else { &[] } {
                if self.survey.effects.contains_key(&rule)
                    || self.survey.exits.contains(&(rule, branch))
                {
                    visit(
                        rule,
                        Context::After(class, step.changes, lag, (made.method, branch)),
                        lag,
                    );
                }
            }
            for &rule in &made.effects {
                if !earlier.contains(&rule) {
                    earlier.push(rule);
                    visit(rule, Context::Since(class, step.changes), lag);
                }
            }
        }
        let lag = trial.moves.len();
        visit(suite.start(), Context::Since(class, 0), lag);
        let at_start = trial.moves.first().and_then(|new| suite.look_up(new.position, step.call));
        if lag == 0 || at_start.is_some_and(|first| first.answer == step.answer) {
            visit(suite.start(), Context::AsAtStart(step.call), lag);
        }
    }

    /// How likely it is beforehand that a rule causes a mistake through a context. The weights were
    /// tuned on the games in `python_tests/solutions/references`.
    fn weigh(&self, trial: Trial, rule: Rule, context: Context, lag: usize, seen: &Seen) -> f64 {
        let (suite, profile) = (self.suite, self.suite.profile(trial.step));
        let reach = || self.measure_reach(trial, rule, seen);
        match context {
            Context::Refused(..) if profile.reasons[0] == rule => 1.0,
            Context::Refused(..) => 0.5,
            Context::Branch(_, branch) => self.weigh_branch(trial, rule, branch),
            // A move can use a rule that refuses, as when it tests whether a player can still move.
            Context::After(..) if !self.survey.effects.contains_key(&rule) => {
                if profile.kind == Kind::Query { 0.06 } else { 0.01 }
            }
            Context::After(..) => {
                let made = suite.profile(trial.moves[trial.moves.len() - lag]);
                let weight = if made.effects.contains(&rule) {
                    0.45 * self.measure_rarity(rule)
                } else {
                    0.2
                };
                reach() * if lag == 1 { weight } else { weight / 1.5 }
            }
            Context::Since(..) if rule == suite.start() => 0.02 * reach(),
            Context::Since(..) => 0.2 * reach(),
            Context::AsAtStart(call) if seen.right_at_start.contains(&call) => 0.0,
            Context::AsAtStart(_) if lag == 0 => 2.0,
            Context::AsAtStart(_) if profile.kind == Kind::Query && profile.effects.is_empty() => {
                2.0
            }
            Context::AsAtStart(_) if profile.kind == Kind::Refusal => 0.1 * reach(),
            Context::AsAtStart(_) => 0.4 * reach(),
        }
    }

    /// From 0.5 to 1. A rule that nearly every move carries out is there by chance at any mistake.
    fn measure_rarity(&self, rule: Rule) -> f64 {
        1.0 - 0.5 * self.survey.effects.get(&rule).unwrap_or(&0.0)
    }

    /// The weight of a mistake in the code for a branch that the call itself took.
    fn weigh_branch(&self, trial: Trial, rule: Rule, branch: u32) -> f64 {
        let profile = self.suite.profile(trial.step);
        let speakers =
            trial.mistake.and_then(|actual| self.survey.speakers.get(&(profile.method, actual)));
        let is_refusal = speakers
            .is_some_and(|rules| rules.iter().any(|it| !self.survey.effects.contains_key(it)));
        let is_possible = match speakers {
            _ if profile.reasons.contains(&rule) || profile.effects.contains(&rule) => true,
            // Only a rule that gives this answer, and so early in a game, can have refused the call.
            Some(rules) if is_refusal => {
                let is_due =
                    self.survey.earliest.get(&rule).is_some_and(|&n| n <= trial.moves.len() + 2);
                is_due && rules.contains(&rule)
            }
            _ => profile.reasons.is_empty(),
        };
        let has_crashed = !trial.mistake.is_some_and(Answer::is_value);
        if !is_possible {
            0.02
        } else if profile.effects.contains(&rule) {
            0.65 * if has_crashed { 1.0 } else { self.measure_rarity(rule) }
        } else if self.survey.guards.contains(&(rule, branch)) {
            0.5
        } else {
            0.35
        }
    }

    /// From 0 to 1, how well a wrong effect of a rule could cause this mistake in a later call.
    fn measure_reach(&self, trial: Trial, rule: Rule, seen: &Seen) -> f64 {
        let profile = self.suite.profile(trial.step);
        let link = self.survey.links.get(&(rule, profile.method));
        let is_visible =
            || self.survey.links.iter().any(|(key, &link)| key.0 == rule && link > 0.4);
        match profile.kind {
            Kind::Query if rule == self.suite.start() => 0.25,
            Kind::Query if !is_visible() => 0.15,
            Kind::Query => link.map_or(0.05, |link| link.max(0.05)),
            _ if !seen.getters_fail && is_visible() => 0.05,
            Kind::Move if trial.mistake.is_some_and(Answer::is_value) => 1.0,
            _ => 0.25,
        }
    }

    /// For each mistake among the trials, the fit of each rule that has a context for it.
    fn measure_fits(&self, trials: &[Trial]) -> Vec<BTreeMap<Rule, Fit>> {
        let mistakes = || trials.iter().copied().filter(|trial| trial.mistake.is_some());
        let mut counts: FxHashMap<_, (f64, f64)> = FxHashMap::default();
        let mut classes = FxHashSet::default();
        for trial in mistakes() {
            classes.insert(self.suite.class(trial.step));
            self.visit_contexts(trial, |rule, context, _| {
                counts.entry((rule, context)).or_default().0 += 1.0;
            });
        }
        for &trial in trials.iter().filter(|trial| classes.contains(&self.suite.class(trial.step)))
        {
            self.visit_contexts(trial, |rule, context, _| {
                counts.entry((rule, context)).and_modify(|count| count.1 += 1.0);
            });
        }
        let first_calls = trials.iter().filter(|it| it.moves.len() == 1 && it.mistake.is_none());
        let seen = Seen {
            getters_fail: classes.iter().any(|class| class.0 == Kind::Query),
            right_at_start: first_calls.map(|trial| trial.step.call).collect(),
        };
        let measure = |trial: Trial| {
            let mut fits = BTreeMap::new();
            self.visit_contexts(trial, |rule, context, lag| {
                let (wrong, all) = counts[&(rule, context)];
                // The 3 keeps a context with few calls from fitting by chance.
                let rate = wrong / (all + 3.0);
                let likelihood = rate * self.weigh(trial, rule, context, lag, &seen);
                let likelihood = likelihood.max(NO_FIT);
                let best = fits.entry(rule).or_insert(Fit { likelihood, lag });
                if likelihood > best.likelihood {
                    *best = Fit { likelihood, lag };
                }
            });
            fits
        };
        mistakes().map(measure).collect()
    }

    /// Shares the trials' mistakes out among the rules that are `charged` already, and as few others
    /// as will do.
    pub fn blame(&self, trials: &[Trial], charged: &[Rule]) -> Vec<Charge> {
        let fits = self.measure_fits(trials);
        let fit = |mistake: usize, rule: Rule| {
            fits[mistake].get(&rule).copied().unwrap_or(Fit { likelihood: NO_FIT, lag: 0 })
        };
        let log = |mistakes: &[usize], rule| -> f64 {
            mistakes.iter().map(|&mistake| ln(fit(mistake, rule).likelihood)).sum()
        };
        let groups = group_crashes(trials);
        let choose = |group: &[usize], rules: &[Rule]| {
            rules.iter().rev().copied().max_by(|&a, &b| log(group, a).total_cmp(&log(group, b)))
        };
        let gain = |rule: Rule, others: &[Rule]| -> f64 {
            let gains = groups.iter().map(|group| {
                let old = choose(group, others).map(|other| fit(group[0], other));
                let old = old.unwrap_or(Fit { likelihood: NO_FIT, lag: 0 });
                let new = fit(group[0], rule).likelihood;
                let is_clear = old.lag == 0 || new >= SYSTEMATIC;
                let count = u32::try_from(group.len()).map_or(f64::MAX, f64::from);
                let gain = (log(group, rule)
                    - choose(group, others).map_or(count * ln(NO_FIT), |it| log(group, it)))
                    / count
                    - ln(MARGIN);
                if is_clear { gain.max(0.0) } else { 0.0 }
            });
            gains.sum()
        };
        let mut chosen = charged.to_vec();
        loop {
            let gains = (0..=self.suite.start()).map(|rule| (gain(rule, &chosen), rule));
            match gains.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((gain, rule)) if gain > 0.0 => chosen.push(rule),
                _ => break,
            }
        }
        // A later choice may explain the mistakes of an earlier one well enough.
        for index in (charged.len()..chosen.len()).rev() {
            let rule = chosen.remove(index);
            if gain(rule, &chosen) > 0.0 {
                chosen.insert(index, rule);
            }
        }
        let mut shares: BTreeMap<Rule, Vec<usize>> = BTreeMap::new();
        for group in &groups {
            shares
                .entry(choose(group, &chosen).unwrap_or(self.suite.start()))
                .or_default()
                .extend(group);
        }
        let make_charge = |(rule, mistakes): (Rule, Vec<usize>)| {
            let least = log(&mistakes, rule) + mistakes.iter().map(|_| ln(NEARLY)).sum::<f64>();
            let others = (0..=self.suite.start()).filter(|other| !chosen.contains(other));
            Charge {
                rule,
                also_fits: others.filter(|&other| log(&mistakes, other) > least).collect(),
                mistakes: mistakes.iter().map(|&mistake| (mistake, fit(mistake, rule))).collect(),
            }
        };
        shares.into_iter().map(make_charge).collect()
    }
}

/// The indices of the mistakes, in groups that must share a rule: all the exceptions from one line
/// are one fault.
fn group_crashes(trials: &[Trial]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, actual) in trials.iter().filter_map(|trial| trial.mistake).enumerate() {
        let key = if matches!(actual, Answer::Raised(_)) { Ok(actual) } else { Err(index) };
        groups.entry(key).or_default().push(index);
    }
    groups.into_values().collect()
}
