//! Judges a legal move that is refused or crashes, by the lines on which it ended.

use super::{Judges, Opinion};
use crate::grading::Answer;
use crate::grading::engine::causes::{Cause, Symptom};
use crate::grading::engine::oracle::Rule;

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
        opinion.is_agreed &= is_a_message;
        if by_effects.len() == 1 {
            opinion.prefer(&by_effects - self.tested);
        }
        opinion
    }
}
