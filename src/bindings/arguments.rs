//! Converts Python arguments, with error messages that name the argument. `PyO3`'s own messages do
//! not name it.

use std::borrow::Cow;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

/// Reads a row or column argument. An integer that does not fit in an `i8` becomes `i8::MAX`, which
/// is off the board too.
#[inline]
pub fn coordinate(value: &Bound<'_, PyAny>, name: &str) -> PyResult<i8> {
    match value.extract::<i64>() {
        Ok(number) => Ok(i8::try_from(number).unwrap_or(i8::MAX)),
        Err(error) => unusual_coordinate(value, name, error),
    }
}

#[cold]
fn unusual_coordinate(value: &Bound<'_, PyAny>, name: &str, error: PyErr) -> PyResult<i8> {
    let py = value.py();
    if error.is_instance_of::<PyOverflowError>(py) {
        Ok(i8::MAX)
    } else if error.is_instance_of::<PyTypeError>(py) {
        Err(wrong_type(value, name, "an integer"))
    } else {
        Err(error)
    }
}

/// Reads a string argument. A lone surrogate becomes U+FFFD instead of raising an error, so that
/// the caller can reject the string with its own message.
pub fn text<'a>(value: &'a Bound<'_, PyAny>, name: &str) -> PyResult<Cow<'a, str>> {
    let string = value.cast::<PyString>().map_err(|_| wrong_type(value, name, "a string"))?;
    Ok(string.to_string_lossy())
}

/// The error for an argument of the wrong type.
#[cold]
pub fn wrong_type(value: &Bound<'_, PyAny>, name: &str, expected: &str) -> PyErr {
    match value.get_type().name() {
        Ok(found) => PyTypeError::new_err(format!("{name} must be {expected}, not {found}")),
        Err(error) => error,
    }
}

/// Converts a Rust error to a Python `ValueError` with the same message.
pub fn value_error(error: impl std::error::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}
