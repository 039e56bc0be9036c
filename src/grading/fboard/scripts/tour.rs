//! The exhaustive run: games that together make every legal move from every reachable position.

use std::sync::mpsc::sync_channel;
use std::thread;

use fastrand::Rng;

use super::game::GameScript;
use super::routes::Routes;
use crate::fboard::{DIAGONALS, Edition, Move, Position, Side, State, index};
use crate::grading::fboard::model::Script;
use crate::square::Square;

/// For each reachable position, a bit mask of the legal moves that have not been made yet.
struct Untried(Vec<u32>);

impl Untried {
    fn new(routes: &Routes) -> Self {
        let mut all = vec![0; index::SLOTS];
        for position in routes.positions() {
            all[index::of(position)] =
                position.all_moves().map(|mv| encode_move(position, mv)).sum();
        }
        Self(all)
    }

    fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// Marks a move as tried, and returns whether it was untried before.
    fn remove(&mut self, position: Position, mv: Move) -> bool {
        let (bits, bit) = (&mut self.0[index::of(position)], encode_move(position, mv));
        std::mem::replace(bits, *bits & !bit) & bit != 0
    }

    fn has_any(&self, position: Position) -> bool {
        self.0[index::of(position)] != 0
    }

    /// Picks an untried move from a position, preferring a move that does not end the game.
    fn choose(&self, position: Position) -> Option<Move> {
        let (mut bits, mut chosen) = (self.0[index::of(position)], None);
        while bits != 0 {
            let mv = decode_move(position, bits.trailing_zeros() as usize)?;
            if position.after(mv).state() == State::Unfinished {
                return Some(mv);
            }
            chosen.get_or_insert(mv);
            bits &= bits - 1;
        }
        chosen
    }
}

/// Encodes a move as one bit of a 20-bit mask: four [`DIAGONALS`] for x, and four for each o.
fn encode_move(position: Position, mv: Move) -> u32 {
    let piece = if mv.side == Side::X { 0 } else { 1 + position.o().before(mv.from).len() };
    let (rows, columns) = mv.from.step_to(mv.to);
    1 << (piece * 4 + usize::from(rows > 0) * 2 + usize::from(columns > 0))
}

/// Returns the move for a bit index. This is the inverse of [`encode_move`].
fn decode_move(position: Position, place: usize) -> Option<Move> {
    let (side, from) = match place / 4 {
        0 => (Side::X, position.x()),
        piece => (Side::O, position.o().iter().nth(piece - 1)?),
    };
    Some(Move { side, from, to: Square::new(from.offset(DIAGONALS[place % 4]))? })
}

/// The coverage of the exhaustive run: how many positions and moves the class handled correctly,
/// and how many exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TourCounts {
    /// The number of distinct positions that the run reached.
    pub positions: usize,
    /// The number of reachable positions in the edition.
    pub all_positions: usize,
    /// The number of distinct pairs of a position and a legal move that the run made.
    pub moves: usize,
    /// The number of pairs of a reachable position and a legal move in the edition.
    pub all_moves: usize,
}

/// Counts the moves that the class answered correctly in the exhaustive run. The count is
/// independent of [`generate_games`], so a bug there cannot inflate the coverage.
pub struct TourProgress {
    untried: Untried,
    reached: Vec<bool>,
    pub counts: TourCounts,
}

impl TourProgress {
    pub fn new(edition: &'static Edition) -> Self {
        let routes = Routes::of(edition);
        let untried = Untried::new(&routes);
        let counts = TourCounts {
            all_positions: routes.positions().len(),
            all_moves: untried.count(),
            ..TourCounts::default()
        };
        Self { untried, reached: vec![false; index::SLOTS], counts }
    }

    pub fn record(&mut self, position: Position, mv: Move) {
        self.counts.moves += usize::from(self.untried.remove(position, mv));
        for end in [position, position.after(mv)] {
            let known = std::mem::replace(&mut self.reached[index::of(end)], true);
            self.counts.positions += usize::from(!known);
        }
    }
}

/// Passes the games of the exhaustive run to `play`. A background thread generates the games, so
/// that the workers do not have to wait for them.
pub fn with_games(edition: &'static Edition, play: impl FnOnce(&mut dyn Iterator<Item = Script>)) {
    let (sender, receiver) = sync_channel(16);
    let write = move || {
        let mut games = generate_games(edition);
        let mut some = || games.by_ref().take(1000).collect::<Vec<_>>();
        std::iter::from_fn(|| Some(some()).filter(|chunk| !chunk.is_empty()))
            .try_for_each(|chunk| sender.send(chunk))
    };
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, write) {
        Ok(_) => play(&mut receiver.into_iter().flatten()),
        Err(_) => play(&mut generate_games(edition)),
    });
}

/// Generates the games of the exhaustive run. Each game takes a shortest route to the nearest
/// position that has an untried move. The game then continues for as long as an untried move is
/// available, at once or after one other move.
fn generate_games(edition: &'static Edition) -> impl Iterator<Item = Script> {
    let routes = Routes::of(edition);
    let (mut untried, mut rng) = (Untried::new(&routes), Rng::with_seed(1));
    let (mut place, mut route) = (0, Vec::new());
    std::iter::from_fn(move || {
        let last = place;
        while !untried.has_any(routes.nth(place)?) {
            place += 1;
        }
        if place != last {
            route = routes.find_route(routes.nth(place)?, &mut rng);
        }
        let mut game = GameScript::new(Position::start(edition));
        game.script.reserve(3 * route.len());
        game.pass(route.iter().copied());
        loop {
            let here = game.position;
            let leads_on = |&mv: &Move| untried.has_any(here.after(mv));
            if let Some(mv) = untried.choose(here) {
                untried.remove(here, mv);
                game.play(mv);
            } else if let Some(mv) = here.all_moves().find(leads_on) {
                game.pass([mv]);
            } else {
                return Some(game.script);
            }
        }
    })
}
