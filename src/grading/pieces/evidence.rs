//! Tracks which rules of the chess pieces have been tested enough to pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{PieceMethod, PieceRule};
use crate::chess::Kind;

/// A method that correctly returns true for this many squares is a real implementation, and does
/// not just hard-code a few answers.
const MANY_MOVES: usize = 10;

#[derive(Clone, Copy, Default)]
struct AnswerCounts {
    asked: usize,
    right: usize,
}

/// Counts of the answers so far, which decide whether each rule has been tested enough to pass.
#[derive(Default)]
pub struct PieceEvidence {
    /// For each piece's `canMove` and `canKill`: how many calls were made and how many were
    /// answered correctly. Calls that should return false are counted first, and calls that should
    /// return true second.
    tallies: FxHashMap<(Kind, PieceMethod), [AnswerCounts; 2]>,
    /// The kinds of piece whose getters have been called and have answered.
    pub read: FxHashSet<Kind>,
    /// The rules with wrong answers that another fault may have caused. These rules are not
    /// charged, but do not pass either.
    pub inconclusive: FxHashSet<PieceRule>,
}

impl PieceEvidence {
    pub fn add(&mut self, kind: Kind, method: PieceMethod, expected: bool, is_right: bool) {
        let tally = &mut self.tallies.entry((kind, method)).or_default()[usize::from(expected)];
        tally.asked += 1;
        tally.right += usize::from(is_right);
    }

    /// Whether a method is right on at least a quarter of the calls that should return true, and on
    /// a quarter of those that should return false. A stub that returns a constant, or hard-codes a
    /// few squares, fails this test.
    pub fn works(&self, kind: Kind, method: PieceMethod) -> bool {
        let is_enough = |tally: &AnswerCounts| tally.right > 0 && tally.right * 4 >= tally.asked;
        self.tallies.get(&(kind, method)).is_some_and(|tallies| tallies.iter().all(is_enough))
    }

    /// Whether `method` works for at least one kind of piece. A pawn has so few moves that a stub
    /// could hard-code a quarter of them. So the method must also make no mistake, or correctly
    /// accept [`MANY_MOVES`] squares.
    fn any_works(&self, method: PieceMethod) -> bool {
        self.tallies.iter().any(|(&(kind, its_method), [no, yes])| {
            let is_flawless = no.right + yes.right == no.asked + yes.asked;
            its_method == method
                && self.works(kind, method)
                && (is_flawless || yes.right >= MANY_MOVES)
        })
    }

    /// Whether any piece is more than a stub. Until then, the rules that apply to all pieces, such
    /// as `constructors`, earn no points.
    pub fn has_working_piece(&self) -> bool {
        self.any_works(PieceMethod::CanMove) || self.any_works(PieceMethod::CanKill)
    }

    /// Whether `rule` has been tested enough to pass, provided that no fault is charged to it.
    pub fn has_tested(&self, rule: PieceRule) -> bool {
        !self.inconclusive.contains(&rule)
            && match rule {
                PieceRule::Class(kind) => self.read.contains(&kind) && self.has_working_piece(),
                PieceRule::Moves(kind) => self.works(kind, PieceMethod::CanMove),
                PieceRule::Kills(kind) => self.works(kind, PieceMethod::CanKill),
                PieceRule::OffBoard => self.any_works(PieceMethod::CanMove),
                PieceRule::OwnColor => self.any_works(PieceMethod::CanKill),
                PieceRule::Constructors | PieceRule::NoSideEffects | PieceRule::ReturnValues => {
                    self.has_working_piece()
                }
            }
    }
}
