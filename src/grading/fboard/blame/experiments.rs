//! Finds causes of a mistake that snapshots cannot show, by rerunning the script with calls removed
//! or added.

use super::{Charge, Example, Mistake, SnapshotReader, Symptom, judge, watch};
use crate::fboard::{Move, Position, Side};
use crate::grading::fboard::model::{
    Action, BoardMethod, Call, Expected, ModelStep, Rule, Script, follow,
};
use crate::grading::{Purpose, Runner, Subject};

/// Reruns variants of an example's script to decide what its last mistake is charged to. Returns
/// the charge, and an example with the calls that are needed to show the mistake.
///
/// | If the mistake goes away | It is charged to |
/// |---|---|
/// | without the other boards | `independent-boards` |
/// | without the calls that should change nothing | `no-side-effects` |
/// | once the other side has moved | `no-turns` |
///
/// If the class was already wrong about whether the game is over, that earlier mistake is charged
/// instead. If x moves from the wrong square, the call that should have stored the square of x is
/// blamed. If a move of one o makes the class forget another o, that move is blamed.
pub fn refine(
    runner: &mut Runner<impl Subject>,
    reader: &SnapshotReader,
    example: &Example,
) -> (Charge, Example) {
    let Example { start, ref script, ref mistake } = *example;
    let mut experiments = Experiments { runner, reader, start, mistake };
    let own = experiments.filter_calls(script, |_| true);
    let bare = experiments.filter_calls(script, ModelStep::changes_state);
    let fewer = if own.len() < script.len() { &own } else { &bare };
    if fewer.len() < script.len() {
        if let Some(simpler) = experiments.reproduce(fewer) {
            return refine(runner, reader, &simpler);
        }
        if own.len() < script.len() {
            return (
                Charge::new(Rule::Independent, BoardMethod::New, Symptom::Damage),
                example.clone(),
            );
        }
        return experiments.blame_side_effect(example);
    }
    if mistake.charge.symptom.is_delayed() {
        return (mistake.charge, example.clone());
    }
    if let Some(earlier) = experiments.find_wrong_state(script) {
        return refine(runner, reader, &earlier);
    }
    let charge = experiments.blame_turn_taking(script).unwrap_or(mistake.charge);
    if charge.rule == Rule::NoTurns {
        return (charge, example.clone());
    }
    let lost =
        experiments.blame_misplaced_x(script).or_else(|| experiments.blame_lost_o(script, charge));
    (lost.unwrap_or(charge), example.clone())
}

struct Experiments<'a, 'b, S: Subject> {
    runner: &'a mut Runner<'b, S>,
    reader: &'a SnapshotReader,
    start: Position,
    mistake: &'a Mistake,
}

impl<S: Subject> Experiments<'_, '_, S> {
    /// Reduces a script to the board that its last call uses. Keeps the calls on that board that
    /// `keep` accepts, from the constructor on, and always keeps the last call.
    fn filter_calls(&self, script: &[Call], keep: impl Fn(ModelStep) -> bool) -> Script {
        let board = script.last().map_or(0, |call| call.board);
        let constructed_at =
            script.iter().rposition(|&call| call == Call { board, action: Action::New });
        let steps = follow(self.start, script).enumerate().skip(constructed_at.unwrap_or(0));
        let wanted = |&(index, step): &(usize, ModelStep)| {
            step.call.board == board && (keep(step) || index + 1 == script.len())
        };
        steps.filter(wanted).map(|(_, step)| step.call.action.into()).collect()
    }

    /// Runs a script with snapshots, and returns the mistakes of its last call.
    fn find_last_mistakes(&mut self, script: &[Call]) -> Vec<Mistake> {
        let transcript = watch(self.runner, script, Purpose::Required);
        let mut mistakes = judge(self.reader, self.start, script, &transcript).mistakes;
        mistakes.retain(|mistake| mistake.index + 1 == script.len());
        mistakes
    }

    /// Runs a variant of the script. Returns the variant as an example if its last call makes the
    /// same mistake as in the original.
    fn reproduce(&mut self, script: &[Call]) -> Option<Example> {
        let Mistake { answer, diverges, .. } = *self.mistake;
        let mut mistakes = self.find_last_mistakes(script).into_iter();
        let mistake =
            mistakes.find(|found| (found.answer, found.diverges) == (answer, diverges))?;
        Some(Example { start: self.start, script: script.to_vec(), mistake })
    }

    /// Replaces the script's last move with `get_game_state`. Returns the new script as an example
    /// if the class already had the wrong game state before that move.
    ///
    /// ```text
    /// fb.move_x(6, 1)    True, and the class takes that for a win
    /// fb.move_x(7, 0)    False, and the state in its place is "X_WON"
    /// ```
    fn find_wrong_state(&mut self, script: &[Call]) -> Option<Example> {
        if !self.mistake.diverges || self.mistake.charge.symptom.is_failure() {
            return None;
        }
        let last_move = script.iter().rposition(|call| matches!(call.action, Action::Move(_)))?;
        let script = [&script[..last_move], &[Action::State.into()]].concat();
        let mistake = self.find_last_mistakes(&script).pop()?;
        let is_wrong =
            mistake.answer.is_value() && (mistake.diverges || mistake.charge.rule == Rule::Start);
        is_wrong.then_some(Example { start: self.start, script, mistake })
    }

    /// Finds the method whose call should have changed nothing but caused a later mistake, and
    /// charges that method under `no-side-effects`.
    ///
    /// ```text
    /// fb.move_x(1, 3)    False, but it stores (1, 3) as the place of x
    /// fb.move_x(1, 4)    False, and True without the call above
    /// ```
    fn blame_side_effect(&mut self, example: &Example) -> (Charge, Example) {
        let charge = |method| Charge::new(Rule::NoSideEffects, method, Symptom::Damage);
        for method in [BoardMethod::State, BoardMethod::Move(Side::X), BoardMethod::Move(Side::O)] {
            let fewer = self.filter_calls(&example.script, |step| {
                step.changes_state() || step.call.method() == method
            });
            if let Some(simpler) = self.reproduce(&fewer) {
                return (charge(method), simpler);
            }
        }
        (charge(self.mistake.step.call.method()), example.clone())
    }

    /// Charges `no-turns` if a legal move was refused only because the class makes the sides take
    /// turns.
    ///
    /// ```text
    /// fb.move_x(1, 4)    True
    /// fb.move_x(2, 5)    False, and True if an o moves in between
    /// ```
    fn blame_turn_taking(&mut self, script: &[Call]) -> Option<Charge> {
        let Mistake { step, charge, .. } = *self.mistake;
        let (Symptom::Refused, Expected::Move(mv)) = (charge.symptom, step.expected) else {
            return None;
        };
        if step.board.last_side() == Some(mv.side.other()) {
            return None;
        }
        let position = step.board.position;
        let fits = |&other: &Move| position.after(other).check(mv.into()).is_ok();
        let between: Vec<_> = position.moves(mv.side.other()).filter(fits).take(3).collect();
        if between.is_empty() {
            return Some(charge.unless(Rule::NoTurns));
        }
        let is_cured = between.into_iter().any(|other| {
            let mut longer = script.to_vec();
            longer.insert(script.len() - 1, Action::Move(other.into()).into());
            let transcript = watch(self.runner, &longer, Purpose::Required);
            transcript.get(script.len()).is_some_and(|seen| self.reader.has_moved(mv.side, seen))
        });
        is_cured.then(|| Charge::new(Rule::NoTurns, charge.method, Symptom::Refused))
    }

    /// Charges `board-updates` if the mistake involves an o that the class has dropped from its own
    /// record of the pieces. Such an o could move at first, and cannot after another o has moved.
    ///
    /// ```text
    /// fb.move_o(7, 0, 6, 1)    True, but it drops every o of row 7 from a list of the pieces
    /// fb.move_o(7, 4, 6, 5)    False, and True without the call above
    /// ```
    fn blame_lost_o(&mut self, script: &[Call], charge: Charge) -> Option<Charge> {
        let step = self.mistake.step;
        let needs_an_o = matches!(
            (charge.symptom, charge.rule),
            (Symptom::Refused, _)
                | (Symptom::Accepted, Rule::Occupied)
                | (Symptom::MissedWin, Rule::Wins(Side::O))
        );
        if !self.reader.has_record_of_o || !needs_an_o {
            return None;
        }
        let mut involved = step.squares() & step.board.position.o();
        let mut is_undecided = false;
        let earlier: Vec<_> = follow(self.start, &script[..script.len() - 1]).collect();
        for (index, earlier) in earlier.into_iter().enumerate().rev() {
            let Expected::Move(mv @ Move { side: Side::O, .. }) = earlier.expected else {
                continue;
            };
            involved = involved.without(mv.to);
            if involved.is_empty() {
                break;
            }
            let (before, after) = (earlier.board.position, earlier.board_after().position);
            let worked = self.reader.list_working_o_moves(self.runner, &script[..index], before);
            let works = self.reader.list_working_o_moves(self.runner, &script[..=index], after);
            for piece in involved.iter() {
                let is_own = |mv: &&Move| mv.from == piece;
                let should_move =
                    worked.iter().filter(is_own).any(|&mv| after.check(mv.into()).is_ok());
                let is_stuck = !works.iter().any(|mv| is_own(&mv));
                // If no o can move, the class may be waiting for its turn.
                if should_move && is_stuck && !works.is_empty() {
                    return Some(Charge::new(
                        Rule::BoardUpdates,
                        BoardMethod::Move(Side::O),
                        Symptom::Damage,
                    ));
                }
                is_undecided |= is_stuck;
            }
        }
        // An o that was hemmed in, or the last o that the class knew of, cannot be tested this way.
        is_undecided.then(|| charge.unless(Rule::BoardUpdates))
    }

    fn blame_misplaced_x(&mut self, script: &[Call]) -> Option<Charge> {
        let Mistake { step, charge, .. } = *self.mistake;
        let depends_on_x =
            step.call.method() != BoardMethod::Move(Side::O) || step.rule() == Rule::Occupied;
        if !depends_on_x || !self.mistake.diverges || charge.symptom.is_failure() {
            return None;
        }
        // Test where x moves from just after its last move, before later o moves can block it.
        let earlier = &script[..script.len() - 1];
        let last_move =
            earlier.iter().rposition(|call| call.method() == BoardMethod::Move(Side::X));
        let setup = earlier.get(..=last_move.unwrap_or(0))?;
        let position = follow(self.start, setup).last()?.board_after().position;
        let is_lost = last_move.is_some() && self.reader.loses_x
            || self.reader.has_lost_x(self.runner, setup, position);
        is_lost.then(|| {
            if last_move.is_some() {
                Charge::new(Rule::BoardUpdates, BoardMethod::Move(Side::X), Symptom::Damage)
            } else {
                Charge::new(Rule::Start, BoardMethod::New, Symptom::Damage)
            }
        })
    }
}
