//! Which calls to try on a submission, whether the answers are right, and how to show a failure
//! briefly. Running the submission is somebody else's job: see [`Subject`].

pub mod fboard;
pub mod pieces;
mod subject;
#[cfg(test)]
mod tests;

pub use subject::{Answer, BATCH, Fatal, LOAD, Purpose, Request, Subject};
