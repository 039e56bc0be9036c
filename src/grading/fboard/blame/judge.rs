//! Judges a script call by call. What a call did to the board is judged separately from what the
//! call returned.

use super::{CallRecord, Charge, Grid, SnapshotReader, Symptom};
use crate::fboard::{Move, Position, Refusal, Side, State};
use crate::grading::Answer;
use crate::grading::fboard::model::{
    Action, BOARDS, Board, BoardMethod, Call, Expected, ModelStep, Rule, RuleSet, follow,
    wrap_around,
};
use crate::square::{Coordinates, Square, SquareSet};

/// A call that went wrong, and the rule and method that it is charged to.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    /// The index in the script of the call that went wrong.
    pub index: usize,
    pub step: ModelStep,
    pub answer: Answer,
    pub charge: Charge,
    /// What the call itself would be charged with, if no earlier call were to blame.
    pub apparent: Charge,
    /// The index in the script of the call to blame, which may come before the wrong answer.
    pub blamed: usize,
    /// The student's grid before and after the call, if the grid could be read.
    pub grids: Option<[Grid; 2]>,
    /// Whether the student's board may differ from the correct board after this mistake. If so, the
    /// script's later answers cannot be judged.
    pub diverges: bool,
}

/// The result of judging every call of one script.
#[derive(Default)]
pub struct ScriptJudgement {
    /// The script's mistakes, up to and including the first that may leave the board in a wrong
    /// position.
    pub mistakes: Vec<Mistake>,
    /// The calls that did the right thing, except those that may be right only because a square was
    /// damaged.
    pub verified: Vec<ModelStep>,
    /// The calls that were judged but not verified: they went wrong, or may be right only by luck.
    pub inconclusive: Vec<ModelStep>,
    /// The legal move at which, or just after which, the script went wrong, with the board before
    /// that move. Later scripts avoid similar moves.
    pub obstacle: Option<(Board, Move)>,
    /// The first call that damaged the grid: its index, the charge to make if a later answer shows
    /// the damage, and the damaged squares.
    pub first_damage: Option<(usize, Charge, SquareSet)>,
    /// The first legal move onto a damaged square: the number of verified calls before the move,
    /// the board before the move, and the move.
    pub first_move_onto_damage: Option<(usize, Board, Move)>,
    /// What the class said each time that only damaged squares shut x in.
    pub false_traps: Vec<FalseTrap>,
}

/// A position in which an o has just moved next to x, and x can still move, but only to damaged
/// squares. On the student's own grid, x is trapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FalseTrap {
    /// Whether the grid has an x, an o, or an unrecognised value on any of those squares.
    pub markers: [bool; 3],
    /// Whether the class says that o has won.
    pub is_reported: bool,
}

/// What has happened so far to one of a script's boards: its damaged squares and its last move.
#[derive(Clone, Copy)]
struct History {
    /// For each damaged square: the index of the call that damaged it, and the charge for that
    /// call.
    culprits: [Option<(usize, Charge)>; 64],
    damaged: SquareSet,
    /// The damaged squares that were neither the source nor the target of the legal move that
    /// damaged them, as when `insert` or `pop` shifts a row.
    stray: SquareSet,
    last_move: Option<(Board, Move)>,
    /// The index and charge of the last legal move, if that call moved the piece and then raised an
    /// exception.
    crash: Option<(usize, Charge)>,
}

const NEW: History = History {
    culprits: [None; 64],
    damaged: SquareSet::EMPTY,
    stray: SquareSet::EMPTY,
    last_move: None,
    crash: None,
};

/// The result of judging one call.
#[derive(Default)]
struct CallJudgement {
    /// The charge if the call's answer is wrong, in a way that does not affect the board.
    answer_fault: Option<Charge>,
    /// The charge if the call did the wrong thing, so that the board may now be wrong.
    board_fault: Option<Charge>,
    /// Whether the call is known to have done the right thing to the board.
    is_verified: bool,
}

impl CallJudgement {
    fn board_fault(charge: Charge) -> Self {
        Self { board_fault: Some(charge), ..Self::default() }
    }
}

/// Judges each call of a script from its answer and snapshots. The boards begin at `start`.
pub fn judge(
    reader: &SnapshotReader,
    start: Position,
    script: &[Call],
    transcript: &[CallRecord],
) -> ScriptJudgement {
    let mut judgement = ScriptJudgement::default();
    let mut histories = [NEW; BOARDS];
    for (index, (step, seen)) in follow(start, script).zip(transcript).enumerate() {
        let history = &mut histories[step.call.slot()];
        let judge = Judge { reader, history, step, seen };
        let call_judgement = judge.judge_call();
        judgement.false_traps.extend(judge.find_false_trap());
        let shift = judge.find_shift(index);
        let answer = seen.answer;
        let mistake = |apparent, culprit: Option<_>, diverges| {
            let (blamed, charge) = culprit.unwrap_or((index, apparent));
            let grids = reader.grid(&seen.before).zip(reader.grid(&seen.after)).map(Into::into);
            Mistake { index, step, answer, charge, apparent, blamed, grids, diverges }
        };
        if let Some(charge) = call_judgement.answer_fault {
            let culprit = shift.filter(|_| charge.symptom.is_failure());
            judgement.mistakes.push(mistake(charge, culprit, false));
        }
        if let Expected::Move(mv) = step.expected {
            if history.damaged.contains(mv.to) {
                judgement.first_move_onto_damage.get_or_insert((
                    judgement.verified.len(),
                    step.board,
                    mv,
                ));
            }
            history.last_move = Some((step.board, mv));
            history.crash = call_judgement
                .answer_fault
                .filter(|charge| charge.symptom.is_failure())
                .map(|charge| shift.unwrap_or((index, charge)));
        }
        if call_judgement.is_verified && !history.may_be_luck(step) {
            judgement.verified.push(step);
        } else {
            judgement.inconclusive.push(step);
        }
        if let Some(charge) = call_judgement.board_fault {
            let is_illegal = matches!(step.expected, Expected::Refusal(_));
            judgement.obstacle = history.last_move.filter(|_| !is_illegal);
            let culprit = history.find_culprit(step, charge).or(shift);
            judgement.mistakes.push(mistake(charge, culprit, true));
            break;
        }
        history.update(reader, index, step, seen);
        if let Some((_, charge)) = history.find_first_culprit(history.damaged) {
            judgement.first_damage.get_or_insert((index, charge, history.damaged));
        }
    }
    judgement
}

impl History {
    fn update(
        &mut self,
        reader: &SnapshotReader,
        index: usize,
        step: ModelStep,
        seen: &CallRecord,
    ) {
        let method = step.call.method();
        let culprit = match (step.expected, method) {
            (Expected::Board, _) => {
                *self = NEW;
                Charge::new(Rule::Start, method, Symptom::Damage)
            }
            (Expected::Move(mv), _) if seen.after == seen.before => {
                // The move seems not to have been made. But two wrong writes to the grid can cancel
                // out, so a fault under `board-updates` takes precedence.
                Charge::new(Rule::Moves(mv.side), method, Symptom::NotMade)
                    .unless(Rule::BoardUpdates)
            }
            (Expected::Move(_), _) => Charge::new(Rule::BoardUpdates, method, Symptom::Damage),
            _ => Charge::new(Rule::NoSideEffects, method, Symptom::Damage),
        };
        let damaged = reader.find_damage(&seen.after, step.board_after().position);
        for square in (damaged - self.damaged).iter() {
            self.culprits[square.index()] = Some((index, culprit));
        }
        if matches!(step.expected, Expected::Move(_)) {
            self.stray = self.stray | (damaged - self.damaged - step.squares());
        }
        (self.damaged, self.stray) = (damaged, self.stray & damaged);
    }

    /// Whether a correct refusal, or a correct win for o, may be luck: a square that it depends on
    /// is damaged, so the class may not implement the rule at all.
    fn may_be_luck(&self, step: ModelStep) -> bool {
        let squares = step.squares().without(step.board.position.x());
        matches!(step.expected, Expected::Refusal(_) | Expected::State(State::OWon))
            && !(squares & self.damaged).is_empty()
    }

    /// Finds the earlier call to blame, if a wrong answer would be right for the student's damaged
    /// grid.
    ///
    /// ```text
    /// fb.move_o(7, 0, 6, 1)    True, but the grid keeps an o on (7, 0)
    /// ...
    /// fb.move_x(7, 0)          False, and rightly so for that grid: move_o is to blame
    /// ```
    fn find_culprit(&self, step: ModelStep, charge: Charge) -> Option<(usize, Charge)> {
        let position = step.board.position;
        if position.state() != State::Unfinished && self.crash.is_some() {
            return self.crash;
        }
        let x = SquareSet::EMPTY.with(position.x());
        let [from, to] = step.ends().map_or([x, x], |ends| ends.map(wrap_around));
        let ways_out = position.targets(Side::X, position.x());
        let relevant = match (charge.symptom, step.expected) {
            (Symptom::Refused, _) | (Symptom::Accepted, Expected::Refusal(Refusal::Occupied)) => {
                from | to
            }
            (Symptom::Accepted, Expected::Refusal(Refusal::NoPiece)) => from,
            (Symptom::Accepted, Expected::Refusal(Refusal::NotDiagonal)) => from & x,
            (Symptom::EarlyWin, _) if (ways_out - self.damaged).is_empty() => ways_out,
            (Symptom::MissedWin, Expected::State(State::OWon)) => step.squares(),
            (Symptom::EarlyWin | Symptom::MissedWin, _) => x,
            _ => SquareSet::EMPTY,
        };
        let (index, culprit) = self.find_first_culprit(relevant)?;
        // The damage may be irrelevant to a class that also gets this win wrong on a correct grid.
        let is_about_win = matches!(charge.symptom, Symptom::EarlyWin | Symptom::MissedWin);
        Some((index, if is_about_win { culprit.unless(charge.rule) } else { culprit }))
    }

    fn find_first_culprit(&self, squares: SquareSet) -> Option<(usize, Charge)> {
        (squares & self.damaged).iter().find_map(|square| self.culprits[square.index()])
    }
}

struct Judge<'a> {
    reader: &'a SnapshotReader,
    history: &'a History,
    step: ModelStep,
    seen: &'a CallRecord,
}

impl Judge<'_> {
    fn charge(&self, rule: Rule, symptom: Symptom) -> Charge {
        Charge::new(rule, self.step.call.method(), symptom)
    }

    /// Finds a move that shifted a row which this call depends on. A shifted row can cause any kind
    /// of mistake. The list may be a column of the board, so columns count too.
    ///
    /// ```text
    /// fb.move_x(1, 4)    True, but `pop` leaves row 0 with seven squares
    /// ...
    /// fb.move_x(0, 7)    IndexError: the first move is to blame
    /// ```
    fn find_shift(&self, index: usize) -> Option<(usize, Charge)> {
        let Self { reader, step, seen, .. } = *self;
        let mut history = *self.history;
        let mut squares = step.squares();
        if matches!((step.expected, seen.answer), (Expected::Move(_), Answer::Raised(_))) {
            // The move's own test for a win reads the squares around x, after the move.
            history.update(reader, index, step, seen);
            squares = squares | step.board_after().step(Action::State.into()).squares();
        }
        let is_in_line = |stray: &Square| {
            squares.iter().any(|at| at.row() == stray.row() || at.column() == stray.column())
        };
        history.find_first_culprit(history.stray.iter().filter(is_in_line).collect())
    }

    fn find_false_trap(&self) -> Option<FalseTrap> {
        let Self { reader, step, seen, .. } = *self;
        let (position, last) = (step.board.position, step.board.last_move?);
        let is_closing_in = last.side == Side::O && step.squares().contains(last.to);
        if step.expected != Expected::State(State::Unfinished) || !is_closing_in {
            return None;
        }
        let (grid, ways_out) =
            (reader.grid(&seen.before)?, position.targets(Side::X, position.x()));
        let is_shut_in = self.history.damaged & step.squares() == ways_out;
        (is_shut_in && self.history.crash.is_none() && seen.answer.is_value()).then(|| FalseTrap {
            markers: [grid.x, grid.o, grid.unknown].map(|set| !(set & ways_out).is_empty()),
            is_reported: Some(seen.answer) != reader.new_state,
        })
    }

    fn judge_call(&self) -> CallJudgement {
        let step = self.step;
        match (self.seen.answer, step.expected, step.call.method(), step.ends()) {
            (Answer::Fatal(how), ..) => {
                CallJudgement::board_fault(self.charge_failure(Symptom::Fatal(how)))
            }
            (Answer::Raised(digest), ..) => self.judge_exception(digest),
            (_, Expected::Move(mv), ..) => self.judge_legal_move(mv),
            (_, Expected::Refusal(_), BoardMethod::Move(side), Some(ends)) => {
                self.judge_illegal_move(side, ends)
            }
            (_, Expected::State(state), ..) => self.judge_state(state),
            _ => CallJudgement { is_verified: true, ..CallJudgement::default() },
        }
    }

    /// The charge for a call that raised an exception or killed the worker. If the call is a move
    /// that is illegal for several reasons, an off-board square is the likely cause. So a fault
    /// under an off-board rule takes precedence.
    fn charge_failure(&self, symptom: Symptom) -> Charge {
        let off_board = [Rule::OffBoardSource, Rule::OffBoardTarget].into_iter();
        let unless = off_board.filter(|&rule| self.step.other_reasons().contains(rule)).collect();
        Charge { unless, ..self.charge(self.step.rule(), symptom) }
    }

    /// Judges a call that raised an exception, by whether the piece moved.
    ///
    /// ```text
    /// fb.move_o(7, 0, 6, 1)    IndexError, and the o is on (6, 1): the test for a win crashed
    /// fb.move_o(8, 0, 7, 1)    IndexError, and nothing moved: the move should have been refused
    /// ```
    fn judge_exception(&self, digest: u32) -> CallJudgement {
        let Self { reader, step, seen, .. } = *self;
        let raised = self.charge_failure(Symptom::Raised(digest));
        match step.expected {
            Expected::Move(mv)
                if reader.has_arrived(mv.side, mv.to.coordinates(), seen) == Some(true) =>
            {
                let win = Rule::for_state(step.board_after().position.state());
                let charge = self
                    .charge(win.unwrap_or(Rule::Wins(Side::O)), Symptom::RaisedAfterMove(digest));
                let damaged = reader.find_damage(&seen.after, step.board_after().position);
                if (damaged - self.history.damaged).is_empty() {
                    CallJudgement {
                        answer_fault: Some(charge),
                        board_fault: None,
                        is_verified: true,
                    }
                } else {
                    CallJudgement::board_fault(charge)
                }
            }
            Expected::Refusal(_) if self.is_carried_out() => {
                CallJudgement::board_fault(self.charge_acceptance())
            }
            _ if step.changes_state() || seen.after != seen.before => {
                CallJudgement::board_fault(raised)
            }
            _ => CallJudgement { answer_fault: Some(raised), ..CallJudgement::default() },
        }
    }

    /// Whether the class really made an illegal move: the piece is on the target, and the source
    /// square is empty. A class that never clears the source square only needs the piece on the
    /// target.
    fn is_carried_out(&self) -> bool {
        let (BoardMethod::Move(side), Some([from, to])) =
            (self.step.call.method(), self.step.ends())
        else {
            return false;
        };
        let has_left =
            self.reader.has_left(from, self.seen) || self.reader.leaves_trail[side as usize];
        // An index of 8 or more raises `IndexError`, so the class cannot have moved a piece from
        // there. A negative index wraps around instead.
        let is_indexable = from.0 < 8 && from.1 < 8;
        has_left && is_indexable && self.reader.has_arrived(side, to, self.seen) == Some(true)
    }

    /// The `return-values` charge for a move method, unless the method returned True for a move
    /// that it made or False for a move that it did not make.
    fn charge_wrong_return(&self, moved: bool) -> Option<Charge> {
        let symptom = match self.seen.answer {
            _ if moved => Symptom::MovedUnreported,
            Answer::Bool(true) => Symptom::FalseSuccess,
            _ => Symptom::Value,
        };
        (self.seen.answer != Answer::Bool(moved)).then(|| self.charge(Rule::ReturnValues, symptom))
    }

    /// Judges a legal move, by its answer and by whether the piece moved.
    ///
    /// ```text
    /// fb.move_x(1, 4)    None, and x is on (1, 4): only the answer is wrong
    /// fb.move_x(1, 4)    None, and x is on (0, 3): the answer is wrong, and the move was refused
    /// ```
    fn judge_legal_move(&self, mv: Move) -> CallJudgement {
        let (step, seen) = (self.step, self.seen);
        let wins = step.rule() != Rule::Moves(mv.side);
        let has_changed = seen.after != seen.before;
        // If the target square is damaged, the class may think that it is occupied. Then a change
        // to the grid counts as the move only if the call returned True, or if the piece has
        // appeared on that square.
        let is_on_target = |snapshot| {
            self.reader.grid(snapshot).is_some_and(|grid| grid.of(mv.side).contains(mv.to))
        };
        let would_show = seen.answer == Answer::Bool(true)
            || !self.history.damaged.contains(mv.to)
            || is_on_target(&seen.after) && !is_on_target(&seen.before);
        let moved = would_show && (self.reader.has_moved(mv.side, seen) || wins && has_changed);
        if moved || seen.answer == Answer::Bool(true) {
            // The right answer, True, is never a fault. But the call counts as verified only if the
            // piece really moved.
            return CallJudgement {
                answer_fault: self.charge_wrong_return(true),
                board_fault: None,
                is_verified: moved,
            };
        }
        let unless = if wins { RuleSet::EMPTY.with(Rule::Moves(mv.side)) } else { RuleSet::EMPTY };
        let refused = Charge { unless, ..self.charge(step.rule(), Symptom::Refused) };
        CallJudgement {
            answer_fault: self.charge_wrong_return(false),
            ..CallJudgement::board_fault(refused)
        }
    }

    /// Judges an illegal move, by its answer and by whether the piece moved.
    ///
    /// ```text
    /// fb.move_x(1, 3)    True, and x is on (1, 3): the move was accepted
    /// fb.move_x(1, 3)    True, and x is on (0, 3): only the answer is wrong
    /// ```
    fn judge_illegal_move(&self, side: Side, [from, to]: [Coordinates; 2]) -> CallJudgement {
        let Self { reader, seen, .. } = *self;
        let grid = reader.grid(&seen.before).unwrap_or_default();
        let is_onto_own = !(grid.of(side) & wrap_around(to)).is_empty();
        // If the answer means "refused", a change to the board is a side effect and not a move. But
        // some classes give the same answer, such as None, for a successful move.
        let may_mean_yes = Some(seen.answer) == reader.success_answer[side as usize];
        let moved = match (seen.answer, reader.has_arrived(side, to, seen)) {
            (Answer::Bool(false), _) => may_mean_yes && self.is_carried_out(),
            (Answer::Bool(true), _) | (_, None) => reader.has_moved(side, seen),
            (_, Some(has_arrived)) => has_arrived && (may_mean_yes || !is_onto_own),
        };
        let accepted = |unless| CallJudgement::board_fault(self.charge_acceptance().unless(unless));
        if moved && is_onto_own && seen.answer != Answer::Bool(true) {
            // A move onto a piece of the same side leaves the same grid as a refusal that erases
            // the moving piece. So a fault under `no-side-effects` takes precedence.
            return accepted(Rule::NoSideEffects);
        }
        if moved {
            return CallJudgement::board_fault(self.charge_acceptance());
        }
        // An unchanged grid does not prove that the move was refused: moving from an empty square,
        // or onto a piece of the same side, may change nothing. Also, a move onto a damaged square
        // may be legal on the student's grid. Moving any piece would show, even the wrong side's
        // piece, or a piece that an off-board index wraps around to.
        let pieces = (grid.x | grid.o) - self.history.damaged;
        let would_show = !(pieces & wrap_around(from)).is_empty()
            && wrap_around(from) != wrap_around(to)
            && !is_onto_own
            && (self.history.damaged & wrap_around(to)).is_empty();
        if seen.answer == Answer::Bool(true) && !would_show {
            return accepted(Rule::ReturnValues);
        }
        // The class may have made the move unseen, if it never clears the source square and gives
        // this same answer for a successful move.
        let may_have_moved = may_mean_yes && is_onto_own && reader.leaves_trail[side as usize];
        CallJudgement {
            answer_fault: self.charge_wrong_return(false),
            board_fault: None,
            is_verified: !may_have_moved,
        }
    }

    /// The charge for an illegal move that the class made. If the move also breaks another rule, a
    /// fault under that rule takes precedence. For a move after the game is won, a fault under
    /// `return-values` also does if `get_game_state` is unusable, because the class may never have
    /// noticed the win.
    fn charge_acceptance(&self) -> Charge {
        let mut unless = self.step.other_reasons();
        if self.step.rule() == Rule::GameOver
            && !self.reader.new_state.is_some_and(is_non_none_value)
        {
            unless = unless.with(Rule::ReturnValues);
        }
        Charge { unless, ..self.charge(self.step.rule(), Symptom::Accepted) }
    }

    /// Judges an answer of `get_game_state`. If the class uses its own strings, such as "playing"
    /// for "UNFINISHED", its detection of wins is judged by what the strings mean.
    fn judge_state(&self, right: State) -> CallJudgement {
        let (answer, new_state) = (self.seen.answer, self.reader.new_state);
        let proper_words = matches!(new_state, Some(Answer::State(_)));
        let last_side = self.step.board.last_side();
        let said = match answer {
            _ if Some(answer) == new_state => Some(State::Unfinished),
            Answer::State(state) => Some(state),
            _ if proper_words => None,
            _ if right != State::Unfinished => Some(right),
            _ => last_side.map(|side| if side == Side::X { State::XWon } else { State::OWon }),
        };
        let rule = match (answer, Rule::for_state(right)) {
            (Answer::State(_), _) => Rule::Start,
            (_, Some(win)) if proper_words => win,
            _ => Rule::ReturnValues,
        };
        let wrong_word = self.charge(rule, Symptom::Value);
        let Some(said) = said.filter(|&said| said != right) else {
            let answer_fault = (answer != Answer::State(right)).then_some(wrong_word);
            return CallJudgement { answer_fault, board_fault: None, is_verified: true };
        };
        if !is_non_none_value(answer) {
            return CallJudgement { answer_fault: Some(wrong_word), ..CallJudgement::default() };
        }
        match (Rule::for_state(right), Rule::for_state(said)) {
            (Some(win), other) => CallJudgement::board_fault(Charge {
                unless: other.into_iter().collect(),
                ..self.charge(win, Symptom::MissedWin)
            }),
            (None, win) => {
                CallJudgement::board_fault(self.charge(win.unwrap_or(rule), Symptom::EarlyWin))
            }
        }
    }
}

fn is_non_none_value(answer: Answer) -> bool {
    answer.is_value() && answer != Answer::Nothing
}
