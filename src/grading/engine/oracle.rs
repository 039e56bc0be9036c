//! What the engine has to be told about a game.

use strum::EnumString;

use crate::grading::{Answer, Change, Request};

/// A rule's index in [`Outline::rules`].
pub type RuleId = usize;
/// The number of one of the reference's data members, such as its board.
pub type Member = u32;
/// The number of one place in the reference's data, such as one square of its board.
pub type Slot = u32;
/// Steps, each with the slot of the object that it is for.
pub type StepScript = Vec<(i8, Step)>;

/// What an oracle says about its game as a whole.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject), pyo3(from_item_all))]
pub struct Outline {
    /// The names of the game's own rules.
    pub rules: Vec<String>,
    /// The rules that are about what a call prints.
    pub printing_rules: Vec<RuleId>,
    /// The rules that are about what a move returns.
    pub returning_rules: Vec<RuleId>,
    /// How many moves follow the constructor in every game, to set it up.
    pub setup_moves: usize,
    /// How many of the first games are core checks. The rest are the wider search.
    pub core_games: usize,
}

/// The source of the right answers, and of the games to play.
pub trait Oracle {
    /// What holds for the whole game.
    fn outline(&self) -> &Outline;

    /// The games to play. Each begins with a call of the constructor.
    fn games(&self) -> &[Vec<Step>];

    /// What a step's call runs in the reference.
    fn profile(&self, step: Step) -> &Profile;

    /// What a call does in a position, if the oracle knows that.
    fn look_up(&self, position: u32, call: u32) -> Option<Step>;

    /// What a move does to the reference's data, if the oracle knows that.
    fn effect(&self, position: u32, call: u32) -> Option<&Effect>;

    /// The request that makes a step's call on the object in `slot`.
    fn request(&self, slot: i8, step: Step) -> Request;

    /// More games on several objects at once. Each object's calls are also among the games.
    fn interleaved_games(&self) -> &[StepScript] {
        &[]
    }

    /// Whether the subject describes this member of the student's object in the reference's own
    /// slots and values. Such a subject reports a change only for a move that has been made.
    fn is_read_exactly(&self, _member: Member) -> bool {
        false
    }

    /// The rule that a getter reports with this answer, as `"X_WON"` reports `x-wins`. Only an oracle
    /// whose subject reads exactly is asked, here and below.
    fn rule_reported_by(&self, _answer: Answer) -> Option<RuleId> {
        None
    }

    /// The rule that a solution tests for after every move.
    fn rule_tested_after_moves(&self) -> Option<RuleId> {
        None
    }
}

/// One call of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The number of the method with its arguments.
    pub call: u32,
    /// The number by which a worker knows the call. If the worker has to compare the answer itself,
    /// as with floats, then this stands for the right answer too.
    pub question: u32,
    /// The right answer.
    pub answer: Answer,
    /// The number by which the oracle finds the step's [`Profile`].
    pub profile: usize,
    /// The number of the position after the call. Before the constructor it is 0.
    pub position: u32,
    /// Whether the call would have gone differently one move earlier.
    pub depends_on_last_move: bool,
}

/// What a call does in the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum CallKind {
    /// It changes the game, or constructs one.
    Move,
    /// Its method can change the game, but this call does not.
    Refusal,
    /// Its method never changes the game.
    Query,
}

/// What a call runs in the reference. Many calls share one profile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    /// What the call does.
    pub kind: CallKind,
    /// The method's number. The constructor is 0.
    pub method: usize,
    /// The rules that refuse the call, in the order in which the reference checks them.
    pub reasons: Vec<RuleId>,
    /// The rules that the call carries out.
    pub effects: Vec<RuleId>,
    /// The data members that the call uses. `None` if the oracle does not know.
    pub members: Option<Vec<Member>>,
}

impl Profile {
    /// Whether a wrong value in this data member could change the call.
    pub fn uses(&self, member: Member) -> bool {
        self.members.as_ref().is_none_or(|members| members.contains(&member))
    }
}

/// What a move does to the reference's data.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// The facts that it makes true and false.
    pub change: Change,
    /// Each rule that the move carries out, with the slots that would be different without it.
    pub written: Vec<(RuleId, Vec<Slot>)>,
}

impl Effect {
    /// The rule that accounts for a slot. If a capture ends the game, then both the capture and the
    /// win account for the winner, and the win is the narrower, or else the later.
    pub fn narrowest_writer(&self, slot: Slot) -> Option<RuleId> {
        let writers = self.written.iter().rev().filter(|(_, slots)| slots.contains(&slot));
        writers.min_by_key(|(_, slots)| slots.len()).map(|&(rule, _)| rule)
    }
}
