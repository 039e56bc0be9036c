//! Generates the scripts for the `FBoard` exam: the core checks, the wider search and the
//! exhaustive run.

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

pub use self::core::{add_state_checks, build_core_checks, drop_state_checks, get_core_checks};
pub use checks::list_checks;
pub use obstacles::Obstacles;
pub use plan::{Family, plan, plan_from, plan_wins};
pub use probes::build_probes;
