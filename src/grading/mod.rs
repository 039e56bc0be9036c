//! Which calls to try on a submission, whether the answers are right, and how to show a failure
//! briefly. Running the submission is somebody else's job: see [`Subject`].

pub mod check;
pub mod fboard;
pub mod pieces;
pub mod protocol;
pub mod seeds;
mod shrink;
mod subject;

use protocol::{Answer, Fatal, LOAD, Operation, Request};
pub use subject::{BATCH, Caveats, Purpose, Subject};
