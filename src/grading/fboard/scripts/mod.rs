//! What to try.

mod checks;
mod core;
mod game;
mod landmarks;
mod obstacles;
mod plan;
mod probes;
mod routes;
pub mod tour;
mod walk;

pub use self::core::{brief, core, usual_core};
pub use checks::checks;
pub use obstacles::Obstacles;
pub use plan::{Family, plan};
pub use probes::probes;
pub use tour::Toured;
