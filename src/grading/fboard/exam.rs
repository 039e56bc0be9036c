//! What is run, in which order, and what comes of it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::blame::{Charges, Fault, Grid, is_unrelated, other_edition};
use super::model::{Rule, Script};
use super::scripts::tour::{self, TourProgress};
use super::scripts::{Family, Toured, brief, core, plan, usual_core};
use super::search::{Account, Coverage, Evidence, Mode, Runner};
use crate::fboard::{Edition, Position, Side};
use crate::grading::{Caveats, Subject};
use crate::square::Square;

/// How often the core is written anew, to go round the obstacles that the last one met.
const DETOURS: usize = 4;

/// All that the calls showed.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The distinct faults, in the order of their rules.
    pub faults: Vec<Fault>,
    /// The rules that calls have shown to be kept, if they have no fault.
    pub shown: Vec<Rule>,
    /// The rules under which one new process went wrong, and the next did not.
    pub unsteady: Vec<Rule>,
    /// The edition that the class plainly implements instead.
    pub other_edition: Option<&'static Edition>,
    /// A new board's grid. It is only looked at if something is wrong.
    pub start: Option<Grid>,
    /// The square that x moves from on a new board, if that is not where it should start.
    pub x_moves_from: Option<Square>,
    /// Short scripts after which to look at a board's data members, the shortest first.
    pub samples: Vec<Script>,
    /// The families of scripts that were begun.
    pub coverage: BTreeMap<Family, Coverage>,
    /// The exhaustive run, if there was one.
    pub toured: Option<Toured>,
    /// What kept the exam from going as planned.
    pub caveats: Caveats,
}

/// The rules that an edition gives a way to try. In one where x is never trapped, o never wins.
pub fn triable(edition: &'static Edition) -> Vec<Rule> {
    let start = Position::start(edition);
    let ideal = Evidence::ideal(start, &usual_core(edition));
    Rule::ALL.into_iter().filter(|&rule| ideal.shows(rule, &Charges::default(), &ideal)).collect()
}

/// Grades `subject` against one edition.
pub fn examine(subject: &mut impl Subject, edition: &'static Edition, exhaustive: bool) -> Outcome {
    let start = Position::start(edition);
    let mut runner = Runner::new(Account::new(subject, start));
    let scripts = usual_core(edition);
    let ideal = Evidence::ideal(start, &scripts);
    runner.run_core(scripts.iter().map(|it| brief(start, it)).collect(), Mode::Core);
    let mut other_edition = None;
    if !runner.account.charges.is_empty() {
        runner.coverage.clear();
        other_edition = runner.watch_core(scripts.to_vec());
    }
    let is_core_cut = runner.out_of_time;
    if runner.can_search_wider(&ideal) {
        runner.search_wider(exhaustive);
    }
    let Runner { mut account, coverage, tour, out_of_time, .. } = runner;
    let was_cut = is_core_cut || account.replayer.was_cut;
    let is_worn =
        account.replayer.distrusts && !account.charges.any(|it| it.rule == Rule::Independent);
    let reading = account.reading.take().unwrap_or_default();
    let has_right_start = reading.start.grid == Some(start.into());
    // A wrong start earns no points that the right one would lose: with an o missing, x can reach
    // a goal that the trails of the others would shut.
    let within_reach = (account.start != start)
        .then(|| Evidence::ideal(start, &core(start, &account.known.obstacles)));
    let is_shown = |&rule: &Rule| {
        let shows = |evidence: &Evidence| evidence.shows(rule, &account.charges, &ideal);
        let shows = shows(&account.evidence) && within_reach.iter().all(shows)
            || rule == Rule::Start && has_right_start;
        shows && !was_cut && !account.unsteady.contains(rule)
    };
    Outcome {
        shown: Rule::ALL.into_iter().filter(is_shown).collect(),
        unsteady: Rule::ALL.into_iter().filter(|&rule| account.unsteady.contains(rule)).collect(),
        faults: account.charges.faults(&mut account.replayer, &reading),
        other_edition,
        start: reading.start.grid,
        x_moves_from: reading.start.x_moves_from.filter(|&from| from != start.x()),
        samples: account.samples.scripts(),
        coverage,
        toured: tour.map(|tour| tour.toured),
        caveats: Caveats { was_cut, out_of_time, is_worn },
    }
}

impl<S: Subject> Runner<'_, S> {
    fn run_core(&mut self, scripts: Vec<Script>, mode: Mode) {
        self.coverage.entry(Family::Core).or_default().planned += scripts.len();
        self.run(scripts.into_iter().map(|script| (Some(Family::Core), script)), mode);
    }

    /// Runs the core of a faulty class with snapshots, from the start that it really has and round
    /// the moves that it cannot make. Returns the edition that it implements instead, if any.
    fn watch_core(&mut self, scripts: Vec<Script>) -> Option<&'static Edition> {
        let (right, edition) = (self.account.start, self.account.start.edition());
        self.account.begin_again(right);
        let real = self.account.reading.as_ref().map(|it| it.start).unwrap_or_default();
        let mut done: FxHashSet<_> = scripts.iter().cloned().collect();
        self.run_core(scripts, Mode::Watched);
        let other = other_edition(&mut self.account.replayer, edition, real);
        if self.account.charges.any(|it| it.rule == Rule::Start)
            && real.position(edition) != Some(right)
        {
            // All else that went wrong was judged from a position that the board did not have.
            self.account.charges.retain(|it| it.rule == Rule::Start);
            self.account.begin_again(right);
            let is_another_game = other.is_some_and(|it| is_unrelated(Position::start(it), right));
            match real.position(edition) {
                Some(position) if !is_another_game => self.account.begin_again(position),
                _ => return other,
            }
            done.clear();
        }
        for _ in 0..DETOURS {
            if !self.account.known.obstacles.update() && !done.is_empty() {
                break;
            }
            let mut scripts = core(self.account.start, &self.account.known.obstacles);
            scripts.retain(|script| done.insert(script.clone()));
            self.run_core(scripts, Mode::Watched);
        }
        self.account.known.obstacles.update();
        other
    }

    /// Its scripts need the right start, and boards that do not spoil each other.
    fn can_search_wider(&self, ideal: &Evidence) -> bool {
        let Account { charges, evidence, .. } = &self.account;
        !charges.any(|it| matches!(it.rule, Rule::Start | Rule::Independent))
            && Side::BOTH.into_iter().any(|side| evidence.works(side, charges, ideal))
    }

    fn search_wider(&mut self, exhaustive: bool) {
        let edition = self.account.start.edition();
        let plan = plan(edition);
        for &(family, _) in plan.iter() {
            self.coverage.entry(family).or_default().planned += 1;
        }
        self.run(plan.iter().map(|(family, script)| (Some(*family), script.clone())), Mode::Wider);
        if exhaustive {
            self.tour = Some(TourProgress::new(edition));
            tour::with_games(edition, |games| self.run(games.map(|it| (None, it)), Mode::Wider));
        }
    }
}
