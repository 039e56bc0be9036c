//! Follows a script on a correct board, and says where the answers depart from it.

use super::call::{Action, BOARDS, Call, Method};
use super::rule::Rule;
use super::step::{Board, Expected, Step};
use crate::fboard::{Position, Side, State};
use crate::grading::{Answer, Fatal};
use crate::square::SquareSet;

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Symptom {
    /// A legal move was refused.
    Refused,
    /// An illegal move was accepted.
    Accepted,
    /// The state was this one, wrongly.
    State(State),
    /// The value was not one that the method may return.
    Value,
    /// An exception, by [`Answer::Raised`].
    Raised(u8),
    /// The process was lost.
    Fatal(Fatal),
}

impl Symptom {
    /// Whether the call gave a proper answer, only the wrong one.
    pub(crate) fn is_misjudgement(self) -> bool {
        matches!(self, Self::Refused | Self::Accepted | Self::State(_))
    }
}

/// A wrong answer.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    /// The call's place in its script.
    pub index: usize,
    pub step: Step,
    pub answer: Answer,
    pub rule: Rule,
    pub symptom: Symptom,
    /// Whether the student's board may now differ from ours, so that later answers mean nothing.
    pub derails: bool,
}

impl Mistake {
    /// What makes two mistakes the same fault.
    pub fn signature(&self) -> (Rule, Method, Symptom) {
        (self.rule, self.step.call.method(), self.symptom)
    }
}

/// How a class words its answers, so that a wrong word costs only the rule about return values.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// By side: what its method returns for a legal move.
    pub yes: [Answer; 2],
    /// By side: what its method returns for an illegal one.
    pub no: [Answer; 2],
    /// The state of a new board.
    pub unfinished: Answer,
}

impl Dialect {
    pub const CORRECT: Self = Self {
        yes: [Answer::Bool(true); 2],
        no: [Answer::Bool(false); 2],
        unfinished: Answer::State(State::Unfinished),
    };

    /// Whether `answer` says that the move was made, if that can be told.
    pub fn read(&self, side: Side, answer: Answer) -> Option<bool> {
        let (yes, no) = (self.yes[side as usize], self.no[side as usize]);
        match answer {
            Answer::Bool(made) => Some(made),
            _ if !answer.is_value() => None,
            _ if yes == no => Some(answer.is_truthy()),
            _ => (answer == yes || answer == no).then_some(answer == yes),
        }
    }
}

/// The standard that answers are held to.
#[derive(Clone, Copy, Debug)]
pub struct Oracle {
    /// The student's start, even if it is wrong, so that the other rules can still be tried.
    pub start: Position,
    pub dialect: Dialect,
}

impl Oracle {
    /// What a correct class does at each call.
    pub fn follow<'a>(&self, script: &'a [Call]) -> impl Iterator<Item = Step> + use<'a> {
        let new = Board { position: self.start, left: [SquareSet::EMPTY; 2], last_move: None };
        let mut boards = [new; BOARDS];
        script.iter().map(move |&call| {
            let slot = &mut boards[usize::from(call.board) % BOARDS];
            let board = if call.action == Action::New { new } else { *slot };
            let expected = match call.action {
                Action::New => Expected::Board,
                Action::State => Expected::State(board.position.state()),
                Action::Move(attempt) => {
                    board.position.check(attempt).map_or_else(Expected::Refusal, Expected::Move)
                }
            };
            *slot = board;
            if let Expected::Move(step) = expected {
                slot.position = board.position.after(step);
                slot.left = board.left.map(|left| left.without(step.to));
                slot.left[step.side as usize] = slot.left[step.side as usize].with(step.from);
                slot.last_move = Some(step);
            }
            Step { call, board, expected }
        })
    }

    /// The mistakes up to the first that derails. `right` hears of each call that did its job.
    pub fn judge(
        &self,
        script: &[Call],
        answers: &[Answer],
        mut right: impl FnMut(Step),
    ) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for (index, (step, &answer)) in self.follow(script).zip(answers).enumerate() {
            let mut note = |rule, symptom, derails| {
                mistakes.push(Mistake { index, step, answer, rule, symptom, derails });
                derails
            };
            let derailed = match (answer, step.expected, step.call.method()) {
                (Answer::Fatal(how), ..) => note(step.rule(), Symptom::Fatal(how), true),
                (Answer::Raised(kind), ..) => {
                    note(step.rule(), Symptom::Raised(kind), step.builds())
                }
                (_, expected, Method::Move(side)) => {
                    let legal = matches!(expected, Expected::Move(_));
                    let mut made = self.dialect.read(side, answer);
                    if !matches!(answer, Answer::Bool(_)) {
                        note(Rule::ReturnValues, Symptom::Value, false);
                        // A forgotten `return` is common after a win. The state will tell.
                        made = made.filter(|_| !matches!(step.rule(), Rule::Wins(_)));
                    }
                    if made.is_none_or(|made| made == legal) {
                        right(step);
                        continue;
                    }
                    note(
                        step.rule(),
                        if legal { Symptom::Refused } else { Symptom::Accepted },
                        true,
                    )
                }
                (Answer::State(said), Expected::State(state), _) if said != state => {
                    let rule = Rule::for_state(state).or(Rule::for_state(said));
                    let rule = step.board.last_move.and(rule).unwrap_or(Rule::Start);
                    note(rule, Symptom::State(said), true)
                }
                (Answer::State(_), ..) | (_, Expected::Board, _) => {
                    right(step);
                    false
                }
                (_, Expected::State(state), _) => match Rule::for_state(state) {
                    Some(rule) if matches!(self.dialect.unfinished, Answer::State(_)) => {
                        note(rule, Symptom::Value, false)
                    }
                    _ => note(Rule::ReturnValues, Symptom::Value, false),
                },
                _ => false,
            };
            if derailed {
                break;
            }
        }
        mistakes
    }
}
