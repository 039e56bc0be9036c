//! Decides which calls to make on a solution, whether the answers are right, and how to show each
//! fault in a short script. The Python side runs the student's code: see [`Subject`].

pub mod engine;
pub mod fboard;
pub mod outcome;
pub mod pieces;
pub mod protocol;
pub mod reference;
mod runner;
pub mod seeds;
mod shrink;
mod subject;

use protocol::{Answer, Fatal, LOAD, MADE, Operation, Request};
use runner::{Batch, Confirmation, Replies, Runner};
pub use subject::{BATCH, Change, Fact, Line, Purpose, Subject};
