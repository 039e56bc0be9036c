//! Charges each mistake to the one rule that it breaks, and each fault only once.

use std::collections::BTreeMap;

use super::diagnose::{Cause, Evidence, Laboratory};
use super::referee::{Expected, Mistake, Referee, Rule, Symptom};
use super::script::{Action, Call, Method, Script};
use super::shrink::shrink;
use super::survey::Survey;
use crate::fboard::{Attempt, Position, Side};
use crate::grading::{Purpose, Subject};
use crate::square::Square;

/// A fault, and a short script that shows it.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The rule that it breaks.
    pub rule: Rule,
    /// The method to blame, which need not be the one that shows it.
    pub method: Method,
    /// How the last call goes wrong.
    pub symptom: Symptom,
    /// The calls.
    pub script: Vec<Call>,
    /// The correct position before the last call.
    pub position: Position,
    /// What the last call should do.
    pub expected: Expected,
}

/// A fault that the survey found.
pub struct Charge {
    pub rule: Rule,
    pub method: Method,
    pub script: Script,
}

/// The faults, and the rules whose mistakes could not be shown on a correct start.
pub fn verdict(
    lab: &mut Laboratory<impl Subject>,
    survey: &Survey,
    evidence: &[Evidence],
) -> (Vec<Fault>, Vec<Rule>) {
    let correct = Referee { start: Position::start(lab.referee.start.rules()), ..lab.referee };
    let (mut faults, mut unclear) = (Vec::new(), Vec::new());
    let mut file = |Charge { rule, method, script }, symptom: Option<Symptom>| {
        faults.extend(correct.follow(&script).last().map(|last| Fault {
            rule,
            method,
            symptom: symptom.unwrap_or(if last.builds() {
                Symptom::Refused
            } else {
                Symptom::Accepted
            }),
            position: last.board.position,
            expected: last.expected,
            script,
        }));
    };
    for charge in &survey.charges {
        file(Charge { script: charge.script.clone(), ..*charge }, None);
    }
    for ((rule, method, _), Evidence { mistake, cause, script }) in distinct(survey, evidence) {
        let repeatable =
            *cause != Cause::Chance && lab.repeats(script, mistake, Purpose::Explain).is_some();
        let script = if repeatable { shrink(lab, script.clone(), mistake) } else { script.clone() };
        let outline = |referee: Referee| {
            let outline = referee.follow(&script).map(|step| match step.expected {
                Expected::State(state) => (false, Some(state)),
                _ => (step.builds(), None),
            });
            outline.collect::<Vec<_>>()
        };
        if outline(correct) == outline(lab.referee) {
            file(Charge { rule, method, script }, Some(mistake.symptom));
        } else {
            unclear.push(rule);
        }
    }
    faults.sort_by_key(|fault| fault.rule);
    (faults, unclear)
}

/// A rule, a method and a symptom. A fault that shows only later has no symptom of its own.
type Identity = (Rule, Method, Option<Symptom>);

/// The shortest evidence for each fault, less all that another fault explains.
fn distinct<'a>(survey: &Survey, evidence: &'a [Evidence]) -> BTreeMap<Identity, &'a Evidence> {
    let by_route = || evidence.iter().filter(|it| it.cause == Cause::Route).map(|it| &it.mistake);
    // By side: whether it leaves a mark on squares that it has left.
    let stale =
        [[true, false], [false, true]].map(|only| by_route().any(|m| m.step.trail() == only));
    let on_stale_square = |mistake: &Mistake| {
        !matches!(mistake.symptom, Symptom::Value | Symptom::Raised(_) | Symptom::Fatal(_))
            && mistake.step.trail().into_iter().zip(stale).any(|(left, stale)| left && stale)
    };
    let after_frozen_piece = |it: &Evidence| {
        let moved = |call: &Call| matches!(call.method(), Method::Move(side) if survey.frozen[side as usize]);
        it.mistake.symptom != Symptom::Value && it.script[..it.script.len() - 1].iter().any(moved)
    };
    let known_otherwise = |mistake: &Mistake| {
        let (_, method, symptom) = mistake.signature();
        let same =
            |rule| evidence.iter().any(|it| it.mistake.signature() == (rule, method, symptom));
        mistake.step.overlap().is_some_and(same)
            || by_route().any(|other| {
                other.signature() == mistake.signature()
                    && other.step.trail() == mistake.step.trail()
            })
    };

    let mut faults: BTreeMap<Identity, &Evidence> = BTreeMap::new();
    for it in evidence.iter().filter(|it| !after_frozen_piece(it)) {
        let (rule, method, symptom) = it.mistake.signature();
        let trail = it.mistake.step.trail();
        let wrong_board = (Rule::BoardUpdates, Method::Move(culprit(&it.mistake)), None);
        let identity = match it.cause {
            Cause::Aftermath => continue,
            // Either side could be to blame, and one of them already is.
            Cause::Position | Cause::Route
                if trail == [true; 2] && on_stale_square(&it.mistake) =>
            {
                continue;
            }
            Cause::Position if on_stale_square(&it.mistake) => wrong_board,
            Cause::Position if known_otherwise(&it.mistake) => continue,
            Cause::Position | Cause::Chance => (rule, method, Some(symptom)),
            Cause::Route => wrong_board,
            Cause::SideEffect(method) => (Rule::NoSideEffects, method, None),
            Cause::OtherBoard => (Rule::Independent, Method::New, None),
        };
        let rank = |it: &Evidence| (it.cause == Cause::Chance, it.script.len());
        let best = faults.entry(identity).or_insert(it);
        if rank(it) < rank(best) {
            *best = it;
        }
    }
    // What the survey charged is not charged again.
    faults.retain(|&(rule, method, _), _| {
        !survey.charges.iter().any(|charge| (charge.rule, charge.method) == (rule, method))
    });
    faults
}

/// The side whose earlier move most likely left the board wrong.
fn culprit(mistake: &Mistake) -> Side {
    let position = mistake.step.board.position;
    match (mistake.step.trail(), mistake.step.call.action) {
        ([true, _], _) => Side::X,
        ([_, true], _) => Side::O,
        (_, Action::Move(attempt @ (Attempt::X(to) | Attempt::O(_, to)))) => {
            Square::new(to).and_then(|to| position.side_at(to)).unwrap_or(attempt.side())
        }
        _ => Side::O,
    }
}
