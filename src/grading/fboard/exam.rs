//! What is run, in which order, and what comes of it.

use fastrand::Rng;

use super::blame::survey::Survey;
use super::blame::verdict::{Fault, verdict};
use super::model::call::{Method, Script};
use super::model::oracle::{Oracle, Symptom};
use super::model::rule::Rule;
use super::scripts::game::Game;
use super::scripts::plan::{Plan, Stage};
use super::scripts::tour::{self, TourProgress, Toured};
use super::scripts::walk::Walker;
use super::search::runner::{Coverage, Runner};
use crate::fboard::{Edition, Position, Side};
use crate::grading::Subject;

/// All that the calls showed.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The distinct faults, in the order of their rules.
    pub faults: Vec<Fault>,
    /// The rules that have no fault, but were never put to a real test.
    pub untried: Vec<Rule>,
    /// Whether some method does not work at all, which no more time would have changed.
    pub crippled: bool,
    /// The edition that the class plainly implements instead.
    pub other_edition: Option<&'static Edition>,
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
pub fn examine(subject: &mut impl Subject, edition: &'static Edition, exhaustive: bool) -> Outcome {
    let survey = Survey::of(subject, edition);
    let mut runner = Runner::new(subject, survey.oracle);
    if survey.other_edition.is_none() {
        runner.search(&survey, exhaustive);
    }
    let Runner { mut experiments, record, tour, evidence, coverage, out_of_time, .. } = runner;
    let (faults, unclear) = verdict(&mut experiments, &survey, &evidence);
    let untried =
        Rule::ALL.into_iter().filter(|rule| !record.has_tried(*rule) || unclear.contains(rule));
    Outcome {
        samples: samples(&experiments.oracle)
            .map(|it| record.prune(&experiments.oracle, it))
            .collect(),
        untried: untried.filter(|&rule| faults.iter().all(|fault| fault.rule != rule)).collect(),
        faults,
        crippled: !record.dropped.is_empty(),
        other_edition: survey.other_edition,
        start: survey.oracle.start,
        coverage,
        toured: tour.map(|tour| tour.toured),
        out_of_time,
    }
}

/// A new board, then the legal moves of each basic script, then each of them whole.
fn samples(oracle: &Oracle) -> impl Iterator<Item = Script> {
    let basics = Plan::of(oracle.start.edition()).basics.scripts.iter();
    let basics = basics.filter(|script| script.iter().all(|call| call.board == 0));
    let moves = basics.clone().map(|script| {
        oracle.follow(script).filter(|step| step.builds()).map(|step| step.call).collect()
    });
    std::iter::once(Game::new(oracle.start).script).chain(moves).chain(basics.cloned())
}

impl<S: Subject> Runner<'_, S> {
    fn search(&mut self, survey: &Survey, exhaustive: bool) {
        let edition = survey.oracle.start.edition();
        let on_plan = survey.first.is_none() && survey.oracle.start == Position::start(edition);
        let plan = Plan::of(edition);
        self.opening(survey);
        if on_plan {
            self.follow_plan(plan);
        }
        if !on_plan || self.record.has_obstacles() {
            self.detours(survey.first);
        }
        if on_plan && !self.evidence.iter().any(|it| matches!(it.mistake.rule, Rule::Wins(_))) {
            self.run_stage(&plan.unasked, false);
        }
        if exhaustive {
            self.tour = Some(TourProgress::new(edition));
            if on_plan && self.record.dropped.is_empty() {
                self.run(tour::games(edition).map(|script| (None, script)), false);
            }
        }
    }

    /// Tries each method on a new board, and stops calling those that do not work at all.
    fn opening(&mut self, survey: &Survey) {
        let start = survey.oracle.start;
        let game = |line: &[_]| Game::new(start).play_all(line.iter().copied()).script.clone();
        self.run([(None, Game::new(start).ask().script.clone())], true);
        let broken =
            self.evidence.iter().map(|it| &it.mistake).filter(|m| m.symptom != Symptom::Value);
        self.record.dropped = broken.map(|mistake| mistake.step.call.method()).collect();
        let first = survey.first.and_then(|side| start.moves(side).next());
        let lines = start.all_moves().map(|step| match first {
            Some(first) if first.side != step.side => game(&[first, step]),
            _ => game(&[step]),
        });
        self.run(lines.map(|script| (None, script)), true);
        if !self.out_of_time {
            let idle = Side::BOTH.into_iter().filter(|&side| !self.record.moves(side));
            self.record.dropped.extend(idle.map(Method::Move).collect::<Vec<_>>());
        }
    }

    /// Takes ever larger samples of every stage, so that a slow class still meets them all.
    fn follow_plan(&mut self, plan: &Plan) {
        self.run_stage(&plan.basics, true);
        let mut passes = [Vec::new(), Vec::new(), Vec::new()];
        for stage in &plan.stages {
            let family = Some(self.announce(stage.name, stage.scripts.len()));
            let sparse = stage.scripts.len().div_ceil(8);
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
        const ROUNDS: usize = 4;
        const ALONE: usize = 200;
        const TOGETHER: usize = 5;
        let family = Some(self.announce("ways round the faults", ROUNDS * (ALONE + TOGETHER)));
        for round in 0..ROUNDS {
            let allows = |step| self.record.allows(step);
            let mut walker = Walker {
                start: self.experiments.oracle.start,
                first,
                allows: &allows,
                rng: Rng::with_seed(round as u64),
            };
            let mut scripts: Vec<_> = (0..ALONE).map(|number| walker.game(number, 60)).collect();
            scripts.extend((0..TOGETHER).map(|_| walker.games_side_by_side()));
            self.run(scripts.into_iter().map(|script| (family, script)), false);
        }
    }

    fn run_stage(&mut self, stage: &Stage, fresh: bool) {
        let family = Some(self.announce(stage.name, stage.scripts.len()));
        self.run(stage.scripts.iter().map(|script| (family, script.clone())), fresh);
    }
}
