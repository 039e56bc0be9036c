//! The calls, what a correct board does on each, and the rule that this tests.

pub mod call;
pub mod oracle;
pub mod rule;
pub mod step;
