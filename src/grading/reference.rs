//! The oracle for a game that has a reference solution: the games that the reference has played.

use rustc_hash::FxHashMap;
use thiserror::Error;

use super::engine::{CallKind, Effect, Oracle, Outline, Profile, Step};
use super::{Operation, Request};

/// A request holds a call's number as three digits of so many bits.
const DIGIT_BITS: u32 = 7;

/// Why some data is not a suite.
#[derive(Debug, Error)]
#[error("the suite is damaged: {0}")]
pub struct SuiteError(pub &'static str);

/// All that the grader knows of such a game.
#[derive(Debug)]
pub struct SuiteOracle {
    outline: Outline,
    profiles: Vec<Profile>,
    games: Vec<Vec<Step>>,
    /// Every step, by the position before it and its call.
    steps: FxHashMap<(u32, u32), Step>,
    effects: FxHashMap<(u32, u32), Effect>,
}

impl SuiteOracle {
    /// Checks that the parts fit together. `effects` are by a move's position and call.
    pub fn new(
        mut outline: Outline,
        profiles: Vec<Profile>,
        games: Vec<Vec<Step>>,
        effects: FxHashMap<(u32, u32), Effect>,
    ) -> Result<Self, SuiteError> {
        let labelled = profiles.iter().flat_map(|it| it.reasons.iter().chain(&it.effects));
        let written = effects.values().flat_map(|it| &it.written).map(|(rule, _)| rule);
        let listed = outline.printing_rules.iter().chain(&outline.returning_rules);
        if labelled.chain(written).chain(listed).any(|&rule| rule >= outline.rules.len()) {
            return Err(SuiteError("it names an unknown rule"));
        }
        let mut steps = FxHashMap::default();
        for game in &games {
            let mut position = 0;
            for (index, step) in game.iter().enumerate() {
                let profile =
                    profiles.get(step.profile).ok_or(SuiteError("a profile is missing"))?;
                let is_a_move = profile.kind == CallKind::Move;
                let first = steps.entry((position, step.call)).or_insert(*step);
                if (profile.method == 0) != (index == 0)
                    || step.question >> (3 * DIGIT_BITS) != 0
                    || (step.position != position) != is_a_move
                    || step.position != first.position
                {
                    return Err(SuiteError("a game has an impossible call"));
                }
                position = step.position;
            }
        }
        outline.core_games = outline.core_games.min(games.len());
        outline.setup_moves = outline.setup_moves.min(steps.len());
        Ok(Self { outline, profiles, games, steps, effects })
    }
}

impl Oracle for SuiteOracle {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn games(&self) -> &[Vec<Step>] {
        &self.games
    }

    fn profile(&self, step: Step) -> &Profile {
        &self.profiles[step.profile]
    }

    fn look_up(&self, position: u32, call: u32) -> Option<Step> {
        self.steps.get(&(position, call)).copied()
    }

    fn effect(&self, position: u32, call: u32) -> Option<&Effect> {
        self.effects.get(&(position, call))
    }

    fn request(&self, slot: i8, step: Step) -> Request {
        let digit = |place: u32| {
            i8::from_le_bytes([(step.question >> (place * DIGIT_BITS)).to_le_bytes()[0] & 127])
        };
        let is_new = self.profile(step).method == 0;
        let operation = if is_new { Operation::NewGame } else { Operation::CallGame };
        operation.on(slot, [digit(0), digit(1), digit(2), 0])
    }
}
