//! Judges a legal move that is refused or crashes, by the lines on which it ended.

use super::{Judges, Opinion};
use crate::grading::Answer;
use crate::grading::engine::causes::{Cause, Symptom};
use crate::grading::engine::game::{Node, Rules};
use crate::grading::engine::oracle::Rule;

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

    /// Without lines, the evidence is which other moves are made.
    fn judge_without_lines(&self, cause: Cause) -> Opinion {
        let (game, step) = (self.game, cause.step);
        let after = game.child(cause.node, step).unwrap_or(cause.node);
        let special = game.special_effects(step);
        if self.seen.is_reached(after) {
            return self.judge_crashed_test(after);
        }
        let [allowing, writing] = self.split_routine_effects(after);
        let routine = if allowing.is_empty() { writing } else { allowing };
        let mut opinion = Opinion::combine(&routine, &Rules::new());
        let mut failing: Rules =
            special.into_iter().filter(|&it| self.never_works(cause, it)).collect();
        // A rare move, such as a winning one, may fail for the same reason as some plain ones.
        if failing.iter().any(|&rule| game.writes_data(rule)) {
            failing.extend(routine);
        }
        opinion.prefer(failing);
        opinion
    }

    /// The move to a node has been made, so what has crashed is a test for what follows from it.
    pub(super) fn judge_crashed_test(&self, node: Node) -> Opinion {
        let mut tests = self.game.special_effects(self.game.last_move(node));
        tests.retain(|&rule| !self.game.list_members_written(node, rule).is_empty());
        Opinion::combine(&tests, &self.game.oracle.rule_tested_after_moves().into_iter().collect())
    }

    /// Whether the method makes moves without this effect, but none with it that follows a call of
    /// the same method as here. A class may let x begin, but not let it move twice in a row.
    fn never_works(&self, cause: Cause, effect: Rule) -> bool {
        let game = self.game;
        let profile_of = |node| game.profile(game.last_move(node));
        let made = game.nodes().filter(|&it| {
            self.seen.is_reached(it) && profile_of(it).method == game.profile(cause.step).method
        });
        let (with, without): (Vec<_>, Vec<_>) =
            made.partition(|&it| profile_of(it).effects.contains(&effect));
        let is_alike =
            |&it: &Node| profile_of(game.parent(it)).method == profile_of(cause.node).method;
        // An effect that changes no data is only a circumstance, so the very same move must work.
        let is_comparable = |&it: &Node| {
            game.writes_data(effect)
                || (game.last_move(it).call, &profile_of(it).members)
                    == (cause.step.call, &game.profile(cause.step).members)
        };
        without.iter().any(is_comparable) && !with.iter().any(is_alike)
    }
}
