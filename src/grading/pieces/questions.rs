//! Questions about a piece, and their right answers.

use super::{Call, Method, Rule};
use crate::chess::{Color, Edition, Kind, Piece, Placed};
use crate::grading::outcome::Check;
use crate::grading::{Answer, MADE};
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

    /// The assignment leaves the answer to such a question open.
    pub fn is_about_own_square(self, piece: Piece) -> bool {
        self.target() == Some(piece.placed.square.coordinates())
    }

    /// The assignment lets such a question raise an exception.
    pub fn is_off_the_board(self) -> bool {
        self.target().is_some_and(|to| Square::new(to).is_none())
    }

    /// The other piece that it needs.
    pub fn victim(self) -> Option<Piece> {
        match self {
            Self::CanKill(victim) | Self::VictimGet(victim, _) => Some(victim),
            Self::Get(_) | Self::CanMove(_) => None,
        }
    }

    /// The rule that it tests.
    pub fn rule(self, piece: Piece) -> Rule {
        match self {
            _ if self.is_off_the_board() => Rule::OffBoard,
            Self::CanMove(_) => Rule::Moves(piece.kind),
            Self::CanKill(victim) if victim.placed.color == piece.placed.color => Rule::OwnColor,
            Self::CanKill(_) => Rule::Kills(piece.kind),
            Self::Get(_) | Self::VictimGet(..) => Rule::NoSideEffects,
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
        self.question.is_about_own_square(self.piece)
    }

    /// Whether the assignment leaves room for this answer, even if it is not ours.
    pub fn is_unspecified(self) -> bool {
        match (self.question, self.meaning()) {
            (Question::CanMove(_), Answer::Raised(_)) if self.question.is_off_the_board() => true,
            (_, Answer::Bool(_) | Answer::Raised(_)) => self.is_about_own_square(),
            _ => false,
        }
    }
}

/// How much to ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A few pieces of each kind. This tries every rule, and always runs in full.
    Core,
    /// All the others, for as long as time allows.
    Wider,
}

/// Each piece of a kind.
pub fn list_pieces(kind: Kind) -> impl Iterator<Item = Piece> + Clone {
    let on = move |color| {
        Square::all().map(move |square| Piece { kind, placed: Placed { square, color } })
    };
    on(Color::White).chain(on(Color::Black))
}

impl Scope {
    /// The core has each colour's pawn on its starting row and on its last, and pieces in the open
    /// from which a knight reaches every edge.
    pub fn has(self, Piece { placed, .. }: Piece) -> bool {
        let is_core = matches!(
            (placed.square.coordinates(), placed.color),
            ((1, 0) | (2, 5) | (7, 7), Color::White) | ((0, 0) | (5, 2) | (6, 7), Color::Black)
        );
        is_core == (self == Self::Core)
    }

    /// The squares off the board to give to a constructor.
    pub fn list_invalid_squares(self) -> impl Iterator<Item = Coordinates> {
        let is_core = |at| matches!(at, (-1 | 8, 0) | (0, -1 | 8));
        list_off_board_squares().filter(move |&at| is_core(at) == (self == Self::Core))
    }

    /// The squares to ask `canMove` about. Off the board, the core keeps near the piece.
    pub fn list_targets(self, piece: Piece) -> impl Iterator<Item = Coordinates> {
        let outside =
            list_off_board_squares().filter(move |&to| self == Self::Wider || is_near(piece, to));
        Square::all().map(Square::coordinates).chain(outside)
    }

    /// Whether to ask `canKill` about a victim. The core asks about an opponent only near the
    /// piece, and about one of its own colour only where it could kill an opponent.
    pub fn has_victim(self, piece: Piece, victim: Placed) -> bool {
        let opponent = Placed { color: piece.placed.color.other(), ..victim };
        self == Self::Wider
            || victim == opponent && is_near(piece, victim.square.coordinates())
            || piece.can_kill(opponent)
    }
}

/// The core's questions for one kind, each put to a new piece, with its own kind as the victims.
pub fn list_checks(kind: Kind, edition: Edition) -> Vec<Check> {
    let all = list_pieces(kind).filter(|piece| piece.may_exist(edition));
    let mut checks = Vec::new();
    for piece in all.clone().filter(|&piece| Scope::Core.has(piece)) {
        let kills = all
            .clone()
            .filter(|victim| Scope::Core.has_victim(piece, victim.placed))
            .map(Question::CanKill);
        let questions = Scope::Core.list_targets(piece).map(Question::CanMove).chain(kills);
        for question in questions.chain(Question::GETTERS) {
            let (script, right) = (question.script(piece), question.answer(piece, edition));
            let refusal = (script.len() - 1, question.rule(piece).name());
            checks.push(Check {
                answers: script[1..].iter().map(|_| MADE).chain([right]).collect(),
                script: script.into_iter().map(Call::request).collect(),
                refusal: (right == Answer::Bool(false) && has_one_reason(piece, question, edition))
                    .then_some(refusal),
            });
        }
    }
    checks
}

/// A square off the board is refused for that reason alone only if it is one of the piece's steps.
fn has_one_reason(piece: Piece, question: Question, edition: Edition) -> bool {
    !question.is_off_the_board()
        || question.target().is_some_and(|to| piece.has_step_to(to, edition))
}

/// Whether a square is within two of a piece, or on one of its lines.
fn is_near(piece: Piece, to: Coordinates) -> bool {
    let (row, column) = piece.placed.square.coordinates();
    let (rows, columns) = (to.0.abs_diff(row), to.1.abs_diff(column));
    rows.max(columns) <= 2 || rows.min(columns) == 0 || rows == columns
}

/// A margin as wide as a knight's move, and a few squares far away.
fn list_off_board_squares() -> impl Iterator<Item = Coordinates> + Clone {
    let margin = [0, 1, 2, 3, 4, 5, 6, 7, -1, 8, -2, 9];
    let area = margin.into_iter().flat_map(move |row| margin.map(|column| (row, column)));
    area.filter(|&at| Square::new(at).is_none()).chain([(100, 0), (0, -100), (100, 100)])
}
