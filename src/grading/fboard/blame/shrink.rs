//! Shortens a failing script until no call can go.

use fastrand::Rng;

use super::diagnose::Experiments;
use crate::fboard::Position;
use crate::grading::fboard::model::call::{Action, BOARDS, Call, Script, script};
use crate::grading::fboard::model::oracle::{Mistake, Symptom};
use crate::grading::fboard::model::step::Step;
use crate::grading::fboard::scripts::routes::Routes;
use crate::grading::{Purpose, Subject};

/// A short script whose last call makes the same mistake as the last call of `best`.
pub fn shrink(
    experiments: &mut Experiments<impl Subject>,
    mut best: Script,
    mistake: &Mistake,
) -> Script {
    // Each try of a call that gets stuck or dies costs a process and a wait.
    let mut tries = if matches!(mistake.symptom, Symptom::Fatal(_)) { 12 } else { 3000 };
    let oracle = experiments.oracle;
    let mut improve = |best: &mut Script, shorter: Script| {
        let on_topic = oracle.follow(&shorter).last().is_some_and(|last| {
            last.call.method() == mistake.step.call.method()
                && last.builds() == mistake.step.builds()
        });
        if !on_topic || shorter.len() >= best.len() || tries == 0 || experiments.out_of_time {
            return false;
        }
        tries -= 1;
        let fails = experiments.repeats(&shorter, mistake, Purpose::Explain).is_some();
        if fails {
            *best = shorter;
        }
        fails
    };

    let edition = oracle.start.edition();
    if oracle.start == Position::start(edition) {
        let mut direct =
            script(Routes::of(edition).route(mistake.step.board.position, &mut Rng::with_seed(1)));
        direct.push(mistake.step.call.action.into());
        improve(&mut best, direct);
    }
    let mut size = best.len().next_power_of_two();
    while size > 0 {
        let length = best.len();
        let mut end = length - 1;
        while end > 0 {
            let steps: Vec<_> = oracle.follow(&best).collect();
            let cut = end.saturating_sub(size)..end;
            let kept = steps.iter().enumerate().filter(|(index, _)| !cut.contains(index));
            let shorter = coherent(oracle.start, kept.map(|(_, &step)| step));
            let stride = if improve(&mut best, shorter) || size > 4 { size } else { 1 };
            end = end.saturating_sub(stride).min(best.len() - 1);
        }
        // Single calls that went may have brought a detour of x together.
        size = if size == 1 && best.len() < length { 4 } else { size / 2 };
    }
    best
}

/// The calls of `steps`, less those that have lost their board or are no longer the legal moves
/// that they were.
fn coherent(start: Position, steps: impl Iterator<Item = Step>) -> Script {
    let mut boards = [None; BOARDS];
    let mut script = Script::new();
    for step in steps {
        let Call { board, action } = step.call;
        let slot = &mut boards[usize::from(board) % BOARDS];
        if slot.is_none() && action != Action::New {
            script.push(Call { board, action: Action::New });
        }
        let position = slot.get_or_insert(start);
        match action {
            Action::New => *position = start,
            Action::State => {}
            Action::Move(attempt) => match position.check(attempt) {
                Ok(legal) => *position = position.after(legal),
                Err(_) if step.builds() => continue,
                Err(_) => {}
            },
        }
        script.push(step.call);
    }
    script
}
