//! Plays the oracle's games on a solution, and records what it does.
//!
//! A wrong answer ends a game only if it leaves the student's object out of step. So the moves are
//! first played alone, with a look at the object after each. That shows how far each game can go.
//! Then the other calls are made. If the solution accepts an illegal one, the game is set up again
//! without it, and goes on from there.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver::Driver;
use super::game::{Game, NO_OBJECT, Node};
use super::oracle::{Kind, Member, Rule, Step};
use super::pairing::{Comparison, Link, Pairing, Place, Value};
use super::scripts::spread;
use crate::grading::{Answer, Change, Fact, Purpose, Subject};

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
    pub right: Value,
    /// What the student's value stands for.
    pub actual: Value,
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
    fn new(answer: Answer) -> Self {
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
    accepted: FxHashSet<(Node, u32)>,
    /// The made-up texts with which the solution answers an illegal call that changes nothing.
    own_refusals: FxHashSet<Answer>,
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

    /// Plays the moves of `games` alone, and compares the data of the two objects after each.
    /// `first` has the answers to the whole games.
    pub fn of_moves(
        driver: &mut Driver<impl Subject>,
        game: &Game,
        games: &[Vec<Step>],
        first: &[Vec<(Step, Answer)>],
    ) -> Self {
        let routes = list_longest_routes(game, games);
        let are_moves_right = first.iter().flatten().all(|&(step, actual)| {
            !actual.is_fatal() && (actual == step.answer || !game.is_move(step))
        });
        let played = if are_moves_right {
            let answer = |steps: &Vec<Step>| steps.iter().map(|&it| (it, it.answer)).collect();
            routes.iter().map(answer).collect()
        } else {
            driver.play(&routes, Purpose::Required)
        };
        let mut moves = list_moves(game, &played);
        for &(node, step, answer) in &driver.crashes {
            moves.extend(game.child(node, step).map(|child| (child, MoveResult::new(answer))));
        }
        let changes = watch(driver, game, &played);
        for (node, result) in &mut moves {
            result.has_changed = changes.get(node).map(|it| *it != Change::default());
        }
        let pairing = learn_pairs(game, &moves, &changes);
        let mut seen = Self { moves: moves.clone(), pairing, ..Self::default() };
        seen.compare_data(game, &changes);
        for (link, is_likely) in seen.pairing.list_doubtful_links() {
            let is_unopposed = is_likely && !seen.is_refuted(game, link, first);
            if !is_unopposed && !seen.is_borne_out(game, link) {
                seen.pairing.remove(link);
            }
        }
        seen.moves = moves;
        seen.compare_data(game, &changes);
        seen.lost_members = list_lost_members(game, &seen, &changes);
        seen.accepted = seen.find_silent_moves(driver, game, first, &changes);
        seen.own_refusals = seen.find_own_refusals(driver, game, first);
        seen
    }

    /// Watches some illegal calls whose wrong answer does not say that they were accepted. A
    /// solution that always returns `None` may have refused the call, or made the move.
    fn find_silent_moves(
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
    fn find_own_refusals(
        &self,
        driver: &mut Driver<impl Subject>,
        game: &Game,
        played: &[Vec<(Step, Answer)>],
    ) -> FxHashSet<Answer> {
        let mut calls: Vec<_> = played.iter().flat_map(|calls| game.walk_answers(calls)).collect();
        calls.retain(|&(node, step, actual)| {
            game.profile(step).kind == Kind::Refusal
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

    /// Whether more than a third of the players' first moves that change this slot return a wrong
    /// value.
    fn has_wrong_first_moves(&self, game: &Game, start: Node, (_, slot): Place) -> bool {
        let first = game.nodes().filter(|&node| {
            let second = game.parent(node);
            let is_early = game.is_in_setup(second) || game.is_in_setup(game.parent(second));
            (is_early && !game.is_in_setup(node))
                && game.lineage(node)[0] == start
                && game.change(node).is_some_and(|it| it.facts().any(|fact| fact.slot == slot))
        });
        let answers =
            first.filter_map(|it| Some((self.moves.get(&it)?.answer, game.last_move(it).answer)));
        let (right, wrong): (Vec<_>, Vec<_>) = answers.partition(|(actual, right)| actual == right);
        2 * wrong.iter().filter(|(actual, _)| actual.is_value()).count() > right.len()
    }

    /// Whether the getters that show this link's data are mostly right where it has a new mismatch.
    fn is_refuted(&self, game: &Game, link: Link, played: &[Vec<(Step, Answer)>]) -> bool {
        let mut verdicts: BTreeMap<Node, bool> = BTreeMap::new();
        for (node, step, actual) in played.iter().flat_map(|calls| game.walk_answers(calls)) {
            let profile = game.profile(step);
            let mut mismatches = self.moves.get(&node).into_iter().flat_map(|it| &it.mismatches);
            if profile.kind == Kind::Query
                && step.depends_on_last_move
                && profile.uses(link.0)
                && mismatches.any(|((right, own), it)| (right.0, own.0) == link && it.since == node)
            {
                *verdicts.entry(node).or_insert(true) &= actual == step.answer;
            }
        }
        let right = verdicts.values().filter(|&&is_right| is_right).count();
        verdicts.len() > 20 && 10 * right > 9 * verdicts.len()
    }

    /// Whether moves go wrong far more often where they meet a mismatch of this link.
    fn is_borne_out(&self, game: &Game, link: Link) -> bool {
        // How many moves went right and wrong, of those that meet none and of those that meet one.
        let mut counts = [[0; 2]; 2];
        for (&node, result) in &self.moves {
            let (Some(before), Some(change)) =
                (self.moves.get(&game.parent(node)), game.change(node))
            else {
                continue;
            };
            let meets = before.mismatches.keys().any(|(right, own)| {
                (right.0, own.0) == link && change.facts().any(|fact| fact.slot == right.1)
            });
            let is_wrong = result.fate == Fate::NotMade;
            counts[usize::from(meets)][usize::from(is_wrong)] += 1;
        }
        let [[right, wrong], [right_there, wrong_there]] = counts;
        // One more right move is assumed, so that a handful of wrong ones proves nothing.
        2 * wrong_there > right_there && wrong_there * right > 3 * wrong * (right_there + 1)
    }

    /// Whether every move to this node was made.
    pub fn is_reached(&self, node: Node) -> bool {
        node == NO_OBJECT || self.moves.get(&node).is_some_and(|it| it.fate == Fate::Made)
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

    /// Finds each move's mismatches and its fate, and forgets the moves after one that is not made.
    fn compare_data(&mut self, game: &Game, changes: &FxHashMap<Node, Change>) {
        for node in game.nodes() {
            let Some(mut result) = self.moves.remove(&node) else { continue };
            let parent = game.parent(node);
            if !self.is_reached(parent) {
                continue;
            }
            result.mismatches =
                self.moves.get(&parent).map(|it| it.mismatches.clone()).unwrap_or_default();
            let (mut missed, mut matched) = (0, 0);
            let both = game.change(node).zip(changes.get(&node));
            for pair in
                both.into_iter().flat_map(|(right, own)| self.pairing.list_touched(right, own))
            {
                let right = find_value(game, node, pair.0, |it| game.change(it));
                let own = find_value(game, node, pair.1, |it| changes.get(&it));
                let earlier = result.mismatches.remove(&pair);
                match self.pairing.compare(pair, (right, own)) {
                    Comparison::Fit => matched += 1,
                    // A mistaken pair is at odds from the start too, but refuses no move.
                    Comparison::Conflict(_)
                        if parent == NO_OBJECT
                            && !self.has_wrong_first_moves(game, node, pair.0) => {}
                    Comparison::Conflict(_)
                        if earlier.is_none()
                            && both.is_some_and(|it| self.pairing.is_shared(pair, it)) =>
                    {
                        result.unchecked.insert(pair.0.0);
                    }
                    Comparison::Conflict(actual) => {
                        let new = Mismatch { since: node, right, actual };
                        result.mismatches.insert(pair, earlier.unwrap_or(new));
                        missed += 1;
                    }
                    Comparison::Unknown if right.is_some() || self.pairing.is_certain(pair) => {
                        result.unchecked.insert(pair.0.0);
                    }
                    Comparison::Unknown => {}
                }
            }
            let facts = game.change(node).into_iter().flat_map(Change::facts);
            let unpaired = facts.filter(|fact| !self.pairing.has_partner((fact.member, fact.slot)));
            result.unchecked.extend(unpaired.map(|fact| fact.member));
            let step = game.last_move(node);
            let seems_refused = !result.answer.is_value()
                || game.is_given_to(Kind::Refusal, step, result.answer)
                || !result.answer.is_truthy();
            let has_changed = result.has_changed.unwrap_or(!seems_refused);
            let is_made = if parent == NO_OBJECT || result.answer.is_fatal() {
                false
            } else if game.is_in_setup(node) || result.answer.is_a_misprint() {
                true
            } else if seems_refused && missed + matched > 0 {
                has_changed && matched > missed
            } else {
                has_changed
            };
            if result.answer != step.answer && !is_made {
                result.fate = Fate::NotMade;
            }
            self.moves.insert(node, result);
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
        let (mut waiting, mut accepted) = (games, BTreeMap::<(usize, Rule), usize>::new());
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

/// The members in which two moves from one position differ, although they leave the student's
/// object the same. If a piece is never put on the board, then it is all one where it was to go.
fn list_lost_members(
    game: &Game,
    seen: &Observations,
    changes: &FxHashMap<Node, Change>,
) -> BTreeSet<Member> {
    let (mut first_moves, mut lost) = (FxHashMap::default(), BTreeSet::new());
    let list_facts = |node| game.change(node).into_iter().flat_map(|it| it.made_true.clone());
    for node in game.nodes().filter(|&it| game.depth(it) > 1 && seen.is_reached(it)) {
        if let Some(own) = changes.get(&node).filter(|it| !it.made_true.is_empty()) {
            let other = *first_moves.entry((game.parent(node), own)).or_insert(node);
            let facts: BTreeSet<_> = list_facts(other).collect();
            lost.extend(list_facts(node).filter(|it| !facts.contains(it)).map(|it| it.member));
        }
    }
    lost.retain(|&member| !seen.pairing.covers(member));
    lost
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
    let is_a_refusal = game.is_given_to(Kind::Refusal, step, actual) || !actual.is_truthy();
    game.profile(step).kind == Kind::Refusal
        && actual.is_value()
        && !actual.is_a_misprint()
        && (game.is_given_to(Kind::Move, step, actual) || !is_a_refusal)
}

/// The value of a slot at a node, from the last move that changed it.
fn find_value<'c>(
    game: &Game,
    mut node: Node,
    place: Place,
    change_at: impl Fn(Node) -> Option<&'c Change>,
) -> Value {
    let is_there = |fact: &&Fact| (fact.member, fact.slot) == place;
    while node != NO_OBJECT {
        let facts = change_at(node)
            .map(|it| (it.made_true.iter().find(is_there), it.made_false.iter().find(is_there)));
        if let Some((new, _)) = facts.filter(|(new, old)| new.or(*old).is_some()) {
            return new.map(|fact| fact.value);
        }
        node = game.parent(node);
    }
    None
}

/// The moves of each game, unless another game begins with the same ones.
fn list_longest_routes(game: &Game, games: &[Vec<Step>]) -> Vec<Vec<Step>> {
    let (mut nodes, mut parents) = (BTreeSet::new(), FxHashSet::default());
    for (node, step) in games.iter().flat_map(|steps| game.walk(steps)) {
        if let Some(child) = game.child(node, step) {
            nodes.insert(child);
            parents.insert(node);
        }
    }
    nodes.into_iter().filter(|it| !parents.contains(it)).map(|it| game.route(it)).collect()
}

fn list_moves(game: &Game, played: &[Vec<(Step, Answer)>]) -> FxHashMap<Node, MoveResult> {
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

/// What each move that has answered does to the student's data.
fn watch(
    driver: &mut Driver<impl Subject>,
    game: &Game,
    played: &[Vec<(Step, Answer)>],
) -> FxHashMap<Node, Change> {
    let (mut scripts, mut watched, mut known) = (Vec::new(), Vec::new(), FxHashSet::default());
    for calls in played {
        let steps: Vec<_> = calls.iter().filter(|it| !it.1.is_fatal()).map(|it| it.0).collect();
        let nodes = game.walk(&steps).filter_map(|(node, step)| game.child(node, step));
        let new: Vec<_> = nodes.filter(|&node| known.insert(node)).collect();
        if !new.is_empty() {
            let script = driver.write(&steps);
            let skipped = script.0.len() - new.len();
            scripts.push((script, skipped));
            watched.push(new);
        }
    }
    let changes = driver.runner.subject.watch(&scripts);
    watched.into_iter().zip(changes).flat_map(|(nodes, own)| nodes.into_iter().zip(own)).collect()
}

/// Learns from the moves that seem to have been made, in games in which all earlier ones were.
fn learn_pairs(
    game: &Game,
    moves: &FxHashMap<Node, MoveResult>,
    changes: &FxHashMap<Node, Change>,
) -> Pairing {
    let mut reached = FxHashSet::from_iter([NO_OBJECT]);
    let (mut samples, mut new) = (Vec::new(), None);
    for node in game.nodes() {
        let (Some(result), Some(own)) = (moves.get(&node), changes.get(&node)) else { continue };
        let (parent, step) = (game.parent(node), game.last_move(node));
        let is_refused = result.answer != step.answer
            && (result.has_changed == Some(false)
                || game.is_given_to(Kind::Refusal, step, result.answer));
        if reached.contains(&parent) && !is_refused {
            reached.insert(node);
            match game.change(node) {
                _ if parent == NO_OBJECT => new = game.change(node),
                right => samples.extend(right.map(|right| (right, own))),
            }
        }
    }
    new.map(|new| Pairing::learn(&samples, new)).unwrap_or_default()
}
