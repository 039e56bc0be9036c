//! Runs scripts in batches, and keeps going past each mistake so that one fault does not hide the
//! next.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::investigator::{Investigator, WorkerHealth};
use crate::grading::fboard::blame::{read_transcript, request_with_snapshots};
use crate::grading::fboard::model::{
    Action, BoardMethod, Expected, ModelStep, Rule, RuleSet, Script, follow, requests,
};
use crate::grading::fboard::scripts::Family;
use crate::grading::fboard::scripts::tour::TourProgress;
use crate::grading::outcome::Coverage;
use crate::grading::{Answer, BATCH, Batch, Purpose, Replies, Subject};

/// How many wrong answers in one category are replayed with snapshots.
const REPLAYS: usize = 3;

/// How many worker restarts the wider search allows before it gives up.
const RESTARTS: usize = 100;

/// The approximate number of requests in a batch that takes snapshots. The batches are small so
/// that each can leave out the calls that have killed a worker in earlier ones.
const WATCHED_BATCH: usize = 8000;

/// The approximate number of requests in a batch of the exhaustive run. The batches are large
/// because the workers wait for each other after every batch.
const TOUR_BATCH: usize = 4 * BATCH;

/// How to run scripts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Runs the core checks without snapshots, and stops at the first fault.
    Core,
    /// Runs the core checks with a snapshot after every call.
    Watched,
    /// Runs the wider search without snapshots, until the time limit.
    Wider,
}

/// A script to run, and the family of scripts whose coverage it counts towards, if any.
type Job = (Option<Family>, Script);

/// Tells the scheduler what to do with a script whose answers have been judged.
enum ScriptStatus {
    Done,
    /// Run the script again, without the illegal moves that the class is now known to get wrong.
    Again,
    /// The script is done, but its worker gave a flaky answer. The later scripts of the batch must
    /// run again in a new worker.
    NeedsRestart,
    OutOfTime,
}

/// A group of wrong answers that probably have the same cause, because they agree in all of these
/// fields.
#[derive(PartialEq, Eq, Hash)]
struct WrongAnswerCategory {
    rule: Rule,
    other_reasons: RuleSet,
    method: BoardMethod,
    answer: Answer,
    trail: [bool; 2],
}

pub struct Scheduler<'a, S: Subject> {
    pub investigator: Investigator<'a, S>,
    pub coverage: BTreeMap<Family, Coverage>,
    pub tour: Option<TourProgress>,
    /// How many times a worker was restarted because it gave an answer that a new worker did not.
    restarts: usize,
    replays: FxHashMap<WrongAnswerCategory, usize>,
    openings: FxHashSet<(Rule, BoardMethod, bool)>,
}

impl<'a, S: Subject> Scheduler<'a, S> {
    pub fn new(investigator: Investigator<'a, S>) -> Self {
        let (coverage, replays, openings) = Default::default();
        Self { investigator, coverage, tour: None, restarts: 0, replays, openings }
    }

    /// Runs the scripts in batches, until all are done or time runs out.
    pub fn run(&mut self, mut jobs: impl Iterator<Item = Job>, mode: Mode) {
        let (mut again, mut next) = (VecDeque::new(), VecDeque::new());
        let most = self.batch_size(mode);
        let mut size = most;
        while !self.is_over(mode) {
            let taken = std::iter::from_fn(|| again.pop_front().or_else(|| next.pop_front()));
            let mut waiting = taken.chain(&mut jobs).fuse();
            let packed =
                (0..self.batches_at_once(mode)).map(|_| self.pack(&mut waiting, mode, size));
            let batches: Vec<_> = packed.filter(|batch| batch.count_requests() > 0).collect();
            if batches.is_empty() {
                return;
            }
            let purpose = if mode == Mode::Wider { Purpose::Optional } else { Purpose::Required };
            let replies = self.investigator.runner.run(batches, purpose);
            // Fetch the next scripts now. The thread that generates them then refills its queue
            // while the workers are idle, and does not compete with them for a CPU.
            let count: usize = replies.iter().map(Vec::len).sum();
            next.extend(jobs.by_ref().take(count.saturating_sub(next.len())));
            let restarts = self.restarts;
            for batch in replies {
                again.extend(self.process_batch(batch, mode));
            }
            again.extend(self.investigator.probes.drain(..).map(|script| (None, script)));
            // After a worker restart, go back to small batches, because the class may soon need
            // another restart and the rest of that batch would be wasted.
            size = if self.restarts > restarts { 1 } else { most.min(size * 8) };
            if let Some(TourProgress { counts, .. }) = self.tour {
                self.investigator.runner.subject.report_progress(counts.moves, counts.all_moves);
            }
        }
    }

    /// The counts of planned and finished scripts in a family.
    pub fn count(&mut self, family: Family) -> &mut Coverage {
        self.coverage.entry(family).or_insert(Coverage { name: family.into(), done: 0, planned: 0 })
    }

    fn is_over(&mut self, mode: Mode) -> bool {
        let Investigator { runner, charges, .. } = &mut self.investigator;
        runner.caveats.out_of_time |= mode == Mode::Wider && self.restarts > RESTARTS;
        runner.caveats.out_of_time || mode == Mode::Core && !charges.is_empty()
    }

    fn batch_size(&self, mode: Mode) -> usize {
        match mode {
            Mode::Watched => WATCHED_BATCH,
            Mode::Wider if self.tour.is_some() => TOUR_BATCH,
            Mode::Core | Mode::Wider => BATCH,
        }
    }

    /// How many batches to run in parallel. The wider search always uses two, so that its report is
    /// the same on every machine. Only the exhaustive run uses all workers.
    fn batches_at_once(&self, mode: Mode) -> usize {
        match mode {
            Mode::Core | Mode::Watched => 1,
            Mode::Wider if self.tour.is_some() => self.investigator.runner.subject.workers(),
            Mode::Wider => 2,
        }
    }

    /// Takes scripts from `jobs` until a batch has about `size` requests.
    fn pack(&mut self, jobs: impl Iterator<Item = Job>, mode: Mode, size: usize) -> Batch<Job> {
        let mut batch = Batch::new();
        for (family, mut script) in jobs {
            if mode == Mode::Wider || self.investigator.known_failures.has_fatal_calls() {
                script = self.investigator.known_failures.prune(self.investigator.start, script);
            }
            let is_fresh = match mode {
                Mode::Core => {
                    self.record_opening(&script) || self.investigator.runner.always_reloads
                }
                Mode::Watched => true,
                Mode::Wider => self.investigator.has_shared_boards(),
            };
            let load =
                (is_fresh || batch.count_requests() == 0).then(|| self.investigator.runner.load());
            let calls: Vec<_> = match mode {
                Mode::Watched => request_with_snapshots(&script).collect(),
                Mode::Core | Mode::Wider => requests(&script).collect(),
            };
            batch.push((family, script), load, calls);
            if batch.count_requests() >= size {
                break;
            }
        }
        batch
    }

    /// Records the category of a script's first call after the constructor, and returns whether the
    /// category is new. Each category is tried once on freshly loaded code, to find faults that
    /// affect only the first board created.
    fn record_opening(&mut self, script: &Script) -> bool {
        follow(self.investigator.start, script).nth(1).is_some_and(|step| {
            let is_negative = step.call.request().iter().any(|&number| number < 0);
            self.openings.insert((step.rule(), step.call.method(), is_negative))
        })
    }

    /// Processes the answers to one batch, and returns the scripts that must run again.
    fn process_batch(&mut self, replies: Replies<Job>, mode: Mode) -> Vec<Job> {
        let (mut again, mut needs_restart) = (Vec::new(), false);
        for ((family, script), answers) in replies {
            let is_over = self.is_over(mode) && mode != Mode::Wider;
            let Some(own) = answers.filter(|_| !needs_restart && !is_over) else {
                again.push((family, script));
                continue;
            };
            let status = match mode {
                Mode::Watched => self.take_watched(&script, &own),
                Mode::Core | Mode::Wider => self.take_answers(&script, &own, mode),
            };
            match status {
                ScriptStatus::Done => {}
                ScriptStatus::Again => again.push((None, script)),
                ScriptStatus::NeedsRestart => {
                    (needs_restart, self.restarts) = (true, self.restarts + 1);
                }
                ScriptStatus::OutOfTime => break,
            }
            if let Some(family) = family {
                self.count(family).done += 1;
            }
        }
        again
    }

    fn take_watched(&mut self, script: &Script, answers: &[Answer]) -> ScriptStatus {
        let transcript = read_transcript(script, answers);
        let worker_died = transcript.last().is_some_and(|last| last.answer.is_fatal());
        if transcript.len() < script.len() && !worker_died {
            return ScriptStatus::OutOfTime;
        }
        match self.investigator.record_transcript(script, &transcript) {
            WorkerHealth::Reliable => ScriptStatus::Done,
            WorkerHealth::NeedsRestart => ScriptStatus::NeedsRestart,
        }
    }

    fn take_answers(&mut self, script: &Script, answers: &[Answer], mode: Mode) -> ScriptStatus {
        for (index, (step, &answer)) in
            follow(self.investigator.start, script).zip(answers).enumerate()
        {
            if !step.is_right(answer) && !self.investigator.known_failures.is_harmless(step, answer)
            {
                if self.is_worth_a_replay(step, answer)
                    && self.investigator.replay(script, index, answer) == WorkerHealth::NeedsRestart
                {
                    self.replays.clear();
                    return ScriptStatus::NeedsRestart;
                }
                if !self.investigator.known_failures.is_harmless(step, answer) {
                    self.investigator.known_failures.leave_out(step);
                    let is_illegal = matches!(step.expected, Expected::Refusal(_));
                    return if is_illegal && mode == Mode::Wider {
                        ScriptStatus::Again
                    } else {
                        ScriptStatus::Done
                    };
                }
            }
            // Raising an exception can be slow, so skip further illegal moves in the same category.
            if !answer.is_value() {
                self.investigator.known_failures.leave_out(step);
            }
            if mode == Mode::Core {
                self.investigator.evidence.add(step);
            }
            // A move counts towards the exhaustive run's coverage only if `get_game_state` follows
            // it.
            if let (Some(tour), Expected::Move(mv), Some(Action::State)) =
                (&mut self.tour, step.expected, script.get(index + 1).map(|call| call.action))
            {
                tour.record(step.board.position, mv);
            }
        }
        if answers.len() < script.len() {
            return ScriptStatus::OutOfTime;
        }
        if mode == Mode::Core {
            self.investigator.offer_samples(script);
        }
        ScriptStatus::Done
    }

    /// Whether to replay a wrong answer with snapshots. Only the first few in each category are
    /// replayed. But always replay a call that killed the worker, so that it counts towards the
    /// limit after which such calls are skipped.
    fn is_worth_a_replay(&mut self, step: ModelStep, answer: Answer) -> bool {
        let category = WrongAnswerCategory {
            rule: step.rule(),
            other_reasons: step.other_reasons(),
            method: step.call.method(),
            answer,
            trail: step.trail(),
        };
        let count = self.replays.entry(category).or_default();
        *count += 1;
        *count <= REPLAYS || answer.is_fatal()
    }
}
