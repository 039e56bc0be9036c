//! The rules that a fault can be charged to.

use strum::IntoEnumIterator;

use crate::chess::Kind;

/// The parts of the assignment that calls can test. What base classes usually do for every piece
/// is one rule, so that one slip there is one fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "`boardwork rules` describes them")]
pub enum Rule {
    Class(Kind),
    Moves(Kind),
    Kills(Kind),
    Constructors,
    OffBoard,
    OwnColor,
    NoSideEffects,
    ReturnValues,
}

impl Rule {
    /// Every rule.
    pub fn all() -> impl Iterator<Item = Self> {
        let shared = [
            Self::Constructors,
            Self::OffBoard,
            Self::OwnColor,
            Self::NoSideEffects,
            Self::ReturnValues,
        ];
        let own = |kind| [Self::Class(kind), Self::Moves(kind), Self::Kills(kind)];
        Kind::iter().flat_map(own).chain(shared)
    }

    /// What users call the rule.
    pub fn name(self) -> String {
        let name: &str = self.into();
        match self {
            Self::Class(kind) | Self::Moves(kind) | Self::Kills(kind) => {
                format!("{}-{name}", <&str>::from(kind).to_lowercase())
            }
            _ => name.into(),
        }
    }
}
