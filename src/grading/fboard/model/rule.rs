//! The rules that a fault can be charged to.

use crate::fboard::{Refusal, Side, State};

/// The parts of the assignment that calls can test. The Python package words and weighs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "`boardwork rules` describes them")]
pub enum Rule {
    Start,
    Moves(Side),
    NoTurns,
    BoardUpdates,
    Occupied,
    OwnPiece,
    OffBoardTarget,
    OffBoardSource,
    Wins(Side),
    GameOver,
    NoSideEffects,
    ReturnValues,
    Independent,
}

impl Rule {
    pub(crate) const ALL: [Self; 15] = [
        Self::Start,
        Self::Moves(Side::X),
        Self::Moves(Side::O),
        Self::NoTurns,
        Self::BoardUpdates,
        Self::Occupied,
        Self::OwnPiece,
        Self::OffBoardTarget,
        Self::OffBoardSource,
        Self::Wins(Side::X),
        Self::Wins(Side::O),
        Self::GameOver,
        Self::NoSideEffects,
        Self::ReturnValues,
        Self::Independent,
    ];

    /// What users call the rule.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Moves(Side::X) => "x-moves",
            Self::Moves(Side::O) => "o-moves",
            Self::NoTurns => "no-turns",
            Self::BoardUpdates => "board-updates",
            Self::Occupied => "occupied",
            Self::OwnPiece => "o-source",
            Self::OffBoardTarget => "off-board-target",
            Self::OffBoardSource => "off-board-source",
            Self::Wins(Side::X) => "x-wins",
            Self::Wins(Side::O) => "o-wins",
            Self::GameOver => "game-over",
            Self::NoSideEffects => "no-side-effects",
            Self::ReturnValues => "return-values",
            Self::Independent => "independent-boards",
        }
    }

    pub(crate) fn for_refusal(refusal: Refusal, side: Side) -> Self {
        match refusal {
            Refusal::GameOver => Self::GameOver,
            Refusal::SourceOffBoard => Self::OffBoardSource,
            Refusal::TargetOffBoard => Self::OffBoardTarget,
            Refusal::NoPiece => Self::OwnPiece,
            Refusal::NotDiagonal | Refusal::Backwards => Self::Moves(side),
            Refusal::Occupied => Self::Occupied,
        }
    }

    pub(crate) fn for_state(state: State) -> Option<Self> {
        match state {
            State::Unfinished => None,
            State::XWon => Some(Self::Wins(Side::X)),
            State::OWon => Some(Self::Wins(Side::O)),
        }
    }
}
