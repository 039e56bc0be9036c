//! Plays the moves of each game alone, and compares the student's data with the reference's after
//! each. That shows which moves are made, and what they leave wrong.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver::Driver;
use super::game::{Game, NO_OBJECT, Node};
use super::observe::{Fate, Mismatch, MoveResult, Observations, list_moves};
use super::oracle::{CallKind, Member, Step};
use super::pairing::{Comparison, Link, Pairing, Place, SlotValue};
use crate::grading::{Answer, Change, Fact, Purpose, Subject};

impl Observations {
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
        let pairing = if game.is_exact {
            Pairing::identity(&game.list_exact_facts())
        } else {
            learn_pairs(game, &moves, &changes)
        };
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
                            && !game.is_exact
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
                || game.is_given_to(CallKind::Refusal, step, result.answer)
                || !result.answer.is_truthy();
            let has_changed = result.has_changed.unwrap_or(!seems_refused);
            let is_made = if parent == NO_OBJECT || result.answer.is_fatal() {
                false
            } else if game.is_in_setup(node) || result.answer.is_a_misprint() {
                true
            } else if seems_refused && missed + matched > 0 && !game.is_exact {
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
            if profile.kind == CallKind::Query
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

/// The value of a slot at a node, from the last move that changed it.
fn find_value<'c>(
    game: &Game,
    mut node: Node,
    place: Place,
    change_at: impl Fn(Node) -> Option<&'c Change>,
) -> SlotValue {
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
                || game.is_given_to(CallKind::Refusal, step, result.answer));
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
