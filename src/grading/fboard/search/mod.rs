//! Runs scripts, and keeps track of what has been shown.

pub mod record;
pub mod runner;
