//! Solves the game for perfect play. The sides alternate, and o passes if it has no move.
//!
//! A formation is a placement of the four o pieces. The solver evaluates one formation at a time,
//! for all 32 squares of x together, and evaluates it again only if a successor's values change.
//! Formations are visited so that an o move to a lower row leads to a formation that is already
//! solved, or in the reverse order if most o steps go up. So one sweep is enough in an edition
//! where an o can never return to a row.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Cache, Edition, Move, Position, Side, State, index};
use crate::square::{Square, SquareSet};

/// The result of perfect play, in which the winner wins as fast as possible and the loser delays. A
/// greater value is better for x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(i16);

impl Value {
    const DRAW: Self = Self(0);
    const X_WON: Self = Self(i16::MAX - 1);
    const O_WON: Self = Self(1 - i16::MAX);
    /// Sentinel values for impossible positions with x on the same square as an o. Each is the
    /// worst value for one side, so that side never chooses a move to such a position.
    const NOT_FOR_O: Self = Self(i16::MAX);
    const NOT_FOR_X: Self = Self(-i16::MAX);

    /// Who wins. `None` is a draw, which is endless play.
    pub fn winner(self) -> Option<Side> {
        (self != Self::DRAW).then_some(if self > Self::DRAW { Side::X } else { Side::O })
    }

    /// How many moves and passes the win takes.
    pub fn plies(self) -> Option<u16> {
        self.winner().map(|_| Self::X_WON.0.abs_diff(self.0.abs()))
    }

    /// The same result, but one ply (a move or a pass) later.
    fn delayed(self) -> Self {
        Self(self.0 - self.0.signum())
    }

    /// Returns this value if the game is already over. Otherwise returns `best`, the value after
    /// the best move, one ply later.
    fn or_play(self, best: Self) -> Self {
        if self >= Self::X_WON || self <= Self::O_WON { self } else { best.delayed() }
    }
}

/// The values for one placement of the o pieces: one for each of the 32 squares of x.
type Lanes = [Value; 32];

/// The value of every position of one edition, for either side to move.
pub struct Solution {
    x_to_move: Vec<Lanes>,
    o_to_move: Vec<Lanes>,
}

static SOLUTIONS: Cache<Solution> = Cache::new();

impl Solution {
    /// Returns the table of perfect play for an edition. It is computed on first use and cached.
    pub fn of(edition: &'static Edition) -> Arc<Self> {
        SOLUTIONS.get_or_make(edition, || Self::solve(edition))
    }

    /// Returns the table of perfect play for an edition, only if it is already cached.
    pub fn ready(edition: &'static Edition) -> Option<Arc<Self>> {
        SOLUTIONS.get(edition)
    }

    /// The result of perfect play from a position, which must belong to this table's edition.
    pub fn value(&self, position: Position, to_move: Side) -> Value {
        let table = if to_move == Side::X { &self.x_to_move } else { &self.o_to_move };
        table[index::formation(position.o())][index::lane(position.x())]
    }

    /// The legal moves, best first. Each one's value counts the move itself as a ply.
    pub fn ranked(&self, position: Position, to_move: Side) -> Vec<(Move, Value)> {
        let value = |mv| self.value(position.after(mv), to_move.other()).delayed();
        let mut moves: Vec<_> = position.moves(to_move).map(|mv| (mv, value(mv))).collect();
        match to_move {
            Side::X => moves.sort_by_key(|&(_, value)| Reverse(value)),
            Side::O => moves.sort_by_key(|&(_, value)| value),
        }
        moves
    }

    /// Solves an edition by value iteration: every unfinished position starts as a draw, and values
    /// are updated until none changes.
    fn solve(edition: &'static Edition) -> Self {
        let (lanes, formations) = (index::lanes(edition), index::formations(edition));
        let endings = |&o: &SquareSet| -> Lanes {
            std::array::from_fn(|lane| match Position::unchecked(edition, lanes[lane], o).state() {
                _ if o.contains(lanes[lane]) => Value::NOT_FOR_O,
                State::Unfinished => Value::DRAW,
                State::XWon => Value::X_WON,
                State::OWon => Value::O_WON,
            })
        };
        let x_to_move: Vec<_> = formations.iter().map(endings).collect();
        let refill = |value| if value == Value::NOT_FOR_O { Value::NOT_FOR_X } else { value };
        let o_to_move = x_to_move.iter().map(|lanes| lanes.map(refill)).collect();
        let mut solution = Self { x_to_move, o_to_move };

        let x_steps: [[usize; 4]; 32] = std::array::from_fn(|lane| {
            // At an edge x has fewer than four moves, so some are repeated to fill the array.
            // Duplicates do not change the maximum.
            let mut steps = edition.x_reach(lanes[lane]).iter().map(index::lane).cycle();
            std::array::from_fn(|_| steps.next().unwrap_or(lane))
        });
        let mut stale = vec![true; formations.len()];
        let mut order: Vec<_> = formations.iter().copied().enumerate().collect();
        if edition.o_steps().map(|(rows, _)| rows).sum::<i8>() > 0 {
            order.reverse();
        }
        while stale.contains(&true) {
            for &(number, o) in &order {
                if !std::mem::take(&mut stale[number]) {
                    continue;
                }
                let successors = shifts(edition, o, |from, to| edition.o_reach(from).contains(to));
                if solution.update(number, successors, &x_steps) {
                    let predecessors =
                        shifts(edition, o, |to, from| edition.o_reach(from).contains(to));
                    predecessors.for_each(|other| stale[other] = true);
                }
            }
        }
        solution
    }

    /// Recomputes the values for one placement of the o pieces from its successors. Returns whether
    /// its predecessors must be recomputed too.
    fn update(
        &mut self,
        number: usize,
        successors: impl Iterator<Item = usize>,
        x_steps: &[[usize; 4]; 32],
    ) -> bool {
        let o_best = successors.fold([Value::NOT_FOR_O; 32], |best, next| {
            let next = &self.x_to_move[next];
            std::array::from_fn(|lane| best[lane].min(next[lane]))
        });
        let (x, o) = (&mut self.x_to_move[number], &mut self.o_to_move[number]);
        let original = *x;
        // If o must pass, the o pieces stay where they are. Then the values with x to move and with
        // o to move depend on each other, so iterate until they settle.
        loop {
            let passes = |lane: usize| o_best[lane] == Value::NOT_FOR_O;
            *o = std::array::from_fn(|lane| {
                o[lane].or_play(if passes(lane) { x[lane] } else { o_best[lane] })
            });
            let x_best = x_steps.map(|[a, b, c, d]| o[a].max(o[b]).max(o[c]).max(o[d]));
            let before = *x;
            *x = std::array::from_fn(|lane| x[lane].or_play(x_best[lane]));
            if *x == before || !o_best.contains(&Value::NOT_FOR_O) {
                return *x != original;
            }
        }
    }
}

/// Yields the index of each formation that results from moving one o to a free diagonal neighbour,
/// if `allowed` accepts that step.
fn shifts(
    edition: &Edition,
    o: SquareSet,
    allowed: impl Fn(Square, Square) -> bool + Copy,
) -> impl Iterator<Item = usize> {
    o.iter().flat_map(move |old| {
        let free = (edition.x_reach(old) - o).iter().filter(move |&new| allowed(old, new));
        free.map(move |new| index::formation(o.without(old).with(new)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fboard::{CORNER, Design, ROW7};

    fn placements(edition: &'static Edition) -> impl Iterator<Item = Position> {
        let playable: SquareSet = index::lanes(edition).into_iter().collect();
        let around =
            move |o| (playable - o).iter().map(move |x| Position::unchecked(edition, x, o));
        index::formations(edition).into_iter().flat_map(around)
    }

    fn outcome(position: Position, to_move: Side) -> Option<(Side, u16)> {
        let value = Solution::of(position.edition()).value(position, to_move);
        value.winner().zip(value.plies())
    }

    #[test]
    fn wins_and_draws_match_the_published_figures() {
        for (edition, to_move, counts, plies) in [
            (&ROW7, Side::X, [962_533, 44_347, 0], 44),
            (&ROW7, Side::O, [917_726, 89_154, 0], 43),
            (&CORNER, Side::X, [343_900, 244_726, 418_254], 36),
            (&CORNER, Side::O, [270_400, 323_323, 413_157], 35),
        ] {
            let winners: Vec<_> =
                placements(edition).map(|at| outcome(at, to_move).map(|(side, _)| side)).collect();
            let count = |winner| winners.iter().filter(|&&actual| actual == winner).count();
            assert_eq!(winners.len(), 1_006_880);
            assert_eq!([Some(Side::X), Some(Side::O), None].map(count), counts);
            assert_eq!(outcome(Position::start(edition), to_move), Some((Side::O, plies)));
        }
    }

    /// Checks each position's value against its successors' values. The check is independent of the
    /// solver's encoding, and uses only the move generator of `FBoard`.
    #[test]
    fn every_value_follows_from_its_successors() {
        let own = [vec![(1, -1), (1, 1)], vec![(-1, 1), (1, 1)]].map(|o_steps| {
            let (x_start, o_start) = ((7, 3), vec![(0, 0), (0, 2), (0, 4), (2, 0)]);
            Design { x_start, o_start, o_steps, goal: vec![(0, 2), (0, 3)] }.build("own").unwrap()
        });
        for position in Edition::ALL.into_iter().chain(own).flat_map(placements) {
            for side in Side::BOTH {
                let mut next: Vec<_> = position.moves(side).map(|mv| position.after(mv)).collect();
                if next.is_empty() {
                    next.push(position);
                }
                let outcomes: Vec<_> =
                    next.into_iter().map(|successor| outcome(successor, side.other())).collect();
                let wins = outcomes.iter().flatten().filter(|(winner, _)| *winner == side);
                let best = wins.min().copied().or_else(|| {
                    outcomes.iter().copied().collect::<Option<Vec<_>>>()?.into_iter().max()
                });
                let expected = match position.state() {
                    State::XWon => Some((Side::X, 0)),
                    State::OWon => Some((Side::O, 0)),
                    State::Unfinished => best.map(|(winner, plies)| (winner, plies + 1)),
                };
                assert_eq!(outcome(position, side), expected, "{side:?} to move in\n{position}");
            }
        }
    }
}
