//! The calls that a student's class receives.

use crate::fboard::{Attempt, Side};
use crate::grading::outcome::Requests;
use crate::grading::{Operation, Request};

/// The maximum number of boards that a script may use at the same time.
pub const BOARDS: usize = 4;

/// The constructor and the methods that the assignment requires of `FBoard`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BoardMethod {
    /// `FBoard()`.
    New,
    /// `move_x` or `move_o`.
    Move(Side),
    /// `get_game_state`.
    State,
}

impl BoardMethod {
    /// The method's name in the Python version of the assignment.
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "FBoard",
            Self::Move(Side::X) => "move_x",
            Self::Move(Side::O) => "move_o",
            Self::State => "get_game_state",
        }
    }
}

/// A [`BoardMethod`] with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    New,
    Move(Attempt),
    State,
}

/// A call of a constructor or method on one of a script's boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The slot of the board that receives the call, counted from 0.
    pub board: u8,
    /// The method to call on the board, with its arguments.
    pub action: Action,
}

impl Call {
    /// The method called.
    pub fn method(self) -> BoardMethod {
        match self.action {
            Action::New => BoardMethod::New,
            Action::Move(attempt) => BoardMethod::Move(attempt.side()),
            Action::State => BoardMethod::State,
        }
    }

    pub(crate) fn slot(self) -> usize {
        usize::from(self.board) % BOARDS
    }

    /// Encodes the call as a request for a worker.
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

    /// The call that a request makes. `None` if it is no call on a board.
    pub fn decode([operation, board, arguments @ ..]: Request) -> Option<Self> {
        let [first, second] = [0, 2].map(|index| (arguments[index], arguments[index + 1]));
        let action = match Operation::from_repr(operation)? {
            Operation::MoveX => Action::Move(Attempt::X(first)),
            Operation::MoveO => Action::Move(Attempt::O(first, second)),
            Operation::GetState => Action::State,
            Operation::NewBoard => Action::New,
            _ => return None,
        };
        Some(Self { board: board.unsigned_abs(), action })
    }
}

impl From<Action> for Call {
    fn from(action: Action) -> Self {
        Self { board: 0, action }
    }
}

/// A list of calls. The first call on each board is its constructor, [`Action::New`].
pub type Script = Vec<Call>;

/// Whether all of the calls are on the first board.
pub fn is_on_one_board(script: &[Call]) -> bool {
    script.iter().all(|call| call.board == 0)
}

/// Encodes a script's calls as requests for a worker.
pub fn requests(script: &[Call]) -> impl Iterator<Item = Request> {
    script.iter().map(|call| call.request())
}

/// The same requests, as one value.
pub fn write(script: &[Call]) -> Requests {
    requests(script).collect()
}
