//! Detects whether a built-in class has been patched, as by `mock.patch.object(Rook, "canMove")`.
//!
//! `canKill` depends on seven methods, and calling them through Python makes it several times
//! slower. So it calls the Rust code directly while the classes are as they were at import.

use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTypeInfo, intern};
use strum::IntoEnumIterator;

use super::ChessPiece;
use crate::chess::Kind;

/// A class as it was when the module was imported.
struct OriginalClass {
    class: Py<PyAny>,
    /// The class's own dictionary, which later patches change.
    namespace: Py<PyDict>,
    length: usize,
    can_move: Py<PyAny>,
}

impl OriginalClass {
    fn take(class: &Bound<'_, PyAny>) -> PyResult<Self> {
        // `__dict__` is a read-only proxy that refers to nothing but the dictionary.
        let proxy = class.getattr("__dict__")?;
        let referents = class.py().import("gc")?.call_method1("get_referents", (&proxy,))?;
        let namespace = referents.get_item(0)?.cast_into::<PyDict>()?;
        Ok(Self {
            class: class.clone().unbind(),
            length: namespace.len(),
            namespace: namespace.unbind(),
            can_move: proxy.get_item("canMove")?.unbind(),
        })
    }

    #[inline]
    fn has_no_new_attribute(&self, py: Python<'_>) -> bool {
        self.namespace.bind(py).len() == self.length
    }
}

struct Classes {
    chess_piece: OriginalClass,
    /// In the order of [`Kind`].
    pieces: Vec<OriginalClass>,
}

static CLASSES: OnceLock<Classes> = OnceLock::new();

/// Records the module's classes, before any Python code can patch them.
pub fn record_classes(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let chess_piece = OriginalClass::take(&ChessPiece::type_object(module.py()))?;
    let take = |kind: Kind| OriginalClass::take(&module.getattr(<&str>::from(kind))?);
    let pieces = Kind::iter().map(take).collect::<PyResult<_>>()?;
    CLASSES.get_or_init(|| Classes { chess_piece, pieces });
    Ok(())
}

/// Whether the class of `piece` is the built-in one for `kind`, with its original getters.
///
/// Both it and `ChessPiece` inherit the getters, so patching one adds an attribute to the class.
#[inline]
pub fn has_built_in_getters(piece: &Bound<'_, PyAny>, kind: Kind) -> bool {
    CLASSES.get().is_some_and(|Classes { chess_piece, pieces }| {
        let own = &pieces[kind as usize];
        piece.get_type_ptr().cast() == own.class.as_ptr()
            && own.has_no_new_attribute(piece.py())
            && chess_piece.has_no_new_attribute(piece.py())
    })
}

/// Whether the built-in class for `kind` has its original `canMove`.
#[inline]
pub fn has_built_in_can_move(py: Python<'_>, kind: Kind) -> bool {
    CLASSES.get().is_some_and(|classes| {
        let OriginalClass { namespace, can_move, .. } = &classes.pieces[kind as usize];
        let found = namespace.bind(py).get_item(intern!(py, "canMove"));
        matches!(found, Ok(Some(method)) if method.is(can_move))
    })
}
