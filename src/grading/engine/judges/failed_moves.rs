//! Judges a legal move that is refused or crashes, by the lines on which it ended.

use super::{Judges, Opinion};
use crate::grading::Answer;
use crate::grading::engine::causes::{Cause, Symptom};
use crate::grading::engine::game::{Node, Rules};
use crate::grading::engine::oracle::RuleId;

impl Judges<'_> {
    /// A legal move is refused, or crashes.
    pub(super) fn judge_failed_move(&self, cause: Cause, alike: &[Cause]) -> Opinion {
        let game = self.game;
        if self.lines(cause).is_empty() {
            return self.judge_without_lines(cause);
        }
        let (by_lines, by_effects) =
            (self.list_nearest_rules(cause), self.list_common_effects(cause, alike));
        // A message such as "not your turn" names its rule.
        let by_answer = game.rules_by_answer(cause.step, cause.actual);
        let is_a_message = matches!(cause.actual, Answer::Text(_)) && !by_answer.is_empty();
        let by_lines =
            if is_a_message { Opinion::combine(&by_answer, &by_lines).likeliest } else { by_lines };
        let after = game.child(cause.node, cause.step).unwrap_or(cause.node);
        // A rule that changes no data, such as "a pawn may jump", is one that allows a move.
        let allows = |rule: &RuleId| game.list_members_written(after, *rule).is_empty();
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

    /// Without lines, the evidence is which other moves are made.
    fn judge_without_lines(&self, cause: Cause) -> Opinion {
        let (game, step) = (self.game, cause.step);
        let after = game.child(cause.node, step).unwrap_or(cause.node);
        if self.seen.is_reached(after) {
            return self.judge_failed_test(after);
        }
        let profile_of = |node| game.profile(game.last_move(node));
        let is_same_method = |&it: &Node| profile_of(it).method == game.profile(step).method;
        let made: Vec<_> =
            game.nodes().filter(|&it| self.seen.is_reached(it)).filter(is_same_method).collect();
        // Only the moves that follow the same method count. A class may let x begin, but not let it
        // move twice in a row.
        let ever_works = |rule: &RuleId| {
            made.iter().any(|&it| {
                profile_of(it).effects.contains(rule)
                    && profile_of(game.parent(it)).method == profile_of(cause.node).method
            })
        };
        let mut rules = game.special_effects(step);
        rules.retain(|rule| !made.is_empty() && !ever_works(rule));
        // Such an effect is to blame if the very same move is made without it. Otherwise the move
        // may fail for the same reason as plain ones.
        let is_proven = made.iter().any(|&it| {
            (game.last_move(it).call, &profile_of(it).members)
                == (step.call, &game.profile(step).members)
                && !rules.iter().all(|rule| profile_of(it).effects.contains(rule))
        });
        if !is_proven {
            let [allowing, writing] = self.split_routine_effects(after);
            rules.extend(if allowing.is_empty() { writing } else { allowing });
        }
        Opinion::combine(&rules, &Rules::new())
    }
}
