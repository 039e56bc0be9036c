//! Writes the script of one game: legal moves, and the illegal ones worth trying on the way.

use std::ops::RangeInclusive;

use crate::fboard::{Attempt, DIAGONALS, Move, Position, Side, State};
use crate::grading::fboard::model::{Action, Call, Script};
use crate::square::{Coordinates, Square, SquareSet};

/// A script for one board, and the position that it has reached.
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

/// The coordinates that a negative index, or `% 8`, would take for `square`.
fn list_wraparounds((row, column): Coordinates) -> [Coordinates; 5] {
    [(-8, 0), (0, -8), (-8, -8), (8, 0), (0, 8)]
        .map(|(rows, columns)| (row + rows, column + columns))
}

impl GameScript {
    pub fn new(position: Position) -> Self {
        Self { position, script: vec![Action::New.into()] }
    }

    /// Makes a legal move and asks for the state.
    pub fn play(&mut self, mv: Move) -> &mut Self {
        self.position = self.position.after(mv);
        self.script.push(Action::Move(mv.into()).into());
        self.ask()
    }

    pub fn play_all(&mut self, moves: impl IntoIterator<Item = Move>) -> &mut Self {
        moves.into_iter().fold(self, Self::play)
    }

    /// Makes moves that are only the way to somewhere, and so asks nothing.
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

    /// Tries those of `attempts` that are illegal.
    pub fn refuse(&mut self, attempts: impl IntoIterator<Item = Attempt>) -> &mut Self {
        let position = self.position;
        let illegal = attempts.into_iter().filter(|&attempt| position.check(attempt).is_err());
        self.script.extend(illegal.map(|attempt| Call::from(Action::Move(attempt))));
        self
    }

    /// Tries to move the piece on `from` to each of `targets` that it may not move to.
    fn refuse_from(
        &mut self,
        from: Square,
        targets: impl IntoIterator<Item = Coordinates>,
    ) -> &mut Self {
        let is_x = from == self.position.x();
        let attempt = |to| if is_x { Attempt::X(to) } else { Attempt::O(from.coordinates(), to) };
        self.refuse(targets.into_iter().map(attempt))
    }

    /// Tries the illegal moves within two squares of a piece. For x, it offers its square to
    /// `move_o` too.
    pub fn refuse_around(&mut self, piece: Square) -> &mut Self {
        self.refuse_from(piece, list_area(-2..=2).map(|step| piece.offset(step)));
        if piece == self.position.x() { self.refuse_o_from(piece.coordinates()) } else { self }
    }

    /// Tries those, and the ones that would wrap round.
    pub fn refuse_nearby(&mut self, piece: Square) -> &mut Self {
        let here = piece.coordinates();
        self.refuse_around(piece);
        self.refuse_from(piece, list_steps_from(here).into_iter().flat_map(list_wraparounds));
        self.refuse(list_wraparounds(here).into_iter().flat_map(|from| {
            [from, here].into_iter().flat_map(list_steps_from).map(move |to| Attempt::O(from, to))
        }))
    }

    /// Tries every illegal target for a piece, and every illegal source, to well past each edge.
    pub fn refuse_everything(&mut self, piece: Square) -> &mut Self {
        let (row, column) = piece.coordinates();
        let far = [-100, 16, 100].map(|far| [(far, column + 1), (row - 1, far), (far, far)]);
        let far = far.as_flattened().iter().copied();
        self.refuse_nearby(piece).refuse_from(piece, list_area(-9..=9).chain(far.clone()));
        list_area(-2..=9).chain(far).fold(self, Self::refuse_o_from)
    }

    /// Tries each illegal diagonal step of an o from these coordinates.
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

    /// If the game is won, tries each move that would otherwise be legal, and each step of x.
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

    /// Checks all of the board from outside: no o stands on an empty square, x can enter every
    /// square that it should, pieces block each other, and each o can still move.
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

    /// Walks x to each square that it can reach without passing `visited`, and back.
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
