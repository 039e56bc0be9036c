//! What `pickle` and `copy` need from a class that Python code may subclass.

use pyo3::PyTypeCheck;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use super::arguments::wrong_type;

/// Builds the result of `__reduce__`: a function of this extension module that rebuilds the Rust
/// data from `arguments`, and the object's attributes.
///
/// Stored pickles hold that function's name and arguments, so neither may ever change.
pub fn reduce<'py>(
    object: &Bound<'py, PyAny>,
    restore: &str,
    arguments: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyTuple>> {
    let restore = object.py().import("boardwork._core")?.getattr(restore)?;
    (restore, arguments, python_state(object)?).into_pyobject(object.py())
}

/// Creates an instance of `cls` without running a subclass's `__new__` or `__init__`.
pub fn allocate<'py, T: PyTypeCheck>(cls: &Bound<'py, PyType>) -> PyResult<Bound<'py, T>> {
    let constructors = cls.mro().into_iter().filter_map(|base| base.getattr("__new__").ok());
    let mut ours = constructors.filter(|new| {
        let owner = new.getattr("__self__").and_then(|owner| owner.getattr("__module__"));
        owner.is_ok_and(|module| module.eq("boardwork").unwrap_or(false))
    });
    let new = ours.next().ok_or_else(|| wrong_type(cls, "cls", "a subclass of one of ours"))?;
    Ok(new.call1((cls,))?.cast_into()?)
}

fn python_state<'py>(object: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    if let Some(get_state) = object.getattr_opt("__getstate__")? {
        return get_state.call0().map(Some);
    }
    // Python 3.10 has no `object.__getstate__`, so do what later versions do.
    let py = object.py();
    let attributes = object.getattr_opt("__dict__")?;
    let slots = PyDict::new(py);
    for name in
        py.import("copyreg")?.call_method1("_slotnames", (object.get_type(),))?.try_iter()?
    {
        let name: String = name?.extract()?;
        if let Some(value) = object.getattr_opt(&name)? {
            slots.set_item(name, value)?;
        }
    }
    if slots.is_empty() {
        return Ok(attributes);
    }
    Ok(Some((attributes, slots).into_pyobject(py)?.into_any()))
}
