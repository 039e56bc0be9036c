//! Follows a script on a correct board, and says where the answers depart from it.

use super::script::{Action, BOARDS, Call, Method};
use crate::fboard::{Attempt, Move, Position, Refusal, Side, State};
use crate::grading::{Answer, Fatal};
use crate::square::{Square, SquareSet};

/// The parts of the assignment that calls can test. The Python package words and weighs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "`boardwork rules` describes them")]
pub enum Rule {
    Start,
    Moves(Side),
    NoTurns,
    BoardUpdates,
    Occupied,
    OwnPiece,
    OffBoardTarget,
    OffBoardSource,
    Wins(Side),
    GameOver,
    NoSideEffects,
    ReturnValues,
    Independent,
}

impl Rule {
    pub(super) const ALL: [Self; 15] = [
        Self::Start,
        Self::Moves(Side::X),
        Self::Moves(Side::O),
        Self::NoTurns,
        Self::BoardUpdates,
        Self::Occupied,
        Self::OwnPiece,
        Self::OffBoardTarget,
        Self::OffBoardSource,
        Self::Wins(Side::X),
        Self::Wins(Side::O),
        Self::GameOver,
        Self::NoSideEffects,
        Self::ReturnValues,
        Self::Independent,
    ];

    /// What users call the rule.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Moves(Side::X) => "x-moves",
            Self::Moves(Side::O) => "o-moves",
            Self::NoTurns => "no-turns",
            Self::BoardUpdates => "board-updates",
            Self::Occupied => "occupied",
            Self::OwnPiece => "o-source",
            Self::OffBoardTarget => "off-board-target",
            Self::OffBoardSource => "off-board-source",
            Self::Wins(Side::X) => "x-wins",
            Self::Wins(Side::O) => "o-wins",
            Self::GameOver => "game-over",
            Self::NoSideEffects => "no-side-effects",
            Self::ReturnValues => "return-values",
            Self::Independent => "independent-boards",
        }
    }

    fn for_refusal(refusal: Refusal, side: Side) -> Self {
        match refusal {
            Refusal::GameOver => Self::GameOver,
            Refusal::SourceOffBoard => Self::OffBoardSource,
            Refusal::TargetOffBoard => Self::OffBoardTarget,
            Refusal::NoPiece => Self::OwnPiece,
            Refusal::NotDiagonal | Refusal::Backwards => Self::Moves(side),
            Refusal::Occupied => Self::Occupied,
        }
    }

    fn for_state(state: State) -> Option<Self> {
        match state {
            State::Unfinished => None,
            State::XWon => Some(Self::Wins(Side::X)),
            State::OWon => Some(Self::Wins(Side::O)),
        }
    }
}

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    pub(super) fn is_misjudgement(self) -> bool {
        matches!(self, Self::Refused | Self::Accepted | Self::State(_))
    }
}

/// What a correct class does on a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// It makes a board.
    Board,
    /// It makes this move.
    Move(Move),
    /// It refuses, for this reason.
    Refusal(Refusal),
    /// It reports this state.
    State(State),
}

/// A correct board, with as much of its past as explains a typical fault.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub position: Position,
    /// By side: the squares that it was the last to leave.
    left: [SquareSet; 2],
    pub last_move: Option<Move>,
}

/// A call, the correct board just before it, and what that board does.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub call: Call,
    pub board: Board,
    pub expected: Expected,
}

impl Step {
    /// Whether later calls depend on this one.
    pub fn builds(self) -> bool {
        matches!(self.expected, Expected::Board | Expected::Move(_))
    }

    /// The rule that this call tests.
    pub fn rule(self) -> Rule {
        match (self.expected, self.call.method()) {
            (Expected::Move(step), _) => Rule::for_state(self.board.position.after(step).state())
                .unwrap_or(Rule::Moves(step.side)),
            (Expected::Refusal(why), Method::Move(side)) => Rule::for_refusal(why, side),
            (Expected::State(state), _) => match (Rule::for_state(state), self.board.last_move) {
                (Some(rule), _) => rule,
                (None, Some(_)) => Rule::Wins(Side::O),
                (None, None) => Rule::ReturnValues,
            },
            _ => Rule::Start,
        }
    }

    /// A second rule that this call tests. A fault there would explain a mistake here.
    pub fn overlap(self) -> Option<Rule> {
        match (self.expected, self.call.action, self.rule()) {
            (Expected::Move(step), _, Rule::Wins(_)) => Some(Rule::Moves(step.side)),
            (
                _,
                Action::Move(Attempt::X(to) | Attempt::O(_, to)),
                Rule::OffBoardSource | Rule::GameOver,
            ) if Square::new(to).is_none() => Some(Rule::OffBoardTarget),
            (_, Action::Move(Attempt::O(from, _)), Rule::GameOver)
                if Square::new(from).is_none() =>
            {
                Some(Rule::OffBoardSource)
            }
            _ => None,
        }
    }

    /// Whether this is an illegal move to a square that a piece has left. If that square was not
    /// cleared, the move is refused for the wrong reason.
    pub fn is_refusable_by_luck(self) -> bool {
        let Action::Move(Attempt::X(to) | Attempt::O(_, to)) = self.call.action else {
            return false;
        };
        let left = self.board.left[0] | self.board.left[1];
        !self.builds() && Square::new(to).is_some_and(|to| left.contains(to))
    }

    /// By side: whether the answer depends on an empty square that it left, and may not have cleared.
    pub fn trail(self) -> [bool; 2] {
        let Board { position, left, .. } = self.board;
        let squares = match (self.expected, self.call.action) {
            (Expected::Move(step), _) => SquareSet::EMPTY.with(step.to),
            (Expected::Refusal(Refusal::NoPiece), Action::Move(Attempt::O(from, _))) => {
                SquareSet::of(&[from])
            }
            (Expected::State(State::Unfinished), _) => position.targets(Side::X, position.x()),
            _ => SquareSet::EMPTY,
        };
        left.map(|left| !(left & squares).is_empty())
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
pub struct Referee {
    /// The student's start, even if it is wrong, so that the other rules can still be tried.
    pub start: Position,
    pub dialect: Dialect,
}

impl Referee {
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
