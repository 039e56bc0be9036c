//! Charges each mistake to the one rule that it breaks, and each fault only once.

use std::collections::BTreeMap;

use super::diagnose::{Cause, Evidence, Experiments};
use super::shrink::shrink;
use super::survey::{Charge, Survey};
use crate::fboard::{Attempt, Position, Side};
use crate::grading::fboard::model::call::{Action, Call, Method};
use crate::grading::fboard::model::oracle::{Mistake, Oracle, Symptom};
use crate::grading::fboard::model::rule::Rule;
use crate::grading::fboard::model::step::Expected;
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

/// The faults, and the rules whose mistakes could not be shown on a correct start.
pub fn verdict(
    experiments: &mut Experiments<impl Subject>,
    survey: &Survey,
    evidence: &[Evidence],
) -> (Vec<Fault>, Vec<Rule>) {
    let correct =
        Oracle { start: Position::start(experiments.oracle.start.edition()), ..experiments.oracle };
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
        let repeatable = *cause != Cause::Chance
            && experiments.repeats(script, mistake, Purpose::Explain).is_some();
        let script =
            if repeatable { shrink(experiments, script.clone(), mistake) } else { script.clone() };
        let outline = |oracle: Oracle| {
            let outline = oracle.follow(&script).map(|step| match step.expected {
                Expected::State(state) => (false, Some(state)),
                _ => (step.builds(), None),
            });
            outline.collect::<Vec<_>>()
        };
        if outline(correct) == outline(experiments.oracle) {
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

/// What the evidence as a whole says about moves that leave the board wrong. Such a fault shows
/// under almost any rule, and must be charged only once.
struct Damage {
    /// By side: whether squares that it has left still count as taken.
    stale: [bool; 2],
    /// By side: whether its pieces do not arrive where they should.
    astray: [bool; 2],
}

impl Damage {
    fn of(survey: &Survey, evidence: &[Evidence]) -> Self {
        let by = |cause| evidence.iter().filter(move |it| it.cause == cause).map(|it| &it.mistake);
        // Whether a trail is more than a coincidence: the same never happens away from one.
        let needs_trail = |mistake: &Mistake, cause| {
            let alike = |other: &&Mistake| other.signature() == mistake.signature();
            by(cause).filter(alike).all(|other| other.step.trail() != [false; 2])
        };
        let stale = [[true, false], [false, true]].map(|trail| {
            let on_trail = |cause| {
                by(cause).filter(move |it| it.step.trail() == trail && needs_trail(it, cause))
            };
            // A starting square is left on every route, so there no other route can tell.
            let plain_refusal =
                |it: &Mistake| matches!(it.signature(), (Rule::Moves(_), _, Symptom::Refused));
            on_trail(Cause::Route).next().is_some() || on_trail(Cause::Position).any(plain_refusal)
        });
        let astray = Side::BOTH.map(|side| {
            let blames = |it: &Mistake| it.step.trail() == [false; 2] && misplaced(it) == side;
            survey.frozen[side as usize] || by(Cause::Route).any(blames)
        });
        Self { stale, astray }
    }

    /// The side whose stale square explains `mistake`, if any.
    fn stale_side(&self, mistake: &Mistake) -> Option<Side> {
        let explains =
            |&side: &Side| self.stale[side as usize] && mistake.step.trail()[side as usize];
        Side::BOTH.into_iter().find(explains).filter(|_| mistake.symptom.is_misjudgement())
    }

    fn follows_stray_move(&self, it: &Evidence) -> bool {
        let strays =
            |call: &Call| matches!(call.method(), Method::Move(side) if self.astray[side as usize]);
        let depends_on_pieces = matches!(
            it.mistake.rule,
            Rule::Moves(_) | Rule::Wins(_) | Rule::Occupied | Rule::OwnPiece
        );
        depends_on_pieces
            && it.mistake.symptom.is_misjudgement()
            && it.script.iter().rev().skip(1).any(strays)
    }
}

/// The shortest evidence for each fault, less all that another fault explains.
fn distinct<'a>(survey: &Survey, evidence: &'a [Evidence]) -> BTreeMap<Identity, &'a Evidence> {
    let damage = Damage::of(survey, evidence);
    let mut faults: BTreeMap<Identity, &Evidence> = BTreeMap::new();
    for it in evidence {
        let ((rule, method, symptom), step) = (it.mistake.signature(), it.mistake.step);
        let also_breaks =
            |rule| evidence.iter().any(|it| it.mistake.signature() == (rule, method, symptom));
        let is_trap_test = step.builds()
            && evidence.iter().any(|other| {
                other.cause == Cause::PlaceOfX
                    && other.mistake.signature() == it.mistake.signature()
            });
        let stale_side = damage.stale_side(&it.mistake);
        let culprit = stale_side.unwrap_or_else(|| misplaced(&it.mistake));
        let wrong_board = (Rule::BoardUpdates, Method::Move(culprit), None);
        let identity = match it.cause {
            Cause::Aftermath => continue,
            // Shared data is what made it seem a matter of chance.
            Cause::Chance if evidence.iter().any(|it| it.cause == Cause::OtherBoard) => continue,
            Cause::Position if is_trap_test => continue,
            Cause::Position if stale_side.is_some() => wrong_board,
            Cause::Position
                if damage.follows_stray_move(it)
                    || step.overlaps().into_iter().flatten().any(also_breaks) =>
            {
                continue;
            }
            Cause::Position | Cause::Chance => (rule, method, Some(symptom)),
            Cause::Route => wrong_board,
            Cause::PlaceOfX => (Rule::Wins(Side::O), method, Some(symptom)),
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

/// The side whose piece was most likely not where it should be.
fn misplaced(mistake: &Mistake) -> Side {
    let Action::Move(attempt @ (Attempt::X(to) | Attempt::O(_, to))) = mistake.step.call.action
    else {
        return Side::O;
    };
    let blocker = Square::new(to).and_then(|to| mistake.step.board.position.side_at(to));
    blocker.filter(|_| mistake.rule == Rule::Occupied).unwrap_or(attempt.side())
}
