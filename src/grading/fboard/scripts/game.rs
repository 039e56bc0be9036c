//! Builds the script of one game, from legal moves and the illegal moves worth trying between them.

use std::ops::RangeInclusive;

use crate::fboard::{Attempt, DIAGONALS, Move, Position, Side, State};
use crate::grading::fboard::model::{Action, Call, Script};
use crate::square::{Coordinates, Square, SquareSet};

/// A script under construction for one board, and the position that a correct board has after it.
#[derive(Clone)]
pub struct GameScript {
    pub position: Position,
    pub script: Script,
}

fn list_area(range: RangeInclusive<i8>) -> impl Iterator<Item = Coordinates> {
    range.clone().flat_map(move |row| range.clone().map(move |column| (row, column)))
}

fn list_steps_from((row, column): Coordinates) -> [Coordinates; 4] {
    DIAGONALS.map(|(rows, columns)| (row + rows, column + columns))
}

/// Lists off-board coordinates that wrap to the given square under negative indexing or `% 8`.
fn list_wraparounds((row, column): Coordinates) -> [Coordinates; 5] {
    [(-8, 0), (0, -8), (-8, -8), (8, 0), (0, 8)]
        .map(|(rows, columns)| (row + rows, column + columns))
}

impl GameScript {
    pub fn new(position: Position) -> Self {
        Self { position, script: vec![Action::New.into()] }
    }

    /// Appends a legal move, followed by `get_game_state`.
    pub fn play(&mut self, mv: Move) -> &mut Self {
        self.position = self.position.after(mv);
        self.script.push(Action::Move(mv.into()).into());
        self.ask()
    }

    pub fn play_all(&mut self, moves: impl IntoIterator<Item = Move>) -> &mut Self {
        moves.into_iter().fold(self, Self::play)
    }

    /// Appends legal moves without `get_game_state` calls, for a route that only sets up a
    /// position.
    pub fn pass(&mut self, route: impl IntoIterator<Item = Move>) -> &mut Self {
        for mv in route {
            self.position = self.position.after(mv);
            self.script.push(Action::Move(mv.into()).into());
        }
        self
    }

    pub fn ask(&mut self) -> &mut Self {
        self.script.push(Action::State.into());
        self
    }

    /// Appends the illegal moves among `attempts`, and skips the legal ones.
    pub fn refuse(&mut self, attempts: impl IntoIterator<Item = Attempt>) -> &mut Self {
        let position = self.position;
        let illegal = attempts.into_iter().filter(|&attempt| position.check(attempt).is_err());
        self.script.extend(illegal.map(|attempt| Call::from(Action::Move(attempt))));
        self
    }

    /// Appends a move of the piece on `from` to each of `targets` for which that move is illegal.
    fn refuse_from(
        &mut self,
        from: Square,
        targets: impl IntoIterator<Item = Coordinates>,
    ) -> &mut Self {
        let is_x = from == self.position.x();
        let attempt = |to| if is_x { Attempt::X(to) } else { Attempt::O(from.coordinates(), to) };
        self.refuse(targets.into_iter().map(attempt))
    }

    /// Appends a piece's illegal moves to the squares up to two away. If the piece is x, also
    /// appends `move_o` calls that try to move x.
    pub fn refuse_around(&mut self, piece: Square) -> &mut Self {
        self.refuse_from(piece, list_area(-2..=2).map(|step| piece.offset(step)));
        if piece == self.position.x() { self.refuse_o_from(piece.coordinates()) } else { self }
    }

    /// Appends a piece's illegal moves to nearby squares, and moves with off-board coordinates that
    /// would be diagonal steps if the indices wrapped around.
    pub fn refuse_nearby(&mut self, piece: Square) -> &mut Self {
        let here = piece.coordinates();
        self.refuse_around(piece);
        self.refuse_from(piece, list_steps_from(here).into_iter().flat_map(list_wraparounds));
        self.refuse(list_wraparounds(here).into_iter().flat_map(|from| {
            [from, here].into_iter().flat_map(list_steps_from).map(move |to| Attempt::O(from, to))
        }))
    }

    /// Appends a piece's moves to every illegal target, and `move_o` from every illegal source,
    /// including coordinates far off the board.
    pub fn refuse_everything(&mut self, piece: Square) -> &mut Self {
        let (row, column) = piece.coordinates();
        let far = [-100, 16, 100].map(|far| [(far, column + 1), (row - 1, far), (far, far)]);
        let far = far.as_flattened().iter().copied();
        self.refuse_nearby(piece).refuse_from(piece, list_area(-9..=9).chain(far.clone()));
        list_area(-2..=9).chain(far).fold(self, Self::refuse_o_from)
    }

    /// Appends each illegal `move_o` that is one diagonal step from `from`.
    pub fn refuse_o_from(&mut self, from: Coordinates) -> &mut Self {
        self.refuse(list_steps_from(from).map(|to| Attempt::O(from, to)))
    }

    /// The moves of the script, legal or not.
    pub fn attempts(&self) -> impl Iterator<Item = Attempt> {
        self.script.iter().filter_map(|call| match call.action {
            Action::Move(attempt) => Some(attempt),
            Action::New | Action::State => None,
        })
    }

    /// If the game is won, appends moves that must now be refused: each o move that would otherwise
    /// be legal, and each diagonal step of x.
    pub fn refuse_after_the_end(&mut self) -> &mut Self {
        let position = self.position;
        if position.state() != State::Unfinished {
            let x = position.x();
            self.refuse_from(x, position.edition().x_reach(x).iter().map(Square::coordinates));
            for from in position.o().iter() {
                self.refuse_from(
                    from,
                    position.targets(Side::O, from).iter().map(Square::coordinates),
                );
            }
            self.ask();
        }
        self
    }

    /// Appends calls that check the whole board through its methods alone: no o can be moved from
    /// an empty square, x can enter every square that it should, pieces block each other, and each
    /// o can still move.
    pub fn audit(&mut self) -> &mut Self {
        let position = self.position;
        if position.state() == State::Unfinished {
            self.refuse(Square::all().filter_map(|from| {
                let to = position.targets(Side::O, from).iter().next()?;
                Some(Attempt::O(from.coordinates(), to.coordinates()))
            }));
            self.ask().explore(&mut position.edition().goal.with(position.x()));
            for from in position.o().iter() {
                self.play_all(self.position.moves(Side::O).find(|mv| mv.from == from));
            }
        }
        self.refuse_after_the_end()
    }

    /// Appends a depth-first walk of x over every square that it can reach without entering
    /// `visited`. The walk ends where it began.
    fn explore(&mut self, visited: &mut SquareSet) {
        let (position, x) = (self.position, self.position.x());
        for o in (position.edition().x_reach(x) & position.o()).iter() {
            self.refuse_from(x, [o.coordinates()]).refuse_from(o, [x.coordinates()]);
        }
        for mv in position.moves(Side::X) {
            if !visited.contains(mv.to) {
                *visited = visited.with(mv.to);
                self.play(mv).explore(visited);
                self.play(Move { from: mv.to, to: mv.from, ..mv });
            }
        }
    }
}
