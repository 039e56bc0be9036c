//! Simulates calls on a correct board, to find what each call should do and which rule it tests.

use super::{Action, BOARDS, BoardMethod, Call, Rule, RuleSet};
use crate::fboard::{Attempt, DIAGONALS, Move, Position, Refusal, Side, State};
use crate::grading::{Answer, MADE};
use crate::square::{Coordinates, Square, SquareSet};

/// What a correct class does on a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// The constructor should create a board.
    Board,
    /// The call should make this legal move.
    Move(Move),
    /// The call should refuse an illegal move, for this reason.
    Refusal(Refusal),
    /// The call should return this game state.
    State(State),
}

impl Expected {
    /// The right answer.
    pub fn answer(self) -> Answer {
        match self {
            Self::Board => MADE,
            Self::Move(_) => Answer::Bool(true),
            Self::Refusal(_) => Answer::Bool(false),
            Self::State(state) => Answer::State(state),
        }
    }
}

/// A correct board: the position, and the history that typical faults depend on, which is the last
/// move and the squares that pieces have left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub position: Position,
    /// For each side (x, then o): the empty squares that a piece of that side was the last to
    /// occupy.
    pub left: [SquareSet; 2],
    pub last_move: Option<Move>,
}

impl Board {
    pub fn new(position: Position) -> Self {
        Self { position, left: [SquareSet::EMPTY; 2], last_move: None }
    }

    pub fn after(self, mv: Move) -> Self {
        let mut left = self.left.map(|left| left.without(mv.to));
        left[mv.side as usize] = left[mv.side as usize].with(mv.from);
        Self { position: self.position.after(mv), left, last_move: Some(mv) }
    }

    pub fn last_side(self) -> Option<Side> {
        self.last_move.map(|mv| mv.side)
    }

    /// For each side (x, then o): whether a piece of that side has moved off one of `squares`. A
    /// faulty class may have forgotten to clear such a square.
    pub fn trail(self, squares: SquareSet) -> [bool; 2] {
        self.left.map(|left| !(left & squares).is_empty())
    }

    #[inline]
    pub fn step(self, call: Call) -> ModelStep {
        let expected = match call.action {
            Action::New => Expected::Board,
            Action::State => Expected::State(self.position.state()),
            Action::Move(attempt) => {
                self.position.check(attempt).map_or_else(Expected::Refusal, Expected::Move)
            }
        };
        ModelStep { call, board: self, expected }
    }
}

/// Simulates a script on correct boards that begin at `start`. Yields each call with its expected
/// result.
pub fn follow(start: Position, script: &[Call]) -> impl Iterator<Item = ModelStep> {
    let mut boards = [Board::new(start); BOARDS];
    script.iter().map(move |&call| {
        let board = &mut boards[call.slot()];
        if call.action == Action::New {
            *board = Board::new(start);
        }
        let step = board.step(call);
        if let Expected::Move(mv) = step.expected {
            *board = board.after(mv);
        }
        step
    })
}

/// The square that these coordinates wrap to under Python's negative indexing or `% 8`. For
/// example, (-1, 8) wraps to (7, 0).
pub fn wrap_around((row, column): Coordinates) -> SquareSet {
    SquareSet::of(&[(row.rem_euclid(8), column.rem_euclid(8))])
}

/// One simulated call: the call, the correct board just before the call, and the expected result.
#[derive(Clone, Copy, Debug)]
pub struct ModelStep {
    pub call: Call,
    pub board: Board,
    pub expected: Expected,
}

/// A group of similar illegal moves. A class that gets one move in a category wrong tends to get
/// all of them wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IllegalMoveCategory {
    side: Side,
    rule: Rule,
    other_reasons: RuleSet,
    /// For the row and column of the move's source and target: 0 if on the board, ±1 if just past
    /// an edge, and ±2 if further out.
    edges: [i8; 4],
    /// The move's row and column offsets, the pieces on its source and target, and which sides have
    /// moved off those squares before. Set only if the move is illegal for exactly one reason.
    details: Option<(Coordinates, [Option<Side>; 2], [bool; 2])>,
}

/// A group of similar calls: the method, the rule that the call tests, and whether the call should
/// change the board's state.
pub type CallCategory = (BoardMethod, Rule, bool);

impl ModelStep {
    pub fn category(self) -> CallCategory {
        (self.call.method(), self.rule(), self.changes_state())
    }

    /// Whether the call creates a board or makes a legal move. Later calls in the script depend on
    /// such a call.
    pub fn changes_state(self) -> bool {
        matches!(self.expected, Expected::Board | Expected::Move(_))
    }

    pub fn board_after(self) -> Board {
        match self.expected {
            Expected::Move(mv) => self.board.after(mv),
            _ => self.board,
        }
    }

    #[inline]
    pub fn is_right(self, answer: Answer) -> bool {
        answer == self.expected.answer() || self.expected == Expected::Board && answer.is_value()
    }

    /// The rule that this call tests.
    pub fn rule(self) -> Rule {
        let win = Rule::for_state(self.board_after().position.state());
        match (self.expected, self.call.method()) {
            (Expected::Move(mv), _) => win.unwrap_or(Rule::Moves(mv.side)),
            (Expected::Refusal(why), BoardMethod::Move(side)) => Rule::for_refusal(why, side),
            // After the first move, the main job of `get_game_state` is to test whether x is
            // trapped. So an unfinished game tests the rule `o-wins`.
            (Expected::State(_), _) if self.board.last_move.is_some() => {
                win.unwrap_or(Rule::Wins(Side::O))
            }
            (Expected::State(_), _) => Rule::ReturnValues,
            _ => Rule::Start,
        }
    }

    /// The source and target coordinates of a move, legal or not. `None` if the call is not a move.
    pub fn ends(self) -> Option<[Coordinates; 2]> {
        match self.call.action {
            Action::Move(Attempt::X(to)) => Some([self.board.position.x().coordinates(), to]),
            Action::Move(Attempt::O(from, to)) => Some([from, to]),
            Action::New | Action::State => None,
        }
    }

    /// The rules that an illegal move breaks besides [`Self::rule`]. For example, `move_x(8, 0)` on
    /// a new board goes off the board and is also not a diagonal step, so a class may refuse it for
    /// either reason.
    pub fn other_reasons(self) -> RuleSet {
        let (Expected::Refusal(_), BoardMethod::Move(side), Some([from, to])) =
            (self.expected, self.call.method(), self.ends())
        else {
            return RuleSet::EMPTY;
        };
        let position = self.board.position;
        let reasons = [
            (Rule::OffBoardSource, Square::new(from).is_none()),
            (Rule::OffBoardTarget, Square::new(to).is_none()),
            (Rule::OwnPiece, piece_at(position, from) != Some(side)),
            (Rule::Moves(side), !position.edition().has_step(side, measure_step(from, to))),
            (Rule::Occupied, piece_at(position, to).is_some() && from != to),
        ];
        let applying =
            reasons.into_iter().filter(|&(rule, applies)| applies && rule != self.rule());
        applying.map(|(rule, _)| rule).collect()
    }

    /// The squares that the call's answer depends on. For a move, these are its source and target.
    /// For `get_game_state`, they are the square of x and its diagonal neighbours.
    pub fn squares(self) -> SquareSet {
        let position = self.board.position;
        match self.ends() {
            Some([from, to]) => wrap_around(from) | wrap_around(to),
            None => position.edition().x_reach(position.x()).with(position.x()),
        }
    }

    /// For each side (x, then o): whether a piece of that side has earlier moved off one of the
    /// squares that this call depends on ([`Self::squares`]).
    pub fn trail(self) -> [bool; 2] {
        self.board.trail(self.squares())
    }

    /// The category of the call if it is an illegal move, and otherwise `None`.
    pub fn illegal_move_category(self) -> Option<IllegalMoveCategory> {
        let (Expected::Refusal(_), BoardMethod::Move(side), Some([from, to])) =
            (self.expected, self.call.method(), self.ends())
        else {
            return None;
        };
        let edges =
            [from.0, from.1, to.0, to.1].map(|index| (index - index.clamp(0, 7)).clamp(-2, 2));
        let (other_reasons, (rows, columns)) = (self.other_reasons(), measure_step(from, to));
        let details = other_reasons.is_empty().then(|| {
            let pieces = [from, to].map(|at| piece_at(self.board.position, at));
            let is_near = rows.unsigned_abs().max(columns.unsigned_abs()) <= 2;
            let shape =
                if is_near { (rows, columns) } else { (3 * rows.signum(), 3 * columns.signum()) };
            // A diagonal step is refused because a piece is or is not on a square. Only then does
            // it matter whether a piece has left the square, which the class may not have cleared.
            let trail = if DIAGONALS.contains(&shape) { self.trail() } else { [false; 2] };
            (shape, pieces, trail)
        });
        Some(IllegalMoveCategory { side, rule: self.rule(), other_reasons, edges, details })
    }
}

fn piece_at(position: Position, at: Coordinates) -> Option<Side> {
    wrap_around(at).iter().find_map(|square| position.side_at(square))
}

fn measure_step(from: Coordinates, to: Coordinates) -> Coordinates {
    (to.0.saturating_sub(from.0), to.1.saturating_sub(from.1))
}
