//! `Color`, made as a real `enum.Enum`: a `#[pyclass]` enum has no `.name` and cannot be iterated.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::IntoPyDict;

use super::arguments::wrong_type;
use crate::chess::Color;

/// The members of the Python enum `Color`, in the order of [`Color::BOTH`].
#[inline]
fn members(py: Python<'_>) -> PyResult<&[Py<PyAny>; 2]> {
    static MEMBERS: PyOnceLock<[Py<PyAny>; 2]> = PyOnceLock::new();
    MEMBERS.get_or_try_init(py, || {
        let names = Color::BOTH.map(Color::name);
        let options = [("module", "boardwork")].into_py_dict(py)?;
        let class = py.import("enum")?.call_method("Enum", ("Color", names), Some(&options))?;
        class.setattr("__doc__", "The colour of a chess piece: BLACK or WHITE.")?;
        Ok([class.getattr(names[0])?.unbind(), class.getattr(names[1])?.unbind()])
    })
}

/// The Python enum class `Color`.
pub fn class(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    Ok(member(py, Color::Black)?.get_type().into_any())
}

/// The Python member for `color`.
#[inline]
pub fn member(py: Python<'_>, color: Color) -> PyResult<Bound<'_, PyAny>> {
    Ok(members(py)?[color as usize].bind(py).clone())
}

/// Reads a colour. `name` is what an error calls the value.
pub fn read(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Color> {
    let members = members(value.py())?;
    let color = Color::BOTH.into_iter().find(|&color| value.is(&members[color as usize]));
    color.ok_or_else(|| wrong_type(value, name, "Color.BLACK or Color.WHITE"))
}

impl<'py> IntoPyObject<'py> for Color {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        member(py, self)
    }
}
