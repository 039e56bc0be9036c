//! Runs scripts, and keeps track of what has been shown.

mod account;
mod evidence;
mod known;
mod prefixes;
mod runner;

pub use account::Account;
pub use evidence::Evidence;
use evidence::Samples;
use known::Known;
pub use runner::{Mode, Runner};
