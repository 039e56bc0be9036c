//! Names the rules that a call may have broken. There is one `judge_` method for each symptom, and
//! it weighs two kinds of evidence.
//!
//! The first is the reference: which rules refuse the call, or account for the data that is wrong.
//! The second is the lines that the student's code ran, beside those of calls that went right. If a
//! legal move is refused by the line that otherwise refuses moves off the board, for example, then
//! that check is too strict.

mod damage;
mod exact;
mod failed_moves;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::causes::{Cause, Causes, Mistake, OUTNUMBERED, Symptom};
use super::driver::Driver;
use super::game::{Game, NO_OBJECT, Node, Rules};
use super::observe::Observations;
use super::oracle::{CallKind, Member, RuleId, Step};
use crate::grading::Subject;
use crate::grading::subject::Line;

/// How many right calls are traced for each method and each set of reasons or effects.
const SAMPLES: usize = 12;

/// The rules that could account for a cause.
#[derive(Clone, Debug, Default)]
pub struct Opinion {
    /// Those that both kinds of evidence name, or else those of the more direct kind.
    pub likeliest: Rules,
    /// Every rule that either kind names.
    pub possible: Rules,
    /// Whether `likeliest` may be charged outright. Usually both kinds of evidence name it, but some
    /// judges let the reference alone decide, as for an illegal call.
    pub is_agreed: bool,
}

impl Opinion {
    pub fn certain(rule: RuleId) -> Self {
        Self { likeliest: [rule].into(), possible: [rule].into(), is_agreed: true }
    }

    /// Prefers these rules, if there are any, but keeps the others as candidates.
    fn prefer(&mut self, rules: Rules) {
        if !rules.is_empty() && rules != self.likeliest {
            self.possible.extend(&rules);
            (self.likeliest, self.is_agreed) = (rules, false);
        }
    }

    /// An empty set means that there is no evidence of that kind.
    fn combine(direct: &Rules, other: &Rules) -> Self {
        let agreed = direct & other;
        let is_agreed = !agreed.is_empty();
        let likeliest = [&agreed, direct, other].into_iter().find(|it| !it.is_empty());
        let likeliest = likeliest.cloned().unwrap_or_default();
        Self { possible: if is_agreed { agreed } else { direct | other }, likeliest, is_agreed }
    }
}

/// A move's method and effects.
type MoveSort<'a> = (usize, &'a [RuleId]);

/// A call that went right, and the student's lines that it ran.
struct Sample {
    step: Step,
    lines: Vec<Line>,
}

pub struct Judges<'a> {
    game: &'a Game<'a>,
    seen: &'a Observations,
    causes: &'a Causes<'a>,
    /// The rules that some right answer bears out.
    tested: &'a Rules,
    samples: Vec<Sample>,
    /// For each method and line, the special effects without which no right move runs that line.
    signatures: FxHashMap<(usize, Line), Rules>,
    traces: FxHashMap<Cause, Vec<Line>>,
    /// How many moves on a sound object had each method and effects, and damaged which members.
    outcomes: BTreeMap<(MoveSort<'a>, Option<BTreeSet<Member>>), usize>,
}

impl<'a> Judges<'a> {
    /// Traces the calls to be judged, and right calls of the same methods.
    pub fn new(
        driver: &mut Driver<impl Subject>,
        game: &'a Game<'a>,
        seen: &'a Observations,
        causes: &'a Causes<'a>,
        tested: &'a Rules,
        suspects: &[Cause],
    ) -> Self {
        let is_wanted = |it: &Cause| !it.actual.is_fatal() && it.symptom != Symptom::WrongType;
        let suspects: Vec<_> = suspects.iter().copied().filter(is_wanted).collect();
        let profiles = suspects.iter().map(|it| game.profile(it.step));
        let unexplained = profiles.filter(|it| it.reasons.is_empty() && it.kind != CallKind::Query);
        let methods = unexplained.map(|it| it.method).collect();
        let right = choose_samples(game, seen, causes, &methods);
        let calls = suspects.iter().map(|it| (it.node, it.step)).chain(right.iter().copied());
        let scripts: Vec<_> =
            calls.map(|(at, step)| driver.write(&game.route_and(at, step))).collect();
        let mut lines = driver.runner.subject.trace(&scripts).into_iter();
        let traces = suspects.into_iter().zip(lines.by_ref()).collect();
        let samples: Vec<_> =
            right.into_iter().zip(lines).map(|((_, step), lines)| Sample { step, lines }).collect();
        let mut signatures: FxHashMap<_, Rules> = FxHashMap::default();
        for Sample { step, lines } in &samples {
            let effects = game.special_effects(*step);
            for &line in lines {
                let shared = signatures.entry((game.profile(*step).method, line));
                shared.or_insert_with(|| effects.clone()).retain(|rule| effects.contains(rule));
            }
        }
        let mut outcomes = BTreeMap::new();
        for node in game.nodes().filter(|&it| seen.is_reached(it) && game.depth(it) > 1) {
            let (step, profile) = (game.last_move(node), game.profile(game.last_move(node)));
            if causes.find_origin(game.parent(node), step).is_none() {
                let damaged = causes.is_origin(node).then(|| causes.list_damaged_members(node));
                *outcomes.entry(((profile.method, &profile.effects[..]), damaged)).or_default() +=
                    1;
            }
        }
        Self { game, seen, causes, tested, samples, signatures, traces, outcomes }
    }

    /// Whether some right answer bears a rule out.
    pub fn is_tested(&self, rule: RuleId) -> bool {
        self.tested.contains(&rule)
    }

    pub fn lines(&self, cause: Cause) -> &[Line] {
        self.traces.get(&cause).map_or(&[], Vec::as_slice)
    }

    /// `alike` has the causes whose calls ended on the same lines in the same way, this one too.
    pub fn judge(&self, mistake: Mistake, alike: &[Cause]) -> Opinion {
        let cause = mistake.cause;
        let (game, profile) = (self.game, self.game.profile(cause.step));
        let returning = game.oracle.outline().returning_rules.iter().copied();
        let returning: Rules = returning.filter(|it| profile.effects.contains(it)).collect();
        let mut opinion = match (cause.symptom, profile.kind) {
            _ if cause.node == NO_OBJECT => Opinion::certain(game.start()),
            (Symptom::Misprinted, _) => self.judge_misprint(cause),
            (Symptom::WrongType | Symptom::WrongValue, CallKind::Move) if !returning.is_empty() => {
                Opinion::combine(&returning, &returning)
            }
            (Symptom::WrongType, _) if game.has_own_rule(cause.step) => self.judge_getter(cause),
            (Symptom::WrongType, _) => Opinion::certain(game.return_values()),
            (Symptom::Crashed, CallKind::Query)
                if game.is_exact && !game.is_in_setup(cause.node) =>
            {
                self.judge_failed_test(cause.node)
            }
            (_, CallKind::Query) => self.judge_getter(cause),
            (_, CallKind::Refusal) => self.judge_illegal_call(cause),
            (Symptom::Damaged, _) if game.is_exact => self.judge_exact_damage(mistake),
            (Symptom::Damaged, _) => self.judge_damage(mistake),
            (Symptom::WrongValue, _) => self.judge_answer_of_move(cause, alike),
            _ => self.judge_failed_move(cause, alike),
        };
        // Data that seems to be stuck may be right, and the check that uses it wrong.
        let after = game.child(cause.node, cause.step);
        if cause.symptom == Symptom::Damaged && after.is_some_and(|it| self.causes.is_inferred(it))
        {
            let witness = game.profile(mistake.step);
            if witness.kind != CallKind::Query {
                let routine = game.routine_effects(mistake.step);
                opinion.possible.extend(witness.reasons.iter().chain(routine.first()));
                opinion.is_agreed = false;
            }
        }
        opinion
    }

    /// The rules for what this call should have printed. If that is nothing, then those for what
    /// other calls of its method print.
    fn judge_misprint(&self, cause: Cause) -> Opinion {
        let (game, method) = (self.game, self.game.profile(cause.step).method);
        let list_printing = |step: Step| {
            let rules = game.profile(step).reasons.iter().chain(&game.profile(step).effects);
            rules.copied().filter(|it| game.oracle.outline().printing_rules.contains(it))
        };
        let mut rules: Rules = list_printing(cause.step).collect();
        if rules.is_empty() {
            let steps = game.oracle.games().iter().flatten().copied();
            rules = steps
                .filter(|&it| game.profile(it).method == method)
                .flat_map(list_printing)
                .collect();
        }
        Opinion::combine(&rules, &rules)
    }

    /// A getter is wrong, although the data that it uses has been seen to be right.
    fn judge_getter(&self, cause: Cause) -> Opinion {
        let (game, profile) = (self.game, self.game.profile(cause.step));
        let own: Rules = game.list_getter_rules(cause.step);
        let members: BTreeSet<_> = profile.members.iter().flatten().copied().collect();
        if !own.is_empty() {
            let mut opinion = Opinion::combine(&own, &own);
            if !game.is_in_setup(cause.node) && !self.causes.is_vouched_for(cause.node, profile) {
                let writers = self.list_writers(game.last_move(cause.node), &members);
                opinion.is_agreed = writers.is_empty();
                opinion.possible.extend(writers);
            }
            return opinion;
        }
        let last_move = game.last_move(cause.node);
        let writers = self.list_writers(last_move, &members);
        let shown = game.effect(cause.node).map_or_else(
            || game.profile(last_move).effects.iter().copied().collect(),
            |effect| {
                let facts = effect.change.facts().filter(|fact| members.contains(&fact.member));
                facts.filter_map(|fact| effect.narrowest_writer(fact.slot)).collect()
            },
        );
        let mut opinion = Opinion::combine(&writers, &(&writers & &shown));
        opinion.possible.extend(&writers & &game.special_effects(last_move));
        if opinion.likeliest.is_empty() { Opinion::certain(game.return_values()) } else { opinion }
    }

    /// The reference says why the call is illegal. That the student's object was right before the
    /// call, and that the call goes wrong in isolation, is the second kind of evidence.
    fn judge_illegal_call(&self, cause: Cause) -> Opinion {
        let mut reasons: Rules = self.game.profile(cause.step).reasons.iter().copied().collect();
        // Past its checks, a call may run an effect that changes nothing. That is no reason.
        let is_a_check = |&rule: &RuleId| {
            !self.game.can_carry_out(cause.step, rule) || !self.game.writes_data(rule)
        };
        if reasons.iter().any(is_a_check) {
            reasons.retain(is_a_check);
        }
        if reasons.is_empty() {
            return Opinion::combine(&self.list_nearest_rules(cause), &Rules::new());
        }
        let mut opinion = Opinion::combine(&reasons, &reasons);
        // It may have been refused with the message of a check that is too strict.
        if cause.symptom == Symptom::WrongValue {
            opinion.possible.extend(self.game.rules_by_answer(cause.step, cause.actual));
        }
        opinion
    }

    fn judge_answer_of_move(&self, cause: Cause, alike: &[Cause]) -> Opinion {
        let effects = self.list_common_effects(cause, alike);
        let form = [self.game.return_values()].into();
        let is_given_to = |kind| self.game.is_given_to(kind, cause.step, cause.actual);
        let is_only_for_refusals = is_given_to(CallKind::Refusal) && !is_given_to(CallKind::Move);
        // No effect accounts for the answer `False` to a move that has been made.
        if effects.is_empty() || is_only_for_refusals {
            Opinion::combine(&form, &form)
        } else {
            Opinion::combine(&effects, &form)
        }
    }

    /// The special effects of this call, if no call like it goes wrong without any.
    fn list_common_effects(&self, cause: Cause, alike: &[Cause]) -> Rules {
        let effects: Vec<_> = alike.iter().map(|it| self.game.special_effects(it.step)).collect();
        if effects.iter().any(Rules::is_empty) {
            return Rules::new();
        }
        let mut own = self.game.special_effects(cause.step);
        own.retain(|&it| !self.game.are_usual(&[it]));
        let count = |rule: &RuleId| effects.iter().filter(|it| it.contains(rule)).count();
        let most = own.iter().map(count).max();
        own.iter().copied().filter(|rule| Some(count(rule)) == most).collect()
    }

    /// The rules that the student's code is about where this call ended. In the right calls that
    /// pass that line, those are the rules which refuse or act soonest after it.
    fn list_nearest_rules(&self, cause: Cause) -> Rules {
        let (game, lines) = (self.game, self.lines(cause));
        let method = game.profile(cause.step).method;
        let mut ranked: BTreeMap<_, BTreeMap<RuleId, usize>> = BTreeMap::new();
        for sample in self.samples.iter().filter(|it| game.profile(it.step).method == method) {
            let Some(at) = sample.lines.iter().position(|it| Some(it) == lines.last()) else {
                continue;
            };
            let (before, after) = sample.lines.split_at(at + 1);
            let likeness = Reverse(count_common_end(before, lines));
            let signature =
                |line: &Line| self.signatures.get(&(method, *line)).filter(|it| !it.is_empty());
            let found = match game.profile(sample.step).reasons[..] {
                [rule] => Some((after.len(), Rules::from([rule]))),
                _ => sample.lines[at..]
                    .iter()
                    .enumerate()
                    .find_map(|(n, it)| Some((n, signature(it)?.clone()))),
            };
            if let Some((distance, rules)) = found {
                let votes = ranked.entry((distance, likeness)).or_default();
                for rule in rules {
                    *votes.entry(rule).or_default() += 1;
                }
            }
        }
        let votes = ranked.into_values().next().unwrap_or_default();
        let most = votes.values().copied().max().unwrap_or(0);
        votes.into_iter().filter(|(_, count)| OUTNUMBERED * count > most).map(|it| it.0).collect()
    }

    /// The routine effects of the move to a node: those that only allow it, and those that write data.
    fn split_routine_effects(&self, node: Node) -> [Rules; 2] {
        let routine = self.game.routine_effects(self.game.last_move(node)).into_iter();
        routine.partition(|&rule| self.game.list_members_written(node, rule).is_empty()).into()
    }

    /// The rules of the step's method that change any of these members, somewhere.
    fn list_writers(&self, step: Step, members: &BTreeSet<Member>) -> Rules {
        let writers = |&it| self.name_writers(step, it, self.game.writers_of_member(it));
        members.iter().flat_map(writers).collect()
    }

    /// An unlabelled statement counts as part of what every move of the step's method does.
    fn name_writers(
        &self,
        step: Step,
        member: Member,
        writers: impl IntoIterator<Item = Option<RuleId>>,
    ) -> Rules {
        let routine = self.game.routine_effects(step);
        let labelled: Rules = self.game.writers_of_member(member).into_iter().flatten().collect();
        let unlabelled =
            if routine.is_disjoint(&labelled) { routine } else { &routine & &labelled };
        writers
            .into_iter()
            .flat_map(|it| it.map_or_else(|| unlabelled.clone(), |it| [it].into()))
            .filter(|&rule| self.game.can_carry_out(step, rule))
            .collect()
    }
}

fn count_common_end(first: &[Line], second: &[Line]) -> usize {
    first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// Calls of these methods that went right, in a sound object: moves, and refusals with one reason.
fn choose_samples(
    game: &Game,
    seen: &Observations,
    causes: &Causes,
    methods: &BTreeSet<usize>,
) -> Vec<(Node, Step)> {
    let moves = game.nodes().filter(|&it| seen.is_reached(it));
    let moves = moves.filter(|&it| seen.moves[&it].answer.is_value() && causes.is_sound(it));
    let refusals = seen.trials.iter().filter(|it| {
        game.profile(it.step).reasons.len() == 1
            && (it.is_right() || game.is_foreign(it.step, it.actual))
            && causes.is_sound(it.node)
    });
    let calls = moves.map(|it| (game.parent(it), game.last_move(it)));
    let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (node, step) in calls.chain(refusals.map(|it| (it.node, it.step))) {
        let profile = game.profile(step);
        if methods.contains(&profile.method) {
            let class = (profile.method, &profile.reasons, &profile.effects);
            classes.entry(class).or_default().push((node, step));
        }
    }
    let pick = |mut calls: Vec<(Node, Step)>| {
        calls.sort_by_key(|&(node, _)| game.depth(node));
        calls.truncate((calls.len() / 2).max(6 * SAMPLES)); // The others take long to reach.
        let is_plain = game.is_move(calls[0].1) && game.special_effects(calls[0].1).is_empty();
        let stride = calls.len().div_ceil(if is_plain { 6 * SAMPLES } else { 2 * SAMPLES });
        calls.into_iter().step_by(stride)
    };
    classes.into_values().flat_map(pick).collect()
}
