//! The calls that a student's class receives.

use crate::fboard::{Attempt, Side};
use crate::grading::{Operation, Request};

/// How many boards a script may keep alive.
pub const BOARDS: usize = 4;

/// What the assignment lets us call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Method {
    /// `FBoard()`.
    New,
    /// `move_x` or `move_o`.
    Move(Side),
    /// `get_game_state`.
    State,
}

impl Method {
    /// The name in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "FBoard",
            Self::Move(Side::X) => "move_x",
            Self::Move(Side::O) => "move_o",
            Self::State => "get_game_state",
        }
    }
}

/// A [`Method`] with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    New,
    Move(Attempt),
    State,
}

/// An action on one of the live boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// Which board, from 0.
    pub board: u8,
    /// What to do with it.
    pub action: Action,
}

impl Call {
    /// The method called.
    pub fn method(self) -> Method {
        match self.action {
            Action::New => Method::New,
            Action::Move(attempt) => Method::Move(attempt.side()),
            Action::State => Method::State,
        }
    }

    pub(crate) fn slot(self) -> usize {
        usize::from(self.board) % BOARDS
    }

    /// The call as a worker receives it.
    pub fn request(self) -> Request {
        let board = i8::from_ne_bytes([self.board]);
        match self.action {
            Action::Move(Attempt::X(to)) => Operation::MoveX.on(board, [to.0, to.1, 0, 0]),
            Action::Move(Attempt::O(from, to)) => {
                Operation::MoveO.on(board, [from.0, from.1, to.0, to.1])
            }
            Action::State => Operation::GetState.on(board, [0; 4]),
            Action::New => Operation::NewBoard.on(board, [0; 4]),
        }
    }
}

impl From<Action> for Call {
    fn from(action: Action) -> Self {
        Self { board: 0, action }
    }
}

/// Calls in order. Each board's first is [`Action::New`].
pub type Script = Vec<Call>;

/// Whether all of the calls are on the first board.
pub fn is_on_one_board(script: &[Call]) -> bool {
    script.iter().all(|call| call.board == 0)
}

/// The calls as a worker receives them.
pub fn requests(script: &[Call]) -> impl Iterator<Item = Request> {
    script.iter().map(|call| call.request())
}
