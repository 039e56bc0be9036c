//! Records the result of each script, and investigates new mistakes to find their faults.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BoardEvidence, KnownFailures, Samples};
use crate::fboard::{Position, Side, State};
use crate::grading::fboard::blame::{
    CallRecord, Charge, Charges, Example, Mistake, ScriptJudgement, SnapshotReader, judge, refine,
    watch,
};
use crate::grading::fboard::model::{
    BoardMethod, Call, Expected, Rule, RuleSet, Script, follow, is_on_one_board, write,
};
use crate::grading::fboard::scripts::build_probes;
use crate::grading::{Answer, Purpose, Runner, Subject};

/// How many mistakes in one category are investigated by rerunning variants of their scripts.
const FOLLOWED_UP: usize = 2;

/// A group of mistakes that are so similar that only a few of them need to be investigated.
#[derive(PartialEq, Eq, Hash)]
struct MistakeCategory {
    charge: Charge,
    apparent: Charge,
    last_side: Option<Side>,
    has_x_moved: bool,
    follows_refusal: bool,
    has_other_boards: bool,
}

/// Whether a worker can be trusted to run more scripts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorkerHealth {
    Reliable,
    /// The worker gave an answer that a new worker does not give. This can happen when the exam's
    /// thousands of boards use up the worker's files or memory.
    NeedsRestart,
}

/// Investigates mistakes, and holds everything that the exam has learned about the student's class.
pub struct Investigator<'a, S: Subject> {
    pub runner: Runner<'a, S>,
    /// The position that the student's boards are assumed to start in.
    pub start: Position,
    pub charges: Charges,
    pub evidence: BoardEvidence,
    pub known_failures: KnownFailures,
    pub samples: Samples,
    /// The rules with a flaky mistake: one that happened in one new worker but not in the next.
    pub flaky: RuleSet,
    /// Decodes the class's snapshots. It is created only after the first wrong answer, so that a
    /// snapshot can never make a correct class fail.
    pub reader: Option<SnapshotReader>,
    /// Scripts to run next. A snapshot has shown damaged squares, and these scripts try to turn the
    /// damage into a wrong answer.
    pub probes: Vec<Script>,
    /// For each rule: the rule of the fault that most recently stopped legal play on its way to a
    /// call that tests the rule.
    pub blockers: FxHashMap<Rule, Rule>,
    /// For each category: how many of its mistakes were investigated, and the rule that the last
    /// one was charged to.
    followed_up: FxHashMap<MistakeCategory, (usize, Rule)>,
    probed: FxHashSet<Script>,
}

impl<'a, S: Subject> Investigator<'a, S> {
    pub fn new(subject: &'a mut S, start: Position) -> Self {
        Self {
            runner: Runner::new(subject),
            start,
            charges: Charges::default(),
            evidence: BoardEvidence::default(),
            known_failures: KnownFailures::default(),
            samples: Samples::default(),
            flaky: RuleSet::EMPTY,
            reader: None,
            probes: Vec::new(),
            blockers: FxHashMap::default(),
            followed_up: FxHashMap::default(),
            probed: FxHashSet::default(),
        }
    }

    pub fn has_shared_boards(&self) -> bool {
        self.charges.any(|charge| charge.rule == Rule::Independent)
    }

    /// Starts over from the position `start`. Keeps the faults found so far, but forgets which
    /// rules were tested and which calls to avoid.
    pub fn reset(&mut self, start: Position) {
        (self.start, self.evidence, self.known_failures) =
            (start, BoardEvidence::default(), KnownFailures::default());
        self.followed_up.clear();
        self.probed.clear();
    }

    /// Replays a script with snapshots, to investigate the wrong answer that its call at `index`
    /// gave without snapshots.
    pub fn replay(&mut self, script: &[Call], index: usize, wrong: Answer) -> WorkerHealth {
        self.reader.get_or_insert_with(|| {
            // Confirming restarts the worker, so the snapshot reader learns from a new worker.
            self.runner.confirm(&write(&script[..=index]));
            SnapshotReader::learn(&mut self.runner, self.start)
        });
        let transcript = watch(&mut self.runner, script, Purpose::Required);
        if self.judge_transcript(script, &transcript).mistakes.is_empty() {
            self.runner.always_reloads |= !wrong.is_fatal();
            return self.rerun_in_new_worker(script);
        }
        self.record_transcript(script, &transcript)
    }

    /// Judges a script that ran with snapshots, investigates its mistakes, and records the results.
    pub fn record_transcript(
        &mut self,
        script: &[Call],
        transcript: &[CallRecord],
    ) -> WorkerHealth {
        let judgement = self.judge_transcript(script, transcript);
        if !judgement.mistakes.iter().all(|mistake| self.follow_up(script, mistake)) {
            self.runner.always_reloads |= !transcript.iter().any(|seen| seen.answer.is_fatal());
            return self.rerun_in_new_worker(script);
        }
        self.plan_probes(script, &judgement);
        self.credit(script, judgement);
        WorkerHealth::Reliable
    }

    /// Queues scripts that try to turn damaged squares into a wrong answer. Damage that only a
    /// snapshot shows is not a fault.
    fn plan_probes(&mut self, script: &[Call], judgement: &ScriptJudgement) {
        let Some((index, charge, squares)) = judgement.first_damage else { return };
        let setup = &script[..=index];
        if is_on_one_board(setup) && !self.charges.has(charge) && self.probed.insert(setup.into()) {
            self.probes.extend(build_probes(self.start, setup, squares));
        }
    }

    fn rerun_in_new_worker(&mut self, script: &[Call]) -> WorkerHealth {
        let transcript = watch(&mut self.runner, script, Purpose::Confirm);
        let judgement = self.judge_transcript(script, &transcript);
        for mistake in &judgement.mistakes {
            if !self.follow_up(script, mistake) {
                self.flaky = self.flaky.with(mistake.charge.rule);
            }
        }
        self.credit(script, judgement);
        WorkerHealth::NeedsRestart
    }

    fn judge_transcript(&self, script: &[Call], transcript: &[CallRecord]) -> ScriptJudgement {
        let judgement = |reader| judge(reader, self.start, script, transcript);
        self.reader.as_ref().map(judgement).unwrap_or_default()
    }

    /// Records a script's correct calls as evidence that rules pass. Calls that succeed only
    /// because of a fault are not counted, or else fixing the fault would lower the score. There
    /// are two cases:
    ///
    /// - The boards share their data, and the script uses several boards.
    /// - The class lets a piece land on an occupied square, and the script moves that piece onto a
    ///   damaged square, which would otherwise have blocked it.
    fn credit(&mut self, script: &[Call], mut judgement: ScriptJudgement) {
        if !is_on_one_board(script) && self.has_shared_boards() {
            return;
        }
        if let Some((verified, board, mv)) = judgement.first_move_onto_damage {
            if self.charges.any(|charge| {
                charge.rule == Rule::Occupied && charge.method == BoardMethod::Move(mv.side)
            }) {
                judgement.verified.truncate(verified);
                judgement.obstacle = Some((board, mv));
            }
        }
        self.record_blocker(script, &judgement);
        self.known_failures.learn(&judgement);
        self.evidence.false_traps.extend(&judgement.false_traps);
        judgement.verified.iter().for_each(|&step| self.evidence.add(step));
        judgement.inconclusive.iter().for_each(|&step| self.evidence.add_inconclusive(step));
        let last = judgement.mistakes.last().filter(|last| last.diverges);
        let length = last.map_or(script.len(), |mistake| {
            mistake.index + usize::from(!mistake.answer.is_fatal())
        });
        self.offer_samples(&script[..length]);
    }

    /// If a fault stopped a script's legal play, records that fault as the blocker of each rule
    /// that the rest of the script would have tested.
    fn record_blocker(&mut self, script: &[Call], judgement: &ScriptJudgement) {
        if judgement.obstacle.is_none() {
            return;
        }
        let stop = judgement.mistakes.last().filter(|last| last.diverges).map(|mistake| {
            let known = self.followed_up.get(&self.categorize(&script[..=mistake.index], mistake));
            (mistake.index, known.map_or(mistake.charge.rule, |&(_, rule)| rule))
        });
        let damage = judgement.first_damage.map(|(index, charge, _)| (index, charge.rule));
        let Some((index, blocker)) = stop.or(damage) else { return };
        for step in follow(self.start, script).skip(index) {
            if step.expected != Expected::State(State::Unfinished) {
                self.blockers.insert(step.rule(), blocker);
            }
        }
    }

    pub fn offer_samples(&mut self, script: &[Call]) {
        for (index, step) in follow(self.start, script).enumerate() {
            self.samples.offer(&script[..=index], step);
        }
    }

    /// Investigates a mistake and charges it to a rule, unless enough similar mistakes have been
    /// investigated. Returns false if the mistake would be a new fault but could not be confirmed.
    fn follow_up(&mut self, script: &[Call], mistake: &Mistake) -> bool {
        let script = &script[..=mistake.index];
        let category = self.categorize(script, mistake);
        let example = Example { start: self.start, script: script.to_vec(), mistake: *mistake };
        let Some(reader) = &self.reader else { return true };
        let count = self.followed_up.get(&category).map_or(0, |&(count, _)| count);
        if count >= FOLLOWED_UP || self.charges.explains(mistake.charge, &example) {
            return true;
        }
        let (charge, example) = refine(&mut self.runner, reader, &example);
        let is_sure = self.charges.has(charge) || example.is_confirmed(&mut self.runner);
        // If the wall-clock limit stopped one of the reruns, their results cannot be trusted.
        if !is_sure || self.runner.caveats.hit_clock_limit {
            return false;
        }
        self.charges.add(charge, example);
        let count = if mistake.answer.is_fatal() { FOLLOWED_UP } else { count + 1 };
        self.followed_up.insert(category, (count, charge.rule));
        true
    }

    fn categorize(&self, script: &[Call], mistake: &Mistake) -> MistakeCategory {
        let board = mistake.step.board;
        let mut earlier = follow(self.start, &script[..mistake.index]);
        MistakeCategory {
            charge: mistake.charge,
            apparent: mistake.apparent,
            last_side: board.last_side(),
            has_x_moved: board.position.x() != self.start.x(),
            follows_refusal: earlier.any(|step| matches!(step.expected, Expected::Refusal(_))),
            has_other_boards: !is_on_one_board(script),
        }
    }
}
