//! The exhaustive run: games that between them make every legal move from every reachable position.

use std::sync::mpsc::sync_channel;
use std::thread;

use fastrand::Rng;

use super::game::Game;
use super::routes::Routes;
use crate::fboard::{Edition, Move, Position, State, index};
use crate::grading::fboard::model::Script;

/// A set of pairs of a position and one of its legal moves.
struct MoveSet(Vec<u32>);

impl MoveSet {
    fn new() -> Self {
        Self(vec![0; index::SLOTS])
    }

    /// One of 20 bits: four directions for each of five pieces.
    fn bit(position: Position, mv: Move) -> u32 {
        let piece = position.o().iter().position(|o| o == mv.from).unwrap_or(4);
        let (rows, columns) = mv.from.step_to(mv.to);
        1 << (piece * 4 + usize::from(rows > 0) * 2 + usize::from(columns > 0))
    }

    fn insert(&mut self, position: Position, mv: Move) -> bool {
        let (bits, bit) = (&mut self.0[index::of(position)], Self::bit(position, mv));
        std::mem::replace(bits, *bits | bit) & bit == 0
    }

    fn missing(&self, position: Position) -> impl Iterator<Item = Move> + use<> {
        let bits = self.0[index::of(position)];
        position.all_moves().filter(move |&mv| bits & Self::bit(position, mv) == 0)
    }
}

/// How much of the game the exhaustive run saw the class get right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Toured {
    /// The positions reached.
    pub positions: usize,
    /// The positions that can be reached.
    pub all_positions: usize,
    /// The moves made, counting a move once for each position.
    pub moves: usize,
    /// The legal moves out of all reachable positions.
    pub all_moves: usize,
}

/// Counts the moves that were answered rightly. It trusts nothing that [`games`] says.
pub struct TourProgress {
    moves: MoveSet,
    reached: Vec<bool>,
    pub toured: Toured,
}

impl TourProgress {
    pub fn new(edition: &'static Edition) -> Self {
        let routes = Routes::of(edition);
        let toured = Toured {
            all_positions: routes.positions().len(),
            all_moves: routes.positions().map(|position| position.all_moves().count()).sum(),
            ..Toured::default()
        };
        Self { moves: MoveSet::new(), reached: vec![false; index::SLOTS], toured }
    }

    pub fn record(&mut self, position: Position, mv: Move) {
        if self.moves.insert(position, mv) {
            self.toured.moves += 1;
            for end in [position, position.after(mv)] {
                let known = std::mem::replace(&mut self.reached[index::of(end)], true);
                self.toured.positions += usize::from(!known);
            }
        }
    }
}

/// Gives the games to `play`. Another thread writes them, so that no worker has to wait for that.
pub fn with_games(edition: &'static Edition, play: impl FnOnce(&mut dyn Iterator<Item = Script>)) {
    let (sender, receiver) = sync_channel(16);
    let write = move || {
        let mut games = games(edition);
        let mut some = || games.by_ref().take(1000).collect::<Vec<_>>();
        std::iter::from_fn(|| Some(some()).filter(|it| !it.is_empty()))
            .try_for_each(|it| sender.send(it))
    };
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, write) {
        Ok(_) => play(&mut receiver.into_iter().flatten()),
        Err(_) => play(&mut games(edition)),
    });
}

/// Each game takes a shortest route to the nearest position that has an untried move, and then
/// goes on for as long as it finds more of them within one step.
fn games(edition: &'static Edition) -> impl Iterator<Item = Script> {
    let routes = Routes::of(edition);
    let (mut tried, mut rng) = (MoveSet::new(), Rng::with_seed(1));
    let (mut place, mut route) = (0, Vec::new());
    std::iter::from_fn(move || {
        let last = place;
        while tried.missing(routes.nth(place)?).next().is_none() {
            place += 1;
        }
        if place != last {
            route = routes.route(routes.nth(place)?, &mut rng);
        }
        let mut game = Game::new(Position::start(edition));
        game.pass(route.iter().copied());
        loop {
            let here = game.position;
            let goes_on = |mv: &Move| here.after(*mv).state() == State::Unfinished;
            let leads_on = |mv: &Move| tried.missing(here.after(*mv)).next().is_some();
            if let Some(mv) =
                tried.missing(here).find(goes_on).or_else(|| tried.missing(here).next())
            {
                tried.insert(here, mv);
                game.play(mv);
            } else if let Some(mv) = here.all_moves().find(leads_on) {
                game.pass([mv]);
            } else {
                return Some(game.script);
            }
        }
    })
}
