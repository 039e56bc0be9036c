//! Keeps each fault once, with its best example.

use std::collections::BTreeMap;

use super::{Example, Grid, Replayer, SnapshotReader};
use crate::grading::fboard::model::{Expected, Method, Rule, RuleSet, Step, follow, requests};
use crate::grading::outcome::{Diagram, Fault};
use crate::grading::{Fatal, Subject};

/// What is wrong with a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Symptom {
    /// It does not make a legal move.
    Refused,
    /// It makes an illegal move.
    Accepted,
    /// It answers True to a legal move, and changes nothing.
    NotMade,
    /// It leaves the board wrong.
    Damage,
    /// It announces a win that has not happened.
    EarlyWin,
    /// It does not announce a win that has.
    MissedWin,
    /// It makes a legal move, and answers something other than True.
    MovedUnreported,
    /// It gives a wrong value, and makes no move.
    Value,
    /// It raises an exception, which has this digest.
    Raised(u32),
    /// It makes a legal move, and then raises one.
    RaisedAfterMove(u32),
    /// It takes its process down.
    Fatal(Fatal),
}

impl Symptom {
    /// Whether it is a later call that gives the wrong answer.
    pub(crate) fn is_delayed(self) -> bool {
        matches!(self, Self::NotMade | Self::Damage)
    }

    /// Whether the call gave no answer at all.
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Raised(_) | Self::RaisedAfterMove(_) | Self::Fatal(_))
    }
}

/// What a mistake is put down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Charge {
    pub rule: Rule,
    pub method: Method,
    pub symptom: Symptom,
    /// The other rules that would explain it. It stands only if none of them has a fault.
    pub unless: RuleSet,
}

impl Charge {
    pub fn new(rule: Rule, method: Method, symptom: Symptom) -> Self {
        Self { rule, method, symptom, unless: RuleSet::EMPTY }
    }

    pub fn unless(self, other: Rule) -> Self {
        Self { unless: self.unless.with(other), ..self }
    }
}

/// The charges so far. Each has the example that was confirmed, and the best one.
#[derive(Default)]
pub struct Charges(BTreeMap<Charge, [Example; 2]>);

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

    /// The first example of a charge must have been confirmed.
    pub fn add(&mut self, charge: Charge, example: Example) {
        let [_, best] = self.0.entry(charge).or_insert_with(|| [example.clone(), example.clone()]);
        if example.rank() < best.rank() {
            *best = example;
        }
    }

    /// Whether a plainer fault accounts for this one.
    ///
    /// `move_x(8, 0)` is accepted: if `move_x(2, 3)` is too, the test of the shape is what is
    /// missing. `move_x(8, 0)` raises: if `move_x(1, 4)` raises on the same line, so does any move.
    pub fn explains(&self, charge: Charge, example: &Example) -> bool {
        self.0.iter().any(|(other, [_, its_example])| {
            let is_same_method = other.method == charge.method;
            let is_named = charge.unless.contains(other.rule)
                && other.unless.len() < charge.unless.len()
                && (is_same_method
                    || matches!(other.rule, Rule::Wins(_))
                    || other.method == Method::State);
            let is_same_failure = match charge.symptom {
                Symptom::Raised(_) | Symptom::RaisedAfterMove(_) => other.symptom == charge.symptom,
                Symptom::Fatal(_) => other.symptom == charge.symptom && is_same_method,
                _ => false,
            };
            is_named || is_same_failure && its_example.simplicity() > example.simplicity()
        })
    }

    /// The faults, in the order of their rules.
    pub fn build_faults<S: Subject>(
        &self,
        replayer: &mut Replayer<S>,
        reader: &SnapshotReader,
    ) -> Vec<Fault<S::CallResult>> {
        let mut distinct = BTreeMap::new();
        for (&charge, examples) in &self.0 {
            let Charge { rule, method, symptom, unless } = charge;
            // One crash is one fault whoever calls the test for a win, and a method has one way of
            // answering.
            let identity = match symptom {
                Symptom::RaisedAfterMove(_) => (rule, None, symptom),
                Symptom::MovedUnreported => (rule, Some(method), Symptom::Value),
                _ => (rule, Some(method), symptom),
            };
            if !self.explains(charge, &examples[1]) {
                let alike: &mut Vec<_> = distinct.entry(identity).or_default();
                alike.push(((symptom, unless.len(), examples[1].rank()), charge, examples));
            }
        }
        let best = distinct
            .into_values()
            .filter_map(|alike| alike.into_iter().min_by_key(|candidate| candidate.0));
        let fault = |(_, charge, [confirmed, best]): (_, Charge, &[Example; 2])| {
            let short = best.shorten(replayer, reader);
            let is_confirmed = short.script == confirmed.script || short.is_confirmed(replayer);
            let example = if is_confirmed { short } else { confirmed.clone() };
            let result = replayer.confirm(&example.script).result.clone();
            describe(charge, &example, result)
        };
        best.map(fault).collect()
    }
}

fn describe<R>(charge: Charge, example: &Example, result: R) -> Fault<R> {
    let (step, blamed) = (example.mistake.step, example.find_blamed_call(charge));
    let ends = follow(example.start, &example.script).nth(blamed).and_then(Step::ends);
    // Damage is visible before the last call, and a wrong move after it.
    let is_before = charge.symptom.is_delayed();
    let right = if is_before { step.board } else { step.board_after() };
    let actual =
        example.mistake.grids.map(|[before, after]| if is_before { before } else { after });
    Fault {
        rules: vec![charge.rule.name().into()],
        classes: vec![Method::New.name()],
        method: charge.method.name(),
        symptom: match charge.symptom {
            Symptom::Fatal(how) => how.into(),
            other => other.into(),
        },
        script: requests(&example.script).collect(),
        blamed,
        expected: Some(step.expected.answer()),
        result,
        refusal: if let Expected::Refusal(why) = step.expected { Some(why.into()) } else { None },
        is_testable: example.is_testable(),
        affected_calls: None,
        diagram: Some(Diagram {
            actual: actual.map(Grid::list_marks),
            expected: Grid::from(right.position).list_marks(),
            moved: ends.into_iter().flatten().collect(),
        }),
    }
}
