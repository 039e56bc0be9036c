//! Has the engine find the faults, and adds what `FBoard`'s messages and drawings need.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{BoardMethod, Call, Expected, ModelStep, Rule, Script, follow};
use super::oracle::BoardOracle;
use super::reading::{Deed, Grid, Reading, Readings, Translator};
use super::search::Survey;
use crate::fboard::{Position, State};
use crate::grading::outcome::{Diagram, Examples, Fault, Outcome, Requests};
use crate::grading::{Answer, Runner, Subject, engine};

/// What the engine has found.
#[derive(Default)]
pub struct Findings<R> {
    /// In the order of their rules.
    pub faults: Vec<Fault<R>>,
    pub flaky: Vec<String>,
    pub blockers: BTreeMap<String, String>,
}

pub fn judge_survey<S: Subject>(
    runner: &mut Runner<S>,
    survey: &mut Survey,
) -> Findings<S::CallResult> {
    let mut findings = find_faults(runner, &mut survey.readings, &survey.scripts);
    // Some answer has been wrong, so a class in which the engine finds nothing is flaky.
    if findings.faults.is_empty() && findings.flaky.is_empty() {
        let rules: BTreeSet<_> = survey.wrong_answers.iter().map(|it| it.rule).collect();
        findings.flaky = rules.into_iter().map(|rule| rule.name().into()).collect();
    }
    findings
}

pub fn find_faults<S: Subject>(
    runner: &mut Runner<S>,
    readings: &mut Readings,
    scripts: &[Script],
) -> Findings<S::CallResult> {
    let oracle = BoardOracle::new(readings.start, scripts);
    let Outcome { faults, flaky, blockers, .. } =
        engine::examine(&mut Translator::new(runner, readings), &oracle, &[]);
    let mut faults: Vec<_> = faults.into_iter().filter_map(|it| describe(readings, it)).collect();
    // A wrong answer says more about a missing check than the exception that may follow from it.
    faults.sort_by_cached_key(|it| {
        let script = decode(&it.script);
        (
            Rule::named(&it.rules[0]),
            script[it.blamed].method(),
            it.symptom == "raised",
            script.len(),
        )
    });
    // Two faults that would have the same message are one.
    let mut messages = BTreeSet::new();
    faults.retain(|it| {
        let last = readings.recall(&decode(&it.script)).pop().map(|it| it.answer);
        let detail = last.filter(|&answer| match it.symptom {
            "raised" | "raised_after_move" => true,
            symptom => symptom == "value" && answer == Answer::Bool(true),
        });
        messages.insert((it.rules.clone(), it.method, it.symptom, detail))
    });
    Findings { faults, flaky, blockers }
}

fn decode(requests: &Requests) -> Script {
    requests.0.iter().copied().filter_map(Call::decode).collect()
}

fn describe<R>(readings: &Readings, fault: Fault<R>) -> Option<Fault<R>> {
    let script = decode(&fault.script);
    let (calls, rule) = (readings.recall(&script), Rule::named(&fault.rules[0])?);
    let last = calls.last()?;
    // If the state is wrong about a win, or from the start, then the message is about that call.
    let is_about_state = last.step.call.method() == BoardMethod::State
        && (matches!(rule, Rule::Wins(_)) || calls.len() == 2 && last.deed == Deed::Right);
    let blamed = if is_about_state { calls.len() - 1 } else { fault.blamed };
    let culprit = calls.get(blamed)?;
    let (method, symptom) = match rule {
        Rule::Independent => (BoardMethod::New, "damage"),
        Rule::Moves(_) if blamed + 1 < calls.len() && culprit.step.changes_state() => {
            (culprit.step.call.method(), "not_made")
        }
        _ if blamed + 1 < calls.len() => (culprit.step.call.method(), "damage"),
        _ => (last.step.call.method(), name_symptom(last, rule)),
    };
    // Draw the board before the last call if an earlier call damaged it. Otherwise draw the board
    // after the last call, where the wrong move can be seen.
    let is_before = matches!(symptom, "damage" | "not_made");
    let right = if is_before { last.step.board } else { last.step.board_after() };
    let actual = last.grids.map(|[before, after]| if is_before { before } else { after });
    let refusal = if let Expected::Refusal(why) = last.step.expected { Some(why) } else { None };
    Some(Fault {
        // The assignment says which rule each call tests, so no fault names other candidates.
        also_fits: Vec::new(),
        classes: vec![BoardMethod::New.name()],
        method: method.name(),
        symptom,
        blamed,
        refusal: refusal.map(Into::into),
        is_testable: is_testable(readings.start, &script, last),
        diagram: Some(Diagram {
            actual: actual.map(Grid::list_marks),
            expected: Grid::from(right.position).list_marks(),
            moved: culprit.step.ends().into_iter().flatten().collect(),
        }),
        data: None,
        examples: Examples::default(),
        ..fault
    })
}

/// What is wrong with a call that is itself to blame, in the words of `fboard/messages.py`.
fn name_symptom(call: &Reading, rule: Rule) -> &'static str {
    match (call.step.expected, call.meaning, call.deed) {
        (_, Answer::Fatal(how), _) => how.into(),
        (Expected::Move(_), Answer::Raised(_), Deed::Right) => "raised_after_move",
        (_, Answer::Raised(_), _) => "raised",
        (Expected::Move(_), _, Deed::Wrong) => "refused",
        (Expected::Move(_), ..) => "moved_unreported",
        (Expected::Refusal(_), _, Deed::Wrong) => "accepted",
        (Expected::State(State::Unfinished), ..) if matches!(rule, Rule::Wins(_)) => "early_win",
        (Expected::State(_), _, Deed::Wrong) => "missed_win",
        _ => "value",
    }
}

/// Whether the last answer is wrong, also when judged from the edition's own start. That matters if
/// the student's boards start elsewhere.
fn is_testable(start: Position, script: &[Call], last: &Reading) -> bool {
    let is_alike = |right: ModelStep| right.expected.answer() == last.step.expected.answer();
    follow(Position::start(start.edition()), script).last().is_some_and(is_alike)
        && !last.step.is_right(last.answer)
}
