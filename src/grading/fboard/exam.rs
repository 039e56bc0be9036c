//! The top level of the `FBoard` exam: runs the core checks and then the wider search, and builds
//! the outcome.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::faults::{Findings, judge_survey};
use super::model::{Rule, RuleSet, Script, is_on_one_board, requests, write};
use super::other_edition::{detect_other_edition, is_unrelated};
use super::reading::Start;
use super::scripts::tour::{self, TourProgress};
use super::scripts::{
    Family, build_core_checks, drop_state_checks, get_core_checks, plan, plan_from, plan_wins,
};
use super::search::{BoardEvidence, Mode, Samples, Sweep};
use super::start::{find_start_faults, observe_start};
use crate::fboard::{Edition, Position, Side, State};
use crate::grading::outcome::{Caveats, Fault, Outcome};
use crate::grading::{Answer, Purpose, Runner, Subject};

/// How many times the core checks may be regenerated to avoid legal moves that the student's class
/// got wrong in the previous round.
const DETOURS: usize = 4;

/// How many of the other games that seem to reach a win are checked with snapshots.
const WATCHED_WINS: usize = 12;

/// Lists the rules that can be tested in an edition. For example, `o-wins` cannot be tested in an
/// edition where x can never be trapped.
pub fn list_testable_rules(edition: &'static Edition) -> Vec<Rule> {
    let start = Position::start(edition);
    let ideal = BoardEvidence::ideal(start, &get_core_checks(edition));
    Rule::ALL.into_iter().filter(|&rule| ideal.has_tested(rule, RuleSet::EMPTY, &ideal)).collect()
}

/// Starts to generate an edition's scripts in the background, so that [`examine`] finds them ready.
pub fn plan_ahead(edition: &'static Edition) {
    // If no thread can start, `examine` generates the scripts itself.
    drop(std::thread::Builder::new().spawn(move || (get_core_checks(edition), plan(edition))));
}

/// Grades `subject` against one edition.
pub fn examine<S: Subject>(
    subject: &mut S,
    edition: &'static Edition,
    exhaustive: bool,
) -> Outcome<S::CallResult> {
    let mut runner = Runner::new(subject);
    loop {
        let mut exam = BoardExam::new(&mut runner, edition);
        exam.run(exhaustive);
        if !exam.is_spoilt {
            return exam.conclude();
        }
    }
}

struct BoardExam<'a, 'b, S: Subject> {
    sweep: Sweep<'a, 'b, S>,
    /// The edition's start, which may not be the class's.
    right_start: Position,
    ideal: BoardEvidence,
    other_edition: Option<&'static Edition>,
    /// The faults of a wrong start, if the other rules are graded from that start.
    start_faults: Vec<Fault<S::CallResult>>,
    findings: Findings<S::CallResult>,
    /// How many of the survey's scripts the engine has had.
    scripts_judged: usize,
    /// Whether the engine has found that one game leaves data behind for the next. The survey has
    /// been misled by that, so the exam must begin again.
    is_spoilt: bool,
}

impl<'a, 'b, S: Subject> BoardExam<'a, 'b, S> {
    fn new(runner: &'a mut Runner<'b, S>, edition: &'static Edition) -> Self {
        let right_start = Position::start(edition);
        Self {
            sweep: Sweep::new(runner, right_start),
            right_start,
            ideal: BoardEvidence::ideal(right_start, &get_core_checks(edition)),
            other_edition: None,
            start_faults: Vec::new(),
            findings: Findings::default(),
            scripts_judged: 0,
            is_spoilt: false,
        }
    }

    fn run(&mut self, exhaustive: bool) {
        let core = get_core_checks(self.right_start.edition());
        self.sweep.count(Family::Core).planned = core.len();
        let quick =
            core.iter().map(|it| (Some(Family::Core), drop_state_checks(self.right_start, it)));
        self.sweep.run(quick, Mode::Core);
        if self.sweep.survey.is_some() {
            self.sweep.coverage.clear();
            self.survey_core_checks(&core);
            if !self.adopt_own_start() {
                return;
            }
            self.take_detours();
            self.update_faults();
            self.try_other_wins();
        }
        // The scripts of the wider search need at least one move method that works.
        if !self.is_spoilt && Side::BOTH.into_iter().any(|side| self.works(side)) {
            self.search_wider(exhaustive);
        }
        // If only the wider search has gone wrong, then the survey lacks the core checks. They are the
        // evidence for the other rules, and the engine compares each mistake with them.
        if let (Some(survey), 0) = (&mut self.sweep.survey, self.scripts_judged) {
            survey.add(self.sweep.runner, &core);
        }
        self.update_faults();
    }

    fn survey_core_checks(&mut self, scripts: &[Script]) {
        let Some(survey) = &mut self.sweep.survey else { return };
        let [planned, done] = survey.add(self.sweep.runner, scripts);
        self.sweep.count(Family::Core).planned += planned;
        self.sweep.count(Family::Core).done += done;
    }

    /// If the class starts at a wrong position, charges that, and grades the other rules from there.
    /// Returns false if no game can be played from it, or if it is the start of another edition.
    fn adopt_own_start(&mut self) -> bool {
        let (Sweep { runner, survey: Some(survey), start, .. }, right) =
            (&mut self.sweep, self.right_start)
        else {
            return true;
        };
        let real = survey.readings.reader.start;
        let own_start = real.position(right.edition());
        self.other_edition = detect_other_edition(runner, right.edition(), real);
        if own_start != Some(right) {
            self.start_faults = find_start_faults(runner, survey);
        }
        if self.start_faults.is_empty() {
            return true;
        }
        let is_another_game =
            self.other_edition.is_some_and(|other| is_unrelated(Position::start(other), right));
        let own_start = own_start.filter(|_| !is_another_game);
        *start = own_start.unwrap_or(right);
        survey.start_over(*start);
        own_start.is_some()
    }

    /// Writes the core checks anew, so that they avoid the legal moves that the class gets wrong.
    fn take_detours(&mut self) {
        for round in 0..=DETOURS {
            let Some(survey) = &mut self.sweep.survey else { return };
            let obstacles = &mut survey.known_failures.obstacles;
            let is_needed = obstacles.update() || survey.scripts.is_empty();
            if !is_needed || round == DETOURS {
                return;
            }
            let scripts = build_core_checks(self.sweep.start, obstacles);
            self.survey_core_checks(&scripts);
        }
    }

    /// Has the engine find the faults in the survey's scripts, if there are new ones.
    fn update_faults(&mut self) {
        let Sweep { runner, survey: Some(survey), .. } = &mut self.sweep else { return };
        if !self.is_spoilt && self.scripts_judged < survey.scripts.len() {
            let had_reloads = runner.always_reloads;
            self.findings = judge_survey(runner, survey);
            self.scripts_judged = survey.scripts.len();
            self.is_spoilt = runner.always_reloads != had_reloads;
            self.sweep.has_shared_boards = self.list_failed().contains(Rule::Independent);
        }
    }

    fn list_failed(&self) -> RuleSet {
        let faults = self.start_faults.iter().chain(&self.findings.faults);
        faults.filter_map(|fault| Rule::named(&fault.rules[0])).collect()
    }

    fn evidence(&self) -> &BoardEvidence {
        self.sweep.survey.as_ref().map_or(&self.ideal, |survey| &survey.evidence)
    }

    fn works(&self, side: Side) -> bool {
        self.evidence().works(side, self.list_failed(), &self.ideal)
    }

    /// Tries many other games for each win that no core check has reached. Whether a move works can
    /// depend on the moves before it, which the detours cannot foresee. For example, if an o clears
    /// its square only when it leaves the diagonal, a few games still open the way for x.
    fn try_other_wins(&mut self) {
        for (side, win) in [(Side::X, State::XWon), (Side::O, State::OWon)] {
            let is_needed = self.works(side)
                && !self.evidence().has_seen_win(side)
                && !self.list_failed().contains(Rule::Wins(side));
            let Sweep { runner, survey: Some(survey), start, .. } = &mut self.sweep else { return };
            if !is_needed || *start != self.right_start || runner.caveats.out_of_time {
                continue;
            }
            let games = plan_wins(start.edition(), win);
            let quick = games.iter().map(|[quick, _]| requests(quick));
            let answers = runner.ask_each(quick, Purpose::Required);
            let states = answers.iter().map_while(|it| it.last().copied());
            let unfinished = survey.readings.reader.new_state;
            let won = games.into_iter().zip(states).filter(|&(_, state)| match state {
                Answer::State(state) => state == win,
                other => other.is_value() && Some(other) != unfinished,
            });
            let scripts: Vec<_> = won.map(|([_, full], _)| full).take(WATCHED_WINS).collect();
            self.survey_core_checks(&scripts);
        }
    }

    fn search_wider(&mut self, exhaustive: bool) {
        let (sweep, edition) = (&mut self.sweep, self.right_start.edition());
        let (has_right_start, has_shared_boards) =
            (sweep.start == self.right_start, sweep.has_shared_boards);
        let plan = match &sweep.survey {
            Some(survey) if !has_right_start => {
                Arc::new(plan_from(sweep.start, &survey.known_failures.obstacles))
            }
            _ => plan(edition),
        };
        let usable =
            plan.iter().filter(|(_, script)| !has_shared_boards || is_on_one_board(script));
        for &(family, _) in usable.clone() {
            sweep.count(family).planned += 1;
        }
        sweep.run(usable.map(|(family, script)| (Some(*family), script.clone())), Mode::Wider);
        if exhaustive && has_right_start && !has_shared_boards {
            sweep.tour = Some(TourProgress::new(edition));
            tour::with_games(edition, |games| {
                sweep.run(games.map(|script| (None, script)), Mode::Wider);
            });
        }
    }

    /// The rules that pass unless they have a fault.
    fn list_tested(&self) -> Vec<Rule> {
        let (sweep, right, failed) = (&self.sweep, self.right_start, self.list_failed());
        let is_cut_short = sweep.coverage.get(&Family::Core).is_some_and(|it| it.done < it.planned);
        if is_cut_short || sweep.runner.caveats.hit_clock_limit {
            return Vec::new();
        }
        // A wrong start position must not earn points that the same code would lose with the right
        // one. For example, with one o missing, x may reach its goal by a route that is otherwise
        // blocked by squares that the class failed to clear. So a rule must also be testable from
        // the right start.
        let within_reach = sweep.survey.as_ref().filter(|_| sweep.start != right).map(|survey| {
            BoardEvidence::ideal(right, &build_core_checks(right, &survey.known_failures.obstacles))
        });
        let has_right_grid = self.get_real_start().grid == Some(right.into());
        let is_tested = |&rule: &Rule| {
            let mut all = within_reach.iter().chain([self.evidence()]);
            all.all(|evidence| evidence.has_tested(rule, failed, &self.ideal))
                || rule == Rule::Start && has_right_grid
        };
        Rule::ALL.into_iter().filter(is_tested).collect()
    }

    fn get_real_start(&self) -> Start {
        self.sweep.survey.as_ref().map(|it| it.readings.reader.start).unwrap_or_default()
    }

    fn conclude(self) -> Outcome<S::CallResult> {
        let (tested, real_start) = (self.list_tested(), self.get_real_start());
        // If a move method does not work at all, then no call counts as evidence, reached or not.
        let has_blockers = Side::BOTH.into_iter().all(|side| self.works(side));
        let Self { sweep, right_start, start_faults, findings, .. } = self;
        let Findings { mut faults, flaky, blockers } = findings;
        faults.retain(|it| start_faults.iter().all(|start| start.rules != it.rules));
        let tested = tested.into_iter().map(|rule| rule.name().into());
        let needed_restart = sweep.runner.always_reloads && !sweep.has_shared_boards;
        let (caveats, coverage) = (sweep.runner.caveats, sweep.list_coverage());
        let ideal_samples = || Samples::ideal(right_start, &get_core_checks(right_start.edition()));
        let samples = sweep.survey.map_or_else(ideal_samples, |survey| survey.samples);
        Outcome {
            tested: tested.filter(|rule| !flaky.contains(rule)).collect(),
            flaky,
            blockers: if has_blockers { blockers } else { BTreeMap::new() },
            faults: start_faults.into_iter().chain(faults).collect(),
            other_edition: self.other_edition.map(|edition| edition.name),
            caveats: Caveats { needed_restart, ..caveats },
            coverage,
            samples: samples.scripts().iter().map(|script| write(script)).collect(),
            observations: observe_start(real_start, right_start),
        }
    }
}
