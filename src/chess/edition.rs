//! The points on which editions of the assignment differ.

use strum::{EnumString, IntoStaticStr};

use super::Kind;

/// What a constructor must do with a pawn on its own back row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum BackRowPawn {
    /// It must make the pawn.
    Allowed,
    /// It must raise an exception.
    Refused,
    /// It may do either.
    Either,
}

/// An edition of the chess pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceEdition {
    /// Whether a submission must have a king.
    pub requires_king: bool,
    /// Whether a pawn may move two squares from its starting row.
    pub has_double_step: bool,
    /// What a constructor must do with a pawn behind its starting row.
    pub back_row_pawn: BackRowPawn,
}

impl PieceEdition {
    /// The edition that boardwork's own piece classes implement.
    pub const DEFAULT: Self =
        Self { requires_king: false, has_double_step: false, back_row_pawn: BackRowPawn::Allowed };

    /// A pawn may move two squares from its starting row, and never stands behind that row.
    pub const DOUBLE_STEP: Self =
        Self { requires_king: true, has_double_step: true, back_row_pawn: BackRowPawn::Refused };

    /// The built-in editions with their names, the default first.
    pub const BUILT_IN: [(&str, Self); 2] =
        [("single-step", Self::DEFAULT), ("double-step", Self::DOUBLE_STEP)];

    /// Whether a submission must have this piece.
    pub fn requires(self, kind: Kind) -> bool {
        kind != Kind::King || self.requires_king
    }
}
