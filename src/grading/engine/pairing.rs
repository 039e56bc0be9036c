//! Matches the reference's data with the student's, with no knowledge of the game.
//!
//! Suppose that the reference has a list of squares, and the student a grid that is upside down.
//! The slot "the list has (2, 3)" then changes at the same moves as the slot `grid[5][3]`, so those
//! two are a pair. Over all such pairs, "has" goes with `"o"`, and "has not" with `""`. A move that
//! leaves `"o"` where the list has nothing has therefore damaged the student's data.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::oracle::{Member, Slot};
use crate::grading::{Change, Fact};

/// Two things must go together at least so often, since less may be chance.
const FEWEST_MATCHES: usize = 3;
/// A move that changes more slots than this says little about any one of them.
const MOST_SLOTS: usize = 300;
/// How alike the changes of two data members must be, in percent. A bug makes them look less alike,
/// and a board has enough squares to be recognised in spite of that.
const LIKENESS_OF_BOARDS: usize = 20;
const LIKENESS_OF_OTHERS: usize = 45;
/// From here on, a link is believed unless the answers speak against it.
const LIKELY: usize = 70;
/// From here on, it is believed in any case.
const CERTAIN: usize = 90;

/// A slot, with the data member that it is in.
pub type Place = (Member, Slot);
/// `None` means that a slot is not there, as for a key that a dictionary lacks.
pub type SlotValue = Option<u32>;
/// One of the reference's data members, and one of the student's.
pub type Link = (Member, Member);

/// The old and the new value of each slot that a move changes.
pub fn list_transitions(change: &Change) -> BTreeMap<Place, (SlotValue, SlotValue)> {
    let mut transitions = BTreeMap::<_, (SlotValue, SlotValue)>::new();
    for fact in &change.made_false {
        transitions.entry((fact.member, fact.slot)).or_default().0 = Some(fact.value);
    }
    for fact in &change.made_true {
        transitions.entry((fact.member, fact.slot)).or_default().1 = Some(fact.value);
    }
    transitions
}

/// Which of the student's values go with which of the reference's, in one link.
#[derive(Default)]
struct ValuePairs {
    counts: BTreeMap<(SlotValue, SlotValue), usize>,
    /// The commonest partner of each value of the reference's, and of each of the student's.
    own_values: FxHashMap<SlotValue, (usize, SlotValue)>,
    right_values: FxHashMap<SlotValue, (usize, SlotValue)>,
}

impl ValuePairs {
    fn add(&mut self, right: SlotValue, own: SlotValue) {
        let count = self.counts.entry((right, own)).or_default();
        *count += 1;
        for (table, key, partner) in
            [(&mut self.own_values, right, own), (&mut self.right_values, own, right)]
        {
            let best = table.entry(key).or_default();
            *best = (*count, partner).max(*best);
        }
    }

    fn fits(&self, right: SlotValue, own: SlotValue) -> bool {
        let count = self.counts.get(&(right, own)).copied().unwrap_or(0);
        let is_nearly_best =
            |best: Option<&(usize, SlotValue)>| best.is_some_and(|it| 3 * count >= 2 * it.0);
        is_nearly_best(self.own_values.get(&right)) || is_nearly_best(self.right_values.get(&own))
    }

    /// Whether two values are known not to go together. A grid may also hold pieces that the
    /// reference keeps in another member, so an unknown value in an empty slot says nothing.
    fn conflicts(&self, right: SlotValue, own: SlotValue) -> bool {
        let is_known =
            |best: Option<&(usize, SlotValue)>| best.is_some_and(|it| it.0 >= FEWEST_MATCHES);
        let is_right_known = is_known(self.own_values.get(&right));
        !self.fits(right, own)
            && is_right_known
            && (right.is_some() || is_known(self.right_values.get(&own)))
    }

    /// The percentage of the cases in which one side's value predicts the other's. A count of moves
    /// predicts whose turn it is, but the piece that was last taken does not.
    fn purity(&self) -> usize {
        let count_predicted =
            |table: &FxHashMap<_, (usize, SlotValue)>| table.values().map(|it| it.0).sum::<usize>();
        let predicted = count_predicted(&self.own_values).max(count_predicted(&self.right_values));
        100 * predicted / self.counts.values().sum::<usize>().max(1)
    }
}

/// How often each slot has changed, alone and together with each of the other object's.
#[derive(Default)]
struct ChangeCounts {
    right: FxHashMap<Place, usize>,
    own: FxHashMap<Place, usize>,
    both: FxHashMap<(Place, Place), usize>,
    /// How often each of the student's slots has changed together with each data member.
    own_with_member: FxHashMap<(Place, Member), usize>,
}

impl ChangeCounts {
    /// Of the moves that change either slot of these pairs, the percentage that change both.
    fn likeness(&self, pairs: &[(Place, Place)]) -> usize {
        let both: usize = pairs.iter().map(|pair| self.both[pair]).sum();
        let each: usize = pairs.iter().map(|(right, own)| self.right[right] + self.own[own]).sum();
        100 * both / (each - both)
    }

    /// The higher of two percentages: of the changes to these pairs' slots in one object, or in the
    /// other, those that the partner shares. A solution that skips some updates still has 100. A grid
    /// may hold the pieces of several members, so only the moves of this member count.
    fn inclusion(&self, pairs: &[(Place, Place)]) -> usize {
        let both: usize = pairs.iter().map(|pair| self.both[pair]).sum();
        let rights: usize = pairs.iter().map(|(right, _)| self.right[right]).sum();
        let owns: usize =
            pairs.iter().map(|&(right, own)| self.own_with_member[&(own, right.0)]).sum();
        100 * both / rights.min(owns)
    }

    /// Whether nearly every one of `count` moves has changed both slots.
    fn is_usual(&self, pair: (Place, Place), count: Option<&usize>) -> bool {
        let both = self.both.get(&pair).copied().unwrap_or(0);
        both >= FEWEST_MATCHES && count.is_some_and(|count| 100 * both >= CERTAIN * count)
    }

    /// For each link, the pairs of slots that are most like each other.
    fn match_slots(&self) -> BTreeMap<Link, Vec<(Place, Place)>> {
        let frequent = self.both.iter().filter(|&(_, &count)| count >= FEWEST_MATCHES);
        let mut pairs: Vec<_> =
            frequent.map(|(&pair, _)| (Reverse(self.likeness(&[pair])), pair)).collect();
        pairs.sort_unstable();
        let (mut rights, mut owns) = (FxHashSet::default(), FxHashMap::default());
        let mut links: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (Reverse(likeness), (right, own)) in pairs {
            let is_first_choice = rights.insert((right, own.0));
            let best = *owns.entry((own, right.0)).or_insert(likeness);
            if is_first_choice && likeness == best && likeness >= LIKENESS_OF_BOARDS / 2 {
                links.entry((right.0, own.0)).or_default().push((right, own));
            }
        }
        links
    }
}

#[derive(Default)]
pub struct Pairing {
    legends: BTreeMap<Link, ValuePairs>,
    partners: FxHashMap<Place, Vec<Place>>,
    originals: FxHashMap<Place, Vec<Place>>,
    likeness: BTreeMap<Link, usize>,
    /// The links between boards, each with its inclusion.
    boards: BTreeMap<Link, usize>,
    tally: ChangeCounts,
}

impl Pairing {
    /// Learns from what the same moves did to the reference's object and to the student's. `new` is
    /// what the reference's constructor did.
    pub fn learn(moves: &[(&Change, &Change)], new: &Change) -> Self {
        let transitions =
            moves.iter().map(|(right, own)| (list_transitions(right), list_transitions(own)));
        let transitions: Vec<_> =
            transitions.filter(|it| it.0.len().max(it.1.len()) <= MOST_SLOTS).collect();
        let mut tally = ChangeCounts::default();
        for (rights, owns) in &transitions {
            let members: BTreeSet<_> = rights.keys().map(|place| place.0).collect();
            for &own in owns.keys() {
                *tally.own.entry(own).or_default() += 1;
                for &member in &members {
                    *tally.own_with_member.entry((own, member)).or_default() += 1;
                }
            }
            for &right in rights.keys() {
                *tally.right.entry(right).or_default() += 1;
                for &own in owns.keys() {
                    *tally.both.entry((right, own)).or_default() += 1;
                }
            }
        }
        let mut pairing = Self::default();
        for (link, pairs) in tally.match_slots() {
            let (partners, mut legend) =
                (pairs.iter().copied().collect::<FxHashMap<_, _>>(), ValuePairs::default());
            for (rights, owns) in &transitions {
                for (right, &(old, new)) in rights {
                    if let Some(&(own_old, own_new)) =
                        partners.get(right).and_then(|it| owns.get(it))
                    {
                        legend.add(old, own_old);
                        legend.add(new, own_new);
                    }
                }
            }
            // A member that starts as `None` is a history, and students keep those in many ways.
            let first_slots = new.made_true.iter().filter(|fact| fact.member == link.0).count();
            let is_a_board = first_slots > 1 && pairs.len() > 2 * FEWEST_MATCHES;
            let least = if is_a_board { LIKENESS_OF_BOARDS } else { LIKENESS_OF_OTHERS };
            let close: Vec<_> = pairs
                .iter()
                .copied()
                .filter(|&it| is_a_board || tally.likeness(&[it]) >= least)
                .collect();
            if !close.is_empty()
                && tally.likeness(&close) >= least
                && legend.purity() >= if is_a_board { LIKELY } else { CERTAIN }
            {
                pairing.boards.extend(is_a_board.then(|| (link, tally.inclusion(&close))));
                pairing.likeness.insert(link, tally.likeness(&close));
                for (right, own) in close {
                    pairing.partners.entry(right).or_default().push(own);
                    pairing.originals.entry(own).or_default().push(right);
                }
                pairing.legends.insert(link, legend);
            }
        }
        pairing.tally = tally;
        pairing
    }

    /// For a subject that uses the reference's own slots and values, which are those of `facts`.
    pub fn identity(facts: &BTreeSet<Fact>) -> Self {
        let mut pairing = Self::default();
        for &Fact { member, slot, value } in facts {
            let (link, place) = ((member, member), (member, slot));
            pairing.partners.insert(place, vec![place]);
            pairing.originals.insert(place, vec![place]);
            pairing.likeness.insert(link, 100);
            for _ in 0..FEWEST_MATCHES {
                pairing.legends.entry(link).or_default().add(Some(value), Some(value));
            }
        }
        pairing
    }

    /// The links that may be chance, each with whether it is likely even so. A member that has a
    /// certain link is unlikely to have another, and so is one with a single slot.
    pub fn list_doubtful_links(&self) -> Vec<(Link, bool)> {
        let is_likely = |link: Link, likeness| {
            let has_certain_link =
                self.likeness.iter().any(|(it, &own)| it.0 == link.0 && own >= CERTAIN);
            let is_close = |&inclusion: &usize| likeness >= LIKELY || inclusion >= CERTAIN;
            self.boards.get(&link).is_some_and(is_close) && !has_certain_link
        };
        let doubtful = self.likeness.iter().filter(|&(_, &likeness)| likeness < CERTAIN);
        doubtful.map(|(&link, &likeness)| (link, is_likely(link, likeness))).collect()
    }

    pub fn is_certain(&self, (right, own): (Place, Place)) -> bool {
        self.likeness[&(right.0, own.0)] >= CERTAIN
    }

    /// Whether the link of a pair is close enough to be shown to a person. A grid may also hold the
    /// pieces of another member, so for boards it is enough that one's changes are all the other's.
    pub fn is_likely(&self, (right, own): (Place, Place)) -> bool {
        let link = (right.0, own.0);
        self.likeness[&link] >= LIKELY || self.boards.get(&link).is_some_and(|&it| it >= CERTAIN)
    }

    /// The reference's slots that have a partner.
    pub fn list_paired(&self) -> impl Iterator<Item = Place> {
        self.partners.keys().copied().filter(|&place| self.has_partner(place))
    }

    /// The reference's value that one of the student's stands for, if that is known.
    pub fn translate(&self, (right, own): (Place, Place), value: SlotValue) -> Option<SlotValue> {
        let &(count, meaning) = self.legends[&(right.0, own.0)].right_values.get(&value)?;
        (count >= FEWEST_MATCHES).then_some(meaning)
    }

    pub fn remove(&mut self, link: Link) {
        self.legends.remove(&link);
        self.likeness.remove(&link);
        for (right, owns) in &mut self.partners {
            owns.retain(|own| (right.0, own.0) != link);
        }
        for (own, rights) in &mut self.originals {
            rights.retain(|right| (right.0, own.0) != link);
        }
    }

    pub fn has_partner(&self, place: Place) -> bool {
        self.partners.get(&place).is_some_and(|it| !it.is_empty())
    }

    /// Whether the student's object has data like this member of the reference's.
    pub fn covers(&self, member: Member) -> bool {
        self.legends.keys().any(|link| link.0 == member)
    }

    /// Whether it changes just as this member does. If not, its legend may have learnt a bug.
    pub fn mirrors(&self, member: Member) -> bool {
        self.likeness.iter().any(|(link, &likeness)| link.0 == member && likeness >= CERTAIN)
    }

    /// The pairs of which a move has changed either slot.
    pub fn list_touched(&self, right: &Change, own: &Change) -> BTreeSet<(Place, Place)> {
        let mut touched = BTreeSet::new();
        for place in right.facts().map(|fact| (fact.member, fact.slot)) {
            touched.extend(self.partners.get(&place).into_iter().flatten().map(|&it| (place, it)));
        }
        for place in own.facts().map(|fact| (fact.member, fact.slot)) {
            touched.extend(self.originals.get(&place).into_iter().flatten().map(|&it| (it, place)));
        }
        touched
    }

    /// Whether one slot of a pair has changed alone, for a reason that is no mistake. If one object
    /// has a slot for each player on a square, then the other's square changes with either of those.
    pub fn is_shared(&self, (right, own): (Place, Place), changes: (&Change, &Change)) -> bool {
        let list_places =
            |it: &Change| it.facts().map(|it| (it.member, it.slot)).collect::<Vec<_>>();
        let (rights, owns, tally) = (list_places(changes.0), list_places(changes.1), &self.tally);
        match (rights.contains(&right), owns.contains(&own)) {
            _ if !self.boards.contains_key(&(right.0, own.0)) => false,
            (false, true) => {
                rights.iter().any(|it| tally.is_usual((*it, own), tally.right.get(it)))
            }
            (true, false) => owns.iter().any(|it| tally.is_usual((right, *it), tally.own.get(it))),
            _ => false,
        }
    }

    pub fn compare(
        &self,
        (right, own): (Place, Place),
        values: (SlotValue, SlotValue),
    ) -> Comparison {
        match &self.legends[&(right.0, own.0)] {
            legend if legend.fits(values.0, values.1) => Comparison::Fit,
            legend if legend.conflicts(values.0, values.1) => {
                Comparison::Conflict(legend.right_values.get(&values.1).and_then(|it| it.1))
            }
            _ => Comparison::Unknown,
        }
    }
}

/// Whether the values of a pair of slots go together.
pub enum Comparison {
    Fit,
    /// It has what the student's value stands for, as far as that is known.
    Conflict(SlotValue),
    Unknown,
}
