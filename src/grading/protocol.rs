//! The calls that a worker makes, and the answers that it gives. Each worker repeats these numbers
//! under the same names, and a test holds it to them.

use strum::{EnumIter, FromRepr, IntoStaticStr};

use crate::chess::Color;
use crate::fboard::State;

/// What a [`Request`] asks for. Each one's comment gives the request's further bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, FromRepr, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[repr(i8)]
pub enum Operation {
    /// Nothing. If earlier calls changed data that all objects share, the code is loaded anew.
    Load,
    /// A board's slot, a row and a column.
    MoveX,
    /// A board's slot, and the row and column of two squares.
    MoveO,
    /// A board's slot.
    GetState,
    /// The slot to keep the board in.
    NewBoard,
    /// The slot to keep the piece in, its kind, row, column and colour.
    NewPiece,
    /// A piece's slot.
    GetRow,
    /// A piece's slot.
    GetColumn,
    /// A piece's slot.
    GetColor,
    /// A piece's slot, a row and a column.
    CanMove,
    /// A piece's slot. The victim is in slot 1.
    CanKill,
    /// A board's slot, and which part of a snapshot to give: a row of its grid, or with 8 a digest
    /// of its other data. Part 0 takes the snapshot. None of the student's code runs.
    Look,
    /// Nothing. The code is loaded anew, even if no change can be seen.
    Reload,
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

/// What a constructor answers.
pub const MADE: Answer = Answer::Other(true, 0);

/// How a worker writes an [`Answer`]: this is the low byte of a 64-bit word, and the other bytes
/// hold the answer's value. None is zero, which marks a call that has not answered.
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
}

/// The ways in which a call takes its process down with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fatal {
    /// It did not return.
    Stuck,
    /// It ended the process.
    Died,
    /// It used up the memory.
    OutOfMemory,
    /// It wrote too much to files.
    OutOfDisk,
}

/// What a worker saw when it made a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Answer {
    /// A real `True` or `False`.
    Bool(bool),
    /// `None`.
    Nothing,
    /// One of the three strings of the game's state.
    State(State),
    /// A member of the submission's `Color`.
    Color(Color),
    /// An integer from 0 to 7.
    Number(i8),
    /// Some other text, by a digest.
    Text(u32),
    /// Any other value, with its truth and a digest.
    Other(bool, u32),
    /// An exception, by a digest of its type and of the student's line that raised it.
    Raised(u32),
    /// A row of a grid. Each cell is the number, below 128, that the worker gave to its marker.
    Cells([u8; 8]),
    /// No answer will come.
    Fatal(Fatal),
}

impl Answer {
    /// How `if` would read the answer.
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Bool(false) | Self::Nothing | Self::Number(0) | Self::Other(false, _))
    }

    /// Whether the call took its process down.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Fatal(_))
    }

    /// Whether the call returned at all.
    pub fn is_value(self) -> bool {
        !matches!(self, Self::Raised(_) | Self::Fatal(_))
    }

    /// How a worker writes a correct answer, or a seeded one. Any other is just "truthy".
    pub fn word(self) -> u64 {
        let code = match self {
            Self::Bool(false) => Code::False,
            Self::Bool(true) => Code::True,
            Self::Nothing => Code::Nothing,
            Self::State(State::Unfinished) => Code::Unfinished,
            Self::State(State::XWon) => Code::XWon,
            Self::State(State::OWon) => Code::OWon,
            Self::Color(Color::Black) => Code::Black,
            Self::Color(Color::White) => Code::White,
            Self::Number(number) => {
                return Code::Number as u64 | u64::from(number.unsigned_abs()) << 8;
            }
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
