//! Reads scripts on a faulty class, to learn which moves to avoid and which rules are borne out. It
//! collects the scripts in which the engine then finds the faults.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BoardEvidence, KnownFailures, Samples, WrongAnswerCategory};
use crate::fboard::{Move, Position, Side};
use crate::grading::fboard::data::uses_record;
use crate::grading::fboard::model::{
    BoardMethod, Call, Expected, Rule, Script, follow, is_on_one_board,
};
use crate::grading::fboard::reading::{Deed, Reading, Readings, SnapshotReader, has_lost_a_piece};
use crate::grading::fboard::scripts::{add_state_checks, build_probes};
use crate::grading::{Runner, Subject};
use crate::square::SquareSet;

/// How many scripts are read at a time. Each batch leaves out the calls that have killed a worker.
const SCRIPTS_AT_ONCE: usize = 40;
/// After how many different moves of each side a mistake is tested for a lost piece.
const TESTS_FOR_LOST_PIECES: usize = 12;

/// A sort of call that damages the grid: its method, and whether it is a legal move.
type Culprit = (BoardMethod, bool);

pub struct Survey {
    pub readings: Readings,
    /// The scripts for the engine.
    pub scripts: Vec<Script>,
    pub evidence: BoardEvidence,
    pub known_failures: KnownFailures,
    pub samples: Samples,
    pub wrong_answers: FxHashSet<WrongAnswerCategory>,
    known_scripts: FxHashSet<Script>,
    /// For each sort of call that has damaged the grid, whether a mistake has shown that.
    culprits: FxHashMap<Culprit, bool>,
    probes: Vec<Script>,
    known_setups: FxHashSet<Script>,
    tested_moves: [FxHashSet<Move>; 2],
    /// For each side, whether it has moved onto a piece.
    lands_on_pieces: [bool; 2],
}

impl Survey {
    pub fn new(reader: SnapshotReader, start: Position) -> Self {
        let (scripts, evidence, known_failures, samples, wrong_answers) = Default::default();
        let (known_scripts, culprits, probes, known_setups, tested_moves) = Default::default();
        Self {
            readings: Readings::new(reader, start),
            scripts,
            evidence,
            known_failures,
            samples,
            wrong_answers,
            known_scripts,
            culprits,
            probes,
            known_setups,
            tested_moves,
            lands_on_pieces: [false; 2],
        }
    }

    /// Forgets all that has been read, and assumes that the boards begin at `start`.
    pub fn start_over(&mut self, start: Position) {
        let mut reader = std::mem::take(&mut self.readings.reader);
        reader.loses_pieces = [false; 2];
        *self = Self { samples: std::mem::take(&mut self.samples), ..Self::new(reader, start) };
    }

    /// Reads those of these scripts that are new, and keeps them for the engine. Returns how many
    /// were new, and how many of those there was time for.
    pub fn add(&mut self, runner: &mut Runner<impl Subject>, scripts: &[Script]) -> [usize; 2] {
        let new = scripts.iter().filter(|&it| self.known_scripts.insert(it.clone()));
        let new: Vec<_> = new.cloned().collect();
        let read = self.read(runner, &new);
        let counts = [new.len(), read.len()];
        self.scripts.extend(read);
        counts
    }

    /// Keeps a script of the wider search whose last call has gone wrong. Its moves alone are kept
    /// in its place if they go wrong too, since the rest may be thousands of calls.
    pub fn add_suspect(&mut self, runner: &mut Runner<impl Subject>, script: &[Call]) {
        let start = self.readings.start;
        let steps = follow(start, script).enumerate();
        let moves = steps.filter(|(index, it)| it.changes_state() || index + 1 == script.len());
        let bare: Script = moves.map(|(_, step)| step.call).collect();
        self.add(runner, &[add_state_checks(start, &bare), bare.clone()]);
        let mut readings = self.readings.recall(&bare).into_iter().rev().enumerate();
        if !readings.any(|(back, it)| it.deed == Deed::Wrong || back == 0 && it.is_a_mistake()) {
            self.add(runner, &[script.to_vec()]);
        }
    }

    /// Reads scripts and learns from them. Returns them as they were run.
    fn read(&mut self, runner: &mut Runner<impl Subject>, scripts: &[Script]) -> Vec<Script> {
        let (start, mut done) = (self.readings.start, Vec::new());
        while done.len() < scripts.len() && !runner.caveats.hit_clock_limit {
            let batch = scripts[done.len()..].iter().take(SCRIPTS_AT_ONCE).cloned();
            let failures = &self.known_failures;
            let prune =
                |it| if failures.has_fatal_calls() { failures.prune(start, it) } else { it };
            let batch: Vec<_> = batch.map(prune).collect();
            for (readings, script) in self.readings.read(runner, &batch).iter().zip(batch) {
                let end = readings.iter().position(|it| it.deed == Deed::Wrong);
                self.learn(runner, end.map_or(readings, |end| &readings[..=end]));
                done.push(script);
            }
            self.run_probes(runner);
        }
        done
    }

    /// Learns from the calls of one script, of which at most the last has done the wrong thing.
    fn learn(&mut self, runner: &mut Runner<impl Subject>, calls: &[Reading]) {
        let script: Script = calls.iter().map(|it| it.step.call).collect();
        let mistakes = calls.iter().filter(|it| it.is_a_mistake());
        self.wrong_answers.extend(mistakes.map(|it| WrongAnswerCategory::of(it.step, it.answer)));
        let mistake = calls.last().filter(|it| it.deed == Deed::Wrong);
        if !is_on_one_board(&script) && mistake.is_some() {
            // If the boards share their data, then the moves say nothing about any other rule.
            return self.evidence.add_second_boards(calls);
        }
        if let Some(mistake) = mistake {
            self.test_for_lost_pieces(runner, calls);
            if let (Rule::Occupied, BoardMethod::Move(side)) =
                (mistake.step.rule(), mistake.step.call.method())
            {
                self.lands_on_pieces[side as usize] |= mistake.answer.is_value()
                    && (mistake.step.squares() & mistake.damaged[0]).is_empty();
            }
        }
        self.plan_probes(&script, calls);
        // Such a class gets past a damaged square only by its fault. If that earned points, then
        // fixing the fault would lower the score.
        let shortcut = calls.iter().position(|it| {
            matches!(it.step.expected, Expected::Move(mv)
                if it.damaged[0].contains(mv.to) && self.lands_on_pieces[mv.side as usize])
        });
        self.known_failures.learn(calls, shortcut);
        self.evidence.add_readings(&calls[..shortcut.unwrap_or(calls.len())]);
        for (index, call) in calls.iter().enumerate().filter(|(_, it)| !it.answer.is_fatal()) {
            self.samples.offer(&script[..=index], call.step);
        }
    }

    fn test_for_lost_pieces(&mut self, runner: &mut Runner<impl Subject>, calls: &[Reading]) {
        let Some((&mistake, earlier)) = calls.split_last() else { return };
        let moves = earlier.iter().copied().filter(|it| it.step.changes_state());
        let game: Vec<_> = moves.chain([mistake]).collect();
        for side in Side::BOTH.into_iter().filter(|_| mistake.meaning.is_value()) {
            let last_move = earlier.iter().rev().find_map(|it| match it.step.expected {
                Expected::Move(mv) if mv.side == side => Some(mv),
                _ => None,
            });
            let (reader, tested) =
                (&mut self.readings.reader, &mut self.tested_moves[side as usize]);
            if !reader.loses_pieces[side as usize]
                && uses_record(mistake.step, side)
                && tested.len() < TESTS_FOR_LOST_PIECES
                && last_move.is_some_and(|mv| tested.insert(mv))
            {
                reader.loses_pieces[side as usize] = has_lost_a_piece(runner, reader, side, &game);
            }
        }
    }

    /// Queues scripts that try to turn damaged squares into a wrong answer, unless one has shown
    /// such damage already. Damage that only a snapshot shows is not a fault.
    fn plan_probes(&mut self, script: &[Call], calls: &[Reading]) {
        let is_damaging = |it: &Reading| it.deed != Deed::Wrong && !it.damaged[1].is_empty();
        let Some(index) = calls.iter().position(is_damaging) else { return };
        let Reading { step, damaged: [_, squares], .. } = calls[index];
        let is_shown = self.culprits.entry((step.call.method(), step.changes_state())).or_default();
        *is_shown |= calls.iter().any(|it| {
            it.deed == Deed::Wrong
                && it.meaning.is_value()
                && it.step.call.method() != BoardMethod::State
                && it.step.squares() & squares & it.damaged[0] != SquareSet::EMPTY
        });
        let setup = &script[..=index];
        if !*is_shown && is_on_one_board(setup) && self.known_setups.insert(setup.into()) {
            self.probes.extend(build_probes(self.readings.start, setup, squares));
        }
    }

    fn run_probes(&mut self, runner: &mut Runner<impl Subject>) {
        let probes = std::mem::take(&mut self.probes);
        for probe in self.read(runner, &probes) {
            if self.readings.recall(&probe).last().is_some_and(|it| it.deed == Deed::Wrong) {
                self.scripts.push(probe);
            }
        }
    }
}
