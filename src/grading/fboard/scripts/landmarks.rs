//! Short routes to each local arrangement of the pieces, from any start and round any obstacles.

use fastrand::Rng;

use super::Obstacles;
use super::routes::Routes;
use crate::fboard::{DIAGONALS, Move, Position, State, index};
use crate::grading::fboard::model::Board;
use crate::square::{Square, SquareSet};

/// Which of the four neighbours of `square` are in `set`, as a number below 16.
pub fn encode_neighbours(square: Square, set: SquareSet) -> usize {
    let has = |step| Square::new(square.offset(step)).is_some_and(|at| set.contains(at));
    DIAGONALS.into_iter().fold(0, |bits, step| bits * 2 + usize::from(has(step)))
}

/// A breadth-first search that keeps a board only if it has an o on a square where none has been
/// while x had this place and this pattern round it, and its goal was open or shut. A few thousand
/// boards then hold a trap on every square that has one.
///
/// Where there are obstacles, the o pieces may have to make way, or to wait for their turn. So there
/// it looks at pairs of them, and at who moved last.
pub struct Landmarks {
    /// Each board, and the number of the one before it.
    boards: Vec<(Board, usize)>,
}

impl Landmarks {
    pub fn new(start: Position, obstacles: &Obstacles) -> Self {
        let mut seen = vec![SquareSet::EMPTY; 32 * 16 * 2 * 2 * 32];
        let mut boards = vec![(Board::new(start), 0)];
        let edition = start.edition();
        let goal: SquareSet =
            edition.goal.iter().filter(|&square| edition.is_playable(square)).collect();
        let mut next = 0;
        while let Some(&(board, _)) = boards.get(next) {
            for mv in board.position.all_moves().filter(|&mv| obstacles.allows(board, mv)) {
                let after = board.after(mv);
                let (x, o) = (after.position.x(), after.position.o());
                let is_goal_open = !(goal - o).is_empty();
                let place = ((index::lane(x) * 16 + encode_neighbours(x, o)) * 2
                    + usize::from(is_goal_open))
                    * 2;
                let mut is_new = false;
                let mut visit = |slot: usize| {
                    is_new |= !(o - seen[slot]).is_empty();
                    seen[slot] = seen[slot] | o;
                };
                if obstacles.is_empty() {
                    visit(place * 32);
                } else {
                    o.iter()
                        .for_each(|one| visit((place + mv.side as usize) * 32 + index::lane(one)));
                }
                if is_new {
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

    /// A win that takes more than those boards have is looked for among all positions. So if the
    /// core has none, the edition has none.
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

    /// The boards, nearest first, and then those on the way to a win that was missing.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        self.boards.iter().map(|&(board, _)| board)
    }

    /// The moves from the start to the board of this number.
    pub fn find_route(&self, number: usize) -> Vec<Move> {
        let back =
            std::iter::successors(Some(self.boards[number]), |entry| Some(self.boards[entry.1]));
        let mut route: Vec<_> = back.map_while(|(board, _)| board.last_move).collect();
        route.reverse();
        route
    }
}
