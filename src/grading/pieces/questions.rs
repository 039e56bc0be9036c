//! The questions that the exam asks a chess piece, such as `canMove(3, 4)`, and their right
//! answers.

use super::{PieceCall, PieceMethod, PieceRule};
use crate::chess::{Color, Kind, Piece, PieceEdition, Placed};
use crate::grading::outcome::Check;
use crate::grading::{Answer, MADE};
use crate::square::{Coordinates, Square};

/// One thing to ask a chess piece: a getter, `canMove` or `canKill`, with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// A call of a getter: for the row, the column or the colour.
    Get(PieceCall),
    CanMove(Coordinates),
    CanKill(Piece),
    /// Calls `canKill` on this victim, and then a getter of the victim, to check that `canKill` did
    /// not change the victim.
    VictimGet(Piece, PieceCall),
}

impl Question {
    pub const GETTERS: [Self; 3] = [
        Self::Get(PieceCall::Row(0)),
        Self::Get(PieceCall::Column(0)),
        Self::Get(PieceCall::Color(0)),
    ];

    /// The calls that put this question to the piece in slot 0. The last call gives the answer.
    pub fn calls(self) -> impl Iterator<Item = PieceCall> {
        let calls = match self {
            Self::Get(getter) => [None, None, Some(getter)],
            Self::CanMove(to) => [None, None, Some(PieceCall::CanMove(to))],
            Self::CanKill(victim) => {
                [None, Some(PieceCall::make(1, victim)), Some(PieceCall::CanKill)]
            }
            Self::VictimGet(victim, getter) => {
                [Some(PieceCall::make(1, victim)), Some(PieceCall::CanKill), Some(getter)]
            }
        };
        calls.into_iter().flatten()
    }

    /// A complete script that constructs `piece` and then asks it this question.
    pub fn script(self, piece: Piece) -> Vec<PieceCall> {
        std::iter::once(PieceCall::make(0, piece)).chain(self.calls()).collect()
    }

    /// The method that this question tests.
    pub fn method(self) -> PieceMethod {
        match self {
            Self::Get(getter) => getter.method(),
            Self::CanMove(to) => PieceCall::CanMove(to).method(),
            Self::CanKill(_) | Self::VictimGet(..) => PieceCall::CanKill.method(),
        }
    }

    /// The square that a `canMove` question asks about, or the victim's square for `canKill`.
    pub fn target(self) -> Option<Coordinates> {
        match self {
            Self::CanMove(to) => Some(to),
            Self::CanKill(victim) => Some(victim.placed.square.coordinates()),
            _ => None,
        }
    }

    /// Whether the question's target is the square that the piece itself stands on. The assignment
    /// does not specify the answer in that case.
    pub fn is_about_own_square(self, piece: Piece) -> bool {
        self.target() == Some(piece.placed.square.coordinates())
    }

    /// Whether the question's target square is off the board. The assignment allows an exception in
    /// that case.
    pub fn is_off_the_board(self) -> bool {
        self.target().is_some_and(|to| Square::new(to).is_none())
    }

    /// The piece that is passed to `canKill`, if the question calls `canKill`.
    pub fn victim(self) -> Option<Piece> {
        match self {
            Self::CanKill(victim) | Self::VictimGet(victim, _) => Some(victim),
            Self::Get(_) | Self::CanMove(_) => None,
        }
    }

    /// The rule that this question tests.
    pub fn rule(self, piece: Piece) -> PieceRule {
        match self {
            _ if self.is_off_the_board() => PieceRule::OffBoard,
            Self::CanMove(_) => PieceRule::Moves(piece.kind),
            Self::CanKill(victim) if victim.placed.color == piece.placed.color => {
                PieceRule::OwnColor
            }
            Self::CanKill(_) => PieceRule::Kills(piece.kind),
            Self::Get(_) | Self::VictimGet(..) => PieceRule::NoSideEffects,
        }
    }

    /// The right answer to this question, according to the reference implementation.
    pub fn answer(self, piece: Piece, edition: PieceEdition) -> Answer {
        let get = |Piece { placed, .. }, getter| match getter {
            PieceCall::Row(_) => Answer::Number(placed.square.row()),
            PieceCall::Column(_) => Answer::Number(placed.square.column()),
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

/// A question that the exam asked a student's piece, and the piece's answer.
#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub piece: Piece,
    pub question: Question,
    pub answer: Answer,
}

impl Reply {
    /// The answer, with any return value of `canMove` or `canKill` converted to a boolean. For
    /// example, `None` becomes false and `1` becomes true.
    pub fn meaning(self) -> Answer {
        if self.question.target().is_some() && self.answer.is_value() {
            return Answer::Bool(self.answer.is_truthy());
        }
        self.answer
    }

    pub fn is_about_own_square(self) -> bool {
        self.question.is_about_own_square(self.piece)
    }

    /// Whether the assignment allows this answer even if the reference implementation gives
    /// another. Examples are an exception for a square off the board, and true for the piece's own
    /// square.
    pub fn is_unspecified(self) -> bool {
        match (self.question, self.meaning()) {
            (Question::CanMove(_), Answer::Raised(_)) if self.question.is_off_the_board() => true,
            (_, Answer::Bool(_) | Answer::Raised(_)) => self.is_about_own_square(),
            _ => false,
        }
    }
}

/// Which phase of the exam is running: the core checks or the wider search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The core checks: a few placements of each kind of piece. They try every rule, and always run
    /// in full.
    Core,
    /// The wider search: all other placements of each piece, until the time limit.
    Wider,
}

/// Lists every piece of one kind: both colours on all 64 squares.
pub fn list_pieces(kind: Kind) -> impl Iterator<Item = Piece> + Clone {
    let on = move |color| {
        Square::all().map(move |square| Piece { kind, placed: Placed { square, color } })
    };
    on(Color::White).chain(on(Color::Black))
}

impl Scope {
    /// Whether this phase of the exam tests a piece with this square and colour. The core checks
    /// use three squares for each colour: one on the pawn's starting row, one on the pawn's last
    /// row, and one in the open. From the two open squares, a knight reaches every edge.
    pub fn has(self, Piece { placed, .. }: Piece) -> bool {
        let is_core = matches!(
            (placed.square.coordinates(), placed.color),
            ((1, 0) | (2, 5) | (7, 7), Color::White) | ((0, 0) | (5, 2) | (6, 7), Color::Black)
        );
        is_core == (self == Self::Core)
    }

    /// Lists the squares off the board that this phase of the exam passes to a constructor.
    pub fn list_invalid_squares(self) -> impl Iterator<Item = Coordinates> {
        let is_core = |at| matches!(at, (-1 | 8, 0) | (0, -1 | 8));
        list_off_board_squares().filter(move |&at| is_core(at) == (self == Self::Core))
    }

    /// Lists the squares to pass to `canMove`: all 64, and some off the board. The core checks use
    /// an off-board square only if it is near the piece or in line with it.
    pub fn list_targets(self, piece: Piece) -> impl Iterator<Item = Coordinates> {
        let outside =
            list_off_board_squares().filter(move |&to| self == Self::Wider || is_near(piece, to));
        Square::all().map(Square::coordinates).chain(outside)
    }

    /// Whether this phase of the exam calls `piece.canKill(victim)`. The core checks try an
    /// opponent only if it is near the piece or in line with it. They try a victim of the piece's
    /// own colour only on a square where an opponent could be killed.
    pub fn has_victim(self, piece: Piece, victim: Placed) -> bool {
        let opponent = Placed { color: piece.placed.color.other(), ..victim };
        self == Self::Wider
            || victim == opponent && is_near(piece, victim.square.coordinates())
            || piece.can_kill(opponent)
    }
}

/// Lists the core checks for one kind of piece, with their right answers. Each script asks a new
/// piece one question. The pieces passed to `canKill` are of the same kind.
pub fn list_checks(kind: Kind, edition: PieceEdition) -> Vec<Check> {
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
                getters: Vec::new(),
                answers: script[1..].iter().map(|_| MADE).chain([right]).collect(),
                script: script.into_iter().map(PieceCall::request).collect(),
                refusal: (right == Answer::Bool(false) && has_one_reason(piece, question, edition))
                    .then_some(refusal),
            });
        }
    }
    checks
}

/// Whether a question whose right answer is false has only one reason to be false. A move off the
/// board qualifies only if the piece could make that move on a board without edges.
fn has_one_reason(piece: Piece, question: Question, edition: PieceEdition) -> bool {
    !question.is_off_the_board()
        || question.target().is_some_and(|to| piece.has_step_to(to, edition))
}

/// Whether a square is at most two squares from a piece, or on its row, column or diagonals.
fn is_near(piece: Piece, to: Coordinates) -> bool {
    let (row, column) = piece.placed.square.coordinates();
    let (rows, columns) = (to.0.abs_diff(row), to.1.abs_diff(column));
    rows.max(columns) <= 2 || rows.min(columns) == 0 || rows == columns
}

/// Lists the off-board squares to try: a border two squares wide, which is as far as a knight
/// jumps, and a few squares far away.
fn list_off_board_squares() -> impl Iterator<Item = Coordinates> + Clone {
    let margin = [0, 1, 2, 3, 4, 5, 6, 7, -1, 8, -2, 9];
    let area = margin.into_iter().flat_map(move |row| margin.map(|column| (row, column)));
    area.filter(|&at| Square::new(at).is_none()).chain([(100, 0), (0, -100), (100, 100)])
}
