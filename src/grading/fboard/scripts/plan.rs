//! Generates the scripts of the wider search. They are the same on every run, and are run until the
//! time limit.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Obstacles;
use super::game::GameScript;
use super::landmarks::Landmarks;
use super::routes::Routes;
use super::walk::Walker;
use crate::fboard::{Cache, Edition, Move, Position, Side, State};
use crate::grading::fboard::model::{Action, Script};
use crate::square::{Square, SquareSet};

/// How many of the nearest winning positions [`plan_wins`] visits, and by how many random routes.
const WINNING_POSITIONS: usize = 150;
const ROUTES_PER_WIN: usize = 8;

/// A group of scripts with the same purpose. Coverage is reported for each family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Family {
    /// The core checks, which always run in full.
    Core,
    /// Scripts that make each legal move, and then check the whole board.
    Moves,
    /// Scripts that try each o move with x on each square, including the moves that surround x.
    ClosingIn,
    /// Scripts that try a piece's legal and illegal moves with each arrangement of neighbouring
    /// pieces.
    Neighbourhoods,
    /// Scripts that put each piece on each square, and try every illegal target and source.
    Edges,
    /// Scripts that play on several boards at once.
    Boards,
    /// Long random games.
    LongGames,
    /// Scripts that trap x on each square, with the o pieces that are not part of the trap on
    /// varying squares.
    Traps,
    /// Scripts that try to move after a win, without calling `get_game_state` first.
    Unasked,
}

/// Returns the scripts of an edition's wider search, which are generated on first use and cached.
pub fn plan(edition: &'static Edition) -> Arc<Vec<(Family, Script)>> {
    static PLANS: Cache<Vec<(Family, Script)>> = Cache::new();
    PLANS.get_or_make(edition, || {
        let routes = Routes::of(edition);
        let find_route = |position, rng: &mut Rng| routes.find_route(position, rng);
        interleave(Planner::new(Position::start(edition), &find_route).plan(routes.positions()))
    })
}

/// Generates the wider search for boards that begin at a wrong `start`. The table of all routes
/// covers only the right start, so these scripts visit the landmarks, and avoid `obstacles`.
pub fn plan_from(start: Position, obstacles: &Obstacles) -> Vec<(Family, Script)> {
    let landmarks = Landmarks::new(start, obstacles);
    let positions = || landmarks.boards().map(|board| board.position);
    let mut numbers = FxHashMap::default();
    for (number, position) in positions().enumerate() {
        numbers.entry(position).or_insert(number);
    }
    let find_route = |position, _: &mut Rng| {
        numbers.get(&position).map(|&number| landmarks.find_route(number)).unwrap_or_default()
    };
    interleave(Planner::new(start, &find_route).plan(positions()))
}

/// Generates many different short games that end in `win`. Each game is two scripts: one that only
/// asks for the state at the end, and one that checks every move and then tries to play on.
pub fn plan_wins(edition: &'static Edition, win: State) -> Vec<[Script; 2]> {
    let (routes, mut rng) = (Routes::of(edition), Rng::with_seed(1));
    let endings = routes.positions().filter(|end| end.state() == win).take(WINNING_POSITIONS);
    let mut seen = FxHashSet::default();
    let write = |route: Vec<Move>| {
        let mut games = [(); 2].map(|()| GameScript::new(Position::start(edition)));
        games[0].pass(route.iter().copied()).ask();
        games[1].play_all(route).refuse_after_the_end();
        games.map(|game| game.script)
    };
    endings
        .flat_map(|end| [end; ROUTES_PER_WIN])
        .map(|end| routes.find_route(end, &mut rng))
        .filter(|route| seen.insert(route.clone()))
        .map(write)
        .collect()
}

/// Orders the scripts in three passes, each a larger sample of every family. So even a slow
/// solution runs some scripts of each family before the time limit.
fn interleave(families: [(Family, Vec<Script>); 8]) -> Vec<(Family, Script)> {
    let mut passes = [Vec::new(), Vec::new(), Vec::new()];
    for (family, scripts) in families {
        let sparse = scripts.len().div_ceil(8);
        for (number, script) in scripts.into_iter().enumerate() {
            let pass = if number % sparse == 0 { 0 } else { 1 + usize::from(number % 8 != 1) };
            passes[pass].push((family, script));
        }
    }
    passes[0].sort_by_key(|(_, script)| script.len());
    passes.into_iter().flatten().collect()
}

/// For each combination of a piece's square and some feature, such as its neighbours: the position
/// closest to the start that has the combination.
struct NearestPositions {
    seen: Vec<bool>,
    found: Vec<(Position, Square)>,
}

impl NearestPositions {
    fn new() -> Self {
        Self { seen: vec![false; 64 << 10], found: Vec::new() }
    }

    /// Records the position if this combination of square and feature is new. `feature` must be
    /// below 1024.
    fn offer(&mut self, position: Position, piece: Square, feature: usize) {
        if !std::mem::replace(&mut self.seen[piece.index() << 10 | feature], true) {
            self.found.push((position, piece));
        }
    }
}

fn list_moves_of(position: Position, piece: Square) -> impl Iterator<Item = Move> {
    position.all_moves().filter(move |mv| mv.from == piece)
}

/// A function that returns the moves from the start to a position.
type FindRoute<'a> = &'a dyn Fn(Position, &mut Rng) -> Vec<Move>;

struct Planner<'a> {
    start: Position,
    find_route: FindRoute<'a>,
    rng: Rng,
}

impl<'a> Planner<'a> {
    fn new(start: Position, find_route: FindRoute<'a>) -> Self {
        Self { start, find_route, rng: Rng::with_seed(1) }
    }

    /// Writes the scripts of each family. `positions` are those to choose from, the nearest first.
    fn plan(mut self, positions: impl Iterator<Item = Position>) -> [(Family, Vec<Script>); 8] {
        let (mut squares, mut neighbourhoods, mut pairs) =
            (NearestPositions::new(), NearestPositions::new(), NearestPositions::new());
        let (mut traps, mut bystanders) = (Vec::new(), [SquareSet::EMPTY; 64]);
        for position in positions {
            match position.state() {
                State::Unfinished => {}
                State::XWon => continue,
                State::OWon => {
                    let seen = &mut bystanders[position.x().index()];
                    if !(position.o() - *seen).is_empty() {
                        traps.push(position);
                    }
                    *seen = *seen | position.o();
                    continue;
                }
            }
            let (x, o) = (position.x(), position.o());
            let around_x = o.encode_diagonals(x);
            squares.offer(position, x, 0);
            neighbourhoods.offer(position, x, around_x);
            for piece in o.iter() {
                let around = o.encode_diagonals(piece)
                    | SquareSet::EMPTY.with(x).encode_diagonals(piece) << 4;
                squares.offer(position, piece, 1);
                neighbourhoods.offer(position, piece, 256 + around);
                pairs.offer(position, piece, x.index() << 4 | around_x);
            }
        }
        let closing_in = self.plan_closing_in(&pairs.found);
        let steps = self.plan_moves(&neighbourhoods.found);
        let unasked = self.plan_unasked(steps.iter().chain(&closing_in));
        let scripts = |games: Vec<GameScript>| games.into_iter().map(|game| game.script).collect();
        let mut walker = Walker { start: self.start, rng: self.rng.fork() };
        [
            (Family::Moves, scripts(steps)),
            (Family::ClosingIn, scripts(closing_in)),
            (Family::Neighbourhoods, self.plan_neighbourhoods(&neighbourhoods.found)),
            (Family::Edges, self.plan_edges(&squares.found)),
            (Family::Boards, (0..40).map(|_| walker.write_interleaved_games()).collect()),
            (Family::LongGames, self.plan_long_games(&mut walker)),
            (Family::Traps, traps.iter().map(|&trap| self.reach(trap).script).collect()),
            (Family::Unasked, unasked),
        ]
    }

    fn reach(&mut self, position: Position) -> GameScript {
        let mut game = GameScript::new(self.start);
        game.pass((self.find_route)(position, &mut self.rng)).ask();
        game
    }

    /// Writes one game for each distinct legal move. The game makes the move and then checks the
    /// whole board.
    fn plan_moves(&mut self, visits: &[(Position, Square)]) -> Vec<GameScript> {
        let (mut seen, mut games) = (FxHashSet::default(), Vec::new());
        for &(position, piece) in visits {
            for mv in list_moves_of(position, piece).filter(|&mv| seen.insert(mv)) {
                games.push(self.reach(position).play(mv).audit().clone());
            }
        }
        games
    }

    /// Writes games that try each o move with x on each square. They also cover each arrangement of
    /// o pieces next to x, with an o moving next to x, away from x, or elsewhere.
    fn plan_closing_in(&mut self, visits: &[(Position, Square)]) -> Vec<GameScript> {
        let (mut seen, mut games) = (FxHashSet::default(), Vec::new());
        for &(position, piece) in visits {
            let x = position.x();
            let (near, around) = (position.edition().x_reach(x), position.o().encode_diagonals(x));
            for mv in list_moves_of(position, piece) {
                let features = if near.contains(mv.from) || near.contains(mv.to) {
                    [(x, Some(mv), Some(around)); 2]
                } else {
                    [(x, Some(mv), None), (x, None, Some(around))]
                };
                if features.map(|feature| seen.insert(feature)).contains(&true) {
                    let mut game = self.reach(position);
                    game.play(mv).refuse_after_the_end();
                    game.play_all(
                        self.rng.choice(game.position.moves(Side::X).collect::<Vec<_>>()),
                    );
                    games.push(game);
                }
            }
        }
        games
    }

    fn plan_neighbourhoods(&mut self, visits: &[(Position, Square)]) -> Vec<Script> {
        let mut scripts = Vec::new();
        for &(position, piece) in visits {
            let mut moves = list_moves_of(position, piece);
            let mut game = self.reach(position);
            game.refuse_around(piece).ask().play_all(moves.next()).refuse_after_the_end();
            scripts.push(game.script);
            for mv in moves {
                scripts.push(self.reach(position).play(mv).refuse_after_the_end().script.clone());
            }
        }
        scripts
    }

    fn plan_edges(&mut self, visits: &[(Position, Square)]) -> Vec<Script> {
        let script = |&(position, piece)| {
            self.reach(position).refuse_everything(piece).audit().script.clone()
        };
        visits.iter().map(script).collect()
    }

    fn plan_long_games(&self, walker: &mut Walker) -> Vec<Script> {
        let mut scripts: Vec<_> = (0..100).map(|number| walker.write_game(number, 300)).collect();
        let mut pacing = GameScript::new(self.start);
        let goes_on = |mv: &Move| self.start.after(*mv).state() == State::Unfinished;
        for mv in self.start.moves(Side::X).filter(goes_on).take(1).cycle().take(1500) {
            pacing.play(mv).play(Move { from: mv.to, to: mv.from, ..mv });
        }
        scripts.push(pacing.audit().script.clone());
        scripts
    }

    fn plan_unasked<'b>(&mut self, games: impl Iterator<Item = &'b GameScript>) -> Vec<Script> {
        let mut seen = FxHashSet::default();
        let endings =
            games.map(|game| game.position).filter(|end| end.state() != State::Unfinished);
        let script = |ending: Position| {
            let mut game = self.reach(ending);
            game.script.retain(|call| call.action != Action::State);
            game.refuse_after_the_end();
            for piece in ending.o().iter().take(1).chain([ending.x()]) {
                game.refuse_nearby(piece);
            }
            game.ask().script.clone()
        };
        endings.filter(|ending| seen.insert(ending.x())).map(script).collect()
    }
}
