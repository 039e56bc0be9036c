//! Finds the answers that are wrong only because of an earlier call.

use super::PieceExam;
use crate::chess::{Kind, Piece};
use crate::grading::pieces::questions::{Question, Reply};
use crate::grading::pieces::{
    Example, PieceCall, PieceMethod, PieceRule, PieceSymptom, RightReply,
};
use crate::grading::shrink::shrink;
use crate::grading::{Answer, Purpose, Subject};

impl<S: Subject> PieceExam<'_, S> {
    fn run_for_last_answer(&mut self, kind: Kind, script: &[PieceCall]) -> Option<Answer> {
        self.questioner.run(kind, script, Purpose::Required).pop().flatten()
    }

    pub(super) fn check_independence(&mut self, first: Piece, second: Piece) {
        for getter in Question::GETTERS {
            let script: Vec<_> = [PieceCall::make(0, first), PieceCall::make(1, second)]
                .into_iter()
                .chain(getter.calls())
                .collect();
            let right = getter.answer(first, self.edition);
            if self.run_for_last_answer(first.kind, &script).is_some_and(|answer| answer != right) {
                let charge =
                    (PieceRule::NoSideEffects, PieceMethod::Constructor, PieceSymptom::Wrong);
                let example =
                    || Example { script, expected: RightReply::Answer(right), squares: None };
                self.kinds_sharing_data.push(first.kind);
                return self.faults.add(charge, first.kind, None, example);
            }
        }
    }

    /// Asks each wrongly answered question again on a new object. If an answer is now right, an
    /// earlier call had a side effect: records that fault and returns true.
    pub(super) fn find_side_effects(&mut self, kind: Kind, replies: &[Reply]) -> bool {
        let is_wrong = |(_, reply): &(usize, &Reply)| {
            reply.answer != self.expected(reply) && !reply.is_unspecified()
        };
        let wrong: Vec<_> = replies.iter().enumerate().filter(is_wrong).collect();
        let questions: Vec<_> =
            wrong.iter().map(|(_, reply)| (reply.piece, reply.question)).collect();
        let mut fresh =
            self.questioner.ask(kind, &questions, true, Purpose::Required).into_iter().peekable();
        let mut changed = wrong.into_iter().filter(|(_, reply)| {
            let again = fresh
                .next_if(|again| (again.piece, again.question) == (reply.piece, reply.question));
            again.is_some_and(|again| {
                again.answer == again.question.answer(again.piece, self.edition)
            })
        });
        let Some((index, reply)) = changed.next() else { return false };
        let count = 1 + changed.count();
        let script = self.find_culprits(&replies[..=index]);
        let culprit =
            script[1..script.len() - 1].iter().find(|call| !matches!(call, PieceCall::Make(..)));
        let charge =
            (PieceRule::NoSideEffects, culprit.unwrap_or(&script[0]).method(), PieceSymptom::Wrong);
        let example =
            Example { script, expected: RightReply::Answer(self.expected(reply)), squares: None };
        for _ in 0..count {
            self.faults.add(charge, kind, None, || example.clone());
        }
        true
    }

    /// Returns a script with the fewest earlier questions that still make the last reply wrong.
    fn find_culprits(&mut self, replies: &[Reply]) -> Vec<PieceCall> {
        let last = replies[replies.len() - 1];
        let script = |questions: &[Question]| -> Vec<PieceCall> {
            let calls = questions.iter().flat_map(|question| question.calls());
            std::iter::once(PieceCall::make(0, last.piece)).chain(calls).collect()
        };
        let own =
            replies.iter().filter(|reply| reply.piece == last.piece).map(|reply| reply.question);
        script(&shrink(own.collect(), |fewer| {
            let answer = self.run_for_last_answer(last.piece.kind, &script(&fewer))?;
            (answer != self.expected(&last)).then_some(fewer)
        }))
    }
}
