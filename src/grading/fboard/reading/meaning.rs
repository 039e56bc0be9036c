//! Says what a call has done to the board, apart from what the call returned.

use super::replay::CallRecord;
use super::{Grid, SnapshotReader};
use crate::fboard::{Move, Side, State};
use crate::grading::Answer;
use crate::grading::fboard::model::{BoardMethod, Expected, ModelStep, Rule, wrap_around};
use crate::square::{Coordinates, SquareSet};

// Each of these stands for every wrong way to give one right answer. No method has an answer of their
// types, so the engine charges `return-values`. It reads the number in an `Other` as its type.
/// A move that is made, with an answer such as `1` or `None`.
const MISREPORTED_MOVE: Answer = Answer::Other(true, 1);
/// An illegal move that is not made, with an answer such as `None`.
const MISREPORTED_REFUSAL: Answer = Answer::Other(false, 1);
/// The same with the answer True. That misleads a caller, so it is a fault of its own.
const CLAIMED_MOVE: Answer = Answer::Other(false, 2);
const MISWORDED_STATE: Answer = Answer::Text(0);

/// What a call has done, whatever it returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Right,
    /// It is not seen to be right, but the game can go on.
    Unproven,
    /// The class now has another position than it should, or takes the game for won when it is not.
    Wrong,
}

/// A bug in refusing a move, which can look like making the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Habit {
    /// The side's method returns True, but changes nothing.
    ClaimsMove(Side),
    /// It takes the piece off the board.
    ErasesPiece(Side),
}

/// What one call has returned and done.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub step: ModelStep,
    pub answer: Answer,
    pub deed: Deed,
    /// The answer that goes with the deed. For an illegal move that is made in silence, it is True.
    pub meaning: Answer,
    /// Whether the board's data has changed in any way.
    has_changed: bool,
    /// The student's grid before and after the call, if it can be read.
    pub grids: Option<[Grid; 2]>,
    /// The squares on which that grid is wrong, before and after the call.
    pub damaged: [SquareSet; 2],
    /// The habit that this call shows.
    pub habit: Option<Habit>,
    /// If the class has this habit, then the call may only seem to have made an illegal move.
    excuse: Option<Habit>,
}

impl Reading {
    pub fn new(reader: &SnapshotReader, step: ModelStep, seen: &CallRecord) -> Self {
        let damaged = [(&seen.before, step.board), (&seen.after, step.board_after())]
            .map(|(snapshot, board)| reader.find_damage(snapshot, board.position));
        let plain = Self {
            step,
            answer: seen.answer,
            deed: Deed::Right,
            meaning: seen.answer,
            has_changed: seen.after != seen.before,
            grids: reader.grid(&seen.before).zip(reader.grid(&seen.after)).map(Into::into),
            damaged,
            habit: None,
            excuse: None,
        };
        let call = CallReader { reader, seen, plain };
        match (seen.answer, step.expected, step.call.method(), step.ends()) {
            (Answer::Fatal(_), ..) => plain.with(Deed::Wrong, seen.answer),
            (Answer::Raised(_), ..) => call.read_exception(),
            (_, Expected::Move(mv), ..) => call.read_legal_move(mv),
            (_, Expected::Refusal(_), BoardMethod::Move(side), Some(ends)) => {
                call.read_illegal_move(side, ends)
            }
            (_, Expected::State(state), ..) => call.read_state(state),
            _ => plain.with(Deed::Right, step.expected.answer()),
        }
    }

    fn with(self, deed: Deed, meaning: Answer) -> Self {
        Self { deed, meaning, ..self }
    }

    /// Whether anything that the call has returned or done is known to be wrong.
    pub fn is_a_mistake(&self) -> bool {
        self.deed == Deed::Wrong || !self.step.is_right(self.answer)
    }

    /// Whether a legal move has been made, at least in part. A class may keep its data where no
    /// snapshot sees it, and then only its answer shows that.
    pub fn may_have_moved(&self) -> bool {
        self.deed == Deed::Right || self.deed == Deed::Unproven && self.has_changed
    }

    /// Whether a legal move has damaged other squares than its own two, as when `pop` shifts a row.
    pub fn has_shifted_squares(&self) -> bool {
        let [before, after] = self.damaged;
        matches!(self.step.expected, Expected::Move(_))
            && !(after - before - self.step.squares()).is_empty()
    }

    /// The reading for a class that is known to have these habits.
    pub fn allow_for(self, has_habit: impl Fn(Habit) -> bool) -> Self {
        if self.excuse.is_some_and(has_habit) { self.as_a_refusal(Deed::Unproven) } else { self }
    }

    fn as_a_refusal(self, deed: Deed) -> Self {
        match self.answer {
            Answer::Bool(false) => self.with(deed, self.answer),
            Answer::Bool(true) => self.with(deed, CLAIMED_MOVE),
            _ => self.with(deed, MISREPORTED_REFUSAL),
        }
    }
}

/// Reads one call.
struct CallReader<'a> {
    reader: &'a SnapshotReader,
    seen: &'a CallRecord,
    /// What the snapshots and the answer say by themselves.
    plain: Reading,
}

impl CallReader<'_> {
    /// Reads a call that raised an exception, by whether the piece moved.
    ///
    /// ```text
    /// fb.move_o(7, 0, 6, 1)    IndexError, and the o is on (6, 1): the test for a win crashed
    /// fb.move_o(8, 0, 7, 1)    IndexError, and nothing moved: the move should have been refused
    /// ```
    fn read_exception(&self) -> Reading {
        let Self { reader, seen, plain } = *self;
        match plain.step.expected {
            Expected::Move(mv)
                if reader.has_arrived(mv.side, mv.to.coordinates(), seen) == Some(true) =>
            {
                plain
            }
            Expected::Refusal(_) if self.is_carried_out() => self.accept(None),
            _ if plain.step.changes_state() || plain.has_changed => {
                plain.with(Deed::Wrong, seen.answer)
            }
            _ => plain.with(Deed::Unproven, seen.answer),
        }
    }

    /// Whether the class really made an illegal move: the piece is on the target, and the source
    /// square is empty. A class that never clears the source square only needs the piece on the
    /// target.
    fn is_carried_out(&self) -> bool {
        let step = self.plain.step;
        let (BoardMethod::Move(side), Some([from, to])) = (step.call.method(), step.ends()) else {
            return false;
        };
        let has_left =
            self.reader.has_left(from, self.seen) || self.reader.leaves_trail[side as usize];
        // An index of 8 or more raises `IndexError`, so the class cannot have moved a piece from
        // there. A negative index wraps around instead.
        let is_indexable = from.0 < 8 && from.1 < 8;
        has_left && is_indexable && self.reader.has_arrived(side, to, self.seen) == Some(true)
    }

    /// Reads a legal move, by its answer and by whether the piece moved.
    ///
    /// ```text
    /// fb.move_x(1, 4)    None, and x is on (1, 4): only the answer is wrong
    /// fb.move_x(1, 4)    None, and x is on (0, 3): the move was refused
    /// ```
    fn read_legal_move(&self, mv: Move) -> Reading {
        let Self { reader, seen, plain } = *self;
        let says_yes = seen.answer == Answer::Bool(true);
        let wins = plain.step.rule() != Rule::Moves(mv.side);
        // If the target square is damaged, the class may think that it is occupied. Then a change
        // to the grid counts as the move only if the call returned True, or if the piece has
        // appeared on that square.
        let is_on_target = plain.grids.map(|both| both.map(|it| it.of(mv.side).contains(mv.to)));
        let would_show =
            says_yes || !plain.damaged[0].contains(mv.to) || is_on_target == Some([false, true]);
        let moved = would_show && (reader.has_moved(mv.side, seen) || wins && plain.has_changed);
        match (moved, says_yes) {
            (true, true) => plain,
            (true, false) => plain.with(Deed::Right, MISREPORTED_MOVE),
            (false, true) => plain.with(Deed::Unproven, seen.answer),
            (false, false) => plain.with(Deed::Wrong, Answer::Bool(false)),
        }
    }

    /// Reads an illegal move, by its answer and by whether the piece moved.
    ///
    /// ```text
    /// fb.move_x(1, 3)    True, and x is on (1, 3): the move was accepted
    /// fb.move_x(1, 3)    True, and x is on (0, 3): only the answer is wrong
    /// ```
    fn read_illegal_move(&self, side: Side, [from, to]: [Coordinates; 2]) -> Reading {
        let Self { reader, seen, plain } = *self;
        let [before, after] = plain.grids.unwrap_or_default();
        let (source, target) = (wrap_around(from), wrap_around(to));
        let says_yes = seen.answer == Answer::Bool(true);
        let is_onto_own = !(before.of(side) & target).is_empty();
        // If the answer means "refused", a change to the board is a side effect and not a move. But
        // some classes give the same answer, such as None, for a successful move.
        let may_mean_yes = Some(seen.answer) == reader.success_answer[side as usize];
        let moved = match (seen.answer, reader.has_arrived(side, to, seen)) {
            (Answer::Bool(false), _) => may_mean_yes && self.is_carried_out(),
            (Answer::Bool(true), _) | (_, None) => reader.has_moved(side, seen),
            (_, Some(has_arrived)) => has_arrived && (may_mean_yes || !is_onto_own),
        };
        if moved {
            // A move onto a piece of the same side leaves the same grid as erasing the moving piece.
            return self.accept((is_onto_own && !says_yes).then_some(Habit::ErasesPiece(side)));
        }
        // An unchanged grid does not prove that the move was refused: moving from an empty square,
        // or onto a piece of the same side, may change nothing. Also, a move onto a damaged square
        // may be legal on the student's grid. Moving any piece would show, even the wrong side's
        // piece, or a piece that an off-board index wraps around to.
        let pieces = (before.x | before.o) - plain.damaged[0];
        let would_show = !(pieces & source).is_empty()
            && source != target
            && !is_onto_own
            && (plain.damaged[0] & target).is_empty();
        if says_yes && !would_show {
            return self.accept(Some(Habit::ClaimsMove(side)));
        }
        let has_erased = !((pieces & source) - after.occupied()).is_empty();
        let erasing = has_erased.then_some(Habit::ErasesPiece(side));
        let habit = if says_yes { Some(Habit::ClaimsMove(side)) } else { erasing };
        // The class may have made the move unseen, if it never clears the source square and gives
        // this same answer for a successful move.
        let may_have_moved = may_mean_yes && is_onto_own && reader.leaves_trail[side as usize];
        let deed = if may_have_moved { Deed::Unproven } else { Deed::Right };
        Reading { habit, ..plain.as_a_refusal(deed) }
    }

    fn accept(&self, excuse: Option<Habit>) -> Reading {
        Reading { excuse, ..self.plain.with(Deed::Wrong, Answer::Bool(true)) }
    }

    /// Reads an answer of `get_game_state`. If the class uses its own strings, such as "playing" for
    /// "UNFINISHED", its detection of wins is judged by what the strings mean.
    fn read_state(&self, right: State) -> Reading {
        let Self { reader, plain, .. } = *self;
        let has_right_words = matches!(reader.new_state, Some(Answer::State(_)));
        let is_as_new = Some(plain.answer) == reader.new_state;
        let said = match (plain.answer, plain.step.board.last_side()) {
            _ if is_as_new => State::Unfinished,
            (Answer::State(state), _) => state,
            // Among right words, a misspelt win is a missed win.
            _ if has_right_words && right != State::Unfinished => {
                return plain.with(Deed::Right, Answer::State(State::Unfinished));
            }
            _ if has_right_words || right != State::Unfinished => right,
            (_, Some(Side::X)) => State::XWon,
            (_, Some(Side::O)) => State::OWon,
            (_, None) => right,
        };
        match plain.answer {
            Answer::State(_) if said == right => plain,
            _ if said == right => plain.with(Deed::Right, MISWORDED_STATE),
            Answer::Nothing => plain.with(Deed::Unproven, MISWORDED_STATE),
            _ => plain.with(Deed::Wrong, Answer::State(said)),
        }
    }
}
