//! Recognises which edition of the assignment the student's pawns follow.

use super::PieceExam;
use crate::chess::{BackRowPawn, Kind, Piece, PieceEdition};
use crate::grading::Subject;
use crate::grading::pieces::PieceMethod;
use crate::grading::pieces::questions::list_pieces;
use crate::square::Square;

impl<S: Subject> PieceExam<'_, S> {
    /// Records the student's edition, after the core checks.
    ///
    /// If no pawn can move two squares, the student may just have forgotten that move. Then a second
    /// sign of another edition is needed: the king is missing, or a constructor accepts a pawn that
    /// the assigned edition forbids.
    pub(super) fn recognize_edition(&mut self, has_king: bool) {
        if !self.evidence.works(Kind::Pawn, PieceMethod::CanMove) {
            return;
        }
        if let Some(value) = self.find_back_row_pawn() {
            self.observations.push(("back_row_pawn", value.into()));
        }
        let Some((name, own)) =
            PieceEdition::BUILT_IN.into_iter().find(|&(_, it)| self.steps_as_in(it))
        else {
            return;
        };
        self.observations.push(("double_step", if own.has_double_step { "true" } else { "false" }));
        let knows_this_edition =
            has_king && self.built.iter().all(|piece| piece.may_exist(self.edition));
        if own.has_double_step != self.edition.has_double_step
            && (own.has_double_step || !knows_this_edition)
        {
            self.other_edition = Some(name);
        }
    }

    /// What the constructor does with back-row pawns, if it treats them all alike.
    fn find_back_row_pawn(&self) -> Option<BackRowPawn> {
        let pawns = list_pieces(Kind::Pawn).filter(|pawn| pawn.is_back_row_pawn());
        match pawns.partition::<Vec<_>, _>(|pawn| self.built.contains(pawn)) {
            (_, refused) if refused.is_empty() => Some(BackRowPawn::Allowed),
            (built, _) if built.is_empty() => Some(BackRowPawn::Refused),
            _ => None,
        }
    }

    /// Whether the pawns that moved two squares are just those that may do so in `edition`.
    fn steps_as_in(&self, edition: PieceEdition) -> bool {
        let may_double_step = |pawn: &Piece| {
            let is_far = |to: Square| pawn.placed.square.row().abs_diff(to.row()) == 2;
            Square::all().any(|to| is_far(to) && pawn.can_move(to, edition))
        };
        let pawns = self.list_in_scope(Kind::Pawn);
        pawns.iter().all(|pawn| may_double_step(pawn) == self.double_steps.contains(pawn))
    }
}
