//! Decides which rules the right answers have shown to be kept.
//!
//! An answer counts only if its method tells cases apart. Code that always returns `False` refuses
//! every illegal move, but shows nothing by it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suite::{Kind, Rule, Step, Suite};
use crate::grading::Answer;

/// A method, a right answer, and what the solution gave for it.
type Reply = (usize, Answer, Answer);

pub struct Evidence<'a> {
    suite: &'a Suite,
    /// The fewest reasons that any refusal by each rule has. Usually that is one.
    fewest_reasons: FxHashMap<Rule, usize>,
    replies: FxHashSet<Reply>,
    shown: FxHashSet<(Rule, Reply)>,
}

impl<'a> Evidence<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let mut fewest_reasons = FxHashMap::default();
        for reasons in suite.all_steps().map(|step| &suite.profile(step).reasons) {
            if let Some(&first) = reasons.first() {
                let fewest = fewest_reasons.entry(first).or_insert(usize::MAX);
                *fewest = reasons.len().min(*fewest);
            }
        }
        Self { suite, fewest_reasons, replies: FxHashSet::default(), shown: FxHashSet::default() }
    }

    /// Records a move and the calls up to the next one. `calls` has each call that had no mistake,
    /// with its answer. `is_clean` says that no call there had one.
    pub fn record(&mut self, calls: &[(Step, Answer)], is_clean: bool) {
        let suite = self.suite;
        let last_move = calls.first().map(|call| call.0).filter(|&step| suite.is_move(step));
        let mut has_probed = false;
        for &(step, actual) in calls {
            let profile = suite.profile(step);
            let reply = (profile.method, step.answer, actual);
            let mut rules = vec![suite.return_values()];
            let is_plainest = |rule: &&Rule| self.fewest_reasons[*rule] == profile.reasons.len();
            rules.extend(profile.reasons.first().filter(is_plainest));
            rules.extend(has_probed.then(|| suite.no_side_effects()));
            if profile.kind != Kind::Move {
                has_probed = true;
                rules.extend(&profile.effects);
            }
            if let Some(last) = last_move.filter(|&last| is_clean && last != step) {
                let made = suite.profile(last);
                rules.extend((made.method == 0).then(|| suite.start()));
                rules.extend(made.effects.iter().filter(|_| step.shows_last_move()));
            }
            self.replies.insert(reply);
            self.shown.extend(rules.into_iter().map(|rule| (rule, reply)));
        }
    }

    /// Credits a rule with evidence that is as good as any right answer.
    pub fn credit(&mut self, rule: Rule) {
        self.shown.extend(self.replies.iter().map(|&reply| (rule, reply)));
    }

    pub fn list_tested(&self) -> FxHashSet<Rule> {
        let mut wanted: FxHashMap<usize, FxHashSet<Answer>> = FxHashMap::default();
        for step in self.suite.all_steps() {
            wanted.entry(self.suite.profile(step).method).or_default().insert(step.answer);
        }
        let (mut given, mut meanings) = (FxHashMap::default(), FxHashMap::default());
        for &(method, right, actual) in &self.replies {
            given.entry(method).or_insert_with(FxHashSet::default).insert((right, actual));
            *meanings.entry((method, actual)).or_insert(0) += 1;
        }
        let tells_apart = |&(method, right, actual): &Reply| {
            let is_clear = actual == right || meanings[&(method, actual)] == 1;
            is_clear && given[&method].iter().any(|other| other.0 != right && other.1 != actual)
        };
        let is_alive = self.replies.iter().any(tells_apart);
        let counts =
            |reply: &Reply| tells_apart(reply) || (is_alive && wanted[&reply.0].len() == 1);
        self.shown.iter().filter(|(_, reply)| counts(reply)).map(|&(rule, _)| rule).collect()
    }
}
