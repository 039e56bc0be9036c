//! Charges each wrong answer to one rule, unless the answer is only a consequence of another fault.

use rustc_hash::FxHashMap;

use super::PieceExam;
use crate::chess::{Kind, PieceEdition};
use crate::grading::pieces::questions::{Question, Reply};
use crate::grading::pieces::{Example, PieceMethod, PieceRule, PieceSymptom, RightReply};
use crate::grading::{Answer, Subject};
use crate::square::{Coordinates, Square};

impl<S: Subject> PieceExam<'_, S> {
    /// Checks all the replies of one piece, and charges the wrong ones to rules.
    pub(super) fn judge(&mut self, replies: &[Reply]) {
        let mut moves: FxHashMap<Coordinates, Answer> = FxHashMap::default();
        for reply in replies {
            let Reply { piece, question, answer } = *reply;
            let (kind, expected, said) = (piece.kind, self.expected(reply), reply.meaning());
            let rule = question.rule(piece);
            if let (PieceRule::Moves(_) | PieceRule::Kills(_), Answer::Bool(right)) =
                (rule, expected)
            {
                self.evidence.add(kind, question.method(), right, said == expected);
            }
            if answer == expected {
                continue;
            }
            if matches!(question, Question::CanMove(to) if moves.insert(to, said).is_some()) {
                continue;
            }
            if said != answer && (rule == PieceRule::Moves(kind) || !reply.is_about_own_square()) {
                self.charge(PieceRule::ReturnValues, reply, &[]);
            }
            // `canKill` usually calls `canMove`, and one bug in `canMove` must not be charged
            // twice.
            let is_inherited = question.method() == PieceMethod::CanKill
                && (rule == PieceRule::Kills(kind) && kind != Kind::Pawn || !said.is_value())
                && question.target().and_then(|to| moves.get(&to)) == Some(&said);
            if said == expected {
                // The answer has the right truth value but the wrong type, which was handled above.
            } else if reply.is_unspecified() {
                if reply.is_about_own_square() {
                    push_unique(&mut self.observations, ("own_square", question.method().into()));
                }
            } else if self.kinds_with_unreliable_moves.contains(&kind)
                || self.kinds_with_inheritable_fault.contains(&kind)
                    && question.method() == PieceMethod::CanKill
            {
                self.evidence.inconclusive.insert(rule);
            } else if is_inherited {
                push_unique(&mut self.observations, ("inherits", kind.into()));
            } else {
                self.charge(rule, reply, replies);
                if rule == PieceRule::Moves(kind) && answer.is_fatal() {
                    self.kinds_with_inheritable_fault.insert(kind);
                }
            }
        }
        self.double_steps
            .extend(replies.iter().filter(|reply| is_double_step(reply)).map(|reply| reply.piece));
    }

    /// Charges a wrong answer to `rule`. `context` holds the same piece's other replies, which are
    /// used to draw the fault's diagram.
    pub(super) fn charge(&mut self, rule: PieceRule, reply: &Reply, context: &[Reply]) {
        let (edition, expected) = (self.edition, self.expected(reply));
        let other = PieceEdition { has_double_step: !edition.has_double_step, ..edition };
        let fits_another = rule == PieceRule::Moves(Kind::Pawn)
            && reply.question.answer(reply.piece, other) == reply.meaning();
        let symptom = if fits_another { PieceSymptom::OtherEdition } else { reply.answer.into() };
        let alike = |other: &&Reply| match (reply.question, other.question) {
            (Question::CanMove(_), Question::CanMove(to)) => {
                rule == PieceRule::OffBoard || Square::new(to).is_some()
            }
            (Question::CanKill(victim), Question::CanKill(other)) => {
                victim.placed.color == other.placed.color
            }
            _ => false,
        };
        let squares = |answer: &dyn Fn(&Reply) -> Answer| {
            let yes =
                context.iter().filter(alike).filter(|other| answer(other) == Answer::Bool(true));
            yes.filter_map(|other| other.question.target()).collect()
        };
        let example = || Example {
            script: reply.question.script(reply.piece),
            expected: RightReply::Answer(expected),
            squares: (reply.answer.is_value() && !context.is_empty()).then(|| {
                [
                    squares(&|other| other.question.answer(other.piece, edition)),
                    squares(&|other| other.meaning()),
                ]
            }),
        };
        self.faults.add(
            (rule, reply.question.method(), symptom),
            reply.piece.kind,
            Some(*reply),
            example,
        );
    }
}

fn is_double_step(reply: &Reply) -> bool {
    let here = reply.piece.placed.square;
    let double_steps = [(2, 0), (-2, 0)].map(|step| Question::CanMove(here.offset(step)));
    reply.piece.kind == Kind::Pawn
        && reply.meaning() == Answer::Bool(true)
        && double_steps.contains(&reply.question)
}

fn push_unique<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
