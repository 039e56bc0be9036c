//! Runs scripts at full speed, without snapshots, and passes those that go wrong to the survey.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Survey, WrongAnswerCategory};
use crate::fboard::Position;
use crate::grading::fboard::model::{
    Action, BoardMethod, Call, Expected, ModelStep, Rule, Script, follow, requests, write,
};
use crate::grading::fboard::reading::SnapshotReader;
use crate::grading::fboard::scripts::Family;
use crate::grading::fboard::scripts::tour::TourProgress;
use crate::grading::outcome::Coverage;
use crate::grading::{Answer, BATCH, Batch, Purpose, Replies, Runner, Subject};

/// How many wrong answers in one category are passed to the survey.
const SUSPECTS: usize = 3;

/// How many worker restarts the search allows before it gives up.
const RESTARTS: usize = 100;

/// The approximate number of requests in a batch of the exhaustive run. The batches are large
/// because the workers wait for each other after every batch.
const TOUR_BATCH: usize = 4 * BATCH;

/// How to run scripts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Runs the core checks, and stops at the first wrong answer.
    Core,
    /// Runs the wider search, until the time limit.
    Wider,
}

/// A script to run, and the family of scripts whose coverage it counts towards, if any.
type Job = (Option<Family>, Script);

/// What to do with a script whose answers have been checked.
enum ScriptStatus {
    Done,
    /// Run the script again, without the illegal moves that the class is now known to get wrong.
    Again,
    /// Its worker gave an answer that a new one does not. That can happen when thousands of boards
    /// use up the worker's files or memory. The rest of the batch must run again too.
    NeedsRestart,
    OutOfTime,
}

pub struct Sweep<'a, 'b, S: Subject> {
    pub runner: &'a mut Runner<'b, S>,
    /// The position that the student's boards are assumed to start in.
    pub start: Position,
    /// It begins at the first wrong answer, so that a snapshot can never make a correct class fail.
    pub survey: Option<Survey>,
    pub has_shared_boards: bool,
    pub coverage: BTreeMap<Family, Coverage>,
    pub tour: Option<TourProgress>,
    restarts: usize,
    suspects: FxHashMap<WrongAnswerCategory, usize>,
    openings: FxHashSet<(Rule, BoardMethod, bool)>,
}

impl<'a, 'b, S: Subject> Sweep<'a, 'b, S> {
    pub fn new(runner: &'a mut Runner<'b, S>, start: Position) -> Self {
        let (survey, has_shared_boards, coverage, tour, restarts, suspects, openings) =
            Default::default();
        Self {
            runner,
            start,
            survey,
            has_shared_boards,
            coverage,
            tour,
            restarts,
            suspects,
            openings,
        }
    }

    /// Runs the scripts in batches, until all are done or time runs out.
    pub fn run(&mut self, mut jobs: impl Iterator<Item = Job>, mode: Mode) {
        let (mut again, mut next) = (VecDeque::new(), VecDeque::new());
        let most = if self.tour.is_some() { TOUR_BATCH } else { BATCH };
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
            let replies = self.runner.run(batches, purpose);
            // Fetch the next scripts now. The thread that generates them then refills its queue
            // while the workers are idle, and does not compete with them for a CPU.
            let count: usize = replies.iter().map(Vec::len).sum();
            next.extend(jobs.by_ref().take(count.saturating_sub(next.len())));
            let restarts = self.restarts;
            for batch in replies {
                again.extend(self.process_batch(batch, mode));
            }
            // After a worker restart, go back to small batches, because the class may soon need
            // another restart and the rest of that batch would be wasted.
            size = if self.restarts > restarts { 1 } else { most.min(size * 8) };
            if let Some(TourProgress { counts, .. }) = self.tour {
                self.runner.subject.report_progress(counts.moves, counts.all_moves);
            }
        }
    }

    /// The counts of planned and finished scripts in a family.
    pub fn count(&mut self, family: Family) -> &mut Coverage {
        self.coverage.entry(family).or_insert(Coverage { name: family.into(), done: 0, planned: 0 })
    }

    /// The counts of every family, and those of the exhaustive run.
    pub fn list_coverage(&self) -> Vec<Coverage> {
        let tour = self.tour.iter().flat_map(|TourProgress { counts, .. }| {
            let moves = ("exhaustive_moves", counts.moves, counts.all_moves);
            [moves, ("exhaustive_positions", counts.positions, counts.all_positions)]
        });
        let tour = tour.map(|(name, done, planned)| Coverage { name, done, planned });
        self.coverage.values().copied().chain(tour).collect()
    }

    fn is_over(&mut self, mode: Mode) -> bool {
        self.runner.caveats.out_of_time |= self.restarts > RESTARTS;
        self.runner.caveats.out_of_time || mode == Mode::Core && self.survey.is_some()
    }

    /// How many batches to run in parallel. The wider search always uses two, so that its report is
    /// the same on every machine. Only the exhaustive run uses all workers.
    fn batches_at_once(&self, mode: Mode) -> usize {
        match mode {
            Mode::Core => 1,
            Mode::Wider if self.tour.is_some() => self.runner.subject.workers(),
            Mode::Wider => 2,
        }
    }

    /// Takes scripts from `jobs` until a batch has about `size` requests.
    fn pack(&mut self, jobs: impl Iterator<Item = Job>, mode: Mode, size: usize) -> Batch<Job> {
        let mut batch = Batch::new();
        for (family, mut script) in jobs {
            if let Some(survey) = &self.survey {
                script = survey.known_failures.prune(self.start, script);
            }
            let is_fresh = match mode {
                Mode::Core => self.record_opening(&script) || self.runner.always_reloads,
                Mode::Wider => self.has_shared_boards,
            };
            let load = (is_fresh || batch.count_requests() == 0).then(|| self.runner.load());
            let calls: Vec<_> = requests(&script).collect();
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
        follow(self.start, script).nth(1).is_some_and(|step| {
            let is_negative = step.call.request().iter().any(|&number| number < 0);
            self.openings.insert((step.rule(), step.call.method(), is_negative))
        })
    }

    /// Checks the answers to one batch, and returns the scripts that must run again.
    fn process_batch(&mut self, replies: Replies<Job>, mode: Mode) -> Vec<Job> {
        let (mut again, mut needs_restart) = (Vec::new(), false);
        for ((family, script), answers) in replies {
            let is_over = self.is_over(mode) && mode == Mode::Core;
            let Some(own) = answers.filter(|_| !needs_restart && !is_over) else {
                again.push((family, script));
                continue;
            };
            match self.check_answers(&script, &own) {
                ScriptStatus::Done => {}
                ScriptStatus::Again => again.push((None, script)),
                ScriptStatus::NeedsRestart => {
                    (needs_restart, self.restarts) = (true, self.restarts + 1);
                    again.push((family, script));
                    continue;
                }
                ScriptStatus::OutOfTime => break,
            }
            if let Some(family) = family {
                self.count(family).done += 1;
            }
        }
        again
    }

    fn check_answers(&mut self, script: &Script, answers: &[Answer]) -> ScriptStatus {
        for (index, (step, &answer)) in follow(self.start, script).zip(answers).enumerate() {
            if !step.is_right(answer) {
                if let Some(status) = self.follow_up(&script[..=index], step, answer) {
                    return status;
                }
            }
            // A move counts towards the exhaustive run's coverage only if `get_game_state` follows
            // it.
            if let (Some(tour), Expected::Move(mv), Some(Action::State)) =
                (&mut self.tour, step.expected, script.get(index + 1).map(|call| call.action))
            {
                tour.record(step.board.position, mv);
            }
        }
        if answers.len() < script.len() { ScriptStatus::OutOfTime } else { ScriptStatus::Done }
    }

    /// Handles a wrong answer to a script's last call. Returns `None` if the game can go on.
    fn follow_up(
        &mut self,
        script: &[Call],
        step: ModelStep,
        answer: Answer,
    ) -> Option<ScriptStatus> {
        let is_harmless = |survey: &Survey| survey.known_failures.is_harmless(step, answer);
        if !self.survey.as_ref().is_some_and(is_harmless) {
            let category = WrongAnswerCategory::of(step, answer);
            let is_known =
                self.survey.as_ref().is_some_and(|it| it.wrong_answers.contains(&category));
            if !is_known
                && self.runner.confirm(&write(script)).answer.is_none_or(|it| step.is_right(it))
            {
                // The confirmation has restarted the worker, and the next one must do so again.
                self.runner.forget_confirmations();
                self.runner.always_reloads |= !answer.is_fatal();
                return Some(ScriptStatus::NeedsRestart);
            }
            let survey = self.survey.get_or_insert_with(|| {
                Survey::new(SnapshotReader::learn(self.runner, self.start), self.start)
            });
            survey.wrong_answers.insert(category);
            let count = self.suspects.entry(category).or_default();
            *count += 1;
            // A fatal call must count towards the limit after which such calls are skipped.
            if *count <= SUSPECTS || answer.is_fatal() {
                survey.add_suspect(self.runner, script);
            }
        }
        let survey = self.survey.as_mut()?;
        let can_go_on = is_harmless(survey);
        // Raising an exception can be slow, so such illegal moves are left out too.
        if !can_go_on || !answer.is_value() {
            survey.known_failures.leave_out(step);
        }
        let is_illegal = matches!(step.expected, Expected::Refusal(_));
        (!can_go_on).then_some(if is_illegal { ScriptStatus::Again } else { ScriptStatus::Done })
    }
}
