//! The exam for a game with state. It knows no game: calls, answers and rules are only numbers, and
//! an [`Oracle`] says what is right.
//!
//! Answers alone decide whether something is wrong. A look inside the student's object only decides
//! what is to blame. `game` joins the oracle's games into a tree of moves, on which all the rest
//! works. A fault passes through these modules:
//!
//! 1. `exam` has `driver` play the oracle's games. If an answer is wrong, `observe` plays them
//!    again with a look at the object, and lists the wrong answers.
//! 2. `pairing` matches the student's data with the reference's, unless the subject has done that.
//!    `comparing` then finds what each move leaves wrong.
//! 3. `causes` follows each wrong answer back to the call that first went wrong, with the help of
//!    `stuck` where the data has no partner.
//! 4. `experiments` repeats it without the calls that should not matter.
//! 5. `judges` name the rules that could be broken there.
//! 6. `verdicts` groups all that into faults, and merges those that another's `doubts` explain.
//! 7. `evidence` says which rules the answers bear out. The judges use that too.
//! 8. `differences` and `examples` add what the report needs for its drawing and its hints.

mod causes;
mod comparing;
mod differences;
mod doubts;
mod driver;
mod evidence;
mod exam;
mod examples;
mod experiments;
mod game;
mod judges;
mod observe;
mod oracle;
mod pairing;
mod scripts;
mod stuck;
mod verdicts;

pub use exam::examine;
pub use oracle::{CallKind, Effect, Member, Oracle, Outline, Profile, RuleId, Step, StepScript};
pub use scripts::list_checks;
