//! Follows the damage that a known fault may have done where no comparison could show it.
//!
//! Suppose that a getter has shown a stack to be upside down after some moves, and that the
//! student's stacks could not be paired with the reference's. Any other move like those may have
//! turned a stack over too. So a later wrong answer about a stack is no proof of a second bug.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::causes::{Cause, Causes, Mistake, Symptom};
use super::game::{Game, Node, Rules};
use super::observe::Observations;
use super::oracle::{CallKind, Member, Step};

/// What one fault may have left wrong.
pub struct Doubts {
    /// The data members in doubt at each node.
    at: FxHashMap<Node, BTreeSet<Member>>,
    /// The members that the fault is known to damage.
    members: BTreeSet<Member>,
    /// The methods of the moves that do so, and the special effects that they all have.
    methods: BTreeSet<usize>,
    effects: Rules,
    /// The fewest moves after which the damage has been seen.
    depth: usize,
}

impl Doubts {
    /// `mistakes` are those of one fault.
    pub fn of_mistakes(
        game: &Game,
        seen: &Observations,
        causes: &Causes,
        mistakes: &[Mistake],
    ) -> Self {
        let (mut culprits, mut members) = (Vec::new(), BTreeSet::new());
        for cause in mistakes.iter().map(|it| it.cause) {
            let profile = game.profile(cause.step);
            if let (Symptom::Damaged, Some(node)) =
                (cause.symptom, game.child(cause.node, cause.step))
            {
                culprits.push(node);
                members.extend(causes.list_damaged_members(node));
            } else if (cause.symptom, profile.kind) == (Symptom::WrongValue, CallKind::Query)
                && !game.has_own_rule(cause.step)
            {
                culprits.push(cause.node);
                members.extend(profile.members.iter().flatten());
            }
        }
        members.retain(|&it| game.is_variable(it) && !game.is_exact);
        Self::new(game, seen, causes, &culprits, members)
    }

    /// The moves to the nodes `culprits` have damaged `members`.
    fn new(
        game: &Game,
        seen: &Observations,
        causes: &Causes,
        culprits: &[Node],
        members: BTreeSet<Member>,
    ) -> Self {
        let profile_of = |node| game.profile(game.last_move(node));
        let methods: BTreeSet<_> = culprits.iter().map(|&it| profile_of(it).method).collect();
        let effects = culprits.iter().map(|&it| game.special_effects(game.last_move(it)));
        let effects = effects.reduce(|first, second| &first & &second).unwrap_or_default();
        let is_like_a_culprit = |node| {
            methods.contains(&profile_of(node).method)
                && effects.iter().all(|rule| profile_of(node).effects.contains(rule))
        };
        let is_visible = culprits.iter().all(|&node| {
            let mut mismatches = seen.moves[&node].mismatches.iter();
            mismatches.any(|(&pair, it)| it.since == node && seen.pairing.is_certain(pair))
        });

        let (mut at, variables) = (FxHashMap::<_, BTreeSet<_>>::default(), game.list_variables());
        for node in game.nodes().filter(|&it| seen.is_reached(it) && !members.is_empty()) {
            let mut doubted = at.get(&game.parent(node)).cloned().unwrap_or_default();
            let is_misled = doubted.iter().any(|&member| profile_of(node).uses(member));
            let is_in_doubt = |&&member: &&Member| match causes.ask_getters(node, member) {
                Some(is_right) => !is_right && (is_misled || members.contains(&member)),
                None if is_visible && seen.has_compared(node, member) => false,
                None => members.contains(&member) && is_like_a_culprit(node),
            };
            doubted.extend(variables.iter().filter(is_in_doubt));
            at.insert(node, doubted);
        }
        let depth = culprits.iter().map(|&it| game.depth(it)).min().unwrap_or(0);
        Self { at, members, methods, effects, depth }
    }

    /// Whether a call at this node uses data that the fault may have left wrong.
    pub fn affect(&self, game: &Game, node: Node, step: Step) -> bool {
        self.at.get(&node).into_iter().flatten().any(|&member| game.profile(step).uses(member))
    }

    /// The same for a call that went wrong. No damage explains an answer of the wrong type, nor
    /// other damage that comes sooner than this has ever been seen.
    pub fn affect_cause(&self, game: &Game, cause: Cause) -> bool {
        match cause.symptom {
            Symptom::WrongType => false,
            Symptom::Damaged if game.depth(cause.node) < self.depth => false,
            _ => self.affect(game, cause.node, cause.step),
        }
    }

    /// Whether this is a move like those with the fault, which damages the same data.
    pub fn is_same_damage(&self, game: &Game, causes: &Causes, cause: Cause) -> bool {
        let damaged = game.child(cause.node, cause.step).map(|it| causes.list_damaged_members(it));
        self.methods.contains(&game.profile(cause.step).method)
            && self.effects.is_subset(&game.special_effects(cause.step))
            && damaged.is_some_and(|it| !it.is_disjoint(&self.members))
    }
}
