//! Caches values that are expensive to compute, for the last few editions.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Edition;

/// How many editions a cache holds. Each value takes megabytes, and a program may use any number of
/// editions.
const KEPT: usize = 4;

/// A cache with one value for each edition, the newest first.
pub struct Cache<T>(Mutex<Vec<(&'static Edition, Arc<T>)>>);

impl<T> Cache<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(&'static Edition, Arc<T>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, edition: &'static Edition) -> Option<Arc<T>> {
        self.lock().iter().find(|entry| entry.0 == edition).map(|entry| Arc::clone(&entry.1))
    }

    /// Returns the edition's cached value, or computes it with `make`. No lock is held while `make`
    /// runs, so [`Cache::get`] never waits for the computation.
    pub fn get_or_make(&self, edition: &'static Edition, make: impl FnOnce() -> T) -> Arc<T> {
        self.get(edition).unwrap_or_else(|| {
            let value = Arc::new(make());
            let mut values = self.lock();
            values.retain(|entry| entry.0 != edition);
            values.insert(0, (edition, Arc::clone(&value)));
            values.truncate(KEPT);
            value
        })
    }
}
