//! The argument `rules`, and the editions that `load_rules` has made.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::arguments::{value_error, wrong_type};
use crate::fboard::{Design, Edition, Position};
use crate::square::Coordinates;

/// Each Python `Rules` object, with the edition that it stands for.
static OWN: Mutex<Vec<(&'static Edition, Py<PyAny>)>> = Mutex::new(Vec::new());

/// Locks the list of `Rules` objects. No Python code may run while the lock is held.
fn own() -> MutexGuard<'static, Vec<(&'static Edition, Py<PyAny>)>> {
    OWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An edition as a Python argument: the name of a built-in edition, the path of an edition file, or
/// an object that `load_rules` returned.
#[derive(Clone, Copy)]
pub struct RulesArgument(pub &'static Edition);

impl RulesArgument {
    pub const DEFAULT: Self = Self(Edition::DEFAULT);
}

impl FromPyObject<'_, '_> for RulesArgument {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let py = value.py();
        let is_path = match value.cast::<PyString>() {
            Ok(name) if Path::new(&*name.to_string_lossy()).extension().is_none() => {
                return Edition::named(&name.to_string_lossy()).map(Self).map_err(value_error);
            }
            Ok(_) => true,
            Err(_) => value.hasattr("__fspath__")?,
        };
        if is_path {
            let reading = py.import("boardwork._grading.edition_file.reading")?;
            return reading.call_method1("load_board_rules", (value,))?.extract();
        }
        let found = own().iter().find(|(_, rules)| value.is(rules)).map(|entry| Self(entry.0));
        found.ok_or_else(|| {
            let error = wrong_type(&value, "rules", "a string");
            let other_way = "A path, or an edition of FBoard from load_rules, will do too";
            PyTypeError::new_err(format!("{}. {other_way}", error.value(value.py())))
        })
    }
}

impl<'py> IntoPyObject<'py> for RulesArgument {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if Edition::ALL.contains(&self.0) {
            return self.0.name.into_bound_py_any(py);
        }
        let found =
            own().iter().find(|entry| entry.0 == self.0).map(|entry| entry.1.bind(py).clone());
        found.map_or_else(|| self.0.name.into_bound_py_any(py), Ok)
    }
}

/// A [`Design`] as a dictionary.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct DesignDict {
    x_start: Coordinates,
    o_start: Vec<Coordinates>,
    o_steps: Vec<Coordinates>,
    goal: Vec<Coordinates>,
}

/// Registers the Python object `rules` as the handle of a custom edition, or, without a `game`, of
/// the built-in edition `name`. Raises ValueError if the design is not a valid game.
#[pyfunction(name = "_define_game")]
pub fn define_game(rules: Py<PyAny>, name: &str, game: Option<DesignDict>) -> PyResult<()> {
    let edition = match game {
        Some(DesignDict { x_start, o_start, o_steps, goal }) => {
            Design { x_start, o_start, o_steps, goal }.build(name).map_err(value_error)?
        }
        None => Edition::named(name).map_err(value_error)?,
    };
    own().push((edition, rules));
    Ok(())
}

/// Returns an edition's start squares, goal and o steps, as a dictionary.
#[pyfunction(name = "_game")]
pub fn game(rules: RulesArgument) -> DesignDict {
    let Design { x_start, o_start, o_steps, goal } = Design::of(rules.0);
    DesignDict { x_start, o_start, o_steps, goal }
}

/// How many moves x needs to reach its goal if nothing is in its way.
#[pyfunction(name = "_steps_to_goal")]
pub fn steps_to_goal(rules: RulesArgument) -> i8 {
    rules.0.steps_to_goal(Position::start(rules.0).x())
}

/// The names of the built-in editions, the default first.
#[pyfunction(name = "_board_editions")]
pub fn board_editions() -> Vec<&'static str> {
    Edition::ALL.map(|edition| edition.name).to_vec()
}
