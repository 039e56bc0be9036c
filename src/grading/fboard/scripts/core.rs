//! Generates the core checks: a few hundred short scripts that together try every rule. They always
//! run in full.
//!
//! Each script takes a short route to one situation that no earlier script has tested, and tests
//! only that situation. So one fault seldom hides another.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Obstacles;
use super::game::GameScript;
use super::landmarks::Landmarks;
use crate::fboard::{Attempt, Cache, Edition, Move, Position, Side, State};
use crate::grading::fboard::model::{
    Action, Board, Call, Expected, IllegalMoveCategory, ModelStep, Rule, Script, follow,
};
use crate::square::{Coordinates, Square, SquareSet};

/// A situation that the core checks should cover. A script is written only the first time that each
/// situation comes up.
#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Move(Move),
    /// A legal move in its context: the side, the direction, the side that moved last, and which
    /// sides have moved off the target square before.
    MoveInContext(Side, Coordinates, Option<Side>, [bool; 2]),
    /// A move that depends on the previous move, because it moves the same piece or enters the
    /// square just left. Holds the previous move's side and direction, and this move's side.
    DependentMove(Side, Coordinates, Side),
    /// An o move that leaves x at most one legal move. Holds the square of x, and a bit mask of its
    /// free neighbours.
    Trap(Square, usize),
    /// The surroundings of one piece. Illegal moves are tried once for each distinct surroundings.
    Place {
        side: Side,
        /// The piece's row and column, with the middle values 2 to 5 treated as the same.
        edges: Coordinates,
        /// For each side (x, then o): a bit mask of the diagonal neighbours that hold its pieces.
        neighbours: [usize; 2],
        has_moved: bool,
        /// For each side (x, then o): whether it may move now. A side may not if the class wrongly
        /// makes the sides take turns.
        turns: [bool; 2],
    },
    /// A category of illegal move, and whether the move is onto an occupied square before x has
    /// ever moved.
    Refusal(IllegalMoveCategory, bool),
    /// A move by this side after the game has ended in this state.
    AfterWin(State, Side),
    /// A test that two boards are independent, in which this side makes a move that leads to this
    /// game state.
    TwoBoards(Side, State),
}

struct Writer<'a> {
    start: Position,
    obstacles: &'a Obstacles,
    landmarks: &'a Landmarks,
    met: FxHashSet<Topic>,
    scripts: Vec<Script>,
}

/// Generates the core checks for boards that begin at `start`, the shortest scripts first. The
/// scripts avoid the moves in `obstacles`.
pub fn build_core_checks(start: Position, obstacles: &Obstacles) -> Vec<Script> {
    let landmarks = &Landmarks::new(start, obstacles);
    let scripts = vec![GameScript::new(start).ask().script.clone()];
    let mut writer = Writer { start, obstacles, landmarks, met: FxHashSet::default(), scripts };
    for (number, board) in landmarks.boards().enumerate() {
        if board.position.state() == State::Unfinished {
            writer.write_moves(number, board);
            writer.write_refusals(number, board);
        }
    }
    writer.scripts.sort_by_key(Vec::len);
    writer.scripts
}

/// Returns an edition's default core checks, which assume a correct start position and avoid no
/// moves. They are generated on first use and cached.
pub fn get_core_checks(edition: &'static Edition) -> Arc<Vec<Script>> {
    static CORES: Cache<Vec<Script>> = Cache::new();
    CORES
        .get_or_make(edition, || build_core_checks(Position::start(edition), &Obstacles::default()))
}

/// Removes each `get_game_state` call between two legal moves from a script. Those calls are needed
/// only to locate the call at which a faulty class goes wrong.
pub fn drop_state_checks(start: Position, script: &[Call]) -> Script {
    let is_move: Vec<_> =
        follow(start, script).map(|step| matches!(step.expected, Expected::Move(_))).collect();
    let is_between =
        |index: usize| index > 0 && is_move[index - 1] && is_move.get(index + 1) == Some(&true);
    let needed =
        |&(index, call): &(usize, &Call)| call.action != Action::State || !is_between(index);
    script.iter().enumerate().filter(needed).map(|(_, &call)| call).collect()
}

/// Puts a `get_game_state` call after each legal move of a script.
pub fn add_state_checks(start: Position, script: &[Call]) -> Script {
    let with_check = |step: ModelStep| {
        let check = Call { action: Action::State, ..step.call };
        std::iter::once(step.call).chain(step.changes_state().then_some(check))
    };
    follow(start, script).flat_map(with_check).collect()
}

fn direction(mv: Move) -> Coordinates {
    mv.from.step_to(mv.to)
}

impl Writer<'_> {
    fn reach(&self, number: usize) -> GameScript {
        let mut game = GameScript::new(self.start);
        game.play_all(self.landmarks.find_route(number));
        game
    }

    fn list_allowed_moves(&self, board: Board) -> impl Iterator<Item = Move> + use<'_> {
        board.position.all_moves().filter(move |&mv| self.obstacles.allows(board, mv))
    }

    fn write_moves(&mut self, number: usize, board: Board) {
        for mv in self.list_allowed_moves(board).collect::<Vec<_>>() {
            let after = board.after(mv);
            let (x, state) = (after.position.x(), after.position.state());
            let trail = board.trail(SquareSet::EMPTY.with(mv.to));
            let mut is_new = self.met.insert(Topic::Move(mv));
            is_new |= self.met.insert(Topic::MoveInContext(
                mv.side,
                direction(mv),
                board.last_side(),
                trail,
            ));
            if let Some(last) =
                board.last_move.filter(|previous| previous.to == mv.from || previous.from == mv.to)
            {
                is_new |=
                    self.met.insert(Topic::DependentMove(last.side, direction(last), mv.side));
            }
            let ways_out = after.position.targets(Side::X, x);
            if mv.side == Side::O && ways_out.len() <= 1 {
                is_new |= self.met.insert(Topic::Trap(x, ways_out.encode_diagonals(x)));
            }
            if is_new {
                self.scripts.push(self.reach(number).play(mv).script.clone());
            }
            if self.met.insert(Topic::TwoBoards(mv.side, state)) {
                self.write_two_boards(self.reach(number).play(mv));
            }
            if state != State::Unfinished {
                self.write_after_win(number, mv, after);
            }
        }
    }

    /// Writes two scripts that play the same game on two boards. In one script, the second board is
    /// created after the first game is played. In the other, the boards' calls are interleaved.
    fn write_two_boards(&mut self, game: &GameScript) {
        let first = game.script.iter().copied();
        let second = first.clone().map(|call| Call { board: 1, ..call });
        let ask = [Action::State.into()];
        self.scripts.push(
            first
                .clone()
                .chain(second.clone().take(1))
                .chain(ask)
                .chain(second.clone().skip(1))
                .collect(),
        );
        self.scripts.push(first.zip(second).flat_map(<[_; 2]>::from).collect());
    }

    /// Writes scripts that try a move after the game is won, where the move would otherwise be
    /// legal. Each move is tried with and without calls of `get_game_state`.
    fn write_after_win(&mut self, number: usize, winning: Move, board: Board) {
        let position = board.position;
        for side in Side::BOTH.into_iter().filter(|&side| self.obstacles.allows_turn(board, side)) {
            let pieces =
                if side == Side::X { SquareSet::EMPTY.with(position.x()) } else { position.o() };
            let mut moves = pieces.iter().flat_map(|from| {
                position.targets(side, from).iter().map(move |to| Move { side, from, to })
            });
            let Some(mv) = moves.find(|&mv| self.obstacles.allows(board, mv)) else {
                continue;
            };
            if self.met.insert(Topic::AfterWin(position.state(), side)) {
                let asked =
                    self.reach(number).play(winning).refuse([mv.into()]).ask().script.clone();
                let unasked = asked.iter().copied().filter(|call| call.action != Action::State);
                self.scripts.extend([unasked.collect(), asked]);
            }
        }
    }

    fn write_refusals(&mut self, number: usize, board: Board) {
        let position = board.position;
        let (x, o) = (SquareSet::EMPTY.with(position.x()), position.o());
        let turns = Side::BOTH.map(|side| self.obstacles.allows_turn(board, side));
        for piece in (x | o).iter() {
            let side = if x.contains(piece) { Side::X } else { Side::O };
            let nearness = |index: i8| if (2..6).contains(&index) { 2 } else { index };
            let place = Topic::Place {
                side,
                edges: (nearness(piece.row()), nearness(piece.column())),
                neighbours: [x, o].map(|set| set.encode_diagonals(piece)),
                has_moved: board.last_move.is_some_and(|last| last.to == piece),
                turns,
            };
            if !self.met.insert(place) {
                continue;
            }
            for attempt in self.list_illegal_moves(board, piece) {
                let step = board.step(Action::Move(attempt).into());
                let is_onto_start =
                    step.rule() == Rule::Occupied && board.left[Side::X as usize].is_empty();
                if turns[attempt.side() as usize]
                    && step.illegal_move_category().is_some_and(|category| {
                        self.met.insert(Topic::Refusal(category, is_onto_start))
                    })
                {
                    // After the illegal move, the same piece makes a legal move, to check that the
                    // refusal changed nothing.
                    let next_move = self.list_allowed_moves(board).find(|mv| mv.from == piece);
                    let mut game = self.reach(number);
                    game.refuse([attempt]).play_all(next_move);
                    self.scripts.push(game.script);
                }
            }
        }
    }

    /// Lists the illegal moves to try for a piece: moves to nearby squares, and `move_o` from the
    /// square that the piece has just left. Close to the start position, distant squares are
    /// included too.
    fn list_illegal_moves(&self, board: Board, piece: Square) -> Vec<Attempt> {
        let mut game = GameScript::new(board.position);
        game.refuse_nearby(piece);
        if board.position.x() == self.start.x() && board.left[Side::O as usize].len() <= 1 {
            game.refuse_everything(piece);
        }
        if let Some(mv) = board.last_move.filter(|last| last.to == piece) {
            game.refuse_o_from(mv.from.coordinates());
        }
        game.attempts().collect()
    }
}
