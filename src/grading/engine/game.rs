//! An oracle, with what its games show about the rules and the answers, whatever the solution.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::oracle::{CallKind, Effect, Member, Oracle, Profile, RuleId, Step};
use super::pairing::list_transitions;
use crate::grading::{Answer, Change, Fact};

pub type Rules = BTreeSet<RuleId>;

/// The rules that every game has. They are numbered after the game's own.
const FREE_RULES: [&str; 4] = ["start", "no-side-effects", "return-values", "independent-boards"];

/// A sequence of moves from a new object, as an index in [`Game::nodes`]. Two sequences may reach
/// the same position in the reference, but not in a faulty solution.
pub type Node = usize;
/// The node before the constructor.
pub const NO_OBJECT: Node = 0;

struct Edge {
    parent: Node,
    step: Step,
    depth: usize,
}

/// A slot of a data member going from one value to another. `None` means that it has no value.
pub type Transition = (Member, Option<u32>, Option<u32>);

pub struct Game<'a> {
    pub oracle: &'a dyn Oracle,
    /// Whether the student's object is [read exactly](Oracle::is_read_exactly), so that neither its
    /// data nor what a call has done to it needs to be guessed.
    pub is_exact: bool,
    /// The move that leads to each node but the first. A parent comes before its children.
    edges: Vec<Edge>,
    children: FxHashMap<(Node, u32), Node>,
    /// The types of each method's answers.
    types: FxHashSet<(usize, u32)>,
    /// Each method with each answer that it gives to a call of each kind.
    answers: FxHashSet<(usize, CallKind, Answer)>,
    /// Each method with each answer that it gives to a move with no special effect.
    plain_answers: FxHashSet<(usize, Answer)>,
    /// For each method and answer, the rules that give that answer.
    rules_by_answer: FxHashMap<(usize, Answer), Rules>,
    /// For each method, the rules that every one of its moves carries out.
    routine_effects: BTreeMap<usize, Rules>,
    /// For each getter, the rules that its values carry out. Those that it raises for are left out.
    getter_rules: BTreeMap<usize, Rules>,
    /// How many moves there are with each method and effects.
    move_counts: BTreeMap<(usize, &'a [RuleId]), usize>,
    /// The rules that account for each transition, somewhere. `None` is an unlabelled statement.
    writers: BTreeMap<Transition, BTreeSet<Option<RuleId>>>,
}

/// The Python type of an answer. The worker puts a number for it in a hash's last four bits.
pub fn type_of(answer: Answer) -> u32 {
    match answer {
        Answer::Other(_, hash) => hash & 15,
        Answer::Bool(_) => 16,
        Answer::Nothing => 17,
        Answer::Text(_) => 18,
        _ => 19,
    }
}

impl<'a> Game<'a> {
    pub fn new(oracle: &'a dyn Oracle) -> Self {
        let mut game = Self {
            oracle,
            is_exact: false,
            edges: Vec::new(),
            children: FxHashMap::default(),
            types: FxHashSet::default(),
            answers: FxHashSet::default(),
            plain_answers: FxHashSet::default(),
            rules_by_answer: FxHashMap::default(),
            routine_effects: BTreeMap::new(),
            getter_rules: BTreeMap::new(),
            move_counts: BTreeMap::new(),
            writers: BTreeMap::new(),
        };
        for steps in oracle.games() {
            let mut node = NO_OBJECT;
            for &step in steps {
                let Profile { method, kind, .. } = *oracle.profile(step);
                game.types.insert((method, type_of(step.answer)));
                game.answers.insert((method, kind, step.answer));
                let Profile { reasons, effects, .. } = oracle.profile(step);
                if kind == CallKind::Query && !effects.is_empty() && step.answer.is_value() {
                    game.getter_rules.entry(method).or_default().extend(effects);
                }
                let givers = if kind == CallKind::Query { effects.last() } else { reasons.first() };
                let rules = game.rules_by_answer.entry((method, step.answer)).or_default();
                rules.extend(givers);
                if kind == CallKind::Query && givers.is_none() && step.depends_on_last_move {
                    rules.extend(&oracle.profile(game.edges[node - 1].step).effects);
                }
                if kind == CallKind::Move {
                    node = game.child(node, step).unwrap_or_else(|| game.add_node(node, step));
                }
            }
        }
        let moves = game.edges.iter().map(|it| it.step);
        let plain = moves.filter(|&it| game.special_effects(it).is_empty());
        game.plain_answers = plain.map(|it| (oracle.profile(it).method, it.answer)).collect();
        game.is_exact = game.list_variables().into_iter().any(|it| oracle.is_read_exactly(it));
        game
    }

    fn add_node(&mut self, parent: Node, step: Step) -> Node {
        self.edges.push(Edge { parent, step, depth: self.depth(parent) + 1 });
        let (node, profile) = (self.edges.len(), self.profile(step));
        self.children.insert((parent, step.call), node);
        *self.move_counts.entry((profile.method, &profile.effects)).or_default() += 1;
        self.routine_effects
            .entry(profile.method)
            .or_insert_with(|| profile.effects.iter().copied().collect())
            .retain(|rule| profile.effects.contains(rule));
        if let Some(effect) = self.effect(node).filter(|_| parent != NO_OBJECT) {
            for ((member, slot), (old, new)) in list_transitions(&effect.change) {
                self.writers
                    .entry((member, old, new))
                    .or_default()
                    .insert(effect.narrowest_writer(slot));
            }
        }
        node
    }

    pub fn rule_name(&self, rule: RuleId) -> String {
        let own = &self.oracle.outline().rules;
        own.get(rule).map_or_else(|| FREE_RULES[rule - own.len()].to_owned(), Clone::clone)
    }

    pub fn start(&self) -> RuleId {
        self.oracle.outline().rules.len()
    }

    pub fn no_side_effects(&self) -> RuleId {
        self.start() + 1
    }

    pub fn return_values(&self) -> RuleId {
        self.start() + 2
    }

    pub fn independent_boards(&self) -> RuleId {
        self.start() + 3
    }

    pub fn profile(&self, step: Step) -> &'a Profile {
        self.oracle.profile(step)
    }

    pub fn is_move(&self, step: Step) -> bool {
        self.profile(step).kind == CallKind::Move
    }

    /// Whether a step is a getter that carries a rule out, such as a search or a total.
    pub fn has_own_rule(&self, step: Step) -> bool {
        self.profile(step).kind == CallKind::Query && !self.list_getter_rules(step).is_empty()
    }

    /// The rules that such a getter carries out in this call. If there are none, as when a search
    /// finds nothing, then those of its other calls.
    pub fn list_getter_rules(&self, step: Step) -> Rules {
        let Profile { method, effects, .. } = self.profile(step);
        let all = || self.getter_rules.get(method).cloned().unwrap_or_default();
        if effects.is_empty() { all() } else { effects.iter().copied().collect() }
    }

    /// Every node with an object, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        1..=self.edges.len()
    }

    pub fn child(&self, node: Node, step: Step) -> Option<Node> {
        self.children.get(&(node, step.call)).copied()
    }

    pub fn parent(&self, node: Node) -> Node {
        self.edges[node - 1].parent
    }

    pub fn last_move(&self, node: Node) -> Step {
        self.edges[node - 1].step
    }

    /// How many moves lead to a node, the constructor included.
    pub fn depth(&self, node: Node) -> usize {
        if node == NO_OBJECT { 0 } else { self.edges[node - 1].depth }
    }

    /// Whether the moves to a node do no more than make an object and set it up.
    pub fn is_in_setup(&self, node: Node) -> bool {
        self.depth(node) <= 1 + self.oracle.outline().setup_moves
    }

    /// The nodes from a new object to this one.
    pub fn lineage(&self, node: Node) -> Vec<Node> {
        let ancestors =
            std::iter::successors(Some(node), |&it| (it != NO_OBJECT).then(|| self.parent(it)));
        let mut nodes: Vec<_> = ancestors.filter(|&it| it != NO_OBJECT).collect();
        nodes.reverse();
        nodes
    }

    pub fn route(&self, node: Node) -> Vec<Step> {
        self.lineage(node).into_iter().map(|it| self.last_move(it)).collect()
    }

    /// The moves to a node, and then one more call.
    pub fn route_and(&self, node: Node, step: Step) -> Vec<Step> {
        [self.route(node), vec![step]].concat()
    }

    /// Each step of a game, with the node at which it is made.
    pub fn walk<'s>(&'s self, steps: &'s [Step]) -> impl Iterator<Item = (Node, Step)> + 's {
        steps.iter().scan(NO_OBJECT, |node, &step| {
            let before = *node;
            *node = self.child(before, step).unwrap_or(before);
            Some((before, step))
        })
    }

    /// Each step of each of the oracle's games, with the node at which it is made.
    pub fn list_calls(&self) -> impl Iterator<Item = (Node, Step)> {
        self.oracle.games().iter().flat_map(|steps| self.walk(steps))
    }

    /// Whether a rule is about what a call prints, or what a move returns.
    pub fn is_about_answers(&self, rule: RuleId) -> bool {
        let outline = self.oracle.outline();
        outline.printing_rules.contains(&rule) || outline.returning_rules.contains(&rule)
    }

    /// Like [`Self::walk`], for a game that has been played, with the solution's answers.
    pub fn walk_answers<'s>(
        &'s self,
        calls: &'s [(Step, Answer)],
    ) -> impl Iterator<Item = (Node, Step, Answer)> + 's {
        calls.iter().scan(NO_OBJECT, |node, &(step, actual)| {
            let before = *node;
            *node = self.child(before, step).unwrap_or(before);
            Some((before, step, actual))
        })
    }

    /// Whether any move changes a data member.
    pub fn is_variable(&self, member: Member) -> bool {
        self.writers.range((member, None, None)..).next().is_some_and(|(it, _)| it.0 == member)
    }

    /// The data members that some move changes.
    pub fn list_variables(&self) -> BTreeSet<Member> {
        self.writers.keys().map(|transition| transition.0).collect()
    }

    /// Every value of the members that the subject reads exactly.
    pub fn list_exact_facts(&self) -> BTreeSet<Fact> {
        let facts = self.nodes().filter_map(|it| self.change(it)).flat_map(Change::facts);
        facts.filter(|fact| self.oracle.is_read_exactly(fact.member)).collect()
    }

    /// Whether two calls may use the same data, leaving aside data that never changes.
    pub fn share_data(&self, first: &Profile, second: &Profile) -> bool {
        let is_shared = |&member: &Member| second.uses(member) && self.is_variable(member);
        first.members.as_ref().is_none_or(|members| members.iter().any(is_shared))
    }

    /// What the last move to a node does to the reference's data.
    pub fn effect(&self, node: Node) -> Option<&'a Effect> {
        let parent = self.parent(node);
        let position = if parent == NO_OBJECT { 0 } else { self.last_move(parent).position };
        self.oracle.effect(position, self.last_move(node).call)
    }

    pub fn change(&self, node: Node) -> Option<&'a Change> {
        self.effect(node).map(|effect| &effect.change)
    }

    /// Whether the last move to a node changes one of the reference's data members.
    pub fn changes(&self, node: Node, member: Member) -> bool {
        self.change(node).is_some_and(|it| it.facts().any(|fact| fact.member == member))
    }

    /// Whether the reference never gives an answer of this type to the step's method, or the answer
    /// is the solution's own wording of a message. A value in place of an exception is more than a
    /// slip of form.
    pub fn is_foreign(&self, step: Step, answer: Answer) -> bool {
        let Profile { method, kind, .. } = *self.profile(step);
        let is_misworded = || {
            kind != CallKind::Query
                && matches!(step.answer, Answer::Text(_))
                && self.is_made_up(step, answer)
                && (kind == CallKind::Refusal
                    || self.plain_answers.contains(&(method, step.answer)))
        };
        answer.is_value()
            && step.answer.is_value()
            && !answer.is_a_misprint()
            && (!self.types.contains(&(method, type_of(answer))) || is_misworded())
    }

    /// Whether an answer is a text that the reference never gives to the step's method.
    pub fn is_made_up(&self, step: Step, answer: Answer) -> bool {
        matches!(answer, Answer::Text(_))
            && !self.rules_by_answer.contains_key(&(self.profile(step).method, answer))
    }

    /// Whether the reference gives this answer to some call of the step's method and of this kind.
    pub fn is_given_to(&self, kind: CallKind, step: Step, answer: Answer) -> bool {
        self.answers.contains(&(self.profile(step).method, kind, answer))
    }

    /// The answer, unless it is one of the many that a list or a made-up text can be.
    pub fn classify(&self, step: Step, answer: Answer) -> Option<Answer> {
        match answer {
            Answer::Other(..) => None,
            Answer::Misprint(_) => Some(Answer::Misprint(0)),
            _ if self.is_made_up(step, answer) => None,
            _ => Some(answer),
        }
    }

    /// The rules that refuse a call of the step's method with this answer, or after which a getter
    /// changes to it.
    pub fn rules_by_answer(&self, step: Step, answer: Answer) -> Rules {
        self.rules_by_answer.get(&(self.profile(step).method, answer)).cloned().unwrap_or_default()
    }

    /// The rules that every move of the step's method carries out, such as moving the piece.
    pub fn routine_effects(&self, step: Step) -> Rules {
        self.routine_effects.get(&self.profile(step).method).cloned().unwrap_or_default()
    }

    /// Whether some move of the step's method carries a rule out.
    pub fn can_carry_out(&self, step: Step, rule: RuleId) -> bool {
        let method = self.profile(step).method;
        self.move_counts.keys().any(|it| it.0 == method && it.1.contains(&rule))
    }

    /// How many moves carry out all of these rules.
    pub fn count_moves_with(&self, rules: &[RuleId]) -> usize {
        let has_all = |effects: &[RuleId]| rules.iter().all(|rule| effects.contains(rule));
        self.move_counts.iter().filter(|(it, _)| has_all(it.1)).map(|(_, count)| count).sum()
    }

    /// Whether two moves in three carry out one of these rules.
    pub fn are_usual(&self, rules: &[RuleId]) -> bool {
        let has_any = |effects: &[RuleId]| rules.iter().any(|rule| effects.contains(rule));
        let counts = self.move_counts.iter().filter(|(it, _)| has_any(it.1));
        3 * counts.map(|(_, count)| count).sum::<usize>() > 2 * self.edges.len()
    }

    /// Whether one rule is a rarer case that takes the place of another, as an extra move takes that
    /// of passing the turn.
    pub fn is_exception_to(&self, rare: RuleId, usual: RuleId) -> bool {
        self.count_moves_with(&[rare, usual]) == 0
            && self.count_moves_with(&[rare]) < self.count_moves_with(&[usual])
            && self.are_usual(&[rare, usual])
    }

    /// The step's other effects, such as a capture or a win.
    pub fn special_effects(&self, step: Step) -> Rules {
        let routine = self.routine_effects(step);
        self.profile(step).effects.iter().copied().filter(|it| !routine.contains(it)).collect()
    }

    /// The data members that a rule accounts for in the last move to a node.
    pub fn list_members_written(&self, node: Node, rule: RuleId) -> BTreeSet<Member> {
        let Some(Effect { change, written }) = self.effect(node) else { return BTreeSet::new() };
        let is_written = |slot| written.iter().any(|it| it.0 == rule && it.1.contains(&slot));
        change.facts().filter(|fact| is_written(fact.slot)).map(|fact| fact.member).collect()
    }

    /// The rule to charge if a whole method does not work: if possible one that no other method has,
    /// and what it does rather than what it refuses.
    pub fn find_own_rule(&self, method: usize) -> RuleId {
        let (mut own, mut others) = (BTreeSet::new(), Rules::new());
        for &step in self.oracle.games().iter().flatten() {
            let profile = self.profile(step);
            let rules = profile.reasons.iter().chain(&profile.effects).copied();
            if profile.method == method {
                let routine = self.routine_effects(step);
                own.extend(rules.map(|rule| (!routine.contains(&rule), rule)));
            } else {
                others.extend(rules);
            }
        }
        let best = own.iter().min_by_key(|(_, rule)| others.contains(rule));
        best.map_or(self.return_values(), |&(_, rule)| rule)
    }

    /// The rules that bring a transition about, somewhere.
    pub fn writers_of(&self, transition: Transition) -> Option<&BTreeSet<Option<RuleId>>> {
        self.writers.get(&transition)
    }

    /// Whether a rule changes any data, somewhere.
    pub fn writes_data(&self, rule: RuleId) -> bool {
        self.writers.values().any(|rules| rules.contains(&Some(rule)))
    }

    /// The rules that change a data member, somewhere.
    pub fn writers_of_member(&self, member: Member) -> BTreeSet<Option<RuleId>> {
        let range = (member, None, None)..=(member, Some(u32::MAX), Some(u32::MAX));
        self.writers.range(range).flat_map(|(_, rules)| rules).copied().collect()
    }
}
