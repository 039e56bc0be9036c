//! From a wrong answer to the call and the rule at fault.

pub mod diagnose;
pub mod shrink;
pub mod survey;
pub mod verdict;
