//! Games that the reference solution has played, and what each of their calls ran in it.

use rustc_hash::FxHashMap;
use strum::EnumString;
use thiserror::Error;

use crate::grading::{Answer, Operation, Request};

/// A rule's index in [`Suite::rules`].
pub type Rule = usize;

/// The rules that every game has, and that this exam judges. They follow the labelled rules.
const FREE_RULES: [&str; 4] = ["start", "no-side-effects", "return-values", "independent-boards"];
const DIGIT_BITS: u32 = 7;

/// What a call does in the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// It changes the game, or constructs one.
    Move,
    /// Its method can change the game, but this call does not.
    Refusal,
    /// Its method never changes the game.
    Query,
}

/// What a call ran in the reference. Many calls share one profile.
#[derive(Clone, Debug)]
pub struct Profile {
    /// What the call does.
    pub kind: Kind,
    /// The method's number. The constructor is 0.
    pub method: usize,
    /// The rules that refuse the call, in the order in which the reference checks them.
    pub reasons: Vec<Rule>,
    /// The rules that the call carries out.
    pub effects: Vec<Rule>,
    /// Each branch that the call took, as the rule that it belongs to and a number of its own.
    pub branches: Vec<(Rule, u32)>,
}

/// Calls that are alike: of one kind and method, and refused for the same first reason.
pub type Class = (Kind, usize, Option<Rule>);

/// One call of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The number by which a worker knows the method and its arguments.
    pub call: u32,
    /// What the reference answered.
    pub answer: Answer,
    /// An index in [`Suite::profiles`].
    pub profile: usize,
    /// The number of the position after the call. Before the constructor it is 0.
    pub position: u32,
    /// Bit 0 is set if the call would have gone differently one move earlier, and bit 1 if it would
    /// have two moves earlier.
    pub changes: u8,
}

impl Step {
    /// Whether the last move decided how this call goes.
    pub fn shows_last_move(self) -> bool {
        self.changes & 1 != 0
    }
}

/// Why some data is not a suite.
#[derive(Debug, Error)]
#[error("the suite is damaged: {0}")]
pub struct SuiteError(&'static str);

/// All that the exam knows of a game.
#[derive(Debug)]
pub struct Suite {
    rules: Vec<String>,
    profiles: Vec<Profile>,
    pub(super) games: Vec<Vec<Step>>,
    /// How many of the first games are core checks. The rest are the wider search.
    pub(super) core: usize,
    /// Every step, by the position before it and its call.
    steps: FxHashMap<(u32, u32), Step>,
}

impl Suite {
    /// Checks that the parts fit together. `rules` are the names of the labelled rules.
    pub fn new(
        mut rules: Vec<String>,
        profiles: Vec<Profile>,
        games: Vec<Vec<Step>>,
        core: usize,
    ) -> Result<Self, SuiteError> {
        for profile in &profiles {
            let owners = profile.branches.iter().map(|(rule, _)| rule);
            if owners.chain(&profile.reasons).chain(&profile.effects).any(|&n| n >= rules.len()) {
                return Err(SuiteError("a profile has an unknown rule"));
            }
        }
        let mut steps = FxHashMap::default();
        for game in &games {
            let mut position = 0;
            for (index, step) in game.iter().enumerate() {
                let profile =
                    profiles.get(step.profile).ok_or(SuiteError("a profile is missing"))?;
                if (profile.method == 0) != (index == 0) || step.call >> (3 * DIGIT_BITS) != 0 {
                    return Err(SuiteError("a game has an impossible call"));
                }
                steps.insert((position, step.call), *step);
                position = step.position;
            }
        }
        rules.extend(FREE_RULES.map(String::from));
        Ok(Self { rules, profiles, core: core.min(games.len()), games, steps })
    }

    pub(super) fn rules(&self) -> &[String] {
        &self.rules
    }

    pub(super) fn start(&self) -> Rule {
        self.rules.len() - 4
    }

    pub(super) fn no_side_effects(&self) -> Rule {
        self.start() + 1
    }

    pub(super) fn return_values(&self) -> Rule {
        self.start() + 2
    }

    pub(super) fn independent_boards(&self) -> Rule {
        self.start() + 3
    }

    pub(super) fn profile(&self, step: Step) -> &Profile {
        &self.profiles[step.profile]
    }

    pub(super) fn is_move(&self, step: Step) -> bool {
        self.profile(step).kind == Kind::Move
    }

    pub(super) fn class(&self, step: Step) -> Class {
        let profile = self.profile(step);
        (profile.kind, profile.method, profile.reasons.first().copied())
    }

    pub(super) fn all_steps(&self) -> impl Iterator<Item = Step> {
        self.games.iter().flatten().copied()
    }

    /// What a call does in a position, if any game has made it there.
    pub(super) fn look_up(&self, position: u32, call: u32) -> Option<Step> {
        self.steps.get(&(position, call)).copied()
    }

    /// The request for a step, on the game in `slot`.
    pub(super) fn request(&self, slot: i8, step: Step) -> Request {
        let digit = |place: u32| {
            i8::from_le_bytes([(step.call >> (place * DIGIT_BITS)).to_le_bytes()[0] & 127])
        };
        let is_new = self.profile(step).method == 0;
        let operation = if is_new { Operation::NewGame } else { Operation::CallGame };
        operation.on(slot, [digit(0), digit(1), digit(2), 0])
    }

    /// The moves among `steps`, and then the last step: the shortest way that they give to it.
    pub(super) fn keep_moves(&self, steps: &[Step]) -> Vec<Step> {
        let is_kept =
            |&(index, &step): &(usize, &Step)| index + 1 == steps.len() || self.is_move(step);
        steps.iter().enumerate().filter(is_kept).map(|(_, &step)| step).collect()
    }
}
