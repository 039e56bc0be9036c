//! Decides which calls to try on a submission, whether the answers are right, and how to show a
//! fault in a few calls. Python runs the submission: see [`Subject`].

pub mod fboard;
pub mod outcome;
pub mod pieces;
pub mod protocol;
pub mod seeds;
mod shrink;
mod subject;

use protocol::{Answer, Fatal, LOAD, MADE, Operation, Request};
use subject::Confirmations;
pub use subject::{BATCH, Purpose, Subject};
