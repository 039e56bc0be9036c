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

use rustc_hash::{FxHashMap, FxHashSet};

use super::suite::{Class, Kind, Rule, Step, Suite};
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
    /// Refusals of a class with this many reasons.
    Refused(Class, usize),
    /// Calls of a class that take this branch.
    Branch(Class, u32),
    /// Calls of a class and with these `changes`, so many moves after a move took this branch.
    After(Class, u8, usize, u32),
    /// Calls of a class at any time after the rule's effect.
    Since(Class),
    /// Calls of a class before the first move.
    AtStart(Class),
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
    effects: FxHashSet<Rule>,
    /// Each rule with each method whose answers its effect usually changes.
    writers: FxHashSet<(Rule, usize)>,
    /// The rules that give each answer of each method, such as a message.
    speakers: FxHashMap<(usize, Answer), FxHashSet<Rule>>,
}

impl<'a> Blamer<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let mut speakers: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        let (mut runs, mut shows) = (FxHashMap::default(), FxHashMap::default());
        for visit in suite.games.iter().flat_map(|game| game.chunk_by(|_, &b| !suite.is_move(b))) {
            let changed = visit[1..].iter().filter(|step| step.shows_last_move());
            let methods: FxHashSet<_> = changed.map(|&step| suite.profile(step).method).collect();
            let made = suite.profile(visit[0]);
            for &rule in made.effects.iter().filter(|_| visit.len() > 1) {
                *runs.entry(rule).or_insert(0) += 1;
                for &method in &methods {
                    *shows.entry((rule, method)).or_insert(0) += 1;
                }
            }
            for &step in visit {
                let profile = suite.profile(step);
                let rules = profile.reasons.iter().take(1).chain(&profile.effects);
                speakers.entry((profile.method, step.answer)).or_default().extend(rules);
            }
        }
        shows.retain(|(rule, _), count| 2 * *count > runs[rule]);
        let effects = runs.into_keys().collect();
        Self { suite, effects, writers: shows.into_keys().collect(), speakers }
    }

    /// Calls `visit` with each context of a trial: its rule, its weight, and its lag.
    fn visit_contexts(&self, trial: Trial, mut visit: impl FnMut(Rule, Context, f64, usize)) {
        let (suite, step) = (self.suite, trial.step);
        let (profile, class) = (suite.profile(step), suite.class(step));
        for &rule in &profile.reasons {
            visit(rule, Context::Refused(class, profile.reasons.len()), 1.0, 0);
        }
        for &(rule, branch) in &profile.branches {
            if profile.reasons.is_empty() || profile.reasons.contains(&rule) {
                visit(rule, Context::Branch(class, branch), 0.5, 0);
            }
        }
        let is_query = profile.kind == Kind::Query;
        let reach = |rule| {
            if !is_query || self.writers.contains(&(rule, profile.method)) { 1.0 } else { 0.1 }
        };
        let mut earlier = Vec::new();
        for (lag, &made) in (1..).zip(trial.moves.iter().rev()) {
            let made = suite.profile(made);
            for &(rule, branch) in if lag <= 2 { &made.branches[..] } else { &[] } {
                if self.effects.contains(&rule) {
                    let weight = if made.effects.contains(&rule) { 0.4 } else { 0.2 };
                    let context = Context::After(class, step.changes, lag, branch);
                    visit(
                        rule,
                        context,
                        weight * reach(rule) / if lag == 1 { 1.0 } else { 1.5 },
                        lag,
                    );
                }
            }
            for &rule in &made.effects {
                if !earlier.contains(&rule) {
                    earlier.push(rule);
                    visit(rule, Context::Since(class), 0.2 * reach(rule), lag);
                }
            }
        }
        let lag = trial.moves.len();
        visit(suite.start(), Context::Since(class), 0.05, lag);
        if lag <= 1 {
            let is_plain = is_query || lag == 0;
            visit(suite.start(), Context::AtStart(class), if is_plain { 2.0 } else { 0.3 }, lag);
        }
    }

    /// For each mistake among the trials, the fit of each rule that has a context for it.
    fn measure_fits(&self, trials: &[Trial]) -> Vec<BTreeMap<Rule, Fit>> {
        let mistakes = || trials.iter().filter_map(|trial| Some((*trial, trial.mistake?)));
        let mut counts: FxHashMap<_, (f64, f64)> = FxHashMap::default();
        let mut classes = FxHashSet::default();
        for (trial, _) in mistakes() {
            classes.insert(self.suite.class(trial.step));
            self.visit_contexts(trial, |rule, context, _, _| {
                counts.entry((rule, context)).or_default().0 += 1.0;
            });
        }
        for &trial in trials.iter().filter(|trial| classes.contains(&self.suite.class(trial.step)))
        {
            self.visit_contexts(trial, |rule, context, _, _| {
                counts.entry((rule, context)).and_modify(|count| count.1 += 1.0);
            });
        }
        let measure = |(trial, actual): (Trial, Answer)| {
            let mut fits = BTreeMap::new();
            // An answer that only one rule gives, such as its message, points at that rule.
            let speakers = self.speakers.get(&(self.suite.profile(trial.step).method, actual));
            let speaker = speakers.filter(|rules| rules.len() == 1 && trial.step.answer.is_value());
            self.visit_contexts(trial, |rule, context, weight, lag| {
                let (wrong, all) = counts[&(rule, context)];
                let is_speaker = lag == 0 && speaker.is_some_and(|rules| rules.contains(&rule));
                let boost = if is_speaker && self.suite.is_move(trial.step) { 4.0 } else { 1.0 };
                // The 3 keeps a context with few calls from fitting by chance.
                let fit = Fit { likelihood: boost * weight * wrong / (all + 3.0), lag };
                let best = fits.entry(rule).or_insert(fit);
                if fit.likelihood > best.likelihood {
                    *best = fit;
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
            mistakes.iter().map(|&mistake| fit(mistake, rule).likelihood.ln()).sum()
        };
        let groups = group_crashes(trials);
        let choose = |group: &[usize], rules: &[Rule]| {
            rules.iter().rev().copied().max_by(|&a, &b| log(group, a).total_cmp(&log(group, b)))
        };
        let mut chosen = charged.to_vec();
        loop {
            let gain = |rule: Rule| -> f64 {
                let gains = groups.iter().map(|group| {
                    let old = choose(group, &chosen).map(|other| fit(group[0], other));
                    let old = old.unwrap_or(Fit { likelihood: NO_FIT, lag: 0 });
                    let new = fit(group[0], rule).likelihood;
                    let is_clear = old.lag == 0 || new >= SYSTEMATIC;
                    let gain = (new / old.likelihood / MARGIN).ln();
                    if is_clear { gain.max(0.0) } else { 0.0 }
                });
                gains.sum()
            };
            let gains = (0..=self.suite.start()).rev().map(|rule| (gain(rule), rule));
            match gains.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((gain, rule)) if gain > 0.0 => chosen.push(rule),
                _ => break,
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
            let least = log(&mistakes, rule) + mistakes.iter().map(|_| NEARLY.ln()).sum::<f64>();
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
