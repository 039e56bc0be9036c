//! Questions about a piece, their right answers, and putting them to a submission.

use super::{Call, Method};
use crate::chess::{Edition, Kind, Piece};
use crate::grading::{Answer, BATCH, Fatal, LOAD, Purpose, Subject};
use crate::square::{Coordinates, Square};

/// Something to ask of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// One of the three getters.
    Get(Call),
    CanMove(Coordinates),
    CanKill(Piece),
    /// One of the getters of a victim, just after `canKill`.
    VictimGet(Piece, Call),
}

impl Question {
    pub const GETTERS: [Self; 3] =
        [Self::Get(Call::Row(0)), Self::Get(Call::Column(0)), Self::Get(Call::Color(0))];

    /// The calls that ask it of piece 0. The last gives the answer.
    pub fn calls(self) -> impl Iterator<Item = Call> {
        let calls = match self {
            Self::Get(getter) => [None, None, Some(getter)],
            Self::CanMove(to) => [None, None, Some(Call::CanMove(to))],
            Self::CanKill(victim) => [None, Some(Call::make(1, victim)), Some(Call::CanKill)],
            Self::VictimGet(victim, getter) => {
                [Some(Call::make(1, victim)), Some(Call::CanKill), Some(getter)]
            }
        };
        calls.into_iter().flatten()
    }

    /// The whole script that asks it of a new `piece`.
    pub fn script(self, piece: Piece) -> Vec<Call> {
        std::iter::once(Call::make(0, piece)).chain(self.calls()).collect()
    }

    /// The method that it tests.
    pub fn method(self) -> Method {
        match self {
            Self::Get(getter) => getter.method(),
            Self::CanMove(to) => Call::CanMove(to).method(),
            Self::CanKill(_) | Self::VictimGet(..) => Call::CanKill.method(),
        }
    }

    /// The square that it is about.
    pub fn target(self) -> Option<Coordinates> {
        match self {
            Self::CanMove(to) => Some(to),
            Self::CanKill(victim) => Some(victim.placed.square.coordinates()),
            _ => None,
        }
    }

    /// What our own piece answers.
    pub fn answer(self, piece: Piece, edition: Edition) -> Answer {
        let get = |Piece { placed, .. }, getter| match getter {
            Call::Row(_) => Answer::Number(placed.square.row()),
            Call::Column(_) => Answer::Number(placed.square.column()),
            _ => Answer::Color(placed.color),
        };
        match self {
            Self::Get(getter) => get(piece, getter),
            Self::VictimGet(victim, getter) => get(victim, getter),
            Self::CanMove(to) => {
                Answer::Bool(Square::new(to).is_some_and(|to| piece.can_move(to, edition)))
            }
            Self::CanKill(victim) => Answer::Bool(piece.can_kill(victim.placed)),
        }
    }
}

/// A question that was put to a piece, and what it said.
#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub piece: Piece,
    pub question: Question,
    pub answer: Answer,
}

impl Reply {
    /// The answer, with `None` or `1` from `canMove` or `canKill` read as `if` would read it.
    pub fn meaning(self) -> Answer {
        if self.question.target().is_some() && self.answer.is_value() {
            return Answer::Bool(self.answer.is_truthy());
        }
        self.answer
    }

    pub fn is_about_own_square(self) -> bool {
        self.question.target() == Some(self.piece.placed.square.coordinates())
    }

    /// Whether the assignment leaves room for this answer, even if it is not ours.
    pub fn is_free(self) -> bool {
        match (self.question, self.meaning()) {
            (Question::CanMove(to), Answer::Raised(_)) => Square::new(to).is_none(),
            (_, Answer::Bool(_) | Answer::Raised(_)) => self.is_about_own_square(),
            _ => false,
        }
    }
}

/// Puts scripts to a submission, and carries on when a call takes the process down.
pub struct Questioner<'a, S> {
    subject: &'a mut S,
    /// The sorts of call that have cost a process. They are not made again.
    lost: Vec<(Kind, Method, bool)>,
    /// Whether a call has been seen to stay stuck for all of its time.
    waited: bool,
    pub out_of_time: bool,
}

fn sort(kind: Kind, call: Call) -> (Kind, Method, bool) {
    match call {
        Call::Make(_, kind, at, _) => (kind, call.method(), Square::new(at).is_some()),
        Call::CanMove(at) => (kind, call.method(), Square::new(at).is_some()),
        _ => (kind, call.method(), true),
    }
}

impl<'a, S: Subject> Questioner<'a, S> {
    pub fn new(subject: &'a mut S) -> Self {
        Self { subject, lost: Vec::new(), waited: false, out_of_time: false }
    }

    /// One answer for each of `calls`, or `None` where the call was not made.
    pub fn run(&mut self, kind: Kind, calls: &[Call], purpose: Purpose) -> Vec<Option<Answer>> {
        let starts_script = |index: &usize| matches!(calls[*index], Call::Make(0, ..));
        let script_from = |index| (index..calls.len()).find(starts_script).unwrap_or(calls.len());
        let (mut answers, mut start) = (vec![None; calls.len()], 0);
        while start < calls.len() {
            let end = script_from(start + BATCH);
            let sent: Vec<_> = (start..end)
                .filter(|&i| self.lost.is_empty() || !self.lost.contains(&sort(kind, calls[i])))
                .collect();
            let requests = |sent: &[usize]| {
                std::iter::once(LOAD).chain(sent.iter().map(|&i| calls[i].request())).collect()
            };
            let got = self.subject.ask(requests(&sent), purpose);
            for (&index, &answer) in sent.iter().zip(got.iter().skip(1)) {
                answers[index] = Some(answer);
            }
            let last = got.len().checked_sub(2).and_then(|last| sent.get(last).copied());
            start = match (got.last(), last) {
                (Some(&Answer::Fatal(how)), Some(index)) => {
                    let own = (0..=index).rev().find(starts_script).unwrap_or(0);
                    if how == Fatal::Stuck && !self.waited {
                        let so_far = &sent[sent.partition_point(|&i| i < own)..got.len() - 1];
                        let again = self.subject.ask(requests(so_far), Purpose::Wait);
                        self.waited = matches!(again.last(), Some(Answer::Fatal(_)));
                        if !self.waited {
                            answers[index] = None;
                            start = own;
                            continue;
                        }
                    }
                    self.lost.push(sort(kind, calls[index]));
                    script_from(index + 1)
                }
                _ if got.len() > sent.len() => end,
                _ => {
                    self.out_of_time = true;
                    break;
                }
            };
        }
        answers
    }

    /// Asks each question. Questions in a row about one piece go to one object, unless `fresh`.
    ///
    /// There is no reply where a call that the question needs failed or was not made.
    pub fn ask(&mut self, kind: Kind, questions: &[(Piece, Question)], fresh: bool) -> Vec<Reply> {
        let (mut calls, mut spans, mut made) = (Vec::new(), Vec::new(), (None, 0));
        for &(piece, question) in questions {
            if fresh || made.0 != Some(piece) {
                made = (Some(piece), calls.len());
                calls.push(Call::make(0, piece));
            }
            let first = calls.len();
            calls.extend(question.calls());
            spans.push((made.1, first, calls.len() - 1));
        }
        let answers = self.run(kind, &calls, Purpose::Search);
        let returned = |index: usize| answers[index].is_some_and(Answer::is_value);
        let replies =
            questions.iter().zip(spans).filter_map(|(&(piece, question), (made, first, last))| {
                let answer =
                    answers[last].filter(|_| returned(made) && (first..last).all(returned))?;
                Some(Reply { piece, question, answer })
            });
        replies.collect()
    }
}
