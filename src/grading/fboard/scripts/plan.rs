//! The default run: the same scripts every time, the most telling first.

use std::collections::HashSet;
use std::sync::OnceLock;

use fastrand::Rng;

use super::game::Game;
use super::routes::Routes;
use super::walk::Walker;
use crate::fboard::{Attempt, DIAGONALS, Edition, Move, Position, Refusal, Side, State};
use crate::grading::fboard::model::call::{Action, Call, Script};
use crate::grading::fboard::model::oracle::{Dialect, Oracle};
use crate::grading::fboard::model::step::sort;
use crate::square::{Square, SquareSet};

/// A family of scripts, named for the report.
pub struct Stage {
    pub name: &'static str,
    pub scripts: Vec<Script>,
}

/// The scripts of one edition.
pub struct Plan {
    /// A few short scripts that between them try every rule.
    pub basics: Stage,
    pub stages: Vec<Stage>,
    /// Play after a win, with no call of `get_game_state` before it. These mean something only if
    /// the class notices wins.
    pub unasked: Stage,
}

impl Plan {
    /// The edition's plan, made on first use.
    pub fn of(edition: &'static Edition) -> &'static Self {
        static PLANS: [OnceLock<Plan>; 2] = [const { OnceLock::new() }; 2];
        PLANS[edition.index()].get_or_init(|| Planner::new(edition).plan())
    }
}

/// Which of the four neighbours of `square` are in `set`, as a number below 16.
fn pattern(square: Square, set: SquareSet) -> usize {
    let has = |step| Square::new(square.offset(step)).is_some_and(|at| set.contains(at));
    DIAGONALS.into_iter().fold(0, |bits, step| bits * 2 + usize::from(has(step)))
}

/// For each value of some feature of a piece, the nearest position that has it.
struct Firsts {
    seen: Vec<bool>,
    found: Vec<(Position, Square)>,
}

impl Firsts {
    fn new() -> Self {
        Self { seen: vec![false; 64 << 10], found: Vec::new() }
    }

    /// `feature` is below 1024.
    fn offer(&mut self, position: Position, piece: Square, feature: usize) {
        if !std::mem::replace(&mut self.seen[piece.index() << 10 | feature], true) {
            self.found.push((position, piece));
        }
    }
}

fn moves_of(position: Position, piece: Square) -> impl Iterator<Item = Move> {
    position.all_moves().filter(move |step| step.from == piece)
}

struct Planner {
    start: Position,
    routes: &'static Routes,
    rng: Rng,
}

impl Planner {
    fn new(edition: &'static Edition) -> Self {
        Self {
            start: Position::start(edition),
            routes: Routes::of(edition),
            rng: Rng::with_seed(1),
        }
    }

    fn plan(mut self) -> Plan {
        let (mut squares, mut neighbourhoods, mut pairs) =
            (Firsts::new(), Firsts::new(), Firsts::new());
        let mut traps = Vec::new();
        for position in self.routes.positions() {
            match position.state() {
                State::Unfinished => {}
                State::XWon => continue,
                State::OWon => {
                    traps.push(position);
                    continue;
                }
            }
            let (x, o) = (position.x(), position.o());
            let around_x = pattern(x, o);
            squares.offer(position, x, 0);
            neighbourhoods.offer(position, x, around_x);
            for piece in o.iter() {
                let around = pattern(piece, o) | pattern(piece, SquareSet::EMPTY.with(x)) << 4;
                squares.offer(position, piece, 1);
                neighbourhoods.offer(position, piece, 256 + around);
                pairs.offer(position, piece, x.index() << 4 | around_x);
            }
        }
        let closing_in = self.closing_in(&pairs.found);
        let steps = self.steps(&neighbourhoods.found);
        let unasked = self.unasked(steps.iter().chain(&closing_in));
        let stage = |name, scripts| Stage { name, scripts };
        let scripts = |games: Vec<Game>| games.into_iter().map(|game| game.script).collect();
        let mut walker =
            Walker { start: self.start, first: None, allows: &|_| true, rng: self.rng.fork() };
        Plan {
            basics: stage("each rule once", self.basics(&traps)),
            stages: vec![
                stage(
                    "every sort of illegal move, on its own",
                    self.refusals(&neighbourhoods.found),
                ),
                stage("every step, with a check of the whole board after it", scripts(steps)),
                stage("every way to trap x, and every near-trap", scripts(closing_in)),
                stage(
                    "every neighbourhood of each piece",
                    self.neighbourhoods(&neighbourhoods.found),
                ),
                stage("every target and source, past every edge", self.edges(&squares.found)),
                stage(
                    "several live boards",
                    (0..40).map(|_| walker.games_side_by_side()).collect(),
                ),
                stage("long games", self.long_games(&mut walker)),
                stage(
                    "every position where x is trapped",
                    traps.iter().map(|&trap| self.reach(trap).script).collect(),
                ),
            ],
            unasked: stage("moves straight after a win", unasked),
        }
    }

    fn reach(&mut self, position: Position) -> Game {
        let mut game = Game::new(self.start);
        game.play_all(self.routes.route(position, &mut self.rng));
        game
    }

    fn basics(&mut self, traps: &[Position]) -> Vec<Script> {
        let mut scripts = Vec::new();
        // The nearest example of each reason to refuse, for each side, off either kind of edge.
        let mut seen = HashSet::new();
        for position in self.routes.positions().take(2000) {
            let mut probes = Game::new(position);
            for piece in position.o().with(position.x()).iter() {
                probes.refuse_from(piece, [(1, 0), (8, 0)].map(|step| piece.offset(step)));
                probes.refuse_from(piece, DIAGONALS.map(|step| piece.offset(step)));
                let (row, column) = piece.coordinates();
                let sources = [(row, column - 8), (row + 1, column - 1), (row - 2, column)];
                let step = |from: (i8, i8)| Attempt::O(from, (from.0 - 1, from.1 + 1));
                probes.refuse(sources.map(step).into_iter().filter(
                    |attempt| matches!(attempt, Attempt::O(_, to) if Square::new(*to).is_some()),
                ));
            }
            for call in probes.script {
                let Action::Move(attempt) = call.action else { continue };
                let negative = attempt.arguments().iter().any(|&number| number < 0);
                let why = position.check(attempt).err().filter(|&why| why != Refusal::GameOver);
                if why.is_some() && seen.insert((attempt.side(), why, negative)) {
                    let mut game = self.reach(position);
                    game.refuse([attempt]).play_all(position.moves(attempt.side()).next());
                    scripts.push(game.script);
                }
            }
        }
        let escape = self.routes.positions().find(|position| position.state() == State::XWon);
        for ending in escape.into_iter().chain(traps.first().copied()) {
            scripts.push(self.reach(ending).refuse_after_the_end().script.clone());
        }
        for side in Side::BOTH {
            let mut game = Game::new(self.start);
            game.play_all(self.start.moves(side).next());
            let twin = game.script.iter().map(|&call| Call { board: 1, ..call });
            // The second board is made after the first has moved, and then before.
            scripts.push(game.script.iter().copied().chain(twin.clone()).collect());
            scripts.push(game.script.iter().zip(twin).flat_map(|(&a, b)| [a, b]).collect());
            // Onto the square just left.
            let vacated =
                game.position.all_moves().find(|step| self.start.side_at(step.to).is_some());
            scripts.push(game.play_all(vacated).script.clone());
        }
        scripts.sort_by_key(Vec::len);
        scripts
    }

    /// One illegal move to a game, so that no side effect of one can hide the fault in another.
    fn refusals(&mut self, visits: &[(Position, Square)]) -> Vec<Script> {
        let (mut seen, mut scripts) = (HashSet::new(), Vec::new());
        for &(position, piece) in visits {
            let mut probes = Game::new(position);
            let oracle = Oracle { start: position, dialect: Dialect::CORRECT };
            for step in oracle.follow(&probes.refuse_nearby(piece).script) {
                if sort(step).is_some_and(|sort| seen.insert(sort)) {
                    let mut game = self.reach(position);
                    game.script.push(step.call);
                    scripts
                        .push(game.ask().play_all(moves_of(position, piece).next()).script.clone());
                }
            }
        }
        scripts
    }

    /// Each step from each square, and then all of the board.
    fn steps(&mut self, visits: &[(Position, Square)]) -> Vec<Game> {
        let (mut seen, mut games) = (HashSet::new(), Vec::new());
        for &(position, piece) in visits {
            for step in moves_of(position, piece).filter(|&step| seen.insert(step)) {
                games.push(self.reach(position).play(step).audit().clone());
            }
        }
        games
    }

    /// Each o step with x on each square, and each step into, out of and past each neighbourhood of x.
    fn closing_in(&mut self, visits: &[(Position, Square)]) -> Vec<Game> {
        let (mut seen, mut games) = (HashSet::new(), Vec::new());
        for &(position, piece) in visits {
            let x = position.x();
            let (near, around) = (position.edition().x_reach(x), pattern(x, position.o()));
            for step in moves_of(position, piece) {
                let features = if near.contains(step.from) || near.contains(step.to) {
                    [(x, Some(step), Some(around)); 2]
                } else {
                    [(x, Some(step), None), (x, None, Some(around))]
                };
                if features.map(|feature| seen.insert(feature)).contains(&true) {
                    let mut game = self.reach(position);
                    game.play(step).refuse_after_the_end();
                    game.play_all(
                        self.rng.choice(game.position.moves(Side::X).collect::<Vec<_>>()),
                    );
                    games.push(game);
                }
            }
        }
        games
    }

    fn neighbourhoods(&mut self, visits: &[(Position, Square)]) -> Vec<Script> {
        let mut scripts = Vec::new();
        for &(position, piece) in visits {
            let mut moves = moves_of(position, piece);
            let mut game = self.reach(position);
            game.refuse_nearby(piece).ask().play_all(moves.next()).refuse_after_the_end();
            scripts.push(game.script);
            for step in moves {
                scripts.push(self.reach(position).play(step).refuse_after_the_end().script.clone());
            }
        }
        scripts
    }

    fn edges(&mut self, visits: &[(Position, Square)]) -> Vec<Script> {
        let script = |&(position, piece)| {
            self.reach(position).refuse_everything(piece).audit().script.clone()
        };
        visits.iter().map(script).collect()
    }

    fn long_games(&self, walker: &mut Walker) -> Vec<Script> {
        let mut scripts: Vec<_> = (0..100).map(|number| walker.game(number, 300)).collect();
        let mut pacing = Game::new(self.start);
        for step in self.start.moves(Side::X).take(1).cycle().take(1500) {
            pacing.play(step).play(Move { from: step.to, to: step.from, ..step });
        }
        scripts.push(pacing.audit().script.clone());
        scripts
    }

    fn unasked<'a>(&mut self, games: impl Iterator<Item = &'a Game>) -> Vec<Script> {
        let mut seen = HashSet::new();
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
