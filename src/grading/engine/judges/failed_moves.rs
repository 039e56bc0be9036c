//! Judges a legal move that is refused or crashes, by the lines on which it ended.

use std::collections::{BTreeMap, BTreeSet};

use super::{Judges, Opinion, Sample};
use crate::grading::Answer;
use crate::grading::engine::causes::{Cause, OUTNUMBERED, Symptom};
use crate::grading::engine::game::Rules;
use crate::grading::engine::oracle::{Kind, Rule};
use crate::grading::subject::Line;

impl Judges<'_> {
    /// A legal move is refused, or crashes.
    pub(super) fn judge_failed_move(&self, cause: Cause, alike: &[Cause]) -> Opinion {
        let game = self.game;
        let (by_lines, by_effects) =
            (self.list_nearest_rules(cause), self.list_common_effects(cause, alike));
        // A message such as "not your turn" names its rule.
        let by_answer = game.rules_by_answer(cause.step, cause.actual);
        let is_a_message = matches!(cause.actual, Answer::Text(_)) && !by_answer.is_empty();
        let by_lines =
            if is_a_message { Opinion::combine(&by_answer, &by_lines).likeliest } else { by_lines };
        let after = game.child(cause.node, cause.step).unwrap_or(cause.node);
        // A rule that changes no data, such as "a pawn may jump", is one that allows a move.
        let allows = |rule: &Rule| game.list_members_written(after, *rule).is_empty();
        if by_effects.iter().any(allows)
            || (cause.symptom == Symptom::Crashed && !by_effects.is_empty())
        {
            return Opinion::combine(&by_effects, &by_lines);
        }
        if by_lines.is_empty() {
            return Opinion::combine(&by_effects, &game.routine_effects(cause.step));
        }
        // The move passes every check in the reference, so that judge accepts any of them.
        let mut opinion = Opinion::combine(
            &by_lines,
            if by_effects.is_empty() { &by_lines } else { &by_effects },
        );
        opinion.is_agreed &= is_a_message || self.is_a_known_refusal(cause);
        opinion.prefer(self.list_limits_missed(alike));
        if by_effects.len() == 1 {
            opinion.prefer(&by_effects - self.tested);
        }
        opinion
    }

    /// The limits that these refused moves would have reached, and that no other move has. If a
    /// column counts as full one disc early, then the right refusal is never seen.
    fn list_limits_missed(&self, alike: &[Cause]) -> Rules {
        let plain = alike.iter().filter(|it| {
            self.game.depth(it.node) > 1 && self.game.special_effects(it.step).is_empty()
        });
        let nodes = plain.filter_map(|it| self.game.child(it.node, it.step));
        let limits: Rules = nodes.flat_map(|it| self.game.new_checks_at(it)).collect();
        let is_tried = |rule: &Rule| {
            self.seen.trials.iter().any(|it| self.game.profile(it.step).reasons == [*rule])
        };
        let missed: Rules = limits.into_iter().filter(|rule| !is_tried(rule)).collect();
        if missed.len() == 1 { missed } else { Rules::new() }
    }

    /// Whether the right refusals under some rule often run just the same lines as this call, of
    /// those that no right move runs. A few may do so by chance, and be right for the wrong reason.
    fn is_a_known_refusal(&self, cause: Cause) -> bool {
        let list_own = |lines: &[Line]| -> BTreeSet<Line> {
            lines.iter().copied().filter(|it| !self.lines_of_moves.contains(it)).collect()
        };
        let (own, method) = (list_own(self.lines(cause)), self.game.profile(cause.step).method);
        // For each rule, how many of its samples run other lines, and how many the same.
        let mut counts = BTreeMap::<_, [usize; 2]>::new();
        for Sample { step, lines } in &self.samples {
            let profile = self.game.profile(*step);
            if profile.method == method && profile.kind == Kind::Refusal {
                counts.entry(&profile.reasons).or_default()[usize::from(list_own(lines) == own)] +=
                    1;
            }
        }
        !own.is_empty() && counts.values().any(|[other, same]| 2 * OUTNUMBERED * same > *other)
    }
}
