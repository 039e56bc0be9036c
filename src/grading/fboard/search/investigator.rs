//! Takes in what each script showed, and follows up the mistakes that are new.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evidence, KnownFailures, Samples};
use crate::fboard::{Position, Side};
use crate::grading::fboard::blame::{
    CallRecord, Charge, Charges, Example, Mistake, Replayer, ScriptJudgement, SnapshotReader,
    judge, refine,
};
use crate::grading::fboard::model::{
    Call, Expected, Method, Rule, RuleSet, Script, follow, is_on_one_board,
};
use crate::grading::fboard::scripts::build_probes;
use crate::grading::{Answer, Purpose, Subject};

/// How many mistakes of one kind get experiments.
const FOLLOWED_UP: usize = 2;

/// Mistakes that are alike enough for a few to stand for all.
#[derive(PartialEq, Eq, Hash)]
struct MistakeCategory {
    charge: Charge,
    last_side: Option<Side>,
    has_x_moved: bool,
    follows_refusal: bool,
    has_other_boards: bool,
}

/// Whether a process can be relied on for further scripts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorkerHealth {
    Reliable,
    /// It gave an answer that a new process does not. Our own thousands of boards can do that, by
    /// using up its files or its memory.
    NeedsRestart,
}

/// All that is known of a class so far.
pub struct Investigator<'a, S: Subject> {
    pub replayer: Replayer<'a, S>,
    /// Where its boards begin.
    pub start: Position,
    pub charges: Charges,
    pub evidence: Evidence,
    pub known_failures: KnownFailures,
    pub samples: Samples,
    /// The rules under which one new process went wrong, and the next did not.
    pub flaky: RuleSet,
    /// It is learned at the first wrong answer, so that no snapshot can fail a correct class.
    pub reader: Option<SnapshotReader>,
    /// The scripts that should run next, since a snapshot has shown damage.
    pub probes: Vec<Script>,
    followed_up: FxHashMap<MistakeCategory, usize>,
    probed: FxHashSet<Script>,
}

impl<'a, S: Subject> Investigator<'a, S> {
    pub fn new(subject: &'a mut S, start: Position) -> Self {
        Self {
            replayer: Replayer::new(subject),
            start,
            charges: Charges::default(),
            evidence: Evidence::default(),
            known_failures: KnownFailures::default(),
            samples: Samples::default(),
            flaky: RuleSet::EMPTY,
            reader: None,
            probes: Vec::new(),
            followed_up: FxHashMap::default(),
            probed: FxHashSet::default(),
        }
    }

    /// Forgets what the scripts so far showed, but for the charges.
    pub fn reset(&mut self, start: Position) {
        (self.start, self.evidence, self.known_failures) =
            (start, Evidence::default(), KnownFailures::default());
        self.followed_up.clear();
        self.probed.clear();
    }

    /// Looks into a script that had a wrong answer at `index` when it ran unwatched.
    pub fn replay(&mut self, script: &[Call], index: usize, wrong: Answer) -> WorkerHealth {
        self.reader.get_or_insert_with(|| {
            // This leaves a new process to learn from.
            self.replayer.confirm(&script[..=index]);
            SnapshotReader::learn(&mut self.replayer, self.start)
        });
        let transcript = self.replayer.watch(script, Purpose::Required);
        if self.judge_transcript(script, &transcript).mistakes.is_empty() {
            self.replayer.always_reloads |= !wrong.is_fatal();
            return self.rerun_in_new_worker(script);
        }
        self.record_transcript(script, &transcript)
    }

    /// Takes in a script that was watched.
    pub fn record_transcript(
        &mut self,
        script: &[Call],
        transcript: &[CallRecord],
    ) -> WorkerHealth {
        let judgement = self.judge_transcript(script, transcript);
        if !judgement.mistakes.iter().all(|mistake| self.follow_up(script, mistake)) {
            self.replayer.always_reloads |= !transcript.iter().any(|seen| seen.answer.is_fatal());
            return self.rerun_in_new_worker(script);
        }
        self.plan_probes(script, &judgement);
        self.credit(script, judgement);
        WorkerHealth::Reliable
    }

    /// Damage that only a snapshot shows is no fault, unless some call shows it too.
    fn plan_probes(&mut self, script: &[Call], judgement: &ScriptJudgement) {
        let Some((index, charge, squares)) = judgement.first_damage else { return };
        let setup = &script[..=index];
        if is_on_one_board(setup) && !self.charges.has(charge) && self.probed.insert(setup.into()) {
            self.probes.extend(build_probes(self.start, setup, squares));
        }
    }

    fn rerun_in_new_worker(&mut self, script: &[Call]) -> WorkerHealth {
        let transcript = self.replayer.watch(script, Purpose::Confirm);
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

    /// What only a fault makes possible earns nothing, or fixing that would lower the score: what
    /// boards that share their data do together, and a way through a trail for a piece that lands
    /// on others.
    fn credit(&mut self, script: &[Call], mut judgement: ScriptJudgement) {
        if !is_on_one_board(script) && self.charges.any(|charge| charge.rule == Rule::Independent) {
            return;
        }
        if let Some((verified, board, mv)) = judgement.first_move_onto_damage {
            if self.charges.any(|charge| {
                charge.rule == Rule::Occupied && charge.method == Method::Move(mv.side)
            }) {
                judgement.verified.truncate(verified);
                judgement.obstacle = Some((board, mv));
            }
        }
        self.known_failures.learn(&judgement);
        judgement.verified.iter().for_each(|&step| self.evidence.add(step));
        judgement.inconclusive.iter().for_each(|&step| self.evidence.add_inconclusive(step));
        let last = judgement.mistakes.last().filter(|last| last.diverges);
        let length = last.map_or(script.len(), |mistake| {
            mistake.index + usize::from(!mistake.answer.is_fatal())
        });
        self.offer_samples(&script[..length]);
    }

    pub fn offer_samples(&mut self, script: &[Call]) {
        for (index, step) in follow(self.start, script).enumerate() {
            self.samples.offer(&script[..=index], step);
        }
    }

    /// Charges a mistake, unless enough like it have been. Returns false if it is a new fault that
    /// a new process does not repeat.
    fn follow_up(&mut self, script: &[Call], mistake: &Mistake) -> bool {
        let script = &script[..=mistake.index];
        let category = self.categorize(script, mistake);
        let example = Example { start: self.start, script: script.to_vec(), mistake: *mistake };
        let Some(reader) = &self.reader else { return true };
        if self.followed_up.get(&category) >= Some(&FOLLOWED_UP)
            || self.charges.explains(mistake.charge, &example)
        {
            return true;
        }
        let (charge, example) = refine(&mut self.replayer, reader, &example);
        let is_sure = self.charges.has(charge) || example.is_confirmed(&mut self.replayer);
        // An experiment that the clock has cut short shows nothing.
        if !is_sure || self.replayer.hit_clock_limit {
            return false;
        }
        self.charges.add(charge, example);
        *self.followed_up.entry(category).or_default() +=
            if mistake.answer.is_fatal() { FOLLOWED_UP } else { 1 };
        true
    }

    fn categorize(&self, script: &[Call], mistake: &Mistake) -> MistakeCategory {
        let board = mistake.step.board;
        let mut earlier = follow(self.start, &script[..mistake.index]);
        MistakeCategory {
            charge: mistake.charge,
            last_side: board.last_side(),
            has_x_moved: board.position.x() != self.start.x(),
            follows_refusal: earlier.any(|step| matches!(step.expected, Expected::Refusal(_))),
            has_other_boards: !is_on_one_board(script),
        }
    }
}
