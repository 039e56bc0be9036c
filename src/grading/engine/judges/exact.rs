//! Judges a move on an object that is read exactly, where the data leaves little to weigh.

use super::{Judges, Opinion};
use crate::grading::engine::causes::Mistake;
use crate::grading::engine::game::{Node, Rules};

impl Judges<'_> {
    /// A move has left the object wrong.
    pub(super) fn judge_exact_damage(&self, mistake: Mistake) -> Opinion {
        let (game, cause) = (self.game, mistake.cause);
        let node = game.child(cause.node, cause.step).unwrap_or(cause.node);
        if self.causes.meets_exact_damage(mistake) {
            let [allowing, writing] = self.split_routine_effects(node);
            let mut opinion = Opinion::combine(&writing, &writing);
            // A move that changes nothing was not made, unless two wrong writes have cancelled out.
            if self.seen.moves[&node].has_changed == Some(false) {
                opinion.prefer(allowing);
            }
            return opinion;
        }
        // Only a getter shows the rest: it has missed a win, say, or reports one too soon.
        let answers =
            self.causes.list_wrong_queries(node).flat_map(|it| [it.step.answer, it.actual]);
        let reported: Rules = answers.filter_map(|it| game.oracle.rule_reported_by(it)).collect();
        if reported.is_empty() {
            return self.judge_failed_test(node);
        }
        Opinion::combine(&reported, &Rules::new())
    }

    /// The move to a node has been made, so what has gone wrong is a test for what follows from it.
    pub(super) fn judge_failed_test(&self, node: Node) -> Opinion {
        let mut rules = self.game.special_effects(self.game.last_move(node));
        rules.retain(|&rule| !self.game.list_members_written(node, rule).is_empty());
        if rules.is_empty() {
            rules.extend(self.game.oracle.rule_tested_after_moves());
        }
        Opinion::combine(&rules, &Rules::new())
    }
}
