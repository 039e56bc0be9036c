//! The rules that a fault can be charged to.

use crate::fboard::{Refusal, Side, State};

/// The rules of `FBoard` that calls can test. Their descriptions and points are in the Python
/// package.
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
    /// Every rule.
    pub const ALL: [Self; 15] = [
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

    /// The rule's name in reports and edition files, such as `x-moves`.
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

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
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

/// A set of rules, stored as a bit mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleSet(u16);

impl RuleSet {
    pub const EMPTY: Self = Self(0);

    pub fn with(self, rule: Rule) -> Self {
        let place = Rule::ALL.iter().take_while(|&&other| other != rule).count();
        Self(self.0 | 1 << place)
    }

    pub fn contains(self, rule: Rule) -> bool {
        self.with(rule) == self
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }
}

impl FromIterator<Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        rules.into_iter().fold(Self::EMPTY, Self::with)
    }
}
