//! Runs the plan, and keeps going past each mistake so that one fault does not hide the next.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;

use super::diagnose::{Cause, Evidence, Laboratory};
use super::game::Game;
use super::ledger::Ledger;
use super::plan::{Plan, Stage};
use super::referee::{Mistake, Referee, Symptom};
use super::rule::Rule;
use super::script::{Method, Script};
use super::step::Expected;
use super::survey::Survey;
use super::tour::{self, Logbook, Toured};
use super::verdict::{Fault, verdict};
use super::walk::Walker;
use crate::fboard::{Position, Rules, Side};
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

/// All that the calls showed.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The distinct faults, in the order of their rules.
    pub faults: Vec<Fault>,
    /// The rules that have no fault, but were never put to a real test.
    pub untried: Vec<Rule>,
    /// The edition that the class plainly implements instead.
    pub other_edition: Option<&'static Rules>,
    /// Where the pieces seem to start.
    pub start: Position,
    /// Short games after which to look at a board's data members: a new board, each sort of
    /// refusal and each ending.
    pub samples: Vec<Script>,
    /// The families of scripts.
    pub coverage: Vec<Coverage>,
    /// The exhaustive run, if there was one.
    pub toured: Option<Toured>,
    /// Whether the time limit ended the search.
    pub out_of_time: bool,
}

/// Grades `subject` against one edition.
pub fn examine(subject: &mut impl Subject, rules: &'static Rules, exhaustive: bool) -> Outcome {
    let survey = Survey::of(subject, rules);
    let mut exam = Exam {
        lab: Laboratory { subject, referee: survey.referee, out_of_time: false },
        ledger: Ledger::new(),
        logbook: None,
        evidence: Vec::new(),
        samples: BTreeMap::new(),
        coverage: Vec::new(),
        leaks: false,
        out_of_time: false,
    };
    if survey.other_edition.is_none() {
        exam.sit(&survey, exhaustive);
    }
    let Exam { mut lab, ledger, logbook, evidence, coverage, out_of_time, .. } = exam;
    let (faults, unclear) = verdict(&mut lab, &survey, &evidence);
    let untried =
        Rule::ALL.into_iter().filter(|rule| !ledger.has_tried(*rule) || unclear.contains(rule));
    Outcome {
        samples: samples(&lab.referee).map(|it| ledger.censor(&lab.referee, it)).collect(),
        untried: untried.filter(|&rule| faults.iter().all(|fault| fault.rule != rule)).collect(),
        faults,
        other_edition: survey.other_edition,
        start: survey.referee.start,
        coverage,
        toured: logbook.map(|logbook| logbook.toured),
        out_of_time,
    }
}

/// A new board, then the legal moves of each basic script, then each of them whole.
fn samples(referee: &Referee) -> impl Iterator<Item = Script> {
    let basics = Plan::of(referee.start.rules()).basics.scripts.iter();
    let basics = basics.filter(|script| script.iter().all(|call| call.board == 0));
    let moves = basics.clone().map(|script| {
        referee.follow(script).filter(|step| step.builds()).map(|step| step.call).collect()
    });
    std::iter::once(Game::new(referee.start).script).chain(moves).chain(basics.cloned())
}

/// A script waiting to run.
struct Job {
    script: Script,
    /// The [`Coverage`] that it counts towards.
    family: Option<usize>,
    resumptions: u8,
}

/// Mistakes that are alike enough for a few to stand for all.
type Kind = ((Rule, Method, Symptom), [bool; 2], Option<Rule>, bool);

struct Exam<'a, S> {
    lab: Laboratory<'a, S>,
    ledger: Ledger,
    logbook: Option<Logbook>,
    evidence: Vec<Evidence>,
    samples: BTreeMap<Kind, usize>,
    coverage: Vec<Coverage>,
    /// Whether one game changes the next, so that each needs freshly loaded code.
    leaks: bool,
    out_of_time: bool,
}

impl<S: Subject> Exam<'_, S> {
    fn sit(&mut self, survey: &Survey, exhaustive: bool) {
        let rules = survey.referee.start.rules();
        let on_plan = survey.first.is_none() && survey.referee.start == Position::start(rules);
        let plan = Plan::of(rules);
        self.opening(survey);
        if on_plan {
            self.follow_plan(plan);
        }
        if !on_plan || self.ledger.has_obstacles() {
            self.detours(survey.first);
        }
        if on_plan && !self.evidence.iter().any(|it| matches!(it.mistake.rule, Rule::Wins(_))) {
            let family = self.announce(&plan.unasked);
            self.run(plan.unasked.scripts.iter().map(|script| (family, script.clone())), false);
        }
        if exhaustive {
            self.logbook = Some(Logbook::new(rules));
            if on_plan && self.ledger.dropped.is_empty() {
                self.run(tour::games(rules).map(|script| (None, script)), false);
            }
        }
    }

    /// Tries each method on a new board, and stops calling those that do not work at all.
    fn opening(&mut self, survey: &Survey) {
        let start = survey.referee.start;
        let game = |line: &[_]| Game::new(start).play_all(line.iter().copied()).script.clone();
        self.run([(None, Game::new(start).ask().script.clone())], true);
        let broken =
            self.evidence.iter().map(|it| &it.mistake).filter(|m| m.symptom != Symptom::Value);
        self.ledger.dropped = broken.map(|mistake| mistake.step.call.method()).collect();
        let first = survey.first.and_then(|side| start.moves(side).next());
        let lines = start.all_moves().map(|step| match first {
            Some(first) if first.side != step.side => game(&[first, step]),
            _ => game(&[step]),
        });
        self.run(lines.map(|script| (None, script)), true);
        if !self.out_of_time {
            let idle = Side::BOTH.into_iter().filter(|&side| !self.ledger.moves(side));
            self.ledger.dropped.extend(idle.map(Method::Move).collect::<Vec<_>>());
        }
    }

    /// Takes ever larger samples of every stage, so that a slow class still meets them all.
    fn follow_plan(&mut self, plan: &Plan) {
        let family = self.announce(&plan.basics);
        self.run(plan.basics.scripts.iter().map(|script| (family, script.clone())), true);
        let mut passes = [Vec::new(), Vec::new(), Vec::new()];
        for stage in &plan.stages {
            let (family, sparse) = (self.announce(stage), stage.scripts.len().div_ceil(8));
            for (number, script) in stage.scripts.iter().enumerate() {
                let pass = if number % sparse == 0 { 0 } else { 1 + usize::from(number % 8 != 1) };
                passes[pass].push((family, script));
            }
        }
        passes[0].sort_by_key(|(_, script)| script.len());
        // The first pass gets fresh code, for faults that only a process's first board has.
        for (pass, fresh) in passes.into_iter().zip([true, false, false]) {
            self.run(pass.into_iter().map(|(family, script)| (family, script.clone())), fresh);
        }
    }

    /// Random games that keep to the moves which the class does make, to reach what lies behind
    /// those that it does not.
    fn detours(&mut self, first: Option<Side>) {
        const ROUNDS: u64 = 4;
        const GAMES: usize = 200;
        let family = Some(self.coverage.len());
        self.coverage.push(Coverage { name: "ways round the faults", played: 0, planned: 0 });
        for round in 0..ROUNDS {
            let allows = |step| self.ledger.allows(step);
            let mut walker = Walker {
                start: self.lab.referee.start,
                first,
                allows: &allows,
                rng: Rng::with_seed(round),
            };
            let mut scripts: Vec<_> = (0..GAMES).map(|number| walker.game(number, 60)).collect();
            scripts.extend((0..5).map(|_| walker.games_side_by_side()));
            self.coverage
                .last_mut()
                .into_iter()
                .for_each(|coverage| coverage.planned += scripts.len());
            self.run(scripts.into_iter().map(|script| (family, script)), false);
        }
    }

    #[expect(clippy::unnecessary_wraps, reason = "it is a job's `family`")]
    fn announce(&mut self, stage: &Stage) -> Option<usize> {
        self.coverage.push(Coverage { name: stage.name, played: 0, planned: stage.scripts.len() });
        Some(self.coverage.len() - 1)
    }

    /// Runs scripts until none is left or time is up. With `fresh`, each gets newly loaded code.
    fn run(&mut self, scripts: impl IntoIterator<Item = (Option<usize>, Script)>, fresh: bool) {
        let mut new =
            scripts.into_iter().map(|(family, script)| Job { script, family, resumptions: 0 });
        let mut again = VecDeque::new();
        // The default run sends two batches at a time on any machine, so that its report is the same.
        let workers = if self.logbook.is_some() { self.lab.subject.workers() } else { 2 };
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
            let answers = self.lab.subject.run(&requests, Purpose::Search);
            self.out_of_time |= answers.len() < batches.len();
            for (batch, codes) in batches.into_iter().zip(answers) {
                let answers: Vec<_> = codes.into_iter().map(Answer::from).collect();
                again.extend(self.mark(batch, &answers, fresh));
            }
            if let Some(Logbook { toured, .. }) = self.logbook {
                self.lab.subject.progress(toured.moves, toured.all_moves);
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
            let script = self.ledger.censor(&self.lab.referee, job.script);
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
            let mistakes = self.lab.referee.judge(&job.script, own, |step| {
                self.ledger.right(step);
                if let (Some(logbook), Expected::Move(legal)) = (&mut self.logbook, step.expected) {
                    logbook.record(step.board.position, legal);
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
            let steps = self.lab.referee.follow(&job.script).enumerate();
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
            let kind = (mistake.signature(), step.trail(), step.overlap(), step.builds());
            let is_fatal = matches!(mistake.symptom, Symptom::Fatal(_));
            if self.samples.get(&kind) < Some(&SAMPLES) {
                let known = self.evidence.iter().any(|it| it.mistake.symptom == mistake.symptom);
                let impatient = mistake.symptom == Symptom::Fatal(Fatal::Stuck) && !known;
                if impatient && !self.lab.is_really_stuck(&game[..=mistake.index]) {
                    return false;
                }
                let evidence = self.lab.explain(game, mistakes, mistake);
                let alone = evidence.is_some();
                // Wrong judgements have many causes. For the other symptoms, one clear case will do.
                let is_clear = evidence.as_ref().is_some_and(|it| it.cause != Cause::Aftermath);
                let settles = is_fatal || is_clear && !mistake.derails;
                self.evidence.extend(
                    evidence.or_else(|| Self::elsewhere(&mut self.lab, game, mistake, earlier)),
                );
                if !alone && !earlier.is_empty() && !self.lab.out_of_time {
                    self.leaks = true;
                    return false;
                }
                *self.samples.entry(kind).or_default() += if settles { SAMPLES } else { 1 };
            }
            self.ledger.wrong(&mistake);
        }
        true
    }

    /// Evidence on a mistake that its own game does not repeat.
    fn elsewhere(
        lab: &mut Laboratory<S>,
        game: &Script,
        mistake: Mistake,
        earlier: &Script,
    ) -> Option<Evidence> {
        let own = game[..=mistake.index].to_vec();
        let script = [earlier.as_slice(), &own].concat();
        if !earlier.is_empty() && lab.repeats(&script, &mistake, Purpose::Explain).is_some() {
            return Some(Evidence { mistake, cause: Cause::OtherBoard, script });
        }
        // A wrong answer is wrong even once. A lost process may be the machine's doing.
        let blameless = matches!(mistake.symptom, Symptom::Fatal(_));
        (!blameless).then_some(Evidence { mistake, cause: Cause::Chance, script: own })
    }
}
