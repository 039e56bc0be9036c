//! Collects the faults, without duplicates, and keeps the best script that shows each fault.

use std::collections::BTreeMap;

use super::{Example, Grid, Mistake, SnapshotReader};
use crate::grading::fboard::model::{
    BoardMethod, Expected, ModelStep, Rule, RuleSet, follow, write,
};
use crate::grading::outcome::{Diagram, Examples, Fault};
use crate::grading::{Fatal, Runner, Subject};

/// What is wrong with a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Symptom {
    /// The method refuses a legal move.
    Refused,
    /// The method makes an illegal move.
    Accepted,
    /// The method returns True for a legal move, but does not change the board.
    NotMade,
    /// The method leaves wrong data on the board.
    Damage,
    /// The method reports a win although the game is not over.
    EarlyWin,
    /// The method fails to report a win.
    MissedWin,
    /// The method makes a legal move, but returns something other than True.
    MovedUnreported,
    /// The method returns a wrong value, and makes no move.
    Value,
    /// The method returns True for an illegal move, but makes no move. This is a separate fault
    /// from other wrong values, because a caller is told the opposite of what happened.
    #[strum(serialize = "value")]
    FalseSuccess,
    /// The method raises an exception. The number is the exception's hash.
    Raised(u32),
    /// The method makes a legal move, and then raises an exception with this hash.
    RaisedAfterMove(u32),
    /// The method kills the worker.
    Fatal(Fatal),
}

impl Symptom {
    /// Whether the faulty call itself answers correctly, and the wrong answer comes from a later
    /// call.
    pub(crate) fn is_delayed(self) -> bool {
        matches!(self, Self::NotMade | Self::Damage)
    }

    /// Whether the call raised an exception or killed the worker, instead of returning.
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Raised(_) | Self::RaisedAfterMove(_) | Self::Fatal(_))
    }
}

/// What a mistake is charged to: a rule, a method and a symptom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Charge {
    pub rule: Rule,
    pub method: BoardMethod,
    pub symptom: Symptom,
    /// Other rules whose faults could also cause this mistake. The charge is reported only if none
    /// of those rules has a fault.
    pub unless: RuleSet,
}

impl Charge {
    pub fn new(rule: Rule, method: BoardMethod, symptom: Symptom) -> Self {
        Self { rule, method, symptom, unless: RuleSet::EMPTY }
    }

    pub fn unless(self, other: Rule) -> Self {
        Self { unless: self.unless.with(other), ..self }
    }
}

/// The faults found so far. Each charge has a few example scripts, and the first was confirmed.
#[derive(Default)]
pub struct Charges(BTreeMap<Charge, Vec<Example>>);

impl Charges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, charge: Charge) -> bool {
        self.0.contains_key(&charge)
    }

    pub fn any(&self, test: impl Fn(&Charge) -> bool) -> bool {
        self.0.keys().any(test)
    }

    pub fn retain(&mut self, test: impl Fn(&Charge) -> bool) {
        self.0.retain(|charge, _| test(charge));
    }

    /// Records an example script for a charge. The caller must have confirmed the example if the
    /// charge is new.
    pub fn add(&mut self, charge: Charge, example: Example) {
        self.0.entry(charge).or_default().push(example);
    }

    /// Whether a more basic fault that is already recorded explains this mistake, so that the
    /// mistake should not be reported separately.
    ///
    /// Say `move_x(8, 0)` is accepted. If `move_x(2, 3)` is accepted too, the real fault is a
    /// missing check for a diagonal step. Or say `move_x(8, 0)` raises an exception. If the legal
    /// `move_x(1, 4)` raises on the same line, the real fault is that every move raises.
    pub fn explains(&self, charge: Charge, example: &Example) -> bool {
        self.0.iter().any(|(other, its_examples)| {
            let is_same_method = other.method == charge.method;
            let is_named = charge.unless.contains(other.rule)
                && other.unless.len() < charge.unless.len()
                && (is_same_method
                    || matches!(other.rule, Rule::Wins(_))
                    || other.rule == Rule::BoardUpdates && !charge.symptom.is_delayed()
                    || other.method == BoardMethod::State);
            let is_same_failure = match charge.symptom {
                // The test for a win may also run after a refused move. But an off-board index can
                // crash a helper on the same line as that test does.
                Symptom::Raised(digest) if other.symptom == Symptom::RaisedAfterMove(digest) => {
                    example.mistake.step.is_on_board()
                }
                Symptom::Raised(_) | Symptom::RaisedAfterMove(_) => other.symptom == charge.symptom,
                Symptom::Fatal(_) => other.symptom == charge.symptom && is_same_method,
                _ => false,
            };
            let is_simpler = |its: &Example| its.simplicity() > example.simplicity();
            let its_best = || its_examples.iter().min_by_key(|its| its.rank());
            is_named || is_same_failure && its_best().is_some_and(is_simpler)
        })
    }

    /// Whether a different fault could also make this example go wrong. The script
    /// might then still fail after the fault under `charge` is fixed.
    ///
    /// ```text
    /// fb.move_x(1, 4)    True, but the grid keeps an x on (0, 3)
    /// fb.move_x(0, 3)    False: a poor example if x can never move backwards anyway
    /// ```
    fn is_ambiguous(&self, charge: Charge, example: &Example) -> bool {
        let Mistake { step, apparent, .. } = example.mistake;
        self.any(|other| {
            if (other.rule, other.symptom) == (Rule::NoTurns, Symptom::Refused) {
                return other.rule != charge.rule && !example.takes_turns();
            }
            let spoils_answer = match other.symptom {
                Symptom::MovedUnreported => step.changes_state(),
                Symptom::Value | Symptom::FalseSuccess => !step.changes_state(),
                symptom => (other.rule, symptom) == (apparent.rule, apparent.symptom),
            };
            other.rule != charge.rule && other.method == apparent.method && spoils_answer
        })
    }

    /// Builds the faults to report, sorted by rule, each with a shrunk and confirmed script.
    pub fn build_faults<S: Subject>(
        &self,
        runner: &mut Runner<S>,
        reader: &SnapshotReader,
    ) -> Vec<Fault<S::CallResult>> {
        let mut distinct = BTreeMap::new();
        for (&charge, examples) in &self.0 {
            let Charge { rule, method, symptom, unless } = charge;
            // Merge duplicates. An exception in the check for a win is one fault, whether `move_x`
            // or `move_o` ran the check. The wrong values that one method returns in place of
            // True and False are also one fault.
            let identity = match symptom {
                Symptom::RaisedAfterMove(_) => (rule, None, symptom),
                Symptom::MovedUnreported => (rule, Some(method), Symptom::Value),
                _ => (rule, Some(method), symptom),
            };
            let Some(confirmed) = examples.first() else { continue };
            for example in examples.iter().filter(|example| !self.explains(charge, example)) {
                let (is_untestable, length) = example.rank();
                let is_ambiguous = self.is_ambiguous(charge, example);
                let rank = (symptom, unless.len(), is_untestable, is_ambiguous, length);
                let alike: &mut Vec<_> = distinct.entry(identity).or_default();
                alike.push((rank, charge, [confirmed, example]));
            }
        }
        let best = distinct
            .into_values()
            .filter_map(|alike| alike.into_iter().min_by_key(|candidate| candidate.0));
        let fault = |(_, charge, [confirmed, best]): (_, Charge, [&Example; 2])| {
            let short = best.shorten(runner, reader, |each| self.is_ambiguous(charge, each));
            let is_confirmed = short.script == confirmed.script || short.is_confirmed(runner);
            let example = if is_confirmed { short } else { confirmed.clone() };
            let result = runner.confirm(&write(&example.script)).result.clone();
            describe(charge, &example, result)
        };
        best.map(fault).collect()
    }
}

fn describe<R>(charge: Charge, example: &Example, result: R) -> Fault<R> {
    let (step, blamed) = (example.mistake.step, example.find_blamed_call(charge));
    let ends = follow(example.start, &example.script).nth(blamed).and_then(ModelStep::ends);
    // Draw the board before the last call if an earlier call damaged it. Otherwise draw the board
    // after the last call, where the wrong move can be seen.
    let is_before = charge.symptom.is_delayed();
    let right = if is_before { step.board } else { step.board_after() };
    let actual =
        example.mistake.grids.map(|[before, after]| if is_before { before } else { after });
    Fault {
        also_fits: Vec::new(),
        rules: vec![charge.rule.name().into()],
        classes: vec![BoardMethod::New.name()],
        method: charge.method.name(),
        symptom: match charge.symptom {
            Symptom::Fatal(how) => how.into(),
            other => other.into(),
        },
        script: write(&example.script),
        blamed,
        expected: Some(step.expected.answer()),
        result,
        refusal: if let Expected::Refusal(why) = step.expected { Some(why.into()) } else { None },
        is_testable: example.is_testable(),
        affected_calls: None,
        data: None,
        examples: Examples::default(),
        diagram: Some(Diagram {
            actual: actual.map(Grid::list_marks),
            expected: Grid::from(right.position).list_marks(),
            moved: ends.into_iter().flatten().collect(),
        }),
    }
}
