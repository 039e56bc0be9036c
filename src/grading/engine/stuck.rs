//! Finds wrong data that has no partner to be compared with.
//!
//! Data is paired by how it changes, so data that is stuck at a wrong value gets no partner. It shows
//! in a move that stores nothing, or in the moves that it prevents. A wrong check can look the same.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::game::{Game, Node, Rules};
use super::observe::Observations;
use super::oracle::Member;
use crate::grading::{Change, Fact};

/// Each data member that seems to be wrong, with the node whose move has left it so.
pub fn find_stuck_data(game: &Game, seen: &Observations) -> BTreeSet<(Node, Member)> {
    let mut stuck = BTreeSet::new();
    let can_see_changes = seen.moves.values().any(|it| it.has_changed == Some(true));
    for node in game.nodes().filter(|&it| game.depth(it) > 1 && seen.is_reached(it)) {
        let has_done_nothing = can_see_changes && seen.moves[&node].has_changed == Some(false);
        let members = game.change(node).into_iter().flat_map(Change::facts).map(|it| it.member);
        let lost = members.filter(|it| has_done_nothing || seen.lost_members.contains(it));
        stuck.extend(lost.map(|member| (node, member)));
    }
    if seen.moves.keys().any(|&node| !seen.is_reached(node)) {
        let unpaired = game.list_variables().into_iter().filter(|&it| !seen.pairing.covers(it));
        stuck.extend(unpaired.flat_map(|member| find_dead_ends(game, seen, member)));
        stuck.extend(find_missing_piece(game, seen));
    }
    stuck
}

/// What the solution does with the calls that use a member, while that has some value.
#[derive(Default)]
struct ValueRecord {
    has_made_a_move: bool,
    /// For each legal move that was refused, the node at which the member got its value.
    refused_since: BTreeSet<Node>,
    /// The rules that forbid all the illegal calls that were accepted. `None` if none was.
    ignored_rules: Option<Rules>,
}

/// Once a member has got some value, the solution refuses every legal move that uses it, and accepts
/// calls which one rule forbids. For example, the turn never comes back to white, or the wrong
/// player begins.
fn find_dead_ends(game: &Game, seen: &Observations, member: Member) -> Vec<(Node, Member)> {
    let mut last_changes = FxHashMap::default();
    for node in game.nodes() {
        let is_changed = game.changes(node, member);
        let earlier = last_changes.get(&game.parent(node)).copied().filter(|_| !is_changed);
        last_changes.insert(node, earlier.unwrap_or(node));
    }
    let describe_value = |node: Node| {
        let since = last_changes[&node];
        let facts = game.change(since).into_iter().flat_map(|it| &it.made_true);
        let own = facts.filter(|it| it.member == member).map(|it| (it.slot, it.value));
        (game.depth(since) == 1, own.collect::<Vec<_>>())
    };
    let tried = game.nodes().filter(|it| game.depth(*it) > 1 && seen.moves.contains_key(it));
    let profiles = game.nodes().map(|it| game.profile(game.last_move(it)));
    let users: BTreeSet<_> = profiles.filter(|it| it.uses(member)).map(|it| it.method).collect();
    let mut tallies = BTreeMap::<_, ValueRecord>::new();
    for node in tried {
        if users.contains(&game.profile(game.last_move(node)).method) {
            let tally = tallies.entry(describe_value(game.parent(node))).or_default();
            tally.has_made_a_move |= seen.is_reached(node);
            tally
                .refused_since
                .extend((!seen.is_reached(node)).then(|| last_changes[&game.parent(node)]));
        }
    }
    for trial in &seen.trials {
        let profile = game.profile(trial.step);
        if profile.uses(member) && seen.is_accepted(game, trial.node, trial.step, trial.actual) {
            let reasons: Rules = profile.reasons.iter().copied().collect();
            let rules = &mut tallies.entry(describe_value(trial.node)).or_default().ignored_rules;
            *rules = Some(rules.as_ref().map_or_else(|| reasons.clone(), |it| it & &reasons));
        }
    }
    let is_a_dead_end = |it: &ValueRecord| {
        !it.has_made_a_move && it.ignored_rules.as_ref().is_some_and(|it| !it.is_empty())
    };
    let origins = tallies.into_values().filter(is_a_dead_end).flat_map(|it| it.refused_since);
    origins.map(|node| (node, member)).collect()
}

/// Most of the legal moves that the solution refuses take one piece from the square where it starts.
/// It never moves that piece, although it moves others of the same kind.
fn find_missing_piece(game: &Game, seen: &Observations) -> Option<(Node, Member)> {
    // For each fact, how many of the moves that undo it were refused, and how many made.
    let (mut counts, mut refused) = (BTreeMap::<Fact, [usize; 2]>::new(), 0);
    for &node in seen.moves.keys().filter(|&&it| game.depth(it) > 1) {
        refused += usize::from(!seen.is_reached(node));
        for &fact in game.change(node).into_iter().flat_map(|it| &it.made_false) {
            counts.entry(fact).or_default()[usize::from(seen.is_reached(node))] += 1;
        }
    }
    let goes_on = game.nodes().any(|it| game.depth(it) > 2 && seen.is_reached(it));
    let start = game.nodes().next().filter(|_| goes_on)?;
    let facts = &game.change(start)?.made_true;
    let count = |fact: &Fact| counts.get(fact).copied().unwrap_or_default();
    let is_missing = |fact: &&Fact| {
        let [own_refused, made] = count(fact);
        let mut others =
            facts.iter().filter(|it| (it.member, it.value) == (fact.member, fact.value));
        made == 0
            && own_refused > 2
            && 2 * own_refused > refused
            && others.any(|it| count(it)[1] > 0)
    };
    facts.iter().find(is_missing).map(|fact| (start, fact.member))
}
