//! Decides which rules the right answers have shown to be kept.
//!
//! An answer counts only if its method tells cases apart. Code that always returns `False` refuses
//! every illegal move, but shows nothing by it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::Causes;
use super::doubts::Doubts;
use super::game::{Game, NO_OBJECT, Node, Rules};
use super::observe::{Observations, Trial};
use super::oracle::{CallKind, RuleId, Step};
use crate::grading::Answer;

/// What a right answer to each of the oracle's calls would show, whatever the solution.
pub struct Evidence<'a> {
    game: &'a Game<'a>,
    /// The different right answers of each method.
    answers: FxHashMap<usize, FxHashSet<Answer>>,
    /// For each rule, the fewest reasons of a call that it is the first to refuse.
    fewest_reasons: FxHashMap<RuleId, usize>,
    /// The effects that no answer shows until another move has been made, such as passing the turn
    /// where no call names the player.
    delayed_effects: Rules,
}

/// A rule, and for an effect the node whose move has carried it out.
type Showing = (RuleId, Option<Node>);

impl<'a> Evidence<'a> {
    pub fn new(game: &'a Game<'a>) -> Self {
        let (answers, fewest_reasons, delayed_effects) = Default::default();
        let mut evidence = Self { game, answers, fewest_reasons, delayed_effects };
        for (_, step) in game.list_calls() {
            let profile = game.profile(step);
            evidence.answers.entry(profile.method).or_default().insert(step.answer);
            if let Some(&first) = profile.reasons.first() {
                let fewest = evidence.fewest_reasons.entry(first).or_insert(usize::MAX);
                *fewest = profile.reasons.len().min(*fewest);
            }
        }
        let mut delayed: Rules = (0..game.start()).collect();
        for (rule, _) in game.list_calls().flat_map(|(node, step)| evidence.list_shown(node, step))
        {
            delayed.remove(&rule);
        }
        Self { delayed_effects: delayed, ..evidence }
    }

    /// The game's own rules that a right answer to this call bears out.
    fn list_shown(&self, node: Node, step: Step) -> Vec<Showing> {
        let (game, profile) = (self.game, self.game.profile(step));
        // A call with a second reason may have been refused for that one.
        let is_plainest = |rule: &&RuleId| self.fewest_reasons[*rule] == profile.reasons.len();
        let is_in_answer =
            |rule: &&RuleId| profile.kind != CallKind::Move || game.is_about_answers(**rule);
        let rules = profile.reasons.first().filter(is_plainest).into_iter();
        let rules = rules.chain(profile.effects.iter().filter(is_in_answer));
        let mut shown: Vec<_> = rules.map(|&rule| (rule, None)).collect();
        if step.depends_on_last_move && node != NO_OBJECT {
            shown.extend(self.list_effects_used(node, step));
            let (last, parent) = (game.last_move(node), game.parent(node));
            if parent != NO_OBJECT && !self.delayed_effects.is_empty() {
                let earlier = self.list_effects_used(parent, last);
                shown.extend(earlier.filter(|(rule, _)| self.delayed_effects.contains(rule)));
            }
        }
        // An answer such as a list of all the pits shows what the move itself has done.
        if let Some(after) =
            game.child(node, step).filter(|_| self.answers[&profile.method].len() > 2)
        {
            shown.extend(self.list_effects_used(after, step));
        }
        shown
    }

    /// The effects of the move to a node on the data that a call uses.
    fn list_effects_used(&self, node: Node, step: Step) -> impl Iterator<Item = Showing> {
        let game = self.game;
        let is_used = move |&rule: &RuleId| {
            let members = game.list_members_written(node, rule);
            let is_read = members.iter().any(|&member| game.profile(step).uses(member));
            is_read || (members.is_empty() && !game.is_about_answers(rule))
        };
        let effects = game.profile(game.last_move(node)).effects.iter().copied();
        effects.filter(is_used).map(move |rule| (rule, Some(node)))
    }

    /// A few short games that are enough for every rule to pass. Even the slowest solution plays
    /// these. They have the shortest way to each rule, and to two answers of each method.
    pub fn list_essential_games(&self) -> Vec<Vec<Step>> {
        let game = self.game;
        let mut calls: Vec<_> = game.list_calls().collect();
        calls.sort_by_key(|&(node, _)| game.depth(node));
        let (mut rules, mut answers) = (Rules::new(), FxHashMap::<_, FxHashSet<_>>::default());
        let mut wanted = BTreeMap::<Node, Vec<Step>>::new();
        for (node, step) in calls {
            let (profile, known) = (game.profile(step), rules.len());
            let given = answers.entry((profile.method, profile.kind)).or_default();
            let is_new_answer = given.len() < 2 && given.insert(step.answer);
            if rules.len() < game.start() {
                rules.extend(self.list_shown(node, step).into_iter().map(|it| it.0));
            }
            if is_new_answer || rules.len() > known {
                let steps = wanted.entry(game.child(node, step).unwrap_or(node)).or_default();
                steps.extend((!game.is_move(step)).then_some(step));
            }
        }
        // A long game takes in the calls that lie on its way.
        let mut games = Vec::new();
        while let Some(&end) = wanted.keys().max_by_key(|&&node| game.depth(node)) {
            let visit =
                |node| [vec![game.last_move(node)], wanted.remove(&node).unwrap_or_default()];
            games.push(game.lineage(end).into_iter().flat_map(visit).flatten().collect());
        }
        games.reverse();
        games
    }

    /// The rules that are shown to be kept, unless a fault is charged to them.
    pub fn list_tested(&self, seen: &Observations, causes: &Causes) -> Rules {
        let game = self.game;
        let moves = seen.moves.iter().filter(|&(&node, _)| seen.is_reached(node));
        let moves = moves.map(|(&node, it)| (game.parent(node), game.last_move(node), it.answer));
        // A getter that prints the wrong lines has shown nothing.
        let is_refused_in_silence = |it: Trial| {
            it.actual.is_a_misprint() && game.profile(it.step).kind == CallKind::Refusal
        };
        let trials = seen.trials.iter().filter(|it| !game.is_move(it.step));
        let trials = trials
            .filter(|&&it| is_refused_in_silence(it) || is_right_but_for_type(game, seen, it));
        let calls: Vec<_> = moves.chain(trials.map(|it| (it.node, it.step, it.actual))).collect();

        // For each method and each answer of the solution, the right answers that it stood for.
        // All refusals count as one, since `False` in place of each message still refuses.
        let mut meanings = FxHashMap::<_, FxHashMap<_, FxHashSet<_>>>::default();
        for &(_, step, actual) in &calls {
            let value = if actual.is_a_misprint() { step.answer } else { actual };
            let given = meanings.entry(game.profile(step).method).or_default();
            let is_a_refusal = game.profile(step).kind == CallKind::Refusal;
            given.entry(value).or_default().insert((!is_a_refusal).then_some(step.answer));
        }
        // The answer is right, or is the solution's own way to give the right one, and it is not all
        // that its method ever says.
        let is_telling = |&(_, step, actual): &(Node, Step, Answer)| {
            let (method, is_right) = (game.profile(step).method, actual == step.answer);
            let given = &meanings[&method];
            let varies = given.len() > 1 || (is_right && self.answers[&method].len() == 1);
            method != 0
                && varies
                && (is_right || actual.is_a_misprint() || given[&actual].len() == 1)
        };

        let (mut tested, mut probed) = (Rules::new(), FxHashSet::default());
        for (node, step, actual) in calls.iter().copied().filter(is_telling) {
            tested.insert(game.return_values());
            if !game.is_move(step) && !probed.insert(node) {
                tested.insert(game.no_side_effects());
            }
            if game.is_in_setup(node) && causes.find_origin(node, step).is_none() {
                tested.insert(game.start());
            }
            for (rule, carried_out_at) in self.list_shown(node, step) {
                let is_borne_out = |at: Node| {
                    let is_about_this_move = game.child(node, step) == Some(at);
                    (actual == step.answer || !is_about_this_move)
                        && !causes.has_newly_damaged(at, &game.list_members_written(at, rule))
                };
                let is_unseen = game.is_about_answers(rule) && actual != step.answer;
                if !tested.contains(&rule) && !is_unseen && carried_out_at.is_none_or(is_borne_out)
                {
                    tested.insert(rule);
                }
            }
        }
        tested
    }
}

/// Whether a call is right, or at most answers with the wrong type, as with `None` for `False`.
pub fn is_right_but_for_type(game: &Game, seen: &Observations, trial: Trial) -> bool {
    let Trial { node, step, actual, .. } = trial;
    trial.is_right()
        || (game.is_foreign(step, actual) && !seen.is_accepted(game, node, step, actual))
}

/// How the calls that show one rule have gone.
#[derive(Default)]
struct Record {
    right_when_sound: usize,
    right_when_damaged: usize,
    wrong_when_damaged: usize,
}

/// The rules that have gone wrong in damaged objects, and that sound objects have not cleared.
///
/// Suppose that one in ten of a rule's calls is wrong once another fault has damaged the board. If a
/// second bug were the cause, then ten calls on a sound board should have shown it too.
pub fn list_uncleared(
    game: &Game,
    seen: &Observations,
    causes: &Causes,
    doubts: &[&Doubts],
) -> Rules {
    let mut records = BTreeMap::<(RuleId, usize), Record>::new();
    let mut note = |rule: RuleId, node: Node, step: Step, is_right: bool| {
        let is_damaged = causes.find_origin(node, step).is_some()
            || doubts.iter().any(|it| it.affect(game, node, step));
        let record = records.entry((rule, game.profile(step).method)).or_default();
        record.right_when_sound += usize::from(is_right && !is_damaged);
        record.right_when_damaged += usize::from(is_right && is_damaged);
        record.wrong_when_damaged += usize::from(!is_right && is_damaged);
    };
    for trial in seen.trials.iter().filter(|it| !game.is_move(it.step)) {
        let profile = game.profile(trial.step);
        let is_right = is_right_but_for_type(game, seen, *trial);
        let rules = if profile.reasons.len() == 1 { &profile.reasons } else { &profile.effects };
        for &rule in rules {
            note(rule, trial.node, trial.step, is_right);
        }
    }
    for node in game.nodes().filter(|&it| seen.is_reached(it) && game.depth(it) > 1) {
        let step = game.last_move(node);
        for rule in game.special_effects(step) {
            let members = game.list_members_written(node, rule);
            note(rule, game.parent(node), step, !causes.has_newly_damaged(node, &members));
        }
    }
    let is_cleared = |it: &Record| {
        let damaged = it.right_when_damaged + it.wrong_when_damaged;
        it.wrong_when_damaged == 0 || it.right_when_sound * it.wrong_when_damaged >= damaged
    };
    records.into_iter().filter(|(_, record)| !is_cleared(record)).map(|it| it.0.0).collect()
}
