//! Learns how a student's class stores its board, so that its snapshots can be decoded.

use super::legend::{Grid, Legend, Opening};
use super::replay::{CallRecord, Snapshot, try_each, watch};
use crate::fboard::{Attempt, Edition, Move, Position, Side, State};
use crate::grading::fboard::data::BoardDamage;
use crate::grading::fboard::model::{Action, Call, Script, wrap_around, write};
use crate::grading::{Answer, Purpose, Runner, Subject};
use crate::square::{Coordinates, Square, SquareSet};

/// The start position that the student's class actually has, as far as it can be observed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    /// The grid of a new board, if the grid can be read.
    pub grid: Option<Grid>,
    /// The square that x moves from on a new board, if that can be inferred from the moves that
    /// `move_x` accepts.
    pub x_moves_from: Option<Square>,
}

impl Start {
    /// Whether the observed start could be the position `start`. If the square of x was not
    /// observed, it is taken from `right`, the assigned edition's start.
    pub(crate) fn could_be(self, start: Position, right: Position) -> bool {
        self.x_moves_from.unwrap_or(right.x()) == start.x()
            && self.grid.is_none_or(|grid| grid.o == start.o())
    }

    /// The observed start as a position from which to grade the other rules. `None` if no game can
    /// be played from it, for example because the grid has two x.
    pub(crate) fn position(self, edition: &'static Edition) -> Option<Position> {
        let right = Position::start(edition);
        let grid = self.grid.unwrap_or(right.into());
        let x = self.x_moves_from.or(grid.x.iter().next()).unwrap_or(right.x());
        let position = Position::unchecked(edition, x, grid.o.without(x));
        let is_playable =
            grid.x.len() <= 1 && grid.o.len() <= 8 && position.state() == State::Unfinished;
        is_playable.then_some(position)
    }
}

/// Decodes the snapshots of one student's class, and records how that class behaves on its first
/// moves.
#[derive(Default)]
pub struct SnapshotReader {
    /// How to decode the grid. `None` if the class has no grid, or if its moves never change the
    /// grid.
    legend: Option<Legend>,
    /// What `get_game_state` returns on a new board. That answer is taken to mean "unfinished",
    /// whatever its value.
    pub new_state: Option<Answer>,
    /// For each side (x, then o): what its move method returned for its first successful move.
    pub success_answer: [Option<Answer>; 2],
    /// For each side (x, then o): whether its first move failed to clear the source square on the
    /// grid.
    pub leaves_trail: [bool; 2],
    /// For each side (x, then o): whether some move has made the class lose track of a piece.
    pub loses_pieces: [bool; 2],
    /// Whether the class also records the squares of the o pieces outside its grid.
    pub has_record_of_o: bool,
    /// For each side (x, then o): whether its first moves change the board's other data, but never
    /// put a piece on the grid.
    moves_off_grid: [bool; 2],
    pub start: Start,
}

/// Tries `move_x` to every square, and `move_o` along every diagonal step from every square. Each
/// move runs on a new board, after the calls in `setup`.
fn try_all(
    runner: &mut Runner<impl Subject>,
    setup: &[Call],
    position: Position,
) -> Vec<(Move, CallRecord)> {
    let x_moves = Square::all().map(|to| Move { side: Side::X, from: position.x(), to });
    let steps = |from| {
        position.edition().x_reach(from).iter().map(move |to| Move { side: Side::O, from, to })
    };
    let mut tried = Vec::new();
    for mut moves in [x_moves.collect::<Vec<_>>(), Square::all().flat_map(steps).collect()] {
        // Try the legal moves first, in case an illegal move kills the worker.
        moves.sort_by_key(|&mv| position.check(mv.into()).is_err());
        let attempts: Vec<_> = moves.iter().map(|&mv| mv.into()).collect();
        tried.extend(moves.into_iter().zip(try_each(runner, setup, &attempts)));
    }
    tried
}

fn to_opening(&(mv, seen): &(Move, CallRecord)) -> Option<Opening> {
    let (before, after) = seen.before.cells.zip(seen.after.cells)?;
    (before != after).then_some(Opening { mv, before, after })
}

impl SnapshotReader {
    /// Learns to decode a class's snapshots, from a new board and from the effects of the first two
    /// moves. One move is not enough if the class makes the sides take turns, or if the start
    /// position is symmetrical.
    pub fn learn(runner: &mut Runner<impl Subject>, start: Position) -> Self {
        let new_board: Script = vec![Action::New.into()];
        let Some(new) = watch(runner, &new_board).pop().map(|seen| seen.after) else {
            return Self::default();
        };
        let mut tried = try_all(runner, &new_board, start);
        tried.retain(|(_, seen)| seen.before.cells == new.cells);
        if let Some(Opening { mv, .. }) = tried.iter().find_map(to_opening) {
            let setup = [Action::New.into(), Action::Move(mv.into()).into()];
            tried.extend(try_all(runner, &setup, start.after(mv)));
        }
        let changed: Vec<_> = tried.iter().filter_map(to_opening).collect();
        let says_it_moves = Side::BOTH.map(|side| {
            let mut own = tried.iter().filter(|(mv, _)| mv.side == side);
            own.any(|(_, seen)| {
                seen.answer == Answer::Bool(true)
                    || seen.answer.is_value() && seen.after != seen.before
            })
        });
        let is_unused = changed.is_empty()
            && tried.iter().any(|(mv, seen)| {
                mv.side == Side::O && seen.answer == Answer::Bool(true) && seen.after != seen.before
            });
        let cells = new.cells.filter(|_| !is_unused);
        let legend = cells.map(|cells| Legend::learn(start, cells, &changed, says_it_moves));
        let asking = [Action::New.into(), Action::State.into()];
        let mut reader = Self {
            legend: legend
                .filter(|legend| Side::BOTH.into_iter().any(|side| legend.is_visible(side))),
            new_state: runner.ask_last(&write(&asking), Purpose::Required),
            ..Self::default()
        };
        let firsts = Side::BOTH.map(|side| {
            let is_made = |(mv, seen): &&(Move, CallRecord)| {
                mv.side == side && reader.has_arrived(side, mv.to.coordinates(), seen) == Some(true)
            };
            tried.iter().find(is_made)
        });
        let opening_data = Side::BOTH.map(|side| {
            let legal = tried.iter().filter(|(mv, seen)| {
                mv.side == side && seen.before == new && start.check((*mv).into()).is_ok()
            });
            legal
                .map(|(_, seen)| seen.after.rest)
                .filter(|&rest| rest != new.rest)
                .collect::<Vec<_>>()
        });
        // A move counter or a turn flag would be the same after every first move.
        reader.has_record_of_o =
            opening_data[Side::O as usize].windows(2).any(|pair| pair[0] != pair[1]);
        reader.moves_off_grid =
            [0, 1].map(|side| firsts[side].is_none() && !opening_data[side].is_empty());
        reader.success_answer = firsts.map(|first| first.map(|(_, seen)| seen.answer));
        // The pieces are counted, since x may not start on the square that its move is said to leave.
        reader.leaves_trail = firsts.map(|first| {
            first.is_some_and(|(_, seen)| {
                let count = |it| reader.grid(it).map(|grid| grid.occupied().len());
                count(&seen.after) > count(&seen.before)
            })
        });
        reader.start.grid = reader.grid(&new);
        reader.start.x_moves_from = reader.find_first_x(runner, start);
        reader
    }

    /// Infers the square that x moves from on a new board. If the grid has x elsewhere, then the next
    /// moves must bear that out, since a wrong test of the step can look like a wrong start.
    ///
    /// For example, `abs(column - self._x_row) == 1` makes x move as if from (0, 0). But two moves
    /// later, on (2, 0), it moves as if from (2, 2).
    fn find_first_x(&self, runner: &mut Runner<impl Subject>, start: Position) -> Option<Square> {
        let new = Action::New.into();
        let first = self.find_x(runner, &[new], start)?;
        if first == start.x() || self.start.grid.is_some_and(|grid| grid.x.contains(first)) {
            return Some(first);
        }
        let position = Position::unchecked(start.edition(), first, start.o().without(first));
        for one in position.moves(Side::X) {
            for two in position.after(one).moves(Side::X) {
                let setup = [new, Action::Move(one.into()).into(), Action::Move(two.into()).into()];
                let found = self.find_x(runner, &setup, position.after(one).after(two));
                // The class may have refused a move, or failed to record it.
                if found.is_some_and(|it| ![first, one.to, two.to].contains(&it)) {
                    return None;
                }
            }
        }
        Some(first)
    }

    pub fn grid(&self, snapshot: &Snapshot) -> Option<Grid> {
        self.legend.as_ref()?.read(snapshot)
    }

    /// Returns the damaged squares: those where the snapshot's grid differs from `position`.
    pub fn find_damage(&self, snapshot: &Snapshot, position: Position) -> SquareSet {
        let both = self.legend.as_ref().zip(self.grid(snapshot));
        both.map_or(SquareSet::EMPTY, |(legend, grid)| legend.find_damage(grid, position))
    }

    /// What is wrong with a new board that should be at `start`.
    pub fn find_start_damage(&self, start: Position) -> BoardDamage {
        let both = self.legend.as_ref().zip(self.start.grid);
        BoardDamage {
            squares: both
                .map_or(SquareSet::EMPTY, |(legend, grid)| legend.find_damage(grid, start)),
            lost: [self.start.x_moves_from.is_some_and(|from| from != start.x()), false],
            has_shifted: false,
        }
    }

    fn is_visible(&self, side: Side) -> bool {
        self.legend.as_ref().is_some_and(|legend| legend.is_visible(side))
    }

    /// Whether a call put a piece of `side` on the square `to`. `None` if the grid cannot be read
    /// or does not store that side.
    pub fn has_arrived(&self, side: Side, to: Coordinates, seen: &CallRecord) -> Option<bool> {
        let grid = self.grid(&seen.after).filter(|_| self.is_visible(side))?;
        let is_there = !((grid.of(side) | grid.unknown) & wrap_around(to)).is_empty();
        Some(is_there && seen.after.cells != seen.before.cells)
    }

    /// Whether the square `from` is empty on the student's grid after a call.
    pub fn has_left(&self, from: Coordinates, seen: &CallRecord) -> bool {
        self.grid(&seen.after).is_some_and(|grid| (grid.occupied() & wrap_around(from)).is_empty())
    }

    /// Whether a call moved a piece, judged by a change in the grid. If the grid does not store
    /// that side, a True or False answer is trusted, and otherwise any change of data counts as a
    /// move.
    pub fn has_moved(&self, side: Side, seen: &CallRecord) -> bool {
        match seen.answer {
            Answer::Bool(true) if self.moves_off_grid[side as usize] => seen.after != seen.before,
            _ if self.is_visible(side) => seen.after.cells != seen.before.cells,
            Answer::Bool(said) => said,
            _ => seen.after != seen.before,
        }
    }

    /// Whether the class has lost track of x: after the calls in `setup`, x moves from a different
    /// square than its square in `position`.
    pub fn has_lost_x(
        &self,
        runner: &mut Runner<impl Subject>,
        setup: &[Call],
        position: Position,
    ) -> bool {
        self.find_x(runner, setup, position).is_some_and(|from| from != position.x())
    }

    /// Infers the square that x moves from after the calls in `setup`, by trying `move_x` to every
    /// square. Returns `None` if the accepted moves fit no square.
    ///
    /// Most classes store the square of x outside the grid, where a snapshot cannot check it. For
    /// example, if after `move_x(1, 4)` the only accepted move is to (1, 2), then x still moves
    /// from (0, 3).
    fn find_x(
        &self,
        runner: &mut Runner<impl Subject>,
        setup: &[Call],
        position: Position,
    ) -> Option<Square> {
        let attempts: Vec<_> = Square::all().map(|to| Attempt::X(to.coordinates())).collect();
        let seen = try_each(runner, setup, &attempts);
        let grid = self.grid(&seen.get(attempts.len() - 1)?.before).unwrap_or(position.into());
        let is_made = |(_, seen): &(Square, &CallRecord)| self.has_moved(Side::X, seen);
        let made: SquareSet = Square::all().zip(&seen).filter(is_made).map(|pair| pair.0).collect();
        let (made, reach) = (made - grid.occupied(), |from| position.edition().x_reach(from));
        let fits = |&from: &Square| !made.is_empty() && reach(from) - grid.occupied() == made;
        if (made - reach(position.x())).is_empty() {
            return Some(position.x()).filter(fits);
        }
        grid.x.iter().chain(Square::all()).find(fits)
    }
}
