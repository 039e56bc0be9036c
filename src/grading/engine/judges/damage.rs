//! Judges a move that has left the object wrong, by the data that it wrote and the lines that it ran.

use std::collections::{BTreeMap, BTreeSet};

use super::{Judges, Opinion};
use crate::grading::engine::causes::{Cause, Mistake};
use crate::grading::engine::game::{Node, Rules};
use crate::grading::engine::oracle::{CallKind, Member, RuleId, Step};

/// An effect is suspect if moves with it do damage so many times as often as moves without it.
const ENRICHED: usize = 3;

impl Judges<'_> {
    /// A move has left the object wrong.
    pub(super) fn judge_damage(&self, mistake: Mistake) -> Opinion {
        let (game, cause, step) = (self.game, mistake.cause, mistake.cause.step);
        let node = game.child(cause.node, step).unwrap_or(cause.node);
        let (routine, special) = (game.routine_effects(step), game.special_effects(step));
        // Damage to data that the wrong answer does not use may be harmless.
        let mut members = self.causes.list_damaged_members(node);
        let witness = game.profile(mistake.step);
        let mut unused = BTreeSet::new();
        if members.iter().any(|&member| witness.uses(member)) {
            (members, unused) = members.into_iter().partition(|&member| witness.uses(member));
        }
        let mut by_data = self.list_writers_of_damage(node, &members);
        if by_data.is_empty() {
            by_data = &routine | &special;
        }
        by_data = Opinion::combine(&self.list_rules_reported(node, mistake), &by_data).likeliest;
        let mut by_rates = self.list_failing_effects(step, &members);
        let is_labelled = members.iter().all(|&it| !game.writers_of_member(it).contains(&None));
        by_rates.retain(|&rule| {
            let written = game.list_members_written(node, rule);
            written.is_empty()
                || members.is_empty()
                || !is_labelled
                || !written.is_disjoint(&members)
        });
        let by_lines = self.list_needless_effects(cause, &members);
        let is_needless = game
            .change(node)
            .is_some_and(|it| it.facts().all(|fact| !members.contains(&fact.member)));
        let mut opinion = if is_needless && !members.is_empty() {
            // The reference's move leaves this data alone, so the student's has done too much.
            Opinion::combine(&by_data, &Rules::new())
        } else if !by_lines.is_disjoint(&by_data) || (by_rates.is_empty() && !by_lines.is_empty()) {
            Opinion::combine(&by_lines, &by_data)
        } else if by_rates.is_empty() {
            Opinion::combine(&by_data, &(&by_data & &routine))
        } else {
            Opinion::combine(&by_rates, &by_data)
        };
        // A mistake in the move itself can lead to any of its special effects.
        if !opinion.is_agreed || by_rates.is_disjoint(&opinion.likeliest) {
            opinion.possible.extend(&by_data & &routine);
        }
        // If an effect has never worked, then it is the plainest explanation.
        if opinion.likeliest.is_subset(self.tested) && by_rates.len() == 1 {
            opinion.prefer(&by_rates - self.tested);
        }
        // If the usual rule and an exception to it are mixed up, the test for the exception is wrong.
        let involved = &special | &self.list_needless_effects(cause, &BTreeSet::new());
        let is_the_exception = |&rare: &RuleId| {
            let mut usual = opinion.likeliest.iter();
            usual.any(|it| {
                game.is_exception_to(rare, *it) && special.contains(&rare) != special.contains(it)
            })
        };
        opinion.prefer(involved.into_iter().filter(is_the_exception).collect());
        // A move that answers wrongly has more likely broken a rule that is about its answer.
        if cause.actual != step.answer {
            let is_about_the_answer = |&rule: &RuleId| {
                game.list_members_written(node, rule).is_empty()
                    && !game.are_usual(&[rule])
                    && !game.oracle.outline().printing_rules.contains(&rule)
            };
            opinion.prefer(special.iter().copied().filter(is_about_the_answer).collect());
        }
        // The data may only be kept in another way, and the getter be wrong about it.
        if game.has_own_rule(mistake.step) {
            opinion.possible.extend(game.list_getter_rules(mistake.step));
            opinion.is_agreed = false;
        }
        // A missed capture also misses the win that it would have brought.
        opinion.possible.extend(self.list_writers_of_damage(node, &unused));
        opinion
    }

    /// The effects that the getters report after the move to a node, where their answers should not
    /// have changed. If a move of white's makes the state `"BLACK_WON"`, then the test for black's
    /// win is wrong, although the reference never runs that after such a move.
    fn list_rules_reported(&self, node: Node, mistake: Mistake) -> Rules {
        let game = self.game;
        let damaged = self.causes.list_damaged_members(node);
        let writers: Rules =
            damaged.iter().flat_map(|&it| game.writers_of_member(it)).flatten().collect();
        let answers = self.causes.list_wrong_queries(node).map(|it| (it.step, it.actual));
        let reports = answers.chain([(mistake.step, mistake.actual)]).filter(|(step, _)| {
            game.profile(*step).kind == CallKind::Query && !step.depends_on_last_move
        });
        let rules = reports.flat_map(|(step, actual)| game.rules_by_answer(step, actual));
        rules.filter(|rule| writers.contains(rule)).collect()
    }

    /// The effects on these members whose own lines the student's code has run, although the
    /// reference's move does not have them.
    fn list_needless_effects(&self, cause: Cause, members: &BTreeSet<Member>) -> Rules {
        let (method, special) =
            (self.game.profile(cause.step).method, self.game.special_effects(cause.step));
        let writers = self.list_writers(cause.step, members);
        let signatures =
            self.lines(cause).iter().filter_map(|&it| self.signatures.get(&(method, it)));
        let needless = signatures.flatten().copied().filter(|rule| !special.contains(rule));
        needless.filter(|rule| members.is_empty() || writers.contains(rule)).collect()
    }

    /// The special effects of a move that best tell the moves which damage these members from the
    /// others. Empty if moves without them do such damage nearly as often.
    fn list_failing_effects(&self, step: Step, members: &BTreeSet<Member>) -> Rules {
        let method = self.game.profile(step).method;
        let mut ranked: BTreeMap<usize, Rules> = BTreeMap::new();
        for rule in self.game.special_effects(step) {
            // How many moves were sound and damaging, of those without the effect and with it.
            let mut counts = [[0; 2]; 2];
            for ((profile, damaged), count) in &self.outcomes {
                let is_damaging =
                    damaged.as_ref().is_some_and(|it| it.is_empty() || !it.is_disjoint(members));
                if profile.0 == method {
                    counts[usize::from(profile.1.contains(&rule))][usize::from(is_damaging)] +=
                        count;
                }
            }
            let [[sound_without, bad_without], [sound, bad]] = counts;
            if bad * (sound_without + bad_without) > ENRICHED * bad_without * (sound + bad) {
                let fit = 1000 * bad * bad / ((bad + sound) * (bad + bad_without));
                ranked.entry(fit).or_default().insert(rule);
            }
        }
        ranked.into_values().next_back().unwrap_or_default()
    }

    /// The rules that account for the data that the move to a node has left wrong.
    fn list_writers_of_damage(&self, node: Node, members: &BTreeSet<Member>) -> Rules {
        let (game, step) = (self.game, self.game.last_move(node));
        let mismatches = self.seen.moves[&node].mismatches.iter();
        let new: Vec<_> = mismatches
            .filter(|(pair, it)| it.since == node && members.contains(&pair.0.0))
            .map(|(pair, it)| (pair.0, it))
            .collect();
        let Some(effect) = game.effect(node).filter(|_| !new.is_empty()) else {
            let fired = game.profile(step).effects.iter().copied();
            let writes =
                |&rule: &RuleId| !game.list_members_written(node, rule).is_disjoint(members);
            let (fired, all): (Rules, _) =
                (fired.filter(writes).collect(), self.list_writers(step, members));
            let special = &fired & &game.special_effects(step);
            return if special.is_empty() { all } else { &fired & &all };
        };
        let covers = |slots: &[_]| new.iter().all(|((_, slot), _)| slots.contains(slot));
        let covering = effect.written.iter().rev().filter(|(_, slots)| covers(slots));
        if let Some(&(rule, _)) = covering.min_by_key(|(_, slots)| slots.len()) {
            if game.special_effects(step).contains(&rule) {
                return [rule].into();
            }
        }
        let mut rules = Rules::new();
        for &((member, slot), mismatch) in &new {
            if effect.change.facts().any(|fact| fact.slot == slot) {
                rules.extend(self.name_writers(step, member, [effect.narrowest_writer(slot)]));
            } else if let Some(writers) = game.writers_of((member, mismatch.right, mismatch.actual))
            {
                rules.extend(self.name_writers(step, member, writers.iter().copied()));
            } else {
                rules.extend(self.list_writers(step, &[member].into()));
            }
        }
        rules
    }
}
