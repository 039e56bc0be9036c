//! One call as a correct board sees it: what should happen, and which rule that tests.

use super::call::{Action, Call, Method};
use super::rule::Rule;
use crate::fboard::{Attempt, DIAGONALS, Move, Position, Refusal, Side, State};
use crate::square::{Coordinates, Square, SquareSet};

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
    pub left: [SquareSet; 2],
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

    /// The other rules that this call tests. A fault under one would explain a mistake here.
    pub fn overlaps(self) -> [Option<Rule>; 2] {
        let off_board =
            |at, rule| (Square::new(at).is_none() && rule != self.rule()).then_some(rule);
        match (self.expected, self.call.action, self.rule()) {
            (Expected::Move(step), _, Rule::Wins(_)) => [Some(Rule::Moves(step.side)), None],
            (_, Action::Move(Attempt::X(to)), _) => [off_board(to, Rule::OffBoardTarget), None],
            (_, Action::Move(Attempt::O(from, to)), _) => {
                [off_board(to, Rule::OffBoardTarget), off_board(from, Rule::OffBoardSource)]
            }
            _ => [None; 2],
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

/// A sort of illegal move. A class that gets one of a sort wrong tends to get them all wrong.
pub type Sort = (Side, Refusal, [i8; 4], Coordinates, [Option<Side>; 2], [bool; 2]);

pub fn sort(step: Step) -> Option<Sort> {
    let (Expected::Refusal(why), Action::Move(attempt)) = (step.expected, step.call.action) else {
        return None;
    };
    let position = step.board.position;
    let (from, to) = match attempt {
        Attempt::X(to) => (position.x().coordinates(), to),
        Attempt::O(from, to) => (from, to),
    };
    // Off the board, this is the piece that a wrapped index would find.
    let piece = |at: Coordinates| {
        Square::new((at.0.rem_euclid(8), at.1.rem_euclid(8))).and_then(|at| position.side_at(at))
    };
    let (rows, columns) = (to.0.saturating_sub(from.0), to.1.saturating_sub(from.1));
    let edges = [from.0, from.1, to.0, to.1].map(|number| number.div_euclid(8).clamp(-1, 1));
    let is_step = DIAGONALS.contains(&(rows, columns));
    let shape =
        if edges == [0; 4] || is_step { (rows.clamp(-2, 2), columns.clamp(-2, 2)) } else { (0, 0) };
    Some((attempt.side(), why, edges, shape, [piece(from), piece(to)], step.trail()))
}
