//! The seeded faults for `FBoard`: bugs that a student's own tests should catch.

use rustc_hash::FxHashMap;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::model::{Action, BOARDS, Board, BoardMethod, Expected, ModelStep, Rule, wrap_around};
use super::scripts::get_core_checks;
use crate::fboard::{Attempt, Edition, Position, Refusal, Side, State};
use crate::grading::seeds::{SeedSet, SeededAnswers, clamp_coordinates};
use crate::grading::{Answer, Operation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
enum BoardSeed {
    #[strum(to_string = "a new board says that the game is already won")]
    StartsWon,
    #[strum(to_string = "x can move along a row or a column")]
    XMovesStraight,
    #[strum(to_string = "x can move more than one square along a diagonal")]
    XJumps,
    #[strum(to_string = "x cannot move to a row with a lower number")]
    XMissesLowerRows,
    #[strum(to_string = "x cannot move to a row with a higher number")]
    XMissesHigherRows,
    #[strum(to_string = "x can move onto an o")]
    XLandsOnO,
    #[strum(to_string = "x can step diagonally off the board")]
    XLeavesTheBoard,
    #[strum(to_string = "an o can move along a row or a column")]
    OMovesStraight,
    #[strum(to_string = "an o can move more than one square along a diagonal")]
    OJumps,
    #[strum(to_string = "an o can move in a diagonal direction that only x may take")]
    OTakesAnyDiagonal,
    #[strum(to_string = "an o cannot move to a column with a lower number")]
    OMissesLowerColumns,
    #[strum(to_string = "an o cannot move to a column with a higher number")]
    OMissesHigherColumns,
    #[strum(to_string = "an o can move onto another o")]
    OLandsOnO,
    #[strum(to_string = "an o can move onto x")]
    OLandsOnX,
    #[strum(to_string = "an o can step diagonally off the board")]
    OLeavesTheBoard,
    #[strum(to_string = "an o can be moved from a square that is off the board")]
    OComesFromOffTheBoard,
    #[strum(to_string = "an o can be moved from a square that has none")]
    OComesFromAnEmptySquare,
    #[strum(to_string = "a side cannot move twice in a row")]
    TakesTurns,
    #[strum(to_string = "no piece can move to a square that a piece has left")]
    SquareStaysTaken,
    #[strum(to_string = "a refused move leaves x unable to make its next legal one")]
    RefusalMovesX,
    #[strum(
        to_string = "a refused move returns None instead of False (assertFalse and `assert not` \
                     accept None, so compare with `is False`)"
    )]
    RefusalIsNone,
    #[strum(to_string = "x reaches its goal and the game goes on")]
    XNeverWins,
    #[strum(to_string = "x wins one step before its goal")]
    XWinsEarly,
    #[strum(to_string = "x is trapped and the game goes on")]
    ONeverWins,
    #[strum(to_string = "o wins although x still has one way out")]
    OWinsEarly,
    #[strum(to_string = "x can still move after the game is won")]
    XMovesAfterAWin,
    #[strum(to_string = "an o can still move after the game is won")]
    OMovesAfterAWin,
}

/// A board's position, and the parts of its history that any seeded fault depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GameHistory {
    board: Board,
    /// Whether the last `move_x` was refused.
    was_x_refused: bool,
}

impl GameHistory {
    fn after(self, step: ModelStep) -> Self {
        let was_x_refused = match step.call.method() {
            BoardMethod::Move(Side::X) => !step.changes_state(),
            _ => self.was_x_refused,
        };
        Self { board: step.board_after(), was_x_refused }
    }
}

impl BoardSeed {
    /// The wrong answer that a board with this seeded fault gives, or `None` if the fault does not
    /// affect the call.
    fn answer(self, game: GameHistory, step: ModelStep) -> Option<Answer> {
        match step.expected {
            Expected::Move(_) => self.refuses(game, step).then_some(Answer::Bool(false)),
            Expected::Refusal(_) if self == Self::RefusalIsNone => Some(Answer::Nothing),
            Expected::Refusal(_) => self.accepts(step).then_some(Answer::Bool(true)),
            Expected::State(State::Unfinished) => {
                self.find_false_win(game.board).map(Answer::State)
            }
            Expected::State(state) => {
                self.misses(state).then_some(Answer::State(State::Unfinished))
            }
            Expected::Board => None,
        }
    }

    fn refuses(self, game: GameHistory, step: ModelStep) -> bool {
        let Expected::Move(mv) = step.expected else { return false };
        let (rows, columns) = mv.from.step_to(mv.to);
        match (self, mv.side) {
            (Self::XMissesLowerRows, Side::X) => rows < 0,
            (Self::XMissesHigherRows, Side::X) => rows > 0,
            (Self::OMissesLowerColumns, Side::O) => columns < 0,
            (Self::OMissesHigherColumns, Side::O) => columns > 0,
            (Self::TakesTurns, side) => game.board.last_side() == Some(side),
            (Self::SquareStaysTaken, _) => game.board.left.iter().any(|left| left.contains(mv.to)),
            (Self::RefusalMovesX, Side::X) => game.was_x_refused,
            _ => self.find_false_win(game.board).is_some(),
        }
    }

    /// Whether a board with this seeded fault accepts an illegal move. The fault removes one check,
    /// so the board still refuses a move that another check forbids.
    fn accepts(self, step: ModelStep) -> bool {
        let (Expected::Refusal(why), BoardMethod::Move(side), Some([from, to])) =
            (step.expected, step.call.method(), step.ends())
        else {
            return false;
        };
        let (rows, columns) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        let is_on_x = wrap_around(to).contains(step.board.position.x());
        let is_only_reason = step.other_reasons().is_empty();
        match (self, side, why) {
            // Without a bounds check, an index above 7 raises an exception before any other check
            // runs. So the fault affects such a move even if the move breaks other rules too.
            (Self::XLeavesTheBoard, Side::X, Refusal::TargetOffBoard)
            | (Self::OLeavesTheBoard, Side::O, Refusal::TargetOffBoard) => {
                step.other_reasons().with(Rule::Occupied).len() == 1 || to.0.max(to.1) > 7
            }
            (Self::OComesFromOffTheBoard, _, Refusal::SourceOffBoard) => {
                from.0.max(from.1) > 7 || !(wrap_around(from) & step.board.position.o()).is_empty()
            }
            _ if !is_only_reason => false,
            (Self::XMovesStraight, Side::X, Refusal::NotDiagonal)
            | (Self::OMovesStraight, Side::O, Refusal::NotDiagonal) => rows + columns == 1,
            (Self::XJumps, Side::X, Refusal::NotDiagonal)
            | (Self::OJumps, Side::O, Refusal::NotDiagonal) => rows == columns && rows > 1,
            (Self::OLandsOnO, Side::O, Refusal::Occupied) => !is_on_x,
            (Self::OLandsOnX, Side::O, Refusal::Occupied) => is_on_x,
            (Self::XLandsOnO, Side::X, Refusal::Occupied)
            | (Self::OTakesAnyDiagonal, _, Refusal::Backwards)
            | (Self::OComesFromAnEmptySquare, _, Refusal::NoPiece)
            | (Self::XMovesAfterAWin, Side::X, Refusal::GameOver)
            | (Self::OMovesAfterAWin, Side::O, Refusal::GameOver) => true,
            (_, _, Refusal::GameOver) => self.misses(step.board.position.state()),
            _ => false,
        }
    }

    /// The win that a board with this seeded fault wrongly reports in an unfinished game, if any.
    fn find_false_win(self, board: Board) -> Option<State> {
        let (position, edition) = (board.position, board.position.edition());
        let (reach, ways_out) =
            (edition.x_reach(position.x()), position.targets(Side::X, position.x()));
        match (self, board.last_side()) {
            (Self::StartsWon, None) => Some(State::XWon),
            (Self::XWinsEarly, _) if !(reach & edition.goal).is_empty() => Some(State::XWon),
            (Self::OWinsEarly, Some(Side::O)) if ways_out.len() == 1 => Some(State::OWon),
            _ => None,
        }
    }

    fn misses(self, state: State) -> bool {
        matches!((self, state), (Self::XNeverWins, State::XWon) | (Self::ONeverWins, State::OWon))
    }
}

/// The seeded faults for one edition of `FBoard`. The first argument of a lookup is the id of the
/// game so far, which is 0 for a new board. Then come the arguments of the move or, for
/// `get_game_state`, the state that the student's board returned.
pub struct BoardSeeds {
    faults: Vec<BoardSeed>,
    games: Vec<GameHistory>,
    numbers: FxHashMap<GameHistory, usize>,
}

impl BoardSeeds {
    /// Selects the seeded faults that a test can detect in this edition: those that change an
    /// answer in at least one script of the core checks.
    pub fn new(edition: &'static Edition) -> Self {
        let new = GameHistory { board: Board::new(Position::start(edition)), was_x_refused: false };
        let mut calls = Vec::new();
        for script in get_core_checks(edition).iter() {
            let mut games = [new; BOARDS];
            for &call in script {
                let game = &mut games[call.slot()];
                let step = game.board.step(call);
                calls.push((std::mem::replace(game, game.after(step)), step));
            }
        }
        let is_detectable = |fault: &BoardSeed| {
            calls.iter().any(|&(game, step)| fault.answer(game, step).is_some())
        };
        let faults = BoardSeed::iter().filter(is_detectable).collect();
        Self { faults, games: vec![new], numbers: FxHashMap::from_iter([(new, 0)]) }
    }

    fn assign_number(&mut self, game: GameHistory) -> usize {
        *self.numbers.entry(game).or_insert_with(|| {
            self.games.push(game);
            self.games.len() - 1
        })
    }

    fn find_answers(&mut self, operation: Operation, arguments: &[i32]) -> Option<SeededAnswers> {
        let (&number, rest) = arguments.split_first()?;
        let (action, own) = match (operation, rest) {
            (Operation::MoveX, &[a, b]) => {
                (Action::Move(Attempt::X(clamp_coordinates(a, b))), None)
            }
            (Operation::MoveO, &[a, b, c, d]) => {
                (Action::Move(Attempt::O(clamp_coordinates(a, b), clamp_coordinates(c, d))), None)
            }
            (Operation::GetState, &[own]) => (Action::State, Some(u64::try_from(own).ok()?.into())),
            _ => return None,
        };
        let game = usize::try_from(number).ok().and_then(|index| self.games.get(index)).copied();
        let known = game.map(|game| (game, game.board.step(action.into())));
        let right = known.map(|(_, step)| step.expected.answer());
        // A test may set up a position by writing to the board's data directly. Then the only sign
        // of a win is the state that the student's board returned.
        let answer = |fault: &BoardSeed| {
            if matches!(own, Some(Answer::State(state)) if fault.misses(state)) {
                return Some(Answer::State(State::Unfinished));
            }
            known.and_then(|(game, step)| fault.answer(game, step))
        };
        let answers = self.faults.iter().map(answer).enumerate();
        let by_fault = answers.filter_map(|(number, answer)| Some((number, answer?))).collect();
        let next_game = known.map_or(0, |(game, step)| self.assign_number(game.after(step)));
        Some(SeededAnswers {
            by_fault,
            next_game,
            ..SeededAnswers::new(operation, arguments, right)
        })
    }
}

impl SeedSet for BoardSeeds {
    fn descriptions(&self) -> Vec<&'static str> {
        self.faults.iter().map(Into::into).collect()
    }

    fn list_answers(&mut self, operation: Operation, arguments: &[i32]) -> Vec<SeededAnswers> {
        self.find_answers(operation, arguments).into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeded_answers_follow_a_game_from_move_to_move() {
        let mut seeds = BoardSeeds::new(Edition::DEFAULT);
        let mut faults_of = |operation, arguments: &[i32]| {
            let answers = seeds.find_answers(operation, arguments).unwrap();
            (
                answers.next_game,
                answers.by_fault.keys().map(|&number| seeds.faults[number]).collect::<Vec<_>>(),
            )
        };
        assert_eq!(
            faults_of(Operation::MoveX, &[0, 1, 4]),
            (1, vec![BoardSeed::StartsWon, BoardSeed::XMissesHigherRows])
        );
        let back =
            vec![BoardSeed::XMissesLowerRows, BoardSeed::TakesTurns, BoardSeed::SquareStaysTaken];
        assert_eq!(faults_of(Operation::MoveX, &[1, 0, 3]), (2, back));
        assert_eq!(faults_of(Operation::MoveX, &[99, 0, 3]), (0, vec![]));
    }
}
