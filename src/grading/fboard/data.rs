//! A board's data as the engine sees it. Each square is a data member of its own, so that damage to
//! one square is blamed only for the calls that use it.

use super::model::{Expected, ModelStep, wrap_around};
use crate::fboard::{Position, Refusal, Side, State};
use crate::grading::engine::Member;
use crate::grading::{Change, Fact};
use crate::square::{Square, SquareSet};

/// For each side, the record of its pieces that a class may keep beside the grid.
const RECORDS: [Member; 2] = [64, 65];
/// That each square is still in its place. `pop` or `insert` shifts a row, which can spoil any call.
const LAYOUT: Member = 66;
/// Who has won. It comes last, as the only member that cannot be read.
pub const STATE: Member = 67;

/// The value of a member that is wrong in the student's board.
const WRONG: u32 = u32::MAX;

/// What is wrong with a student's board.
#[derive(Clone, Copy, Default)]
pub struct BoardDamage {
    pub squares: SquareSet,
    /// For each side, whether the class has lost track of a piece.
    pub lost: [bool; 2],
    pub has_shifted: bool,
}

impl BoardDamage {
    pub fn contains(self, member: Member) -> bool {
        self.squares.iter().any(|it| to_member(it) == member)
            || RECORDS.into_iter().zip(self.lost).any(|it| it == (member, true))
            || member == LAYOUT && self.has_shifted
    }
}

fn to_member(square: Square) -> Member {
    Member::from(square.row().unsigned_abs() * 8 + square.column().unsigned_abs())
}

/// The value of each member that can be read, in their order.
pub fn list_facts(position: Position, damage: BoardDamage) -> Vec<Fact> {
    let squares = Square::all().map(|square| {
        (damage.squares.contains(square), position.side_at(square).map_or(0, |it| 1 + it as u32))
    });
    let others = [damage.lost[0], damage.lost[1], damage.has_shifted].map(|is_wrong| (is_wrong, 0));
    let values =
        squares.chain(others).map(|(is_wrong, value)| if is_wrong { WRONG } else { value });
    (0..).zip(values).map(|(member, value)| Fact { member, slot: member, value }).collect()
}

/// The difference between two lists of facts. Before the constructor, `old` is empty.
pub fn list_changes(old: &[Fact], new: &[Fact]) -> Change {
    let list_missing = |facts: &[Fact], others: &[Fact]| {
        let missing = facts.iter().enumerate().filter(|&(index, it)| others.get(index) != Some(it));
        missing.map(|(_, &fact)| fact).collect()
    };
    Change { made_true: list_missing(new, old), made_false: list_missing(old, new) }
}

/// The members whose damage could explain a wrong answer to this call.
pub fn list_members_used(step: ModelStep) -> Vec<Member> {
    let position = step.board.position;
    let x = SquareSet::EMPTY.with(position.x());
    let source = step.ends().map_or(x, |[from, _]| wrap_around(from));
    let squares = match step.expected {
        Expected::Move(_) | Expected::Refusal(Refusal::Occupied) => step.squares(),
        Expected::Refusal(Refusal::NoPiece) => source,
        Expected::Refusal(Refusal::NotDiagonal) => source & x,
        Expected::State(_) => x | list_trap_squares(step),
        Expected::Board | Expected::Refusal(_) => SquareSet::EMPTY,
    };
    let records = RECORDS.into_iter().zip([x, position.o()]);
    let records = records.filter(|&(_, pieces)| !(pieces & squares).is_empty()).map(|it| it.0);
    // A class that takes the game for won refuses every move, and so accepts no illegal one.
    let uses_state = !matches!(step.expected, Expected::Refusal(why) if why != Refusal::GameOver);
    let others = records.chain([LAYOUT]).chain(uses_state.then_some(STATE));
    squares.iter().map(to_member).chain(others).collect()
}

/// Whether a call depends on the record of a side's pieces.
pub fn uses_record(step: ModelStep, side: Side) -> bool {
    list_members_used(step).contains(&RECORDS[side as usize])
}

/// The squares that decide whether x is trapped. One way out is enough, and the one that no piece
/// has left is the least likely to be damaged.
fn list_trap_squares(step: ModelStep) -> SquareSet {
    let (position, [left_by_x, left_by_o]) = (step.board.position, step.board.left);
    let ways_out = position.targets(Side::X, position.x());
    match position.state() {
        State::XWon => SquareSet::EMPTY,
        State::OWon => position.edition().x_reach(position.x()),
        State::Unfinished => {
            let rank = |it: &Square| (left_by_x.contains(*it), left_by_o.contains(*it));
            ways_out.iter().min_by_key(rank).into_iter().collect()
        }
    }
}
