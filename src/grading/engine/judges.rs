//! Names the rules that a call may have broken. There are two judges, with independent evidence.
//!
//! The first looks at the reference: which rules refuse the call, or account for the data that is
//! wrong. The second looks at the lines that the student's code ran, and compares them with those of
//! calls that went right. If a legal move is refused by the line that otherwise refuses moves off
//! the board, for example, then that check is too strict.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::{Cause, Causes, Mistake, OUTNUMBERED, Symptom};
use super::game::{Game, NO_OBJECT, Node, Rules};
use super::observe::Observations;
use super::oracle::{Kind, Member, Rule, Step};
use super::runner::Runner;
use crate::grading::subject::Line;
use crate::grading::{Answer, Subject};

/// How many right calls are traced for each method and each set of reasons or effects.
const SAMPLES: usize = 12;
/// An effect is suspect if moves with it do damage so many times as often as moves without it.
const ENRICHED: usize = 3;

/// The rules that could account for a cause.
#[derive(Clone, Debug, Default)]
pub struct Opinion {
    /// Those that the judges agree on, or else those of the judge with the more direct evidence.
    pub likeliest: Rules,
    /// Every rule that either judge names.
    pub possible: Rules,
    /// Whether `likeliest` rests on two kinds of evidence.
    pub is_agreed: bool,
}

impl Opinion {
    pub fn certain(rule: Rule) -> Self {
        Self { likeliest: [rule].into(), possible: [rule].into(), is_agreed: true }
    }

    /// Prefers these rules, if there are any, but keeps the others as candidates.
    fn prefer(&mut self, rules: Rules) {
        if !rules.is_empty() && rules != self.likeliest {
            self.possible.extend(&rules);
            (self.likeliest, self.is_agreed) = (rules, false);
        }
    }

    /// An empty set means that the judge has no evidence.
    fn combine(direct: &Rules, other: &Rules) -> Self {
        let agreed = direct & other;
        let is_agreed = !agreed.is_empty();
        let likeliest = [&agreed, direct, other].into_iter().find(|it| !it.is_empty());
        let likeliest = likeliest.cloned().unwrap_or_default();
        Self { possible: if is_agreed { agreed } else { direct | other }, likeliest, is_agreed }
    }
}

/// A move's method and effects.
type MoveSort<'a> = (usize, &'a [Rule]);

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
    lines_of_moves: FxHashSet<Line>,
    traces: FxHashMap<Cause, Vec<Line>>,
    /// How many moves on a sound object had each method and effects, and damaged which members.
    outcomes: BTreeMap<(MoveSort<'a>, Option<BTreeSet<Member>>), usize>,
}

impl<'a> Judges<'a> {
    /// Traces the calls to be judged, and right calls of the same methods.
    pub fn new(
        runner: &mut Runner<impl Subject>,
        game: &'a Game<'a>,
        seen: &'a Observations,
        causes: &'a Causes<'a>,
        tested: &'a Rules,
        suspects: &[Cause],
    ) -> Self {
        let is_wanted = |it: &Cause| !it.actual.is_fatal() && it.symptom != Symptom::WrongType;
        let suspects: Vec<_> = suspects.iter().copied().filter(is_wanted).collect();
        let profiles = suspects.iter().map(|it| game.profile(it.step));
        let unexplained = profiles.filter(|it| it.reasons.is_empty() && it.kind != Kind::Query);
        let methods = unexplained.map(|it| it.method).collect();
        let right = choose_samples(game, seen, causes, &methods);
        let calls = suspects.iter().map(|it| (it.node, it.step)).chain(right.iter().copied());
        let scripts: Vec<_> =
            calls.map(|(at, step)| runner.write(&game.route_and(at, step))).collect();
        let mut lines = runner.subject.trace(&scripts).into_iter();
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
        let moves = samples.iter().filter(|it| game.is_move(it.step));
        let lines_of_moves = moves.flat_map(|it| it.lines.clone()).collect();
        Self { game, seen, causes, tested, samples, signatures, lines_of_moves, traces, outcomes }
    }

    /// Whether some right answer bears a rule out.
    pub fn is_tested(&self, rule: Rule) -> bool {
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
            (Symptom::WrongType | Symptom::WrongValue, Kind::Move) if !returning.is_empty() => {
                Opinion::combine(&returning, &returning)
            }
            (Symptom::WrongType, _) if game.has_own_rule(cause.step) => self.judge_getter(cause),
            (Symptom::WrongType, _) => Opinion::certain(game.return_values()),
            (_, Kind::Query) => self.judge_getter(cause),
            (_, Kind::Refusal) => self.judge_illegal_call(cause),
            (Symptom::Damaged, _) => self.judge_damage(mistake),
            (Symptom::WrongValue, _) => self.judge_answer_of_move(cause, alike),
            _ => self.judge_failed_move(cause, alike),
        };
        // Data that seems to be stuck may be right, and the check that uses it wrong.
        let after = game.child(cause.node, cause.step);
        if cause.symptom == Symptom::Damaged && after.is_some_and(|it| self.causes.is_inferred(it))
        {
            let witness = game.profile(mistake.step);
            if witness.kind != Kind::Query {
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
        if reasons.iter().any(|&rule| !self.game.can_carry_out(cause.step, rule)) {
            reasons.retain(|&rule| !self.game.can_carry_out(cause.step, rule));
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
        let is_only_for_refusals = is_given_to(Kind::Refusal) && !is_given_to(Kind::Move);
        // No effect accounts for the answer `False` to a move that has been made.
        if effects.is_empty() || is_only_for_refusals {
            Opinion::combine(&form, &form)
        } else {
            Opinion::combine(&effects, &form)
        }
    }

    /// A legal move is refused, or crashes.
    fn judge_failed_move(&self, cause: Cause, alike: &[Cause]) -> Opinion {
        let game = self.game;
        let (by_lines, by_effects) =
            (self.list_nearest_rules(cause), self.list_common_effects(cause, alike));
        // A message such as "not your turn" names its rule.
        let by_answer = game.rules_by_answer(cause.step, cause.actual);
        let is_a_message = matches!(cause.actual, Answer::Text(_)) && !by_answer.is_empty();
        let by_lines =
            if is_a_message { Opinion::combine(&by_answer, &by_lines).likeliest } else { by_lines };
        let after = game.child(cause.node, cause.step).unwrap_or(cause.node);
        // A rule that changes no data, such as "a pawn may jump", is one that allows a move.
        let allows = |rule: &Rule| game.list_members_written(after, *rule).is_empty();
        if by_effects.iter().any(allows)
            || (cause.symptom == Symptom::Crashed && !by_effects.is_empty())
        {
            return Opinion::combine(&by_effects, &by_lines);
        }
        if by_lines.is_empty() {
            return Opinion::combine(&by_effects, &game.routine_effects(cause.step));
        }
        // The move passes every check in the reference, so that judge accepts any of them.
        let mut opinion = Opinion::combine(
            &by_lines,
            if by_effects.is_empty() { &by_lines } else { &by_effects },
        );
        opinion.is_agreed &= is_a_message || self.is_a_known_refusal(cause);
        opinion.prefer(self.list_limits_missed(alike));
        if by_effects.len() == 1 {
            opinion.prefer(&by_effects - self.tested);
        }
        opinion
    }

    /// The limits that these refused moves would have reached, and that no other move has. If a
    /// column counts as full one disc early, then the right refusal is never seen.
    fn list_limits_missed(&self, alike: &[Cause]) -> Rules {
        let plain = alike.iter().filter(|it| {
            self.game.depth(it.node) > 1 && self.game.special_effects(it.step).is_empty()
        });
        let nodes = plain.filter_map(|it| self.game.child(it.node, it.step));
        let limits: Rules = nodes.flat_map(|it| self.game.new_checks_at(it)).collect();
        let is_tried = |rule: &Rule| {
            self.seen.trials.iter().any(|it| self.game.profile(it.step).reasons == [*rule])
        };
        let missed: Rules = limits.into_iter().filter(|rule| !is_tried(rule)).collect();
        if missed.len() == 1 { missed } else { Rules::new() }
    }

    /// Whether the right refusals under some rule often run just the same lines as this call, of
    /// those that no right move runs. A few may do so by chance, and be right for the wrong reason.
    fn is_a_known_refusal(&self, cause: Cause) -> bool {
        let list_own = |lines: &[Line]| -> BTreeSet<Line> {
            lines.iter().copied().filter(|it| !self.lines_of_moves.contains(it)).collect()
        };
        let (own, method) = (list_own(self.lines(cause)), self.game.profile(cause.step).method);
        // For each rule, how many of its samples run other lines, and how many the same.
        let mut counts = BTreeMap::<_, [usize; 2]>::new();
        for Sample { step, lines } in &self.samples {
            let profile = self.game.profile(*step);
            if profile.method == method && profile.kind == Kind::Refusal {
                counts.entry(&profile.reasons).or_default()[usize::from(list_own(lines) == own)] +=
                    1;
            }
        }
        !own.is_empty() && counts.values().any(|[other, same]| 2 * OUTNUMBERED * same > *other)
    }

    /// The special effects of this call, if no call like it goes wrong without any.
    fn list_common_effects(&self, cause: Cause, alike: &[Cause]) -> Rules {
        let effects: Vec<_> = alike.iter().map(|it| self.game.special_effects(it.step)).collect();
        if effects.iter().any(Rules::is_empty) {
            return Rules::new();
        }
        let mut own = self.game.special_effects(cause.step);
        own.retain(|&it| !self.game.are_usual(&[it]));
        let count = |rule: &Rule| effects.iter().filter(|it| it.contains(rule)).count();
        let most = own.iter().map(count).max();
        own.iter().copied().filter(|rule| Some(count(rule)) == most).collect()
    }

    /// The rules that the student's code is about where this call ended. In the right calls that
    /// pass that line, those are the rules which refuse or act soonest after it.
    fn list_nearest_rules(&self, cause: Cause) -> Rules {
        let (game, lines) = (self.game, self.lines(cause));
        let method = game.profile(cause.step).method;
        let mut ranked: BTreeMap<_, BTreeMap<Rule, usize>> = BTreeMap::new();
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

    /// A move has left the object wrong.
    fn judge_damage(&self, mistake: Mistake) -> Opinion {
        let (game, cause, step) = (self.game, mistake.cause, mistake.cause.step);
        let node = game.child(cause.node, step).unwrap_or(cause.node);
        let (routine, special) = (game.routine_effects(step), game.special_effects(step));
        // Damage to data that the wrong answer does not use may be harmless.
        let mut members = self.causes.list_damaged_members(node);
        let witness = game.profile(mistake.step);
        let mut unused = BTreeSet::new();
        if members.iter().any(|&member| witness.uses(member)) {
            (members, unused) = members.into_iter().partition(|&member| witness.uses(member));
        }
        let mut by_data = self.list_writers_of_damage(node, &members);
        if by_data.is_empty() {
            by_data = &routine | &special;
        }
        if witness.kind == Kind::Query && !mistake.step.depends_on_last_move {
            by_data =
                Opinion::combine(&by_data, &game.rules_by_answer(mistake.step, mistake.actual))
                    .likeliest;
        }
        let mut by_rates = self.list_failing_effects(step, &members);
        let is_labelled = members.iter().all(|&it| !game.writers_of_member(it).contains(&None));
        by_rates.retain(|&rule| {
            let written = game.list_members_written(node, rule);
            written.is_empty()
                || members.is_empty()
                || !is_labelled
                || !written.is_disjoint(&members)
        });
        let by_lines = self.list_needless_effects(cause, &members);
        let is_needless = game
            .change(node)
            .is_some_and(|it| it.facts().all(|fact| !members.contains(&fact.member)));
        let mut opinion = if is_needless && !members.is_empty() {
            // The reference's move leaves this data alone, so the student's has done too much.
            let mut opinion = Opinion::combine(&by_data, &self.list_most_similar(cause, &by_data));
            if by_lines.is_disjoint(&opinion.likeliest) {
                opinion.is_agreed &= by_data.len() == 1;
                opinion.possible.extend(&by_data);
            }
            opinion
        } else if !by_lines.is_disjoint(&by_data) || (by_rates.is_empty() && !by_lines.is_empty()) {
            Opinion::combine(&by_lines, &by_data)
        } else if by_rates.is_empty() {
            Opinion::combine(&by_data, &(&by_data & &routine))
        } else {
            Opinion::combine(&by_rates, &by_data)
        };
        // A mistake in the move itself can lead to any of its special effects.
        if !opinion.is_agreed || by_rates.is_disjoint(&opinion.likeliest) {
            opinion.possible.extend(&by_data & &routine);
        }
        // If an effect has never worked, then it is the plainest explanation.
        if opinion.likeliest.is_subset(self.tested) && by_rates.len() == 1 {
            opinion.prefer(&by_rates - self.tested);
        }
        // If the usual rule and an exception to it are mixed up, the test for the exception is wrong.
        let involved = &special | &self.list_needless_effects(cause, &BTreeSet::new());
        let is_the_exception = |&rare: &Rule| {
            let mut usual = opinion.likeliest.iter();
            usual.any(|it| {
                game.is_exception_to(rare, *it) && special.contains(&rare) != special.contains(it)
            })
        };
        opinion.prefer(involved.into_iter().filter(is_the_exception).collect());
        // A move that answers wrongly has more likely broken a rule that is about its answer.
        if cause.actual != step.answer {
            let is_about_the_answer = |&rule: &Rule| {
                game.list_members_written(node, rule).is_empty()
                    && !game.are_usual(&[rule])
                    && !game.oracle.outline().printing_rules.contains(&rule)
            };
            opinion.prefer(special.iter().copied().filter(is_about_the_answer).collect());
        }
        // The data may only be kept in another way, and the getter be wrong about it.
        if game.has_own_rule(mistake.step) {
            opinion.possible.extend(game.list_getter_rules(mistake.step));
            opinion.is_agreed = false;
        }
        // A missed capture also misses the win that it would have brought.
        opinion.possible.extend(self.list_writers_of_damage(node, &unused));
        opinion
    }

    /// The effects on these members whose own lines the student's code has run, although the
    /// reference's move does not have them.
    fn list_needless_effects(&self, cause: Cause, members: &BTreeSet<Member>) -> Rules {
        let (method, special) =
            (self.game.profile(cause.step).method, self.game.special_effects(cause.step));
        let writers = self.list_writers(cause.step, members);
        let signatures =
            self.lines(cause).iter().filter_map(|&it| self.signatures.get(&(method, it)));
        let needless = signatures.flatten().copied().filter(|rule| !special.contains(rule));
        needless.filter(|rule| members.is_empty() || writers.contains(rule)).collect()
    }

    /// Those of some effects whose right moves end most like this call. Empty unless each has such
    /// a move.
    fn list_most_similar(&self, cause: Cause, effects: &Rules) -> Rules {
        let lines = self.lines(cause);
        let mut ranked: BTreeMap<usize, Rules> = BTreeMap::new();
        for &rule in effects {
            let samples =
                self.samples.iter().filter(|it| self.game.profile(it.step).effects.contains(&rule));
            let Some(best) = samples.map(|it| count_common_end(&it.lines, lines)).max() else {
                return Rules::new();
            };
            ranked.entry(best).or_default().insert(rule);
        }
        ranked.into_values().next_back().unwrap_or_default()
    }

    /// The special effects of a move that best tell the moves which damage these members from the
    /// others. Empty if moves without them do such damage nearly as often.
    fn list_failing_effects(&self, step: Step, members: &BTreeSet<Member>) -> Rules {
        let method = self.game.profile(step).method;
        let mut ranked: BTreeMap<usize, Rules> = BTreeMap::new();
        for rule in self.game.special_effects(step) {
            // How many moves were sound and damaging, of those without the effect and with it.
            let mut counts = [[0; 2]; 2];
            for ((profile, damaged), count) in &self.outcomes {
                let is_damaging =
                    damaged.as_ref().is_some_and(|it| it.is_empty() || !it.is_disjoint(members));
                if profile.0 == method {
                    counts[usize::from(profile.1.contains(&rule))][usize::from(is_damaging)] +=
                        count;
                }
            }
            let [[sound_without, bad_without], [sound, bad]] = counts;
            if bad * (sound_without + bad_without) > ENRICHED * bad_without * (sound + bad) {
                let fit = 1000 * bad * bad / ((bad + sound) * (bad + bad_without));
                ranked.entry(fit).or_default().insert(rule);
            }
        }
        ranked.into_values().next_back().unwrap_or_default()
    }

    /// The rules that account for the data that the move to a node has left wrong.
    fn list_writers_of_damage(&self, node: Node, members: &BTreeSet<Member>) -> Rules {
        let (game, step) = (self.game, self.game.last_move(node));
        let mismatches = self.seen.moves[&node].mismatches.iter();
        let new: Vec<_> = mismatches
            .filter(|(pair, it)| it.since == node && members.contains(&pair.0.0))
            .map(|(pair, it)| (pair.0, it))
            .collect();
        let Some(effect) = game.effect(node).filter(|_| !new.is_empty()) else {
            let fired = game.profile(step).effects.iter().copied();
            let writes = |&rule: &Rule| !game.list_members_written(node, rule).is_disjoint(members);
            let (fired, all): (Rules, _) =
                (fired.filter(writes).collect(), self.list_writers(step, members));
            let special = &fired & &game.special_effects(step);
            return if special.is_empty() { all } else { &fired & &all };
        };
        let covers = |slots: &[_]| new.iter().all(|((_, slot), _)| slots.contains(slot));
        let covering = effect.written.iter().rev().filter(|(_, slots)| covers(slots));
        if let Some(&(rule, _)) = covering.min_by_key(|(_, slots)| slots.len()) {
            if game.special_effects(step).contains(&rule) {
                return [rule].into();
            }
        }
        let mut rules = Rules::new();
        for &((member, slot), mismatch) in &new {
            if effect.change.facts().any(|fact| fact.slot == slot) {
                rules.extend(self.name_writers(step, member, [effect.narrowest_writer(slot)]));
            } else if let Some(writers) = game.writers_of((member, mismatch.right, mismatch.actual))
            {
                rules.extend(self.name_writers(step, member, writers.iter().copied()));
            } else {
                rules.extend(self.list_writers(step, &[member].into()));
            }
        }
        rules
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
        writers: impl IntoIterator<Item = Option<Rule>>,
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
