//! Sends calls to the student's chess pieces, and carries on after a call kills the worker.

use rustc_hash::FxHashSet;

use super::questions::{Question, Reply};
use super::{PieceCall, PieceMethod};
use crate::chess::{Kind, Piece, PieceEdition, Placed};
use crate::grading::{Answer, BATCH, Confirmation, Purpose, Runner, Subject};
use crate::square::Square;

/// A group of similar calls: the kind of piece, the method, and whether the square in the arguments
/// is on the board.
type PieceCallCategory = (Kind, PieceMethod, bool);

fn categorize(kind: Kind, call: PieceCall) -> PieceCallCategory {
    match call {
        PieceCall::Make(_, kind, at, _) => (kind, call.method(), Square::new(at).is_some()),
        PieceCall::CanMove(at) => (kind, call.method(), Square::new(at).is_some()),
        _ => (kind, call.method(), true),
    }
}

fn begins_script(call: PieceCall) -> bool {
    matches!(call, PieceCall::Make(0, ..))
}

pub struct Questioner<'a, S: Subject> {
    pub runner: Runner<'a, S>,
    edition: PieceEdition,
    /// The categories of call that have killed a worker. Later calls in these categories are
    /// skipped.
    fatal_categories: Vec<PieceCallCategory>,
    /// The exceptions, timeouts and crashes that have been confirmed in a new worker.
    confirmed_failures: FxHashSet<Answer>,
}

impl<'a, S: Subject> Questioner<'a, S> {
    pub fn new(subject: &'a mut S, edition: PieceEdition) -> Self {
        Self {
            runner: Runner::new(subject),
            edition,
            fatal_categories: Vec::new(),
            confirmed_failures: FxHashSet::default(),
        }
    }

    /// Runs a script in a new worker, or returns the cached result of doing so.
    pub fn confirm(&mut self, script: &[PieceCall]) -> &Confirmation<S::CallResult> {
        self.runner.confirm(&script.iter().map(|call| call.request()).collect())
    }

    /// Whether the assignment lets the last call of a script raise an exception.
    fn may_raise(&self, script: &[PieceCall]) -> bool {
        let Some(&PieceCall::Make(_, _, own, _)) = script.first() else { return false };
        match *script {
            [.., PieceCall::Make(_, kind, at, color)] => Square::new(at).is_none_or(|square| {
                Piece { kind, placed: Placed { square, color } }.may_be_refused(self.edition)
            }),
            [.., PieceCall::CanMove(to)] => to == own || Square::new(to).is_none(),
            [.., PieceCall::Make(_, _, at, _), PieceCall::CanKill] => at == own,
            _ => false,
        }
    }

    /// Whether the exception, timeout or crash of a script's last call also happens in a new
    /// worker. The first worker may have run out of files or memory because the exam made thousands
    /// of pieces, and a call that hit the short timeout may only be slow.
    fn is_reproducible(&mut self, script: &[PieceCall], failure: Answer) -> bool {
        if self.confirmed_failures.contains(&failure)
            || !failure.is_fatal() && self.may_raise(script)
        {
            return true;
        }
        let needed = if script.last() == Some(&PieceCall::CanKill) { 2 } else { 1 };
        let short = [&script[..1], &script[script.len().saturating_sub(needed).max(1)..]].concat();
        let is_reproducible =
            [&short[..], script].iter().any(|calls| self.confirm(calls).answer == Some(failure));
        if is_reproducible {
            self.confirmed_failures.insert(failure);
        }
        is_reproducible
    }

    /// Runs the calls. Returns one answer for each call, or `None` for a call that was skipped.
    pub fn run(
        &mut self,
        kind: Kind,
        calls: &[PieceCall],
        purpose: Purpose,
    ) -> Vec<Option<Answer>> {
        let script_from = |index| {
            (index..calls.len()).find(|&start| begins_script(calls[start])).unwrap_or(calls.len())
        };
        let (mut answers, mut start) = (vec![None; calls.len()], 0);
        let (mut size, mut retried) = (BATCH, None);
        while start < calls.len() && !self.runner.caveats.hit_clock_limit {
            let end = script_from(start + size);
            let places: Vec<_> = (start..end)
                .filter(|&index| !self.fatal_categories.contains(&categorize(kind, calls[index])))
                .collect();
            let sent: Vec<_> = places.iter().map(|&index| calls[index]).collect();
            let got = self.runner.ask(sent.iter().map(|call| call.request()), purpose);
            let mut first = 0;
            start = if got.len() < sent.len() { calls.len() } else { end };
            for (number, (&answer, &place)) in got.iter().zip(&places).enumerate() {
                if begins_script(calls[place]) {
                    first = number;
                }
                if !answer.is_value() && !self.is_reproducible(&sent[first..=number], answer) {
                    // The failure was flaky, and the worker has been restarted. Retry the script
                    // once.
                    let is_first_try = retried.replace(places[first]) != Some(places[first]);
                    start = if is_first_try { places[first] } else { script_from(place + 1) };
                    size = BATCH / 20;
                    self.runner.caveats.needed_restart |= !answer.is_fatal();
                    break;
                }
                answers[place] = Some(answer);
                if answer.is_fatal() {
                    self.fatal_categories.push(categorize(kind, calls[place]));
                    start = script_from(place + 1);
                }
            }
        }
        answers
    }

    /// Asks each question. Consecutive questions about the same piece reuse one object. With
    /// `fresh`, each question gets a new object.
    ///
    /// A question gets no reply if a call that it depends on, such as the constructor, failed or
    /// was skipped.
    pub fn ask(
        &mut self,
        kind: Kind,
        questions: &[(Piece, Question)],
        fresh: bool,
        purpose: Purpose,
    ) -> Vec<Reply> {
        let (mut calls, mut spans, mut constructed) = (Vec::new(), Vec::new(), (None, 0));
        for &(piece, question) in questions {
            if fresh || constructed.0 != Some(piece) {
                constructed = (Some(piece), calls.len());
                calls.push(PieceCall::make(0, piece));
            }
            let first = calls.len();
            calls.extend(question.calls());
            spans.push((constructed.1, first, calls.len() - 1));
        }
        let answers = self.run(kind, &calls, purpose);
        let returned = |index: usize| answers[index].is_some_and(Answer::is_value);
        let replies = questions.iter().zip(spans).filter_map(
            |(&(piece, question), (constructed, first, last))| {
                let answer = answers[last]
                    .filter(|_| returned(constructed) && (first..last).all(returned))?;
                Some(Reply { piece, question, answer })
            },
        );
        replies.collect()
    }
}
