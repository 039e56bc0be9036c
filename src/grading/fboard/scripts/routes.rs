//! Lists every reachable position, and finds shortest move sequences from the start to each.

use std::sync::Arc;

use fastrand::Rng;

use crate::fboard::{Cache, Edition, Move, Position, Side, State, index};
use crate::square::{Square, SquareSet};

const UNREACHED: u8 = u8::MAX;

/// The result of a breadth-first search from the start, with either side free to move.
pub struct Routes {
    edition: &'static Edition,
    lanes: Vec<Square>,
    formations: Vec<SquareSet>,
    /// For each position, by [`index::of`]: the fewest moves needed to reach it from the start.
    distance: Vec<u8>,
    nearest_first: Vec<usize>,
}

impl Routes {
    /// Returns the shortest routes for an edition. They are computed on first use and cached.
    pub fn of(edition: &'static Edition) -> Arc<Self> {
        static ROUTES: Cache<Routes> = Cache::new();
        ROUTES.get_or_make(edition, || Self::new(edition))
    }

    fn new(edition: &'static Edition) -> Self {
        let start = index::of(Position::start(edition));
        let mut routes = Self {
            edition,
            lanes: index::lanes(edition),
            formations: index::formations(edition),
            distance: vec![UNREACHED; index::SLOTS],
            nearest_first: vec![start],
        };
        routes.distance[start] = 0;
        let mut next = 0;
        while let Some(&from) = routes.nearest_first.get(next) {
            let position = routes.position(from);
            position.all_moves().for_each(|mv| {
                let to = index::of(position.after(mv));
                if routes.distance[to] == UNREACHED {
                    routes.distance[to] = routes.distance[from] + 1;
                    routes.nearest_first.push(to);
                }
            });
            next += 1;
        }
        routes
    }

    fn position(&self, slot: usize) -> Position {
        Position::unchecked(self.edition, self.lanes[slot % 32], self.formations[slot / 32])
    }

    /// The reachable position at this index in [`Routes::positions`].
    pub fn nth(&self, place: usize) -> Option<Position> {
        self.nearest_first.get(place).map(|&slot| self.position(slot))
    }

    /// The reachable positions, in order of distance from the start.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> {
        self.nearest_first.iter().map(|&slot| self.position(slot))
    }

    /// Returns a randomly chosen shortest move sequence from the start to a reachable position.
    pub fn find_route(&self, mut position: Position, rng: &mut Rng) -> Vec<Move> {
        let mut route = Vec::new();
        while let Some((before, mv)) = self.step_back(position, rng) {
            route.push(mv);
            position = before;
        }
        route.reverse();
        route
    }

    fn step_back(&self, position: Position, rng: &mut Rng) -> Option<(Position, Move)> {
        let nearer = self.distance[index::of(position)].checked_sub(1)?;
        let pieces = position.o().with(position.x()).iter();
        let mut shuffled = pieces.cycle().skip(rng.u8(..5).into()).take(5);
        shuffled.find_map(|to| {
            let side = position.side_at(to)?;
            let ways = position.targets(Side::X, to).iter().filter_map(|from| {
                let (mv, undo) = (Move { side, from, to }, Move { side, from: to, to: from });
                let before = position.after(undo);
                let legal =
                    before.state() == State::Unfinished && before.targets(side, from).contains(to);
                (legal && self.distance[index::of(before)] == nearer).then_some((before, mv))
            });
            ways.reduce(|first, second| if rng.bool() { first } else { second })
        })
    }
}
