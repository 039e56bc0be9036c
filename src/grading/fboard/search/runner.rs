//! Runs scripts in batches, and keeps going past each mistake so that one fault does not hide the
//! next.

use std::collections::{BTreeMap, VecDeque};

use super::record::Record;
use crate::grading::fboard::blame::diagnose::{Cause, Evidence, Experiments};
use crate::grading::fboard::model::call::{Method, Script};
use crate::grading::fboard::model::oracle::{Mistake, Oracle, Symptom};
use crate::grading::fboard::model::rule::Rule;
use crate::grading::fboard::model::step::Expected;
use crate::grading::fboard::scripts::tour::TourProgress;
use crate::grading::{Answer, BATCH, Fatal, LOAD, Purpose, Request, Subject};

/// How many mistakes of one kind get an explanation.
const SAMPLES: usize = 16;

/// How often a script is taken up again after an illegal move derailed it.
const RESUMPTIONS: u8 = 6;

/// How much of one family of scripts was run.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// The family.
    pub name: &'static str,
    /// The scripts run.
    pub played: usize,
    /// The scripts in the family.
    pub planned: usize,
}

/// A script waiting to run.
struct Job {
    script: Script,
    /// The [`Coverage`] that it counts towards.
    family: Option<usize>,
    resumptions: u8,
}

/// Mistakes that are alike enough for a few to stand for all.
type Kind = ((Rule, Method, Symptom), [bool; 2], [Option<Rule>; 2], bool);

/// Keeps the account of all scripts run.
pub struct Runner<'a, S> {
    pub experiments: Experiments<'a, S>,
    pub record: Record,
    pub tour: Option<TourProgress>,
    pub evidence: Vec<Evidence>,
    samples: BTreeMap<Kind, usize>,
    pub coverage: Vec<Coverage>,
    /// Whether one game changes the next, so that each needs freshly loaded code.
    leaks: bool,
    pub out_of_time: bool,
}

impl<'a, S: Subject> Runner<'a, S> {
    pub fn new(subject: &'a mut S, oracle: Oracle) -> Self {
        Self {
            experiments: Experiments { subject, oracle, out_of_time: false },
            record: Record::new(),
            tour: None,
            evidence: Vec::new(),
            samples: BTreeMap::new(),
            coverage: Vec::new(),
            leaks: false,
            out_of_time: false,
        }
    }

    /// Opens an account for a family of scripts, and returns its number.
    pub fn announce(&mut self, name: &'static str, planned: usize) -> usize {
        self.coverage.push(Coverage { name, played: 0, planned });
        self.coverage.len() - 1
    }

    /// Runs scripts until none is left or time is up. With `fresh`, each gets newly loaded code.
    pub fn run(&mut self, scripts: impl IntoIterator<Item = (Option<usize>, Script)>, fresh: bool) {
        let mut new =
            scripts.into_iter().map(|(family, script)| Job { script, family, resumptions: 0 });
        let mut again = VecDeque::new();
        // The default run sends two batches at a time on any machine, so that its report is the same.
        let workers = if self.tour.is_some() { self.experiments.subject.workers() } else { 2 };
        while !self.out_of_time {
            let fresh = fresh || self.leaks;
            let mut jobs = std::iter::from_fn(|| again.pop_front()).chain(&mut new).fuse();
            let (batches, requests): (Vec<_>, Vec<_>) = (0..workers)
                .map(|_| self.pack(&mut jobs, fresh))
                .filter(|(batch, _)| !batch.is_empty())
                .unzip();
            if batches.is_empty() {
                return;
            }
            let answers = self.experiments.subject.run(&requests, Purpose::Search);
            self.out_of_time |= answers.len() < batches.len();
            for (batch, codes) in batches.into_iter().zip(answers) {
                let answers: Vec<_> = codes.into_iter().map(Answer::from).collect();
                again.extend(self.mark(batch, &answers, fresh));
            }
            if let Some(TourProgress { toured, .. }) = self.tour {
                self.experiments.subject.progress(toured.moves, toured.all_moves);
            }
        }
    }

    /// Fills one batch. Each job comes with the place of its first answer.
    fn pack(
        &self,
        jobs: impl Iterator<Item = Job>,
        fresh: bool,
    ) -> (Vec<(Job, usize)>, Vec<Request>) {
        let (mut batch, mut requests) = (Vec::new(), Vec::new());
        for job in jobs {
            let script = self.record.prune(&self.experiments.oracle, job.script);
            if requests.is_empty() || fresh && !script.is_empty() {
                requests.push(LOAD);
            }
            let offset = requests.len();
            requests.extend(script.iter().map(|call| call.request()));
            batch.push((Job { script, ..job }, offset));
            if requests.len() >= BATCH {
                break;
            }
        }
        (batch, requests)
    }

    /// Judges one batch, and returns what has to run again.
    fn mark(&mut self, batch: Vec<(Job, usize)>, answers: &[Answer], fresh: bool) -> Vec<Job> {
        let lost_process = matches!(answers.last(), Some(Answer::Fatal(_)));
        let (mut again, mut earlier, mut leaked) = (Vec::new(), Script::new(), false);
        for (job, offset) in batch {
            let own = answers.get(offset..).unwrap_or_default();
            if leaked || own.is_empty() && lost_process {
                again.push(job);
                continue;
            }
            let mistakes = self.experiments.oracle.judge(&job.script, own, |step| {
                self.record.right(step);
                if let (Some(tour), Expected::Move(legal)) = (&mut self.tour, step.expected) {
                    tour.record(step.board.position, legal);
                }
            });
            let sound = self.investigate(&job.script, &mistakes, &earlier);
            if !sound {
                leaked = self.leaks && !fresh;
                again.extend(
                    (job.resumptions < RESUMPTIONS)
                        .then(|| Job { resumptions: job.resumptions + 1, ..job }),
                );
                continue;
            }
            if own.len() < job.script.len() && !lost_process {
                self.out_of_time = true;
                break;
            }
            if let Some(family) = job.family {
                self.coverage[family].played += 1;
            }
            again.extend(mistakes.last().and_then(|last| self.resume(&job, last)));
            if !fresh {
                earlier.extend(job.script);
            }
        }
        again
    }

    /// The rest of a script that an illegal move derailed, after the legal moves that it needs.
    fn resume(&self, job: &Job, last: &Mistake) -> Option<Job> {
        let worthwhile = last.derails && matches!(last.step.expected, Expected::Refusal(_));
        (worthwhile && job.resumptions < RESUMPTIONS).then(|| {
            let steps = self.experiments.oracle.follow(&job.script).enumerate();
            let rest = steps.filter(|(index, step)| *index > last.index || step.builds());
            Job {
                script: rest.map(|(_, step)| step.call).collect(),
                family: None,
                resumptions: job.resumptions + 1,
            }
        })
    }

    /// Gathers evidence on the mistakes in one game, which ran after the `earlier` calls.
    ///
    /// Returns false if they were not the game's own, so that it has to run again.
    fn investigate(&mut self, game: &Script, mistakes: &[Mistake], earlier: &Script) -> bool {
        for &mistake in mistakes {
            let step = mistake.step;
            let kind = (mistake.signature(), step.trail(), step.overlaps(), step.builds());
            let is_fatal = matches!(mistake.symptom, Symptom::Fatal(_));
            if self.samples.get(&kind) < Some(&SAMPLES) {
                let known =
                    self.evidence.iter().any(|it| it.mistake.signature() == mistake.signature());
                let impatient = mistake.symptom == Symptom::Fatal(Fatal::Stuck) && !known;
                if impatient && !self.experiments.is_really_stuck(&game[..=mistake.index]) {
                    return false;
                }
                let evidence = self.experiments.explain(game, mistakes, mistake);
                let alone = evidence.is_some();
                // Wrong judgements have many causes. For the other symptoms, one clear case will do.
                let is_clear = evidence
                    .as_ref()
                    .is_some_and(|it| !matches!(it.cause, Cause::Aftermath | Cause::PlaceOfX));
                let settles = is_fatal || is_clear && !mistake.derails;
                self.evidence
                    .extend(evidence.or_else(|| {
                        Self::elsewhere(&mut self.experiments, game, mistake, earlier)
                    }));
                if !alone && !earlier.is_empty() && !self.experiments.out_of_time {
                    self.leaks = true;
                    return false;
                }
                *self.samples.entry(kind).or_default() += if settles { SAMPLES } else { 1 };
            }
            self.record.wrong(&mistake);
        }
        true
    }

    /// Evidence on a mistake that its own game does not repeat.
    fn elsewhere(
        experiments: &mut Experiments<S>,
        game: &Script,
        mistake: Mistake,
        earlier: &Script,
    ) -> Option<Evidence> {
        let own = game[..=mistake.index].to_vec();
        let script = [earlier.as_slice(), &own].concat();
        if !earlier.is_empty() && experiments.repeats(&script, &mistake, Purpose::Explain).is_some()
        {
            return Some(Evidence { mistake, cause: Cause::OtherBoard, script });
        }
        // A wrong answer is wrong even once. A lost process may be the machine's doing.
        let blameless = matches!(mistake.symptom, Symptom::Fatal(_));
        (!blameless).then_some(Evidence { mistake, cause: Cause::Chance, script: own })
    }
}
