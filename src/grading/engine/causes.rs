//! Follows each wrong answer back to the call that first went wrong.
//!
//! Suppose that a move forgets to flip a piece, and nine moves later the winner is wrong. The getter
//! uses the winner, which the last move has set wrongly. That move uses the board, which had been
//! wrong since the missed flip. So the missed flip is the cause, and the win is not charged.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::game::{Game, NO_OBJECT, Node};
use super::observe::{Fate, Observations, Trial};
use super::oracle::{CallKind, Member, Profile, Step};
use super::stuck::find_stuck_data;
use crate::grading::{Answer, Change};

/// An explanation with so many times as many cases as another may account for those too.
pub const OUTNUMBERED: usize = 3;

/// What a call did wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symptom {
    /// It did the right thing, but answered with the wrong type, as with `None` for `False`.
    WrongType,
    /// It did the right thing, or nothing, but answered wrongly.
    WrongValue,
    /// It is no getter, and is wrong only in what it printed.
    Misprinted,
    /// It is illegal, but was not refused.
    Accepted,
    /// It is a legal move, but was not made.
    Refused,
    /// It raised an exception, or killed the worker.
    Crashed,
    /// It is a move that left the object wrong.
    Damaged,
}

/// A call that went wrong although nothing that it uses was known to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    pub node: Node,
    pub step: Step,
    pub actual: Answer,
    pub symptom: Symptom,
}

/// A wrong answer, and its cause. That may be the same call.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    pub node: Node,
    pub step: Step,
    pub actual: Answer,
    /// Its place in [`Observations::games`]. `None` for a move that is wrong when played alone.
    pub place: Option<(usize, usize)>,
    pub cause: Cause,
    /// Whether a plainer mistake accounts for this one.
    pub is_explained: bool,
}

/// Something that is wrong with an object.
#[derive(Clone, Copy)]
enum Damage<'a> {
    Member(Member),
    /// A member in which something is wrong that no comparison shows.
    Hidden(Member),
    /// Any of the data that this call uses, since its answer is wrong.
    Behind(&'a Profile),
}

pub struct Causes<'a> {
    game: &'a Game<'a>,
    seen: &'a Observations,
    /// What is wrong at each node, with the node whose move is to blame.
    damage: FxHashMap<Node, Vec<(Damage<'a>, Node)>>,
    /// The calls of getters at each node.
    queries: FxHashMap<Node, Vec<Trial>>,
    /// The getters that have given a right answer.
    working_getters: BTreeSet<usize>,
    stuck: BTreeSet<(Node, Member)>,
}

impl<'a> Causes<'a> {
    pub fn new(game: &'a Game<'a>, seen: &'a Observations) -> Self {
        let (damage, queries, working_getters) = Default::default();
        let mut causes = Self {
            game,
            seen,
            damage,
            queries,
            working_getters,
            stuck: find_stuck_data(game, seen),
        };
        for &trial in seen.trials.iter().filter(|it| game.profile(it.step).kind == CallKind::Query)
        {
            causes.queries.entry(trial.node).or_default().push(trial);
            causes
                .working_getters
                .extend(trial.is_right().then(|| game.profile(trial.step).method));
        }
        for node in game.nodes().filter(|&node| seen.is_reached(node)) {
            let damage = causes.find_damage(node);
            causes.damage.insert(node, damage);
        }
        causes
    }

    /// The earliest move that has damaged anything that a call at this node uses.
    pub fn find_origin(&self, node: Node, step: Step) -> Option<Node> {
        let profile = self.game.profile(step);
        let relevant = self.damage.get(&node)?.iter().filter(|(damage, _)| match damage {
            Damage::Member(member) | Damage::Hidden(member) => profile.uses(*member),
            Damage::Behind(other) => self.game.share_data(profile, other),
        });
        relevant.map(|&(_, origin)| origin).min()
    }

    fn find_damage(&self, node: Node) -> Vec<(Damage<'a>, Node)> {
        let (game, result) = (self.game, &self.seen.moves[&node]);
        let (parent, step) = (game.parent(node), game.last_move(node));
        let blame = |at: Node| self.find_origin(game.parent(at), game.last_move(at)).unwrap_or(at);
        let mut members = BTreeMap::new();
        for (&((member, _), _), mismatch) in &result.mismatches {
            let origin = members.entry(member).or_insert(Node::MAX);
            *origin = blame(mismatch.since).min(*origin);
        }
        let mut damage: Vec<_> =
            members.iter().map(|(&it, &at)| (Damage::Member(it), at)).collect();
        // Data that cannot be compared stays in doubt, and so does what is computed from wrong data.
        let earlier = self.damage.get(&parent).into_iter().flatten();
        damage.extend(earlier.filter(|(it, _)| !matches!(it, Damage::Member(_))));
        let stuck = self.stuck.range((node, 0)..=(node, Member::MAX));
        damage.extend(stuck.map(|&(_, member)| (Damage::Hidden(member), blame(node))));
        // A game goes on after a set-up call that has failed, but may lack what that should store.
        let is_a_slip = result.has_changed == Some(true) && game.is_foreign(step, result.answer);
        let has_failed = result.answer != step.answer && !is_a_slip;
        if has_failed && parent != NO_OBJECT && game.is_in_setup(node) {
            let facts = game.change(node).into_iter().flat_map(Change::facts);
            damage.extend(facts.map(|fact| (Damage::Hidden(fact.member), node)));
        }
        let crash = self.seen.has_crashed_after_moving(game, node).then_some(node);
        if let Some(origin) = self.find_origin(parent, step).or(crash) {
            let computed = result.unchecked.iter().filter(|&&it| !self.seen.pairing.covers(it));
            damage.extend(computed.map(|&member| (Damage::Hidden(member), origin)));
        }

        let answers = self.list_wrong_queries(node).map(|trial| (trial.step, trial.actual));
        for (step, actual) in answers.chain([(step, result.answer)]) {
            let profile = game.profile(step);
            let known = damage.iter().filter(|(it, _)| match it {
                Damage::Member(member) | Damage::Hidden(member) => profile.uses(*member),
                Damage::Behind(other) => other.members == profile.members,
            });
            // A wrong square can explain a wrong winner. The stored winner is then wrong too, and that
            // cannot be read, so it is still recorded.
            let is_read = |it: &Damage| matches!(it, Damage::Member(_)) && game.is_exact;
            if known.clone().all(|(it, _)| is_read(it)) && self.shows_damage(node, step, actual) {
                // No getter is asked until the game is set up, so this is its first position.
                let is_new = game.is_in_setup(node) && profile.kind == CallKind::Query;
                let own = || if is_new { game.lineage(node)[0] } else { blame(node) };
                let origin = known.map(|&(_, origin)| origin).min().unwrap_or_else(own);
                damage.push((Damage::Behind(profile), origin));
            }
        }
        damage
    }

    /// Whether an answer suggests that the object is wrong after the move to this node, and not
    /// only the answer itself. A getter with a rule of its own computes something, and so may well
    /// be wrong about right data.
    fn shows_damage(&self, node: Node, step: Step, actual: Answer) -> bool {
        let game = self.game;
        let kind = game.profile(step).kind;
        let is_a_word = matches!(actual, Answer::Bool(_) | Answer::Text(_));
        // A misspelt message, or False for a move that was made, says nothing about the object.
        let is_possible = !is_a_word || game.is_given_to(kind, step, actual);
        actual != step.answer
            && actual.is_value()
            && is_possible
            && !game.is_foreign(step, actual)
            && (kind == CallKind::Query || !(actual.is_a_misprint() || game.is_in_setup(node)))
            && !self.is_vouched_for(node, game.profile(step))
            && !game.has_own_rule(step)
    }

    /// Whether all the data that a call uses has been compared with the student's, after every move.
    pub fn is_vouched_for(&self, node: Node, profile: &Profile) -> bool {
        let (game, seen) = (self.game, self.seen);
        let is_checked = |&member: &Member| {
            let mut moves = game.lineage(node).into_iter().skip(1);
            seen.pairing.mirrors(member)
                && moves.all(|it| !seen.moves[&it].unchecked.contains(&member))
        };
        let members = profile.members.iter().flatten().filter(|&&it| game.is_variable(it));
        !game.is_in_setup(node)
            && members.clone().count() > 0
            && members.into_iter().all(is_checked)
    }

    /// Whether every move to a node has been compared in all the paired data that a call uses.
    fn is_compared(&self, node: Node, step: Step) -> bool {
        let (profile, pairing) = (self.game.profile(step), &self.seen.pairing);
        let moves = self.game.lineage(node).into_iter().skip(1);
        let mut unchecked = moves.flat_map(|it| &self.seen.moves[&it].unchecked);
        !unchecked.any(|&member| profile.uses(member) && pairing.covers(member))
    }

    pub fn list_wrong_queries(&self, node: Node) -> impl Iterator<Item = &Trial> {
        self.queries.get(&node).into_iter().flatten().filter(|trial| !trial.is_right())
    }

    /// Whether the getters show a member to be right at a node. `None` if none has been called, or
    /// only for parts that the last move has left alone. One with a rule of its own may itself be
    /// what is wrong.
    pub fn ask_getters(&self, node: Node, member: Member) -> Option<bool> {
        let game = self.game;
        let is_changed = game.changes(node, member);
        let telling = self.queries.get(&node).into_iter().flatten().filter(|it| {
            game.profile(it.step).uses(member)
                && self.working_getters.contains(&game.profile(it.step).method)
                && !game.is_foreign(it.step, it.actual)
                && if it.is_right() {
                    it.step.depends_on_last_move || !is_changed
                } else {
                    !game.has_own_rule(it.step)
                }
        });
        telling.map(|trial| trial.is_right()).min()
    }

    /// Whether the only sign of the damage from the move to this node is that other moves are stuck.
    pub fn is_inferred(&self, node: Node) -> bool {
        self.stuck.range((node, 0)..=(node, Member::MAX)).next().is_some()
    }

    /// Whether the move to this node has damaged an object that was sound in all that it uses.
    pub fn is_origin(&self, node: Node) -> bool {
        self.damage.get(&node).into_iter().flatten().any(|&(_, origin)| origin == node)
    }

    /// Whether nothing is known to be wrong with the object at a node.
    pub fn is_sound(&self, node: Node) -> bool {
        self.damage.get(&node).is_some_and(Vec::is_empty)
    }

    /// Whether the move to this node has left any of these members wrong. No members stand for all.
    pub fn has_newly_damaged(&self, node: Node, members: &BTreeSet<Member>) -> bool {
        let is_meant = |member| members.is_empty() || members.contains(&member);
        let mismatches = self.seen.moves[&node].mismatches.iter();
        // A getter without a rule of its own is judged as part of the move that it reports on.
        let reports_the_move = |it: &Trial| {
            !self.game.has_own_rule(it.step)
                && it.step.depends_on_last_move
                && !self.game.is_foreign(it.step, it.actual)
        };
        let mut wrong = self
            .list_wrong_queries(node)
            .filter(|it| self.shows_damage(node, it.step, it.actual) || reports_the_move(it));
        mismatches.into_iter().any(|(pair, it)| it.since == node && is_meant(pair.0.0))
            || wrong.any(|trial| {
                let profile = self.game.profile(trial.step);
                members.is_empty() || members.iter().any(|&member| profile.uses(member))
            })
    }

    /// The data members that the move to this node is the first to leave wrong.
    pub fn list_damaged_members(&self, node: Node) -> BTreeSet<Member> {
        let damage = self.damage.get(&node).into_iter().flatten();
        let members = damage.filter(|&&(_, origin)| origin == node).flat_map(|(it, _)| match it {
            Damage::Member(member) | Damage::Hidden(member) => vec![*member],
            Damage::Behind(profile) => {
                let members = profile.members.iter().flatten().copied();
                members.filter(|&it| !self.game.oracle.is_read_exactly(it)).collect()
            }
        });
        members.collect()
    }

    /// Whether a mistake is put down to wrong data that is read exactly. Damage to data that the
    /// wrong answer does not use counts only if there is no other.
    pub fn meets_exact_damage(&self, Mistake { cause, step, .. }: Mistake) -> bool {
        let node = self.game.child(cause.node, cause.step).unwrap_or(cause.node);
        let members = self.list_damaged_members(node).into_iter();
        let (used, unused): (Vec<_>, _) = members.partition(|&it| self.game.profile(step).uses(it));
        let members = if used.is_empty() { unused } else { used };
        members.into_iter().any(|member| self.game.oracle.is_read_exactly(member))
    }

    pub fn list_mistakes(&self) -> Vec<Mistake> {
        let (game, seen) = (self.game, self.seen);
        let moves = game.nodes().filter_map(|node| {
            Some((game.parent(node), game.last_move(node), seen.moves.get(&node)?.answer, None))
        });
        let trials = seen.trials.iter().map(|it| (it.node, it.step, it.actual, it.place));
        let (right, wrong): (Vec<_>, Vec<_>) =
            moves.chain(trials).partition(|(_, step, actual, _)| *actual == step.answer);
        let mut mistakes: Vec<_> = wrong
            .into_iter()
            .map(|(node, step, actual, place)| {
                let cause = self.find_cause(node, step, actual);
                Mistake { node, step, actual, place, cause, is_explained: false }
            })
            .collect();
        if mistakes.iter().any(|it| !is_plain(game, it)) {
            self.mark_explained(&mut mistakes, right.iter().map(|it| (it.0, it.1)));
        }
        mistakes
    }

    /// The data members whose damage has led to a wrong answer.
    pub fn list_harmful_members(&self) -> BTreeSet<Member> {
        let mut members = BTreeSet::new();
        for Mistake { cause, is_explained, .. } in self.list_mistakes() {
            if cause.symptom == Symptom::Damaged && !is_explained {
                let origin = self.game.child(cause.node, cause.step);
                members.extend(origin.into_iter().flat_map(|it| self.list_damaged_members(it)));
            }
        }
        members
    }

    /// If the same thing goes wrong in sound objects, then that is the plainer explanation, and the
    /// mistake is no evidence that earlier damage matters. An object that only seems sound, since it
    /// could not be compared in full, has to go wrong about as often as the damaged ones.
    fn mark_explained(&self, mistakes: &mut [Mistake], right: impl Iterator<Item = (Node, Step)>) {
        let game = self.game;
        let sort_call = |node: Node, step: Step| {
            let profile = game.profile(step);
            let is_about_last_move = profile.kind == CallKind::Query || step.depends_on_last_move;
            let last = (node != NO_OBJECT && is_about_last_move && profile.reasons.is_empty())
                .then(|| &game.profile(game.last_move(node)).effects);
            (profile.method, profile.kind, profile.reasons.first(), last)
        };
        let sort = |it: &Mistake| (sort_call(it.node, it.step), game.classify(it.step, it.actual));
        // Each count is for the objects with no known damage, and for the others.
        let mut right_calls = FxHashMap::<_, [usize; 2]>::default();
        for (node, step) in right {
            let is_damaged = self.find_origin(node, step).is_some();
            right_calls.entry(sort_call(node, step)).or_default()[usize::from(is_damaged)] += 1;
        }
        let (mut wrong_calls, mut proven) =
            (FxHashMap::<_, [usize; 2]>::default(), FxHashSet::default());
        for mistake in &*mistakes {
            let (sort, is_plain) = (sort(mistake), is_plain(game, mistake));
            wrong_calls.entry(sort).or_default()[usize::from(!is_plain)] += 1;
            if is_plain && !proven.contains(&sort) && self.is_compared(mistake.node, mistake.step) {
                proven.insert(sort);
            }
        }
        for mistake in mistakes.iter_mut().filter(|it| !is_plain(game, it)) {
            let sort = sort(mistake);
            let [wrong, wrong_there] = wrong_calls[&sort];
            let [right, right_there] = right_calls.get(&sort.0).copied().unwrap_or_default();
            mistake.is_explained = proven.contains(&sort)
                || 2 * wrong * (right_there + wrong_there) > wrong_there * (right + wrong);
        }
        // What follows from a wrong answer of a getter has the same explanation.
        let getters = mistakes.iter().filter(|it| game.profile(it.step).kind == CallKind::Query);
        let explained: FxHashSet<_> =
            getters.filter(|it| it.is_explained).map(|it| (it.node, it.cause)).collect();
        for mistake in
            mistakes.iter_mut().filter(|it| game.profile(it.step).kind != CallKind::Query)
        {
            mistake.is_explained |= explained.contains(&(mistake.node, mistake.cause));
        }
    }

    fn find_cause(&self, node: Node, step: Step, actual: Answer) -> Cause {
        let game = self.game;
        let child = game.child(node, step);
        let is_made = child.is_none_or(|it| self.seen.moves[&it].fate == Fate::Made);
        let symptom = match actual {
            _ if !actual.is_value() => Symptom::Crashed,
            Answer::Misprint(_) if game.profile(step).kind != CallKind::Query => {
                Symptom::Misprinted
            }
            _ if !is_made => Symptom::Refused,
            _ if self.seen.is_accepted(game, node, step, actual) => Symptom::Accepted,
            _ if game.is_foreign(step, actual) => Symptom::WrongType,
            _ => Symptom::WrongValue,
        };
        let origin = match (symptom, child) {
            (Symptom::WrongType, _) => None,
            (Symptom::WrongValue, Some(after)) => self.find_origin(after, step),
            _ => self.find_origin(node, step),
        };
        origin.map_or(Cause { node, step, actual, symptom }, |origin| {
            let (step, actual) = (game.last_move(origin), self.seen.moves[&origin].answer);
            let has_crashed = self.seen.has_crashed_after_moving(game, origin);
            let symptom = if has_crashed { Symptom::Crashed } else { Symptom::Damaged };
            Cause { node: game.parent(origin), step, actual, symptom }
        })
    }
}

/// Whether a mistake is its own cause, or is a getter that shows what the last move has done.
fn is_plain(game: &Game, mistake: &Mistake) -> bool {
    let Mistake { cause, step, node, .. } = *mistake;
    let is_a_query = game.profile(step).kind == CallKind::Query;
    cause.step == step || (is_a_query && game.child(cause.node, cause.step) == Some(node))
}
