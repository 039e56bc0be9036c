//! Groups the causes of wrong answers into faults, and gives each fault its rule.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::causes::{Cause, Causes, Mistake, OUTNUMBERED, Symptom};
use super::doubts::Doubts;
use super::game::{Game, Rules, type_of};
use super::judges::{Judges, Opinion};
use super::observe::Observations;
use super::oracle::{CallKind, RuleId, Step};
use crate::grading::Answer;

/// How many of a call's last lines say where it ended.
const ENDING: usize = 3;

/// One fault: a rule, and the wrong answers that it accounts for.
pub struct Verdict {
    pub rule: RuleId,
    /// The other rules that the evidence leaves open. Empty if the rule is charged outright.
    pub also_fits: Rules,
    /// The shortest first.
    pub mistakes: Vec<Mistake>,
    pub doubts: Doubts,
    /// The rules that every one of the mistakes could be put down to.
    possible: Rules,
}

struct Case {
    mistake: Mistake,
    opinion: Opinion,
}

/// Gives each group of mistakes its likeliest rule, and then drops the groups that others explain.
pub fn decide(
    game: &Game,
    seen: &Observations,
    causes: &Causes,
    judges: &Judges,
    mistakes: &[Mistake],
) -> Vec<Verdict> {
    let (mut open, mut verdicts) = (hear(game, judges, mistakes), Vec::new());
    while let Some(rule) = choose_rule(game, judges, &open) {
        // A case that fits several rules goes with a plainer one like it.
        let plain = open.iter().filter(|case| case.opinion.likeliest == [rule].into());
        let plain: Vec<_> = plain.map(|case| case.mistake.cause).collect();
        let is_own = |Case { mistake: Mistake { cause, .. }, opinion }: &Case| {
            let is_like = |&other: &Cause| {
                game.profile(other.step).method == game.profile(cause.step).method
                    && could_explain(game, other, *cause)
            };
            opinion.likeliest.contains(&rule) && (plain.is_empty() || plain.iter().any(is_like))
        };
        let mut own: Vec<_>;
        (own, open) = open.into_iter().partition(is_own);
        own.sort_by_key(|Case { mistake, opinion }| {
            let reasons = game.profile(mistake.cause.step).reasons.len();
            (opinion.likeliest.len(), reasons > 1, game.depth(mistake.node), reasons)
        });
        let is_same_bug = |pair: [&Mistake; 2]| {
            if game.is_exact { go_wrong_alike(game, pair) } else { share_code(game, judges, pair) }
        };
        for cases in split_into_bugs(own, is_same_bug) {
            let is_outright = |it: &Case| it.opinion.is_agreed && it.opinion.likeliest.len() == 1;
            let all_possible = cases.iter().map(|case| case.opinion.possible.clone());
            let possible =
                all_possible.reduce(|first, second| &first & &second).unwrap_or_default();
            let mut also_fits = possible.clone();
            also_fits.retain(|&other| other != rule && !cases.iter().any(is_outright));
            let mistakes: Vec<_> = cases.iter().map(|case| case.mistake).collect();
            let doubts = Doubts::of_mistakes(game, seen, causes, &mistakes);
            verdicts.push(Verdict { rule, also_fits, mistakes, doubts, possible });
        }
    }
    merge(game, causes, judges, verdicts)
}

/// Gives the mistakes of each fault that the others explain to those, so that one bug is charged
/// once. Of two that explain each other, the one that is nearer to the start stays.
fn merge(
    game: &Game,
    causes: &Causes,
    judges: &Judges,
    mut verdicts: Vec<Verdict>,
) -> Vec<Verdict> {
    let rank =
        |cause: Cause| (game.depth(cause.node), game.profile(cause.step).kind != CallKind::Query);
    verdicts.sort_by_key(|it| it.mistakes.iter().map(|it| rank(it.cause)).min());
    for index in (0..verdicts.len()).rev() {
        let verdict = verdicts.remove(index);
        let find_explanation = |mistake: &Mistake| {
            verdicts
                .iter()
                .position(|it| explains(game, causes, judges, it, &verdict, mistake.cause))
        };
        match verdict.mistakes.iter().map(find_explanation).collect::<Option<Vec<_>>>() {
            Some(owners) => {
                for (owner, mistake) in owners.into_iter().zip(verdict.mistakes) {
                    verdicts[owner].mistakes.push(mistake);
                }
            }
            None => verdicts.insert(index, verdict),
        }
    }
    for index in 0..verdicts.len() {
        let clearest = find_clearest_mistake(game, &verdicts, index);
        verdicts[index].mistakes.swap(0, clearest.unwrap_or(0));
    }
    verdicts
}

/// A script should show its own fault, and go on failing once the others are fixed. It should also
/// pass once its own is. So damage is not shown by an illegal call under a rule that also lets calls
/// through where no damage is known: that may be a second bug.
fn find_clearest_mistake(game: &Game, verdicts: &[Verdict], index: usize) -> Option<usize> {
    let all = verdicts.iter().flat_map(|it| &it.mistakes);
    let accepted = all.filter(|it| it.cause.symptom == Symptom::Accepted);
    let weak_rules: Rules = accepted.flat_map(|it| game.profile(it.step).reasons.clone()).collect();
    let is_ambiguous = |it: &Mistake| {
        it.cause.step != it.step
            && game.profile(it.step).reasons.iter().any(|rule| weak_rules.contains(rule))
    };
    let is_spoilt = |it: &Mistake| {
        let mut others = verdicts.iter().enumerate().filter(|(other, _)| *other != index);
        others.any(|(_, other)| {
            other.doubts.affect_cause(game, it.cause) || spoils_answer(game, other, it.step)
        })
    };
    verdicts[index].mistakes.iter().position(|it| !is_spoilt(it) && !is_ambiguous(it))
}

/// Whether a fault could change a call's answer on a sound object. It may refuse moves with one of
/// this move's effects, or answer wrongly for those that it makes, legal or not.
fn spoils_answer(game: &Game, fault: &Verdict, step: Step) -> bool {
    let Cause { symptom, step: other, .. } = fault.mistakes[0].cause;
    let is_alike = game.is_move(other) && game.profile(step).method == game.profile(other).method;
    let is_refused = game.is_move(step) && game.special_effects(step).contains(&fault.rule);
    is_alike && (symptom == Symptom::WrongType || symptom == Symptom::Refused && is_refused)
}

/// Whether the fault `other` accounts for one of the causes in `verdict`.
fn explains(
    game: &Game,
    causes: &Causes,
    judges: &Judges,
    other: &Verdict,
    verdict: &Verdict,
    cause: Cause,
) -> bool {
    let (own_count, count) = (verdict.mistakes.len(), other.mistakes.len());
    let outnumbers = count >= OUTNUMBERED * own_count;
    let is_comparable = OUTNUMBERED * count > own_count;
    let is_likelier = match cause.symptom {
        // The line that refuses a legal move is better evidence than another fault.
        Symptom::Refused => outnumbers,
        // A message that is wrong for this call is right for the other fault's check.
        Symptom::WrongValue => is_comparable,
        _ => outnumbers || (is_comparable && other.also_fits.is_empty()),
    };
    // One getter may call another that is wrong.
    let is_called = |inner: Cause| {
        let (profile, inner_profile) = (game.profile(cause.step), game.profile(inner.step));
        let (lines, inner_lines) = (judges.lines(cause), judges.lines(inner));
        (profile.kind, inner_profile.kind) == (CallKind::Query, CallKind::Query)
            && profile.method != inner_profile.method
            && !inner_lines.is_empty()
            && inner_lines.iter().all(|line| lines.contains(line))
    };
    // An illegal call that crashes long before any legal one does has its own bug, in a shared helper.
    let is_about_arguments = |first: Cause| {
        game.is_exact
            && game.profile(cause.step).kind == CallKind::Refusal
            && game.depth(cause.node) + 1 < game.depth(first.node)
    };
    // A line that raises where no check is missing is one bug, whichever call reaches it.
    let is_same_crash = |first: Cause| {
        // An exception says where it was raised. Of a hang, only the method is known.
        let is_same_method = game.profile(first.step).method == game.profile(cause.step).method;
        cause.symptom == Symptom::Crashed
            && (matches!(cause.actual, Answer::Raised(_)) || is_same_method)
            && first.actual == cause.actual
            && game.profile(first.step).reasons.is_empty()
            && !is_about_arguments(first)
    };
    let fits_other_rule = other.rule != verdict.rule
        && verdict.possible.contains(&other.rule)
        && other.mistakes.iter().any(|it| could_explain(game, it.cause, cause));
    other.mistakes.iter().any(|it| is_same_crash(it.cause))
        || (is_likelier && fits_other_rule)
        || other.doubts.affect_cause(game, cause)
        || (outnumbers && other.doubts.is_same_damage(game, causes, cause))
        || other.mistakes.iter().any(|it| is_called(it.cause))
}

/// A check that lets calls through explains no crash on an object that is known to be sound.
fn could_explain(game: &Game, other: Cause, cause: Cause) -> bool {
    !(game.is_exact && cause.symptom == Symptom::Crashed && other.symptom != Symptom::Crashed)
}

/// Asks the judges about each mistake's cause.
fn hear(game: &Game, judges: &Judges, mistakes: &[Mistake]) -> Vec<Case> {
    let describe_ending = |cause: Cause| {
        let lines = judges.lines(cause);
        let count = if cause.symptom == Symptom::Crashed { 1 } else { ENDING };
        let ending = &lines[lines.len().saturating_sub(count)..];
        (game.profile(cause.step).method, game.is_move(cause.step), cause.symptom, ending)
    };
    let mut alike: FxHashMap<_, Vec<Cause>> = FxHashMap::default();
    for mistake in mistakes {
        alike.entry(describe_ending(mistake.cause)).or_default().push(mistake.cause);
    }
    mistakes
        .iter()
        .map(|&mistake| {
            let mut opinion = judges.judge(mistake, &alike[&describe_ending(mistake.cause)]);
            if opinion.likeliest.is_empty() {
                opinion = Opinion { is_agreed: false, ..Opinion::certain(game.return_values()) };
            }
            Case { mistake, opinion }
        })
        .collect()
}

/// The next rule to charge: the plainest evidence first, since that may explain the rest.
fn choose_rule(game: &Game, judges: &Judges, open: &[Case]) -> Option<RuleId> {
    let measure_support = |&rule: &RuleId| {
        let opinions =
            open.iter().map(|case| &case.opinion).filter(|it| it.possible.contains(&rule));
        let likeliest = opinions.clone().filter(|it| it.likeliest.contains(&rule));
        let alone = likeliest.clone().filter(|it| it.likeliest.len() == 1).count();
        (
            alone > 0,
            likeliest.count(),
            !judges.is_tested(rule),
            opinions.count(),
            Reverse((game.count_moves_with(&[rule]), rule)),
        )
    };
    let rules: Rules = open.iter().flat_map(|case| case.opinion.likeliest.clone()).collect();
    rules.into_iter().max_by_key(measure_support)
}

/// Two mistakes have the same bug if their methods are the same or share a line, or if the lines
/// give no evidence.
fn share_code(game: &Game, judges: &Judges, mistakes: [&Mistake; 2]) -> bool {
    let [first, second] = mistakes.map(|it| game.profile(it.cause.step));
    let [lines, other_lines] = mistakes.map(|it| judges.lines(it.cause));
    first.method == second.method
        || [first, second].iter().any(|it| it.kind == CallKind::Query)
        || lines.is_empty()
        || other_lines.is_empty()
        || lines.iter().any(|line| other_lines.contains(line))
}

/// Where the object is read exactly, it is known in what way each method goes wrong.
fn go_wrong_alike(game: &Game, mistakes: [&Mistake; 2]) -> bool {
    let [first, second] = mistakes.map(|&Mistake { cause, step, .. }| {
        let misses_a_change =
            game.profile(step).kind == CallKind::Query && step.depends_on_last_move;
        let failure = Some(cause.actual).filter(|it| !it.is_value());
        let method = game.profile(cause.step).method;
        (method, cause.symptom, misses_a_change, type_of(cause.actual), failure)
    });
    first == second
}

/// Splits the cases of one rule into those of different bugs.
fn split_into_bugs(
    cases: Vec<Case>,
    is_same_bug: impl Fn([&Mistake; 2]) -> bool,
) -> Vec<Vec<Case>> {
    let mut bugs: Vec<Vec<Case>> = Vec::new();
    for case in cases {
        // A case that fits other rules too is no evidence of one more bug under this one.
        let is_vague = |bug: &[Case]| case.opinion.likeliest.len() > bug[0].opinion.likeliest.len();
        let same = bugs.iter().position(|bug| is_same_bug([&bug[0].mistake, &case.mistake]));
        match same.or(bugs.iter().position(|bug| is_vague(bug))) {
            Some(index) => bugs[index].push(case),
            None => bugs.push(vec![case]),
        }
    }
    bugs
}
