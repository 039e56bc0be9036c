//! The seeded faults for the chess pieces: bugs that a student's own tests should catch.

use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::PieceCall;
use super::questions::Question;
use crate::chess::{Color, Kind, Piece, PieceEdition, Placed};
use crate::grading::seeds::{SeedSet, SeededAnswers, clamp_coordinates};
use crate::grading::{Answer, Operation};
use crate::square::{Coordinates, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
enum PieceSeed {
    #[strum(to_string = "a bishop can move along a row or a column")]
    BishopMovesStraight,
    #[strum(
        to_string = "a bishop cannot move so that its row rises as its column falls, or the reverse"
    )]
    BishopMissesADiagonal,
    #[strum(to_string = "a bishop can kill an opponent that it cannot reach")]
    BishopKillsAnywhere,
    #[strum(to_string = "a bishop can kill a piece of its own colour")]
    BishopKillsItsOwn,
    #[strum(to_string = "a knight can make too long a jump, such as three squares by one")]
    KnightMovesTooFar,
    #[strum(to_string = "a knight cannot jump two columns and one row")]
    KnightMissesWideMoves,
    #[strum(to_string = "a knight cannot kill at all")]
    KnightNeverKills,
    #[strum(to_string = "a knight can kill a piece of its own colour")]
    KnightKillsItsOwn,
    #[strum(to_string = "a rook can move diagonally")]
    RookMovesDiagonally,
    #[strum(to_string = "a rook cannot move along its column")]
    RookMissesItsColumn,
    #[strum(to_string = "a rook can kill a piece of its own colour")]
    RookKillsItsOwn,
    #[strum(to_string = "a queen can move to any square")]
    QueenMovesAnywhere,
    #[strum(to_string = "a queen cannot move diagonally")]
    QueenMissesDiagonals,
    #[strum(to_string = "a queen cannot move along a row or a column")]
    QueenMissesStraightMoves,
    #[strum(to_string = "a queen can kill a piece of its own colour")]
    QueenKillsItsOwn,
    #[strum(to_string = "a black pawn moves the wrong way")]
    BlackPawnMovesUp,
    #[strum(to_string = "a white pawn can move backwards")]
    WhitePawnMovesBack,
    #[strum(to_string = "a pawn can move two squares when it should not")]
    PawnMovesTwo,
    #[strum(to_string = "a pawn on its starting row cannot move two squares")]
    PawnMissesItsLeap,
    #[strum(to_string = "a pawn can move diagonally without killing")]
    PawnMovesDiagonally,
    #[strum(to_string = "a pawn can kill the piece straight ahead of it")]
    PawnKillsStraight,
    #[strum(to_string = "a pawn cannot kill at all")]
    PawnNeverKills,
    #[strum(to_string = "a pawn can kill a piece of its own colour")]
    PawnKillsItsOwn,
    #[strum(to_string = "a king can move two squares")]
    KingMovesTwo,
    #[strum(to_string = "a king cannot move diagonally")]
    KingMissesDiagonals,
    #[strum(to_string = "a king can kill a piece of its own colour")]
    KingKillsItsOwn,
    #[strum(to_string = "a piece can make its usual move to a row or column below 0")]
    MovesBelowZero,
    #[strum(to_string = "a piece can make its usual move to a row or column above 7")]
    MovesPastSeven,
    #[strum(to_string = "getRow and getColumn give each other's answer")]
    RowAndColumnSwapped,
    #[strum(to_string = "a piece says that it has the other colour")]
    WrongColor,
}

impl PieceSeed {
    fn is_in(self, edition: PieceEdition) -> bool {
        match self {
            Self::KingMovesTwo | Self::KingMissesDiagonals | Self::KingKillsItsOwn => {
                edition.requires(Kind::King)
            }
            Self::PawnMissesItsLeap => edition.has_double_step,
            _ => true,
        }
    }

    /// The answer of a piece with this seeded fault, or `None` if the fault does not affect the
    /// question. The answer may happen to equal the right one.
    fn answer(self, piece: Piece, question: Question, seeds: &PieceSeeds) -> Option<Answer> {
        let Placed { square, color } = piece.placed;
        match (self, question) {
            (Self::RowAndColumnSwapped, Question::Get(PieceCall::Row(_))) => {
                Some(Answer::Number(square.column()))
            }
            (Self::RowAndColumnSwapped, Question::Get(PieceCall::Column(_))) => {
                Some(Answer::Number(square.row()))
            }
            (Self::WrongColor, Question::Get(PieceCall::Color(_))) => {
                Some(Answer::Color(color.other()))
            }
            (_, Question::CanMove(to)) => match Square::new(to) {
                Some(to) => self.answer_can_move(piece, to),
                None => self.leaves_the_board(to).then(|| piece.has_step_to(to, seeds.edition)),
            }
            .map(Answer::Bool),
            (_, Question::CanKill(victim)) => {
                self.answer_can_kill(piece, victim.placed, &seeds.shared).map(Answer::Bool)
            }
            _ => None,
        }
    }

    /// Whether this fault removes the only bounds check that refuses a square.
    fn leaves_the_board(self, (row, column): Coordinates) -> bool {
        match self {
            Self::MovesBelowZero => row.max(column) <= 7,
            Self::MovesPastSeven => row.min(column) >= 0,
            _ => false,
        }
    }

    fn answer_can_move(self, piece: Piece, to: Square) -> Option<bool> {
        let (rows, columns) = piece.placed.square.step_to(to);
        let (ahead, aside) = piece.step_to(to.coordinates());
        let (is_diagonal, is_straight) = (ahead.abs() == aside, ahead == 0 || aside == 0);
        let is_black = piece.placed.color == Color::Black;
        let (accepts, refuses) =
            (|when: bool| when.then_some(true), |when: bool| when.then_some(false));
        match (self, piece.kind) {
            (Self::BishopMovesStraight, Kind::Bishop) => accepts(is_straight),
            (Self::BishopMissesADiagonal, Kind::Bishop) => refuses(rows != columns),
            (Self::KnightMovesTooFar, Kind::Knight) => {
                accepts(ahead.abs().min(aside) > 0 && ahead.abs() + aside > 3 && !is_diagonal)
            }
            (Self::KnightMissesWideMoves, Kind::Knight) => refuses(aside == 2),
            (Self::RookMovesDiagonally, Kind::Rook) => accepts(is_diagonal),
            (Self::RookMissesItsColumn, Kind::Rook) => refuses(aside == 0),
            (Self::QueenMovesAnywhere, Kind::Queen) => accepts(true),
            (Self::QueenMissesDiagonals, Kind::Queen) | (Self::KingMissesDiagonals, Kind::King) => {
                refuses(is_diagonal)
            }
            (Self::QueenMissesStraightMoves, Kind::Queen) => refuses(is_straight),
            (Self::BlackPawnMovesUp, Kind::Pawn) if is_black => Some((rows, columns) == (1, 0)),
            (Self::WhitePawnMovesBack, Kind::Pawn) => {
                accepts(!is_black && (ahead, aside) == (-1, 0))
            }
            (Self::PawnMovesTwo, Kind::Pawn) => accepts((ahead, aside) == (2, 0)),
            (Self::PawnMissesItsLeap, Kind::Pawn) => refuses(ahead == 2),
            (Self::PawnMovesDiagonally, Kind::Pawn) => accepts((ahead, aside) == (1, 1)),
            (Self::KingMovesTwo, Kind::King) => accepts(ahead.abs().max(aside) == 2),
            _ => None,
        }
    }

    /// The piece that this fault lets kill its own colour, if it is such a fault.
    fn find_piece_without_color_check(self) -> Option<Kind> {
        match self {
            Self::BishopKillsItsOwn => Some(Kind::Bishop),
            Self::KnightKillsItsOwn => Some(Kind::Knight),
            Self::RookKillsItsOwn => Some(Kind::Rook),
            Self::QueenKillsItsOwn => Some(Kind::Queen),
            Self::PawnKillsItsOwn => Some(Kind::Pawn),
            Self::KingKillsItsOwn => Some(Kind::King),
            _ => None,
        }
    }

    fn answer_can_kill(self, piece: Piece, victim: Placed, shared: &SharedCode) -> Option<bool> {
        let opponent = Placed { color: piece.placed.color.other(), ..victim };
        let runs_code_of = |kind, groups: &[Vec<Kind>]| {
            kind == piece.kind
                || groups.iter().any(|group| group.contains(&kind) && group.contains(&piece.kind))
        };
        if let Some(kind) = self.find_piece_without_color_check() {
            return runs_code_of(kind, &shared.color_check).then(|| piece.can_kill(opponent));
        }
        match (self, piece.kind) {
            _ if victim != opponent => None,
            (Self::BishopKillsAnywhere, _) => {
                runs_code_of(Kind::Bishop, &shared.can_kill).then_some(true)
            }
            (Self::KnightNeverKills, _) => {
                runs_code_of(Kind::Knight, &shared.can_kill).then_some(false)
            }
            (Self::PawnNeverKills, Kind::Pawn) => Some(false),
            (Self::PawnKillsStraight, Kind::Pawn) => {
                (piece.step_to(victim.square.coordinates()) == (1, 0)).then_some(true)
            }
            (_, Kind::Pawn) => None,
            // Every piece but the pawn kills wherever it can move, so a fault in `canMove` also
            // affects `canKill`.
            _ => self.answer_can_move(piece, victim.square),
        }
    }
}

/// The groups of the student's pieces that run the same code. A mistake in that code is a mistake in
/// every piece of the group, so a test of any one of them catches it.
#[derive(Default)]
pub struct SharedCode {
    /// The pieces with the same `canKill` method.
    pub can_kill: Vec<Vec<Kind>>,
    /// The pieces whose `canKill` compares the colours in the same method.
    pub color_check: Vec<Vec<Kind>>,
}

/// The seeded faults for one edition of the chess pieces. The arguments of a lookup are the piece's
/// kind, row, column and colour. `canMove` adds the target square, and `canKill` adds the victim's
/// square and colour.
pub struct PieceSeeds {
    edition: PieceEdition,
    shared: SharedCode,
    faults: Vec<PieceSeed>,
}

impl PieceSeeds {
    /// Selects the seeded faults that are clearly wrong in this edition.
    pub fn new(edition: PieceEdition, shared: SharedCode) -> Self {
        let faults = PieceSeed::iter().filter(|fault| fault.is_in(edition)).collect();
        Self { edition, shared, faults }
    }

    fn find_answers(&self, operation: Operation, arguments: &[i32]) -> Option<SeededAnswers> {
        let (&kind, rest) = arguments.split_first()?;
        let kind = Kind::iter().find(|&candidate| candidate as i32 == kind)?;
        let piece = Piece { kind, placed: parse_placed(rest.get(..3)?)? };
        let question = match (operation, &rest[3..]) {
            (Operation::GetRow, []) => Question::Get(PieceCall::Row(0)),
            (Operation::GetColumn, []) => Question::Get(PieceCall::Column(0)),
            (Operation::GetColor, []) => Question::Get(PieceCall::Color(0)),
            (Operation::CanMove, &[row, column]) => {
                Question::CanMove(clamp_coordinates(row, column))
            }
            (Operation::CanKill, victim) => {
                Question::CanKill(Piece { kind, placed: parse_placed(victim)? })
            }
            _ => return None,
        };
        if question.is_about_own_square(piece) || !piece.may_exist(self.edition) {
            return None;
        }
        let right = question.answer(piece, self.edition);
        let answers = self.faults.iter().map(|fault| fault.answer(piece, question, self));
        let numbered = answers.enumerate().filter_map(|(number, answer)| Some((number, answer?)));
        // Off the board, a test may expect an exception. Without the bounds check there is none.
        let is_noticeable = |answer| answer != right || question.is_off_the_board();
        let is_getter = matches!(question, Question::Get(_));
        Some(SeededAnswers {
            may_raise: question.is_off_the_board()
                || is_getter && piece.may_be_refused(self.edition),
            by_fault: numbered.filter(|&(_, answer)| is_noticeable(answer)).collect(),
            ..SeededAnswers::new(operation, arguments, Some(right))
        })
    }
}

fn parse_placed(numbers: &[i32]) -> Option<Placed> {
    let &[row, column, color] = numbers else { return None };
    let color = Color::BOTH.into_iter().find(|&candidate| candidate as i32 == color)?;
    Some(Placed { square: Square::new(clamp_coordinates(row, column))?, color })
}

impl SeedSet for PieceSeeds {
    fn descriptions(&self) -> Vec<&'static str> {
        self.faults.iter().map(Into::into).collect()
    }

    fn list_faults_in_getters(&self) -> Vec<usize> {
        let getters = [PieceSeed::RowAndColumnSwapped, PieceSeed::WrongColor];
        (0..self.faults.len()).filter(|&number| getters.contains(&self.faults[number])).collect()
    }

    /// Many tests loop over the whole board. So a lookup for one target square returns the answers
    /// for all 64 target squares.
    fn list_answers(&mut self, operation: Operation, arguments: &[i32]) -> Vec<SeededAnswers> {
        let questions = match arguments.split_at_checked(4) {
            Some((piece, [0..8, 0..8, color @ ..])) => Square::all()
                .map(|to| [piece, &[to.row().into(), to.column().into()], color].concat())
                .collect(),
            _ => vec![arguments.to_vec()],
        };
        questions.iter().filter_map(|question| self.find_answers(operation, question)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_seeded_fault_changes_a_diagonal_rook_move() {
        let mut seeds = PieceSeeds::new(PieceEdition::DEFAULT, SharedCode::default());
        let call = [9, 3, 0, 0, 1, 1, 1];
        let answers =
            seeds.look_up(&call).into_iter().find(|answers| answers.call == call).unwrap();
        assert_eq!(answers.by_mode["right"], Answer::Bool(false));
        assert_eq!(answers.by_fault, [(8, Answer::Bool(true))].into());
        assert_eq!(seeds.descriptions()[8], "a rook can move diagonally");
    }

    #[test]
    fn own_square_and_malformed_calls_have_no_answers() {
        let mut seeds = PieceSeeds::new(PieceEdition::DEFAULT, SharedCode::default());
        let all = seeds.look_up(&[9, 3, 0, 0, 1, 1, 1]);
        assert!(all.iter().all(|answers| answers.call != [9, 3, 0, 0, 1, 0, 0]));
        let nonsense: [&[i32]; 5] =
            [&[], &[9, 6, 0, 0, 1, 1, 1], &[9, 3, 8, 0, 1, 1, 1], &[10, 3, 0, 0, 1, 1, 1], &[999]];
        assert!(nonsense.iter().all(|call| seeds.look_up(call).is_empty()));
    }
}
