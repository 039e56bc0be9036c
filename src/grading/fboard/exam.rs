//! The top level of the `FBoard` exam: runs the core checks and then the wider search, and builds
//! the outcome.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blame::{Charges, Start, detect_other_edition, is_unrelated};
use super::model::{Rule, Script, is_on_one_board, requests, write};
use super::scripts::tour::{self, TourProgress};
use super::scripts::{
    Family, TourCounts, build_core_checks, drop_state_checks, get_core_checks, plan, plan_from,
    plan_wins,
};
use super::search::{BoardEvidence, Investigator, Mode, Scheduler};
use crate::fboard::{Edition, Position, Side, State};
use crate::grading::outcome::{Caveats, Coverage, Observation, Outcome};
use crate::grading::{Answer, Purpose, Subject};
use crate::square::{Square, SquareSet};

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
    Rule::ALL
        .into_iter()
        .filter(|&rule| ideal.has_tested(rule, &Charges::default(), &ideal))
        .collect()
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
    let start = Position::start(edition);
    let mut scheduler = Scheduler::new(Investigator::new(subject, start));
    let scripts = get_core_checks(edition);
    let ideal = BoardEvidence::ideal(start, &scripts);
    scheduler.run_core(
        scripts.iter().map(|script| drop_state_checks(start, script)).collect(),
        Mode::Core,
    );
    let mut other_edition = None;
    if !scheduler.investigator.charges.is_empty() {
        scheduler.coverage.clear();
        other_edition = scheduler.run_core_with_snapshots(scripts.to_vec());
        scheduler.try_other_wins(&ideal);
    }
    if scheduler.can_search_wider(&ideal) {
        scheduler.search_wider(exhaustive);
    }
    let Scheduler { mut investigator, coverage, tour, .. } = scheduler;
    let Caveats { hit_clock_limit, out_of_time, .. } = investigator.runner.caveats;
    let needed_restart = investigator.runner.always_reloads && !investigator.has_shared_boards();
    let reader = investigator.reader.take().unwrap_or_default();
    let has_right_start = reader.start.grid == Some(start.into());
    // A wrong start position must not earn points that the same code would lose with the right one.
    // For example, with one o missing, x may reach its goal by a route that is otherwise blocked by
    // squares that the class failed to clear. So a rule must also be testable from the right start.
    let within_reach = (investigator.start != start).then(|| {
        BoardEvidence::ideal(
            start,
            &build_core_checks(start, &investigator.known_failures.obstacles),
        )
    });
    let is_tested = |&rule: &Rule| {
        let has_tested =
            |evidence: &BoardEvidence| evidence.has_tested(rule, &investigator.charges, &ideal);
        let has_tested = has_tested(&investigator.evidence) && within_reach.iter().all(has_tested)
            || rule == Rule::Start && has_right_start;
        has_tested && !hit_clock_limit && !investigator.flaky.contains(rule)
    };
    let name = |rule: Rule| rule.name().into();
    let counts = tour.into_iter().flat_map(|tour| count_tour(tour.counts));
    Outcome {
        tested: Rule::ALL.into_iter().filter(is_tested).map(name).collect(),
        flaky: Rule::ALL
            .into_iter()
            .filter(|&rule| investigator.flaky.contains(rule))
            .map(name)
            .collect(),
        blockers: name_blockers(&investigator, &ideal),
        faults: investigator.charges.build_faults(&mut investigator.runner, &reader),
        other_edition: other_edition.map(|edition| edition.name),
        caveats: Caveats { hit_clock_limit, out_of_time, needed_restart },
        coverage: coverage.into_values().chain(counts).collect(),
        samples: investigator.samples.scripts().iter().map(|script| write(script)).collect(),
        observations: observe_start(reader.start, start),
    }
}

fn count_tour(counts: TourCounts) -> [Coverage; 2] {
    [
        Coverage { name: "exhaustive_moves", done: counts.moves, planned: counts.all_moves },
        Coverage {
            name: "exhaustive_positions",
            done: counts.positions,
            planned: counts.all_positions,
        },
    ]
}

/// Describes the student's start position as observations. `start` gives the squares of `x` and of
/// `o` on a new board's grid. `moves_from` gives the square that x really moves from, and is
/// present only if that square is wrong.
fn observe_start(actual: Start, right: Position) -> Vec<Observation> {
    let observe = |name: &str, about: &str, squares: SquareSet| Observation {
        name: name.into(),
        about: about.into(),
        squares: squares.iter().map(Square::coordinates).collect(),
    };
    let grid = actual
        .grid
        .iter()
        .flat_map(|grid| [observe("start", "x", grid.x), observe("start", "o", grid.o)]);
    let wrong_square = actual.x_moves_from.filter(|&from| from != right.x());
    grid.chain(wrong_square.map(|from| observe("moves_from", "x", SquareSet::EMPTY.with(from))))
        .collect()
}

/// Names the fault that kept legal play from reaching each rule. There are none if a move method
/// does not work at all, because then no call counts as evidence, whether it is reached or not.
fn name_blockers<S: Subject>(
    investigator: &Investigator<S>,
    ideal: &BoardEvidence,
) -> BTreeMap<String, String> {
    let Investigator { evidence, charges, blockers, .. } = investigator;
    if !Side::BOTH.into_iter().all(|side| evidence.works(side, charges, ideal)) {
        return BTreeMap::new();
    }
    blockers.iter().map(|(rule, by)| (rule.name().into(), by.name().into())).collect()
}

impl<S: Subject> Scheduler<'_, S> {
    fn run_core(&mut self, scripts: Vec<Script>, mode: Mode) {
        self.count(Family::Core).planned += scripts.len();
        self.run(scripts.into_iter().map(|script| (Some(Family::Core), script)), mode);
    }

    /// Runs the core checks again, with snapshots, for a class that has a fault. The scripts are
    /// regenerated to begin at the class's actual start position, and to avoid legal moves that it
    /// gets wrong. Returns the edition that the class implements instead of the assigned one, if
    /// any.
    fn run_core_with_snapshots(&mut self, scripts: Vec<Script>) -> Option<&'static Edition> {
        let (right, edition) = (self.investigator.start, self.investigator.start.edition());
        self.investigator.reset(right);
        let real = self.investigator.reader.as_ref().map(|reader| reader.start).unwrap_or_default();
        let mut done: FxHashSet<_> = scripts.iter().cloned().collect();
        self.run_core(scripts, Mode::Watched);
        let other = detect_other_edition(&mut self.investigator.runner, edition, real);
        if self.investigator.charges.any(|charge| charge.rule == Rule::Start)
            && real.position(edition) != Some(right)
        {
            // The start position is wrong, so the other faults were judged against a position that
            // the board never had. Discard them.
            self.investigator.charges.retain(|charge| charge.rule == Rule::Start);
            self.investigator.reset(right);
            let is_another_game =
                other.is_some_and(|detected| is_unrelated(Position::start(detected), right));
            match real.position(edition) {
                Some(position) if !is_another_game => self.investigator.reset(position),
                _ => return other,
            }
            done.clear();
        }
        for _ in 0..DETOURS {
            if !self.investigator.known_failures.obstacles.update() && !done.is_empty() {
                break;
            }
            let mut scripts = build_core_checks(
                self.investigator.start,
                &self.investigator.known_failures.obstacles,
            );
            scripts.retain(|script| done.insert(script.clone()));
            self.run_core(scripts, Mode::Watched);
        }
        self.investigator.known_failures.obstacles.update();
        other
    }

    /// Tries many other games for each win that no core check has reached. Whether a move works can
    /// depend on the moves before it, which the detours cannot foresee. For example, if an o clears
    /// its square only when it leaves the diagonal, a few games still open the way for x.
    fn try_other_wins(&mut self, ideal: &BoardEvidence) {
        let edition = self.investigator.start.edition();
        for (side, win) in [(Side::X, State::XWon), (Side::O, State::OWon)] {
            let Investigator { charges, evidence, runner, reader, start, .. } =
                &mut self.investigator;
            let is_needed = evidence.works(side, charges, ideal)
                && !evidence.has_seen_win(side)
                && !charges.any(|charge| charge.rule == Rule::Wins(side));
            if !is_needed || *start != Position::start(edition) || runner.caveats.out_of_time {
                continue;
            }
            let games = plan_wins(edition, win);
            let quick = games.iter().map(|[quick, _]| requests(quick));
            let answers = runner.ask_each(quick, Purpose::Required);
            let states = answers.iter().map_while(|it| it.last().copied());
            let unfinished = reader.as_ref().and_then(|reader| reader.new_state);
            let won = games.into_iter().zip(states).filter(|&(_, state)| match state {
                Answer::State(state) => state == win,
                other => other.is_value() && Some(other) != unfinished,
            });
            let scripts = won.map(|([_, full], _)| full).take(WATCHED_WINS);
            self.run_core(scripts.collect(), Mode::Watched);
        }
    }

    /// Whether the wider search can run. Its scripts need at least one move method that works.
    fn can_search_wider(&self, ideal: &BoardEvidence) -> bool {
        let Investigator { charges, evidence, .. } = &self.investigator;
        Side::BOTH.into_iter().any(|side| evidence.works(side, charges, ideal))
    }

    fn search_wider(&mut self, exhaustive: bool) {
        let (start, edition) = (self.investigator.start, self.investigator.start.edition());
        let has_right_start = start == Position::start(edition);
        let has_shared_boards = self.investigator.has_shared_boards();
        let plan = if has_right_start {
            plan(edition)
        } else {
            Arc::new(plan_from(start, &self.investigator.known_failures.obstacles))
        };
        let usable =
            plan.iter().filter(|(_, script)| !has_shared_boards || is_on_one_board(script));
        for &(family, _) in usable.clone() {
            self.count(family).planned += 1;
        }
        self.run(usable.map(|(family, script)| (Some(*family), script.clone())), Mode::Wider);
        if exhaustive && has_right_start && !has_shared_boards {
            self.tour = Some(TourProgress::new(edition));
            tour::with_games(edition, |games| {
                self.run(games.map(|script| (None, script)), Mode::Wider);
            });
        }
    }
}
