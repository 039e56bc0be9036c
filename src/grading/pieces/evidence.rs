//! Which rules the answers have shown to be kept.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Method, Rule};
use crate::chess::Kind;

/// A method that accepts this many right squares knows more than a few by heart.
const MANY_MOVES: usize = 10;

#[derive(Clone, Copy, Default)]
struct Tally {
    asked: usize,
    right: usize,
}

/// What the answers add up to.
#[derive(Default)]
pub struct Evidence {
    /// For a piece's `canMove` or `canKill`: the questions with the answer false, and with true.
    tallies: FxHashMap<(Kind, Method), [Tally; 2]>,
    /// The pieces whose getters have answered.
    pub read: FxHashSet<Kind>,
    /// The rules with wrong answers that may be another fault's doing, and so are not charged.
    pub inconclusive: FxHashSet<Rule>,
}

impl Evidence {
    pub fn add(&mut self, kind: Kind, method: Method, expected: bool, is_right: bool) {
        let tally = &mut self.tallies.entry((kind, method)).or_default()[usize::from(expected)];
        tally.asked += 1;
        tally.right += usize::from(is_right);
    }

    /// Whether a method gets at least a quarter of each answer right. One that always says the
    /// same, or knows a few squares by heart, does not.
    pub fn works(&self, kind: Kind, method: Method) -> bool {
        let is_enough = |tally: &Tally| tally.right > 0 && tally.right * 4 >= tally.asked;
        self.tallies.get(&(kind, method)).is_some_and(|tallies| tallies.iter().all(is_enough))
    }

    /// A pawn has so few moves that a quarter of them could be known by heart.
    fn any_works(&self, method: Method) -> bool {
        self.tallies.iter().any(|(&(kind, its_method), [no, yes])| {
            let is_flawless = no.right + yes.right == no.asked + yes.asked;
            its_method == method
                && self.works(kind, method)
                && (is_flawless || yes.right >= MANY_MOVES)
        })
    }

    /// Whether any piece is more than a stub. What every piece shares earns nothing until one is.
    pub fn has_working_piece(&self) -> bool {
        self.any_works(Method::CanMove) || self.any_works(Method::CanKill)
    }

    /// Whether the answers have shown `rule` kept, if it has no fault.
    pub fn has_tested(&self, rule: Rule) -> bool {
        !self.inconclusive.contains(&rule)
            && match rule {
                Rule::Class(kind) => self.read.contains(&kind) && self.has_working_piece(),
                Rule::Moves(kind) => self.works(kind, Method::CanMove),
                Rule::Kills(kind) => self.works(kind, Method::CanKill),
                Rule::OffBoard => self.any_works(Method::CanMove),
                Rule::OwnColor => self.any_works(Method::CanKill),
                Rule::Constructors | Rule::NoSideEffects | Rule::ReturnValues => {
                    self.has_working_piece()
                }
            }
    }
}
