//! The rules that a fault can be charged to.

use strum::IntoEnumIterator;

use crate::chess::Kind;

/// The rules of the chess pieces that calls can test. Behaviour that usually lives in a base class,
/// such as refusing a square off the board, is one rule for all pieces. So one bug in the base
/// class costs one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "`boardwork rules` describes them")]
pub enum PieceRule {
    Class(Kind),
    Moves(Kind),
    Kills(Kind),
    Constructors,
    OffBoard,
    OwnColor,
    NoSideEffects,
    ReturnValues,
}

impl PieceRule {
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

    /// The rule's name in reports and edition files, such as `rook-moves`.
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
