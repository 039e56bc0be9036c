//! What to try.

pub mod game;
pub mod plan;
pub mod routes;
pub mod tour;
pub mod walk;
