//! Plays the oracle's games on a solution, and records what it does.
//!
//! A wrong answer ends a game only if it leaves the student's object out of step. So the moves are
//! first played alone, by `comparing`. That shows how far each game can go.
//! Then the other calls are made. If the solution accepts an illegal one, the game is set up again
//! without it, and goes on from there.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver::Driver;
use super::game::{Game, NO_OBJECT, Node};
use super::oracle::{CallKind, Member, RuleId, Step};
use super::pairing::{Pairing, Place, SlotValue};
use super::scripts::spread;
use crate::grading::{Answer, Change, Purpose, Subject};

/// Once a rule has let so many illegal calls through, games go on without such calls.
const ENOUGH_ACCEPTED: usize = 12;
/// How many illegal calls are watched for each method and rule, if their answers are unclear.
const SILENT_CALLS_WATCHED: usize = 20;
/// How many different messages of a solution's own are watched.
const MOST_TEXTS_WATCHED: usize = 40;

/// What became of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The object has changed, or the answer is right.
    Made,
    /// The answer is wrong, and the object has not changed as it should. The game ends here.
    NotMade,
}

/// A pair of slots whose values do not go together.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    /// The node at which that began.
    pub since: Node,
    pub right: SlotValue,
    /// What the student's value stands for.
    pub actual: SlotValue,
}

/// What the last move to a node did, when only moves were played.
#[derive(Clone)]
pub struct MoveResult {
    pub answer: Answer,
    pub fate: Fate,
    /// The mismatches after the move, by the reference's slot and the student's.
    pub mismatches: BTreeMap<(Place, Place), Mismatch>,
    /// The data members that the move changes in ways that could not all be compared.
    pub unchecked: BTreeSet<Member>,
    /// Whether the student's object changed at all. `None` if it could not be read.
    pub has_changed: Option<bool>,
}

impl MoveResult {
    pub(super) fn new(answer: Answer) -> Self {
        Self {
            answer,
            fate: Fate::Made,
            mismatches: BTreeMap::new(),
            unchecked: BTreeSet::new(),
            has_changed: None,
        }
    }
}

/// One call that was made, other than a move of the game so far.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// Where the call was made.
    pub node: Node,
    pub step: Step,
    pub actual: Answer,
    /// The call's place in [`Observations::games`]. `None` if it killed the worker.
    pub place: Option<(usize, usize)>,
}

impl Trial {
    pub fn is_right(self) -> bool {
        self.actual == self.step.answer
    }
}

#[derive(Default)]
pub struct Observations {
    pub moves: FxHashMap<Node, MoveResult>,
    pub pairing: Pairing,
    /// The reference's data members that the student's object does not keep in any form.
    pub lost_members: BTreeSet<Member>,
    /// The games as they were played.
    pub games: Vec<Vec<Step>>,
    /// Every call but the moves that answered as they do alone.
    pub trials: Vec<Trial>,
    /// The illegal calls that change the object as a move does, whatever they answer.
    pub(super) accepted: FxHashSet<(Node, u32)>,
    /// The made-up texts with which the solution answers an illegal call that changes nothing.
    pub(super) own_refusals: FxHashSet<Answer>,
}

impl Observations {
    /// For a solution that has answered everything rightly. Its object is never looked into.
    pub fn of_correct_answers(game: &Game, played: &[Vec<(Step, Answer)>]) -> Self {
        let mut seen = Self { moves: list_moves(game, played), ..Self::default() };
        for calls in played {
            seen.read_game(game, calls);
        }
        seen
    }

    /// Watches some illegal calls whose wrong answer does not say that they were accepted. A
    /// solution that always returns `None` may have refused the call, or made the move.
    pub(super) fn find_silent_moves(
        &self,
        driver: &mut Driver<impl Subject>,
        game: &Game,
        played: &[Vec<(Step, Answer)>],
        changes: &FxHashMap<Node, Change>,
    ) -> FxHashSet<(Node, u32)> {
        let list_members =
            |change: &Change| change.facts().map(|it| it.member).collect::<BTreeSet<_>>();
        // For each method, the student's data members that every one of its moves changes.
        let mut usual = BTreeMap::new();
        for (&node, change) in changes.iter().filter(|(node, _)| self.is_reached(**node)) {
            let members = list_members(change);
            let method = game.profile(game.last_move(node)).method;
            usual
                .entry(method)
                .or_insert_with(|| members.clone())
                .retain(|it| members.contains(it));
        }
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (node, step, actual) in played.iter().flat_map(|calls| game.walk_answers(calls)) {
            let profile = game.profile(step);
            let is_unclear =
                actual != step.answer && actual.is_value() && !says_accepted(game, step, actual);
            if is_unclear && profile.reasons.len() == 1 && self.is_reached(node) {
                classes.entry((profile.method, &profile.reasons)).or_default().push((node, step));
            }
        }
        let calls: Vec<_> =
            classes.into_values().flat_map(|it| spread(game, it, SILENT_CALLS_WATCHED)).collect();
        let effects = watch_calls(driver, game, calls.iter().copied());
        let is_a_move = |step: Step, own: &[Change]| {
            let usual = usual.get(&game.profile(step).method).filter(|it| !it.is_empty());
            usual.zip(own.first()).is_some_and(|(usual, own)| usual.is_subset(&list_members(own)))
        };
        let watched = calls.into_iter().zip(effects);
        let moves = watched.filter(|((_, step), own)| is_a_move(*step, own));
        moves.map(|((node, step), _)| (node, step.call)).collect()
    }

    /// Watches one illegal call for each made-up text. "Invalid move!" may be how the solution
    /// refuses, and "Done!" how it accepts.
    pub(super) fn find_own_refusals(
        &self,
        driver: &mut Driver<impl Subject>,
        game: &Game,
        played: &[Vec<(Step, Answer)>],
    ) -> FxHashSet<Answer> {
        let mut calls: Vec<_> = played.iter().flat_map(|calls| game.walk_answers(calls)).collect();
        calls.retain(|&(node, step, actual)| {
            game.profile(step).kind == CallKind::Refusal
                && game.is_made_up(step, actual)
                && self.is_reached(node)
        });
        calls.sort_by_key(|it| game.depth(it.0));
        let mut texts = FxHashSet::default();
        calls.retain(|it| texts.len() < MOST_TEXTS_WATCHED && texts.insert(it.2));
        let effects = watch_calls(driver, game, calls.iter().map(|it| (it.0, it.1)));
        let watched = calls.into_iter().zip(effects);
        watched.filter(|(_, own)| *own == [Change::default()]).map(|(call, _)| call.2).collect()
    }

    /// Whether the solution has made a move for an illegal call.
    pub fn is_accepted(&self, game: &Game, node: Node, step: Step, actual: Answer) -> bool {
        actual != step.answer
            && !self.own_refusals.contains(&actual)
            && (says_accepted(game, step, actual) || self.accepted.contains(&(node, step.call)))
    }

    /// Whether all that the move to a node changes in a member has been compared.
    pub fn has_compared(&self, node: Node, member: Member) -> bool {
        self.pairing.covers(member) && !self.moves[&node].unchecked.contains(&member)
    }

    /// Whether every move to this node was made.
    pub fn is_reached(&self, node: Node) -> bool {
        node == NO_OBJECT || self.moves.get(&node).is_some_and(|it| it.fate == Fate::Made)
    }

    /// Whether the move to a reached node has raised an exception. Only an exact reading shows that
    /// the move itself was complete by then.
    pub fn has_crashed_after_moving(&self, game: &Game, node: Node) -> bool {
        game.is_exact && !self.moves[&node].answer.is_value()
    }

    /// Whether this is the solution's usual answer to the moves that it makes with a step's method.
    pub fn answers_moves_with(&self, game: &Game, step: Step, answer: Answer) -> bool {
        let method = |step| game.profile(step).method;
        let made = self.moves.iter().filter(|&(&node, result)| {
            result.fate == Fate::Made && method(game.last_move(node)) == method(step)
        });
        let (same, other): (Vec<_>, Vec<_>) = made.partition(|(_, result)| result.answer == answer);
        same.len() > other.len()
    }

    /// Forgets the mismatches in all other members. Data that differs and never leads to a wrong
    /// answer is only kept in another way.
    pub fn keep_mismatches_in(&mut self, members: &BTreeSet<Member>) {
        for result in self.moves.values_mut() {
            result.mismatches.retain(|(right, _), _| members.contains(&right.0));
        }
    }

    /// Forgets the moves of a method, and all that follow them.
    pub fn forget_method(&mut self, game: &Game, method: usize) {
        for node in game.nodes() {
            if game.profile(game.last_move(node)).method == method
                || !self.is_reached(game.parent(node))
            {
                self.moves.remove(&node);
            }
        }
    }

    /// The part of a game that the solution's moves allow.
    pub fn cut(&self, game: &Game, steps: &[Step]) -> Vec<Step> {
        let is_possible =
            |&(node, step): &(Node, Step)| self.is_reached(game.child(node, step).unwrap_or(node));
        game.walk(steps).take_while(is_possible).map(|(_, step)| step).collect()
    }

    /// Makes the calls of `games`, as far as the solution's moves allow. `first` has their
    /// answers from an earlier run. A game is set up again at most `restarts` times.
    pub fn probe(
        &mut self,
        driver: &mut Driver<impl Subject>,
        game: &Game,
        games: &[Vec<Step>],
        first: Vec<Vec<(Step, Answer)>>,
        restarts: usize,
    ) {
        (self.games, self.trials) = Default::default();
        let games: Vec<_> = games.iter().map(|steps| self.cut(game, steps)).collect();
        let mut played = first;
        let (mut waiting, mut accepted) = (games, BTreeMap::<(usize, RuleId), usize>::new());
        for round in 0..=restarts {
            let mut rests = Vec::new();
            for (steps, calls) in waiting.iter().zip(&played) {
                let Some(last) = self.read_game(game, calls) else { continue };
                let profile = game.profile(last.step);
                for &rule in &profile.reasons {
                    *accepted.entry((profile.method, rule)).or_default() += 1;
                }
                let is_last = |it: &(Node, Step)| *it == (last.node, last.step);
                let rest = game.walk(steps).skip_while(|it| !is_last(it));
                rests.push((last.node, rest.skip(usize::from(!game.is_move(last.step))).collect()));
            }
            let is_worn_out = |step: Step| {
                let profile = game.profile(step);
                let count = |&rule| accepted.get(&(profile.method, rule)).copied().unwrap_or(0);
                profile.reasons.iter().map(count).min().is_some_and(|it| it >= ENOUGH_ACCEPTED)
            };
            let resume = |(node, rest): (Node, Vec<(Node, Step)>)| {
                let rest = rest.into_iter().map(|it| it.1).filter(|&it| !is_worn_out(it));
                game.route(node).into_iter().chain(rest).collect()
            };
            waiting = rests.into_iter().filter(|_| round < restarts).map(resume).collect();
            played = driver.play(&waiting, Purpose::Required);
        }
        self.trials.retain(|trial| !trial.actual.is_fatal());
        for &(node, step, actual) in &driver.crashes {
            if self.is_reached(node) && !game.is_move(step) {
                self.trials.push(Trial { node, step, actual, place: None });
            }
        }
    }

    /// Records the trials of one game. Returns the one that has put the object out of step, if any.
    fn read_game(&mut self, game: &Game, calls: &[(Step, Answer)]) -> Option<Trial> {
        let steps: Vec<_> = calls.iter().map(|&(step, _)| step).collect();
        let number = self.games.len();
        self.games.push(steps.clone());
        for (index, ((node, step), &(_, actual))) in game.walk(&steps).zip(calls).enumerate() {
            let trial = Trial { node, step, actual, place: Some((number, index)) };
            if let Some(child) = game.child(node, step) {
                if !self.is_reached(child) {
                    break;
                }
                if actual != self.moves[&child].answer && !trial.is_right() {
                    self.trials.push(trial);
                    return Some(trial);
                }
            } else {
                self.trials.push(trial);
                if actual.is_fatal() || self.is_accepted(game, node, step, actual) {
                    return Some(trial);
                }
            }
        }
        None
    }
}

/// What each call does to the student's data, when it is made at its node.
fn watch_calls(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    calls: impl Iterator<Item = (Node, Step)>,
) -> Vec<Vec<Change>> {
    let write = |(node, step)| {
        let script = driver.write(&game.route_and(node, step));
        let unwatched = script.0.len() - 1;
        (script, unwatched)
    };
    let scripts: Vec<_> = calls.map(write).collect();
    driver.runner.subject.watch(&scripts)
}

/// Whether the answer to an illegal call suggests that the solution has made the move.
fn says_accepted(game: &Game, step: Step, actual: Answer) -> bool {
    let is_a_refusal = game.is_given_to(CallKind::Refusal, step, actual) || !actual.is_truthy();
    game.profile(step).kind == CallKind::Refusal
        && actual.is_value()
        && !actual.is_a_misprint()
        && (game.is_given_to(CallKind::Move, step, actual) || !is_a_refusal)
}

pub(super) fn list_moves(
    game: &Game,
    played: &[Vec<(Step, Answer)>],
) -> FxHashMap<Node, MoveResult> {
    let mut moves = FxHashMap::default();
    for calls in played {
        let mut node = NO_OBJECT;
        for &(step, answer) in calls {
            if let Some(child) = game.child(node, step) {
                moves.entry(child).or_insert(MoveResult::new(answer));
                node = child;
            }
        }
    }
    moves
}
