//! Finds short move sequences that reach each local arrangement of the pieces. Works from any start
//! position, and avoids moves that the student's class gets wrong.

use fastrand::Rng;

use super::Obstacles;
use super::routes::Routes;
use crate::fboard::{Move, Position, State, index};
use crate::grading::fboard::model::Board;
use crate::square::SquareSet;

/// A varied sample of boards, found by a pruned breadth-first search. Boards are grouped by the
/// square of x, the o pieces next to x, and whether the goal has a free square. A board is kept
/// only if it has an o on a square that is new for its group. A few thousand boards are then enough
/// to trap x on every square where that is possible.
///
/// If some legal moves must be avoided, the o pieces may have to make way or wait for their turn.
/// Then the search keeps more boards: it looks for new pairs of o squares, and also groups by the
/// side that moved last.
pub struct Landmarks {
    /// Each board, with the index of the board that it was reached from.
    boards: Vec<(Board, usize)>,
}

impl Landmarks {
    pub fn new(start: Position, obstacles: &Obstacles) -> Self {
        let mut seen = vec![SquareSet::EMPTY; 32 * 16 * 2 * 2 * 32];
        let mut boards = vec![(Board::new(start), 0)];
        let edition = start.edition();
        let goal: SquareSet =
            edition.goal.iter().filter(|&square| edition.is_playable(square)).collect();
        let has_obstacles = !obstacles.is_empty();
        let mut next = 0;
        while let Some(&(board, _)) = boards.get(next) {
            for mv in board.position.all_moves() {
                let after = board.after(mv);
                let (x, o) = (after.position.x(), after.position.o());
                let is_goal_open = !(goal - o).is_empty();
                let place = ((index::lane(x) * 16 + o.encode_diagonals(x)) * 2
                    + usize::from(is_goal_open))
                    * 2;
                let slots = o.iter().map(|one| {
                    if has_obstacles {
                        (place + mv.side as usize) * 32 + index::lane(one)
                    } else {
                        place * 32
                    }
                });
                // Few moves lead to a new board, so the slower test comes second.
                let is_new = slots.clone().any(|slot| !(o - seen[slot]).is_empty());
                if is_new && obstacles.allows(board, mv) {
                    slots.for_each(|slot| seen[slot] = seen[slot] | o);
                    boards.push((after, next));
                }
            }
            next += 1;
        }
        let mut landmarks = Self { boards };
        if obstacles.is_empty() && start == Position::start(start.edition()) {
            landmarks.add_missing_wins(start);
        }
        landmarks
    }

    /// If the pruned search found no win for a side, searches all reachable positions for one and
    /// adds the route to it. So the core checks lack a win only if the edition makes that win
    /// impossible.
    fn add_missing_wins(&mut self, start: Position) {
        for win in [State::XWon, State::OWon] {
            if self.boards().any(|board| board.position.state() == win) {
                continue;
            }
            let routes = Routes::of(start.edition());
            let Some(end) = routes.positions().find(|position| position.state() == win) else {
                continue;
            };
            let mut number = 0;
            for mv in routes.find_route(end, &mut Rng::with_seed(1)) {
                self.boards.push((self.boards[number].0.after(mv), number));
                number = self.boards.len() - 1;
            }
        }
    }

    /// The boards, in order of distance from the start. Boards that [`Self::add_missing_wins`]
    /// added come last.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        self.boards.iter().map(|&(board, _)| board)
    }

    /// Returns the moves from the start position to the board with this index.
    pub fn find_route(&self, number: usize) -> Vec<Move> {
        let back =
            std::iter::successors(Some(self.boards[number]), |entry| Some(self.boards[entry.1]));
        let mut route: Vec<_> = back.map_while(|(board, _)| board.last_move).collect();
        route.reverse();
        route
    }
}
