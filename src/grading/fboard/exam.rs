//! What is run, in which order, and what comes of it.

use rustc_hash::FxHashSet;

use super::blame::{Charges, Start, is_unrelated, other_edition};
use super::model::{Rule, Script, requests};
use super::scripts::tour::{self, TourProgress};
use super::scripts::{Family, Toured, brief, core, plan, usual_core};
use super::search::{Account, Evidence, Mode, Runner};
use crate::fboard::{Edition, Position, Side};
use crate::grading::Subject;
use crate::grading::outcome::{Caveats, Coverage, Observation, Outcome};
use crate::square::{Square, SquareSet};

/// How often the core is written anew, to go round the obstacles that the last one met.
const DETOURS: usize = 4;

/// The rules that an edition gives a way to try. In one where x is never trapped, o never wins.
pub fn triable(edition: &'static Edition) -> Vec<Rule> {
    let start = Position::start(edition);
    let ideal = Evidence::ideal(start, &usual_core(edition));
    Rule::ALL.into_iter().filter(|&rule| ideal.shows(rule, &Charges::default(), &ideal)).collect()
}

/// Grades `subject` against one edition.
pub fn examine<S: Subject>(
    subject: &mut S,
    edition: &'static Edition,
    exhaustive: bool,
) -> Outcome<S::CallResult> {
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
    let name = |rule: Rule| rule.name().into();
    let toured = tour.into_iter().flat_map(|tour| count_tour(tour.toured));
    Outcome {
        tested: Rule::ALL.into_iter().filter(is_shown).map(name).collect(),
        flaky: Rule::ALL
            .into_iter()
            .filter(|&rule| account.unsteady.contains(rule))
            .map(name)
            .collect(),
        faults: account.charges.faults(&mut account.replayer, &reading),
        other_edition: other_edition.map(|edition| edition.name),
        caveats: Caveats { hit_clock_limit: was_cut, out_of_time, needed_restart: is_worn },
        coverage: coverage.into_values().chain(toured).collect(),
        samples: account
            .samples
            .scripts()
            .iter()
            .map(|script| requests(script).collect())
            .collect(),
        observations: observe_start(reading.start, start),
    }
}

fn count_tour(toured: Toured) -> [Coverage; 2] {
    [
        Coverage { name: "exhaustive_moves", done: toured.moves, planned: toured.all_moves },
        Coverage {
            name: "exhaustive_positions",
            done: toured.positions,
            planned: toured.all_positions,
        },
    ]
}

/// The observation `start` gives the squares of `x` and of `o` on a new board's grid. `moves_from`
/// gives the square that `x` moves from, if that is the wrong one.
fn observe_start(actual: Start, right: Position) -> Vec<Observation> {
    let observe = |name, about, squares: SquareSet| Observation {
        name,
        about,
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

impl<S: Subject> Runner<'_, S> {
    fn run_core(&mut self, scripts: Vec<Script>, mode: Mode) {
        self.count(Family::Core).planned += scripts.len();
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
            self.count(family).planned += 1;
        }
        self.run(plan.iter().map(|(family, script)| (Some(*family), script.clone())), Mode::Wider);
        if exhaustive {
            self.tour = Some(TourProgress::new(edition));
            tour::with_games(edition, |games| self.run(games.map(|it| (None, it)), Mode::Wider));
        }
    }
}
