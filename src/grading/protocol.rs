//! The binary format of requests and answers. Each worker defines the same numbers under the same
//! names, and a test checks that they match.

use strum::{EnumIter, FromRepr, IntoStaticStr};

use crate::chess::Color;
use crate::fboard::State;

/// The operation that a [`Request`] asks for. Each variant's comment lists the bytes that follow
/// the operation in the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, FromRepr, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[repr(i8)]
pub enum Operation {
    /// Reloads the student's code if earlier calls changed data that all objects share. Takes no
    /// arguments.
    Load,
    /// Calls `move_x`. Takes a board's slot, a row and a column.
    MoveX,
    /// Calls `move_o`. Takes a board's slot, then the row and column of the source and of the
    /// target.
    MoveO,
    /// Calls `get_game_state`. Takes a board's slot.
    GetState,
    /// Constructs a board. Takes the slot to keep the board in.
    NewBoard,
    /// Constructs a chess piece. Takes the slot to keep it in, and its kind, row, column and
    /// colour.
    NewPiece,
    /// Calls `getRow`. Takes a piece's slot.
    GetRow,
    /// Calls `getColumn`. Takes a piece's slot.
    GetColumn,
    /// Calls the getter for the colour. Takes a piece's slot.
    GetColor,
    /// Calls `canMove`. Takes a piece's slot, a row and a column.
    CanMove,
    /// Calls `canKill`. Takes the attacking piece's slot. The piece to kill is always in slot 1.
    CanKill,
    /// Returns one part of a snapshot, without running the student's code. Takes a board's slot and
    /// a part number. Parts 0 to 7 are the rows of the grid, and part 8 is a hash of the board's
    /// other data. Asking for part 0 takes the snapshot.
    Look,
    /// Reloads the student's code, even if no shared data seems to have changed. Takes no
    /// arguments.
    Reload,
    /// Constructs a game that has a reference solution. Takes the slot to keep it in, and the number
    /// of the call in the suite, as three digits in base 128 with the lowest first.
    NewGame,
    /// Calls a method of such a game. Takes its slot, and the number of the call in the same way.
    CallGame,
}

/// One call: an operation, the slot of the object that it is for, and four arguments.
pub type Request = [i8; 6];

impl Operation {
    /// The request for this operation on the object in `slot`.
    pub const fn on(self, slot: i8, [a, b, c, d]: [i8; 4]) -> Request {
        [self as i8, slot, a, b, c, d]
    }
}

/// The request for [`Operation::Load`].
pub const LOAD: Request = Operation::Load.on(0, [0; 4]);

/// The answer that stands for a constructor call that succeeded.
pub const MADE: Answer = Answer::Other(true, 0);

/// The type tag of an encoded [`Answer`]. The tag is the low byte of the 64-bit word, and the other
/// bytes hold the value. No tag is zero, because zero marks a call that has not answered yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, FromRepr, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[repr(u8)]
#[expect(missing_docs, reason = "as in `Answer`")]
pub enum Code {
    False = 1,
    True,
    Nothing,
    Falsy,
    Truthy,
    Unfinished,
    XWon,
    OWon,
    Black,
    White,
    Stuck,
    Died,
    OutOfMemory,
    OutOfDisk,
    Number,
    Text,
    Raised,
    Cells,
    Misprint,
}

/// The ways in which a call can kill its worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fatal {
    /// The call timed out.
    Stuck,
    /// The call crashed the worker or made it exit.
    Died,
    /// The call ran out of memory.
    OutOfMemory,
    /// The call wrote too much data to files.
    OutOfDisk,
}

/// What a call did: the value that it returned, the exception that it raised, or how it killed the
/// worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Answer {
    /// The call returned exactly `True` or `False`, and not just a truthy or falsy value.
    Bool(bool),
    /// The call returned `None`.
    Nothing,
    /// One of the three game state strings, such as `"X_WON"`.
    State(State),
    /// A member of the student's `Color` enum.
    Color(Color),
    /// An integer from 0 to 7.
    Number(i8),
    /// A string that is not a game state, identified by its hash.
    Text(u32),
    /// A value of any other type: whether the value is truthy, and its hash.
    Other(bool, u32),
    /// An exception, identified by a hash of its type and of the student's line that raised it.
    Raised(u32),
    /// One row of a snapshot's grid. The worker gives each distinct cell value, such as `"x"`, a
    /// number below 128, and the row holds these numbers.
    Cells([u8; 8]),
    /// The call returned the right value, but printed the wrong lines. It has their hash.
    Misprint(u32),
    /// The call killed the worker, by a timeout or a crash, so the rest of the batch does not run.
    Fatal(Fatal),
}

impl Answer {
    /// Whether Python's `if` would treat the answer as true.
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Bool(false) | Self::Nothing | Self::Number(0) | Self::Other(false, _))
    }

    /// Whether the call is wrong only in what it printed.
    pub fn is_a_misprint(self) -> bool {
        matches!(self, Self::Misprint(_))
    }

    /// Whether the call killed the worker.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Fatal(_))
    }

    /// Whether the call returned a value, rather than raising an exception or killing the worker.
    pub fn is_value(self) -> bool {
        !matches!(self, Self::Raised(_) | Self::Fatal(_))
    }

    /// Encodes the answer as a worker's 64-bit word. Only what a correct solution or a seeded fault
    /// can do is encoded exactly. Any other answer becomes [`Code::Truthy`].
    pub fn word(self) -> u64 {
        let with = |code: Code, value: u32| code as u64 | u64::from(value) << 8;
        let code = match self {
            Self::Bool(false) => Code::False,
            Self::Bool(true) => Code::True,
            Self::Nothing => Code::Nothing,
            Self::State(State::Unfinished) => Code::Unfinished,
            Self::State(State::XWon) => Code::XWon,
            Self::State(State::OWon) => Code::OWon,
            Self::Color(Color::Black) => Code::Black,
            Self::Color(Color::White) => Code::White,
            Self::Number(number) => return with(Code::Number, number.unsigned_abs().into()),
            Self::Text(hash) => return with(Code::Text, hash),
            Self::Other(true, hash) => return with(Code::Truthy, hash),
            Self::Other(false, hash) => return with(Code::Falsy, hash),
            Self::Raised(hash) => return with(Code::Raised, hash),
            _ => Code::Truthy,
        };
        code as u64
    }
}

impl From<u64> for Answer {
    fn from(word: u64) -> Self {
        let [code, a, b, c, d, ..] = word.to_le_bytes();
        let digest = u32::from_le_bytes([a, b, c, d]);
        match Code::from_repr(code) {
            Some(Code::False) => Self::Bool(false),
            Some(Code::True) => Self::Bool(true),
            Some(Code::Nothing) => Self::Nothing,
            Some(Code::Falsy) => Self::Other(false, digest),
            Some(Code::Truthy) => Self::Other(true, digest),
            Some(Code::Unfinished) => Self::State(State::Unfinished),
            Some(Code::XWon) => Self::State(State::XWon),
            Some(Code::OWon) => Self::State(State::OWon),
            Some(Code::Black) => Self::Color(Color::Black),
            Some(Code::White) => Self::Color(Color::White),
            Some(Code::Number) => Self::Number(i8::from_le_bytes([a])),
            Some(Code::Text) => Self::Text(digest),
            Some(Code::Raised) => Self::Raised(digest),
            Some(Code::Misprint) => Self::Misprint(digest),
            Some(Code::Cells) => {
                Self::Cells(std::array::from_fn(|n| (word >> (8 + 7 * n)).to_le_bytes()[0] & 127))
            }
            Some(Code::Stuck) => Self::Fatal(Fatal::Stuck),
            Some(Code::OutOfMemory) => Self::Fatal(Fatal::OutOfMemory),
            Some(Code::OutOfDisk) => Self::Fatal(Fatal::OutOfDisk),
            Some(Code::Died) | None => Self::Fatal(Fatal::Died),
        }
    }
}
