//! Finds a wrong start position, and describes it for the report.

use super::data::list_members_used;
use super::faults::find_faults;
use super::model::{Rule, Script, is_on_one_board};
use super::reading::{Deed, Start};
use super::search::Survey;
use crate::fboard::Position;
use crate::grading::outcome::{Fault, Observation};
use crate::grading::{Runner, Subject};
use crate::square::{Square, SquareSet};

/// The faults under `start`, of a class whose boards do not begin where the survey has assumed. A
/// wrong grid is no fault by itself, so this needs a mistake that depends on what is wrong there.
pub fn find_start_faults<S: Subject>(
    runner: &mut Runner<S>,
    survey: &mut Survey,
) -> Vec<Fault<S::CallResult>> {
    let readings = &mut survey.readings;
    let damage = readings.reader.find_start_damage(readings.start);
    let shows_damage = |script: &&Script| {
        let mistake = readings.recall(script).into_iter().find(|it| it.deed == Deed::Wrong);
        let members = mistake.map(|it| list_members_used(it.step)).unwrap_or_default();
        is_on_one_board(script) && members.into_iter().any(|it| damage.contains(it))
    };
    let scripts: Vec<_> = survey.scripts.iter().filter(shows_damage).cloned().collect();
    let mut faults = find_faults(runner, readings, &scripts).faults;
    faults.retain(|fault| fault.rules[0] == Rule::Start.name());
    faults
}

/// Describes the student's start position as observations. `start` gives the squares of `x` and of
/// `o` on a new board's grid. `moves_from` gives the square that x really moves from, and is
/// present only if that square is wrong.
pub fn observe_start(actual: Start, right: Position) -> Vec<Observation> {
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
