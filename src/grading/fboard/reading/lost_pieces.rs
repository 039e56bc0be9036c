//! Tests the record of its pieces that a class keeps beside the grid, where no snapshot shows it.

use super::replay::try_each;
use super::{Reading, SnapshotReader};
use crate::fboard::{Attempt, Move, Side};
use crate::grading::fboard::model::{Expected, Script};
use crate::grading::{Runner, Subject};
use crate::square::Square;

/// Whether a move by `side` has made the class lose track of a piece. `game` has a constructor and
/// legal moves, and then a call that went wrong.
pub fn has_lost_a_piece(
    runner: &mut Runner<impl Subject>,
    reader: &SnapshotReader,
    side: Side,
    game: &[Reading],
) -> bool {
    let Some((mistake, moves)) = game.split_last() else { return false };
    let mut own_moves = moves.iter().enumerate().rev().filter_map(|(index, it)| {
        let Expected::Move(mv) = it.step.expected else { return None };
        (mv.side == side).then_some((index, mv))
    });
    if side == Side::X {
        // Test where x moves from just after its last move, before later o moves can block it.
        return own_moves.next().is_some_and(|(index, _)| {
            let position = moves[index].step.board_after().position;
            reader.has_lost_x(runner, &list_calls(&moves[..=index]), position)
        });
    }
    let mut involved = mistake.step.squares() & mistake.step.board.position.o();
    for (index, mv) in own_moves.filter(|_| reader.has_record_of_o) {
        involved = involved.without(mv.to);
        if involved.iter().any(|piece| is_dropped(runner, reader, &moves[..=index], piece)) {
            return true;
        }
    }
    false
}

/// Whether an o could move before the last of these moves, and cannot after it.
///
/// ```text
/// fb.move_o(7, 0, 6, 1)    True, but it drops every o of row 7 from a list of the pieces
/// fb.move_o(7, 4, 6, 5)    False, and True without the call above
/// ```
fn is_dropped(
    runner: &mut Runner<impl Subject>,
    reader: &SnapshotReader,
    moves: &[Reading],
    piece: Square,
) -> bool {
    let Some((last, earlier)) = moves.split_last() else { return false };
    let worked = list_working_o_moves(runner, reader, earlier);
    let works = list_working_o_moves(runner, reader, moves);
    let is_still_legal = |mv: &Move| last.step.board_after().position.check((*mv).into()).is_ok();
    // If no o can move, the class may be waiting for its turn.
    worked.iter().any(|mv| mv.from == piece && is_still_legal(mv))
        && !works.is_empty()
        && works.iter().all(|mv| mv.from != piece)
}

/// Tries each legal o move after these moves, and returns those that the class makes.
fn list_working_o_moves(
    runner: &mut Runner<impl Subject>,
    reader: &SnapshotReader,
    moves: &[Reading],
) -> Vec<Move> {
    let position = moves.last().map(|it| it.step.board_after().position);
    let legal: Vec<_> = position.into_iter().flat_map(|it| it.moves(Side::O)).collect();
    let attempts: Vec<_> = legal.iter().copied().map(Attempt::from).collect();
    let tried = legal.into_iter().zip(try_each(runner, &list_calls(moves), &attempts));
    tried.filter(|(_, seen)| reader.has_moved(Side::O, seen)).map(|(mv, _)| mv).collect()
}

fn list_calls(readings: &[Reading]) -> Script {
    readings.iter().map(|it| it.step.call).collect()
}
