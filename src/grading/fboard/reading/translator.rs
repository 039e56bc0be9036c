//! The subject that the engine examines in place of the student's class. It answers with what each
//! call has really done, and describes the board in the oracle's data members.

use super::{Deed, Reading, Readings};
use crate::grading::fboard::data::{BoardDamage, list_changes, list_facts};
use crate::grading::fboard::model::{Call, Expected, Script, write};
use crate::grading::outcome::Requests;
use crate::grading::{Answer, Change, LOAD, MADE, Purpose, Request, Runner, Subject};

/// The student's class, with each answer replaced by its [meaning](Reading::meaning).
pub struct Translator<'a, 'b, S: Subject> {
    runner: &'a mut Runner<'b, S>,
    readings: &'a mut Readings,
    last_result: S::CallResult,
}

impl<'a, 'b, S: Subject> Translator<'a, 'b, S> {
    pub fn new(runner: &'a mut Runner<'b, S>, readings: &'a mut Readings) -> Self {
        Self { runner, readings, last_result: Default::default() }
    }

    fn run_batch(&mut self, batch: &[Request], purpose: Purpose) -> Vec<Answer> {
        // The engine asks for reloads once it has met a flaky answer. Earlier readings are then in
        // doubt, and `exam.rs` sees the runner's flag and begins again.
        let needs_reloads = batch.first().is_some_and(|&load| load != LOAD);
        if needs_reloads && !std::mem::replace(&mut self.runner.always_reloads, true) {
            self.readings.forget();
        }
        let scripts = split_scripts(batch);
        let mut answers = Vec::new();
        for readings in self.readings.read(self.runner, &scripts) {
            answers.push(MADE);
            answers.extend(readings.iter().map(translate));
        }
        // If a new worker answers differently, then the reading does not apply, so pass that on as it is.
        if let (Purpose::Confirm, [script]) = (purpose, &scripts[..]) {
            let confirmation = self.runner.confirm(&write(script)).clone();
            self.last_result = confirmation.result;
            if confirmation.answer != self.readings.recall(script).last().map(|it| it.answer) {
                answers.pop();
                answers.extend(confirmation.answer);
            }
        }
        answers
    }

    /// What each call of a game does to the data that the oracle knows of.
    fn describe_changes(&self, readings: &[Reading]) -> Vec<Change> {
        let reader = &self.readings.reader;
        let (mut damage, mut facts, mut changes) = (BoardDamage::default(), Vec::new(), Vec::new());
        for reading in readings {
            let step = reading.step;
            match step.expected {
                Expected::Board => damage = reader.find_start_damage(self.readings.start),
                Expected::Move(mv) if reading.may_have_moved() => {
                    damage.has_shifted |= reading.has_shifted_squares();
                    damage.lost[mv.side as usize] = reader.loses_pieces[mv.side as usize];
                    damage.squares = reading.damaged[1];
                }
                _ => {
                    changes.push(Change::default());
                    continue;
                }
            }
            let new = list_facts(step.board_after().position, damage);
            changes.push(list_changes(&facts, &new));
            facts = new;
        }
        changes
    }
}

impl<S: Subject> Subject for Translator<'_, '_, S> {
    type CallResult = S::CallResult;

    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>> {
        batches.iter().map(|batch| self.run_batch(batch, purpose)).collect()
    }

    fn describe_last_call(&mut self) -> Self::CallResult {
        self.last_result.clone()
    }

    fn watch(&mut self, scripts: &[(Requests, usize)]) -> Vec<Vec<Change>> {
        let calls: Vec<_> = scripts.iter().flat_map(|(it, _)| split_scripts(&it.0)).collect();
        self.readings.read(self.runner, &calls);
        let describe = |(script, (_, unwatched)): (&Script, &(Requests, usize))| {
            let changes = self.describe_changes(&self.readings.recall(script)).into_iter();
            // The first request loads the code.
            changes.skip(unwatched.saturating_sub(1)).collect()
        };
        calls.iter().zip(scripts).map(describe).collect()
    }

    fn workers(&self) -> usize {
        1
    }

    fn report_progress(&mut self, _: usize, _: usize) {}
}

/// If a move has shifted a row, then its own test for a win may crash. That is no second fault.
fn translate(reading: &Reading) -> Answer {
    let raised_after_move = reading.deed == Deed::Right && !reading.answer.is_value();
    if raised_after_move && reading.has_shifted_squares() {
        Answer::Bool(true)
    } else {
        reading.meaning
    }
}

/// The scripts of a batch, in which a request to load the code comes before each.
fn split_scripts(batch: &[Request]) -> Vec<Script> {
    let parts = batch.split(|&request| Call::decode(request).is_none()).skip(1);
    parts.map(|part| part.iter().copied().filter_map(Call::decode).collect()).collect()
}
