//! Takes in what each script showed, and follows up the mistakes that are new.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evidence, Known, Samples};
use crate::fboard::{Position, Side};
use crate::grading::fboard::blame::{
    Charge, Charges, Example, Mistake, Reading, Replayer, Seen, Verdict, judge, refine,
};
use crate::grading::fboard::model::{
    Call, Expected, Method, Rule, RuleSet, Script, follow, is_on_one_board,
};
use crate::grading::fboard::scripts::probes;
use crate::grading::{Answer, Purpose, Subject};

/// How many mistakes of one kind get experiments.
const FOLLOWED_UP: usize = 2;

/// Mistakes that are alike enough for a few to stand for all.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    charge: Charge,
    last_side: Option<Side>,
    has_x_moved: bool,
    follows_refusal: bool,
    has_other_boards: bool,
}

/// Whether a process can be relied on for further scripts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Process {
    Sound,
    /// It gave an answer that a new process does not. Our own thousands of boards can do that, by
    /// using up its files or its memory.
    Worn,
}

/// All that is known of a class so far.
pub struct Account<'a, S: Subject> {
    pub replayer: Replayer<'a, S>,
    /// Where its boards begin.
    pub start: Position,
    pub charges: Charges,
    pub evidence: Evidence,
    pub known: Known,
    pub samples: Samples,
    /// The rules under which one new process went wrong, and the next did not.
    pub unsteady: RuleSet,
    /// It is learned at the first wrong answer, so that no snapshot can fail a correct class.
    pub reading: Option<Reading>,
    /// The scripts that should run next, since a snapshot has shown damage.
    pub probes: Vec<Script>,
    followed_up: FxHashMap<Kind, usize>,
    probed: FxHashSet<Script>,
}

impl<'a, S: Subject> Account<'a, S> {
    pub fn new(subject: &'a mut S, start: Position) -> Self {
        Self {
            replayer: Replayer::new(subject),
            start,
            charges: Charges::default(),
            evidence: Evidence::default(),
            known: Known::default(),
            samples: Samples::default(),
            unsteady: RuleSet::EMPTY,
            reading: None,
            probes: Vec::new(),
            followed_up: FxHashMap::default(),
            probed: FxHashSet::default(),
        }
    }

    /// Forgets what the scripts so far showed, but for the charges.
    pub fn begin_again(&mut self, start: Position) {
        (self.start, self.evidence, self.known) = (start, Evidence::default(), Known::default());
        self.followed_up.clear();
        self.probed.clear();
    }

    /// Looks into a script that had a wrong answer at `index` when it ran unwatched.
    pub fn replay(&mut self, script: &[Call], index: usize, wrong: Answer) -> Process {
        self.reading.get_or_insert_with(|| {
            // This leaves a new process to learn from.
            self.replayer.confirm(&script[..=index]);
            Reading::learn(&mut self.replayer, self.start)
        });
        let transcript = self.replayer.watch(script, Purpose::Required);
        if self.verdict(script, &transcript).mistakes.is_empty() {
            self.replayer.distrusts |= !wrong.is_fatal();
            return self.start_afresh(script);
        }
        self.take(script, &transcript)
    }

    /// Takes in a script that was watched.
    pub fn take(&mut self, script: &[Call], transcript: &[Seen]) -> Process {
        let verdict = self.verdict(script, transcript);
        if !verdict.mistakes.iter().all(|mistake| self.follow_up(script, mistake)) {
            self.replayer.distrusts |= !transcript.iter().any(|seen| seen.answer.is_fatal());
            return self.start_afresh(script);
        }
        self.plan_probes(script, &verdict);
        self.credit(script, verdict);
        Process::Sound
    }

    /// Damage that only a snapshot shows is no fault, unless some call shows it too.
    fn plan_probes(&mut self, script: &[Call], verdict: &Verdict) {
        let Some((index, charge, squares)) = verdict.suspect else { return };
        let setup = &script[..=index];
        if is_on_one_board(setup) && !self.charges.has(charge) && self.probed.insert(setup.into()) {
            self.probes.extend(probes(self.start, setup, squares));
        }
    }

    fn start_afresh(&mut self, script: &[Call]) -> Process {
        let transcript = self.replayer.watch(script, Purpose::Confirm);
        let verdict = self.verdict(script, &transcript);
        for mistake in &verdict.mistakes {
            if !self.follow_up(script, mistake) {
                self.unsteady = self.unsteady.with(mistake.charge.rule);
            }
        }
        self.credit(script, verdict);
        Process::Worn
    }

    fn verdict(&self, script: &[Call], transcript: &[Seen]) -> Verdict {
        let verdict = |reading| judge(reading, self.start, script, transcript);
        self.reading.as_ref().map(verdict).unwrap_or_default()
    }

    /// What only a fault makes possible earns nothing, or fixing that would lower the score: what
    /// boards that share their data do together, and a way through a trail for a piece that lands
    /// on others.
    fn credit(&mut self, script: &[Call], mut verdict: Verdict) {
        if !is_on_one_board(script) && self.charges.any(|it| it.rule == Rule::Independent) {
            return;
        }
        if let Some((kept, board, mv)) = verdict.trespass {
            if self
                .charges
                .any(|it| it.rule == Rule::Occupied && it.method == Method::Move(mv.side))
            {
                verdict.kept.truncate(kept);
                verdict.obstacle = Some((board, mv));
            }
        }
        self.known.learn(&verdict);
        verdict.kept.iter().for_each(|&step| self.evidence.add(step));
        verdict.doubted.iter().for_each(|&step| self.evidence.doubt(step));
        let last = verdict.mistakes.last().filter(|last| last.derails);
        let length = last.map_or(script.len(), |it| it.index + usize::from(!it.answer.is_fatal()));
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
        let kind = self.kind(script, mistake);
        let example = Example { start: self.start, script: script.to_vec(), mistake: *mistake };
        let Some(reading) = &self.reading else { return true };
        if self.followed_up.get(&kind) >= Some(&FOLLOWED_UP)
            || self.charges.explain(mistake.charge, &example)
        {
            return true;
        }
        let (charge, example) = refine(&mut self.replayer, reading, &example);
        let is_sure = self.charges.has(charge) || example.is_confirmed(&mut self.replayer);
        // An experiment that the clock has cut short shows nothing.
        if !is_sure || self.replayer.was_cut {
            return false;
        }
        self.charges.add(charge, example);
        *self.followed_up.entry(kind).or_default() +=
            if mistake.answer.is_fatal() { FOLLOWED_UP } else { 1 };
        true
    }

    fn kind(&self, script: &[Call], mistake: &Mistake) -> Kind {
        let board = mistake.step.board;
        let mut earlier = follow(self.start, &script[..mistake.index]);
        Kind {
            charge: mistake.charge,
            last_side: board.last_side(),
            has_x_moved: board.position.x() != self.start.x(),
            follows_refusal: earlier.any(|step| matches!(step.expected, Expected::Refusal(_))),
            has_other_boards: !is_on_one_board(script),
        }
    }
}
