//! Wrong answers, gathered into one fault for each cause.

use rustc_hash::FxHashMap;

use super::questions::Reply;
use super::{Call, Method, Rule};
use crate::chess::{Edition, Kind, Piece, Placed};
use crate::grading::outcome::{Diagram, Fault};
use crate::grading::{Answer, Fatal, MADE};
use crate::square::Coordinates;

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Symptom {
    /// It returned the wrong thing.
    Wrong,
    /// It returned what is right in the edition that the submission implements instead.
    OtherEdition,
    /// A constructor accepted a square off the board.
    OffBoard,
    /// A constructor accepted a pawn on its own back row.
    BackRow,
    /// It raised an exception, which has this digest.
    Raised(u32),
    /// The process was lost.
    Fatal(Fatal),
}

impl From<Answer> for Symptom {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Raised(digest) => Self::Raised(digest),
            Answer::Fatal(how) => Self::Fatal(how),
            _ => Self::Wrong,
        }
    }
}

/// What the last call of an example should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// It gives this answer.
    Answer(Answer),
    /// It makes a piece.
    Piece,
    /// It raises an exception.
    Refusal,
}

impl Expected {
    pub(super) fn is_met_by(self, answer: Answer) -> bool {
        match self {
            Self::Answer(right) => answer == right,
            Self::Piece => answer.is_value(),
            Self::Refusal => matches!(answer, Answer::Raised(_)),
        }
    }
}

/// Calls that show a fault.
#[derive(Clone, Debug)]
pub struct Example {
    /// The calls.
    pub script: Vec<Call>,
    /// What the last should do.
    pub expected: Expected,
    /// For its piece and method: the squares that should get true, and those that did.
    pub squares: Option<[Vec<Coordinates>; 2]>,
}

/// One cause of wrong answers, with its first example.
#[derive(Clone, Debug)]
pub struct Cause {
    /// The rules that it breaks: one, or the same one of each piece that has it.
    pub rules: Vec<Rule>,
    /// The method to blame.
    pub method: Method,
    /// How the last call goes wrong.
    pub symptom: Symptom,
    /// The pieces that have it.
    pub kinds: Vec<Kind>,
    /// How many of the calls that were tried it affects.
    pub count: usize,
    /// The example.
    pub example: Example,
    /// The wrong replies, by the piece's place and the square asked about.
    replies: FxHashMap<(Placed, Option<Coordinates>), Reply>,
}

/// A rule, a method and a symptom.
pub type Charge = (Rule, Method, Symptom);

/// The faults so far.
#[derive(Default)]
pub struct Causes(pub Vec<Cause>);

impl Causes {
    /// Counts one wrong answer. Only the first of a fault is asked for its `example`.
    pub fn add(
        &mut self,
        charge: Charge,
        kind: Kind,
        reply: Option<Reply>,
        example: impl FnOnce() -> Example,
    ) {
        let (rule, method, symptom) = charge;
        let known =
            self.0.iter().position(|cause| (cause.rules[0], cause.method, cause.symptom) == charge);
        let place = known.unwrap_or_else(|| {
            let (rules, kinds, replies) = (vec![rule], Vec::new(), FxHashMap::default());
            self.0.push(Cause {
                rules,
                method,
                symptom,
                kinds,
                count: 0,
                example: example(),
                replies,
            });
            self.0.len() - 1
        });
        let fault = &mut self.0[place];
        fault.count += 1;
        if let Some(reply) = reply {
            fault.replies.insert((reply.piece.placed, reply.question.target()), reply);
        }
        if !fault.kinds.contains(&kind) {
            fault.kinds.push(kind);
        }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.0.iter().any(|fault| fault.rules.contains(&rule))
    }

    /// Joins the faults that have one cause, as a slip in a base class gives each piece.
    pub fn merge(self, edition: Edition) -> Vec<Cause> {
        let mut groups: Vec<Vec<Cause>> = self.0.into_iter().map(|fault| vec![fault]).collect();
        let pairs =
            |count| (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        while let Some((earlier, later)) =
            pairs(groups.len()).find(|&(a, b)| have_one_cause(&groups[a], &groups[b], edition))
        {
            let group = groups.remove(later);
            groups[earlier].extend(group);
        }
        groups.into_iter().filter_map(merge_group).collect()
    }
}

fn merge_group(mut group: Vec<Cause>) -> Option<Cause> {
    group.sort_by_key(|fault| fault.kinds[0]);
    group.into_iter().reduce(|mut all, other| {
        all.count += other.count;
        all.rules.extend(other.rules);
        all.kinds.extend(other.kinds);
        all.rules.dedup();
        all.kinds.dedup();
        all
    })
}

/// Two pieces share a cause if they crash on one line, or if they give some wrong answer alike and
/// never differ where they should agree. A knight shares no move with any other piece, so it may
/// join three others on the second count alone.
fn have_one_cause(some: &[Cause], others: &[Cause], edition: Edition) -> bool {
    let (first, other) = (&some[0], &others[0]);
    let part = |fault: &Cause| std::mem::discriminant(&fault.rules[0]);
    if (part(first), first.method, first.symptom) != (part(other), other.method, other.symptom) {
        return false;
    }
    if first.rules == other.rules || first.symptom != Symptom::Wrong {
        return true;
    }
    let pairs = some.iter().flat_map(|a| others.iter().flat_map(move |b| [(a, b), (b, a)]));
    let mut comparisons = pairs.flat_map(|(a, b)| a.compare_with(b, edition)).peekable();
    let answers = |fault: &Cause| fault.replies.values().map(|reply| reply.meaning()).min();
    let may_join = some.len().max(others.len()) >= 3 && answers(first) == answers(other);
    (comparisons.peek().is_some() || may_join) && comparisons.all(|is_alike| is_alike)
}

impl Cause {
    /// The fault to report. `result` is what the example's last call did in a new process.
    pub fn into_fault<R>(self, result: R) -> Fault<R> {
        let Example { script, expected, squares } = self.example;
        let draw = |accepted: Vec<Coordinates>| {
            let piece = script.iter().find_map(|call| match *call {
                Call::Make(_, _, at, _) => Some((at, '@')),
                _ => None,
            });
            accepted.into_iter().map(|at| (at, '*')).chain(piece).collect()
        };
        let is_side_effect = self.rules[0] == Rule::NoSideEffects && self.symptom == Symptom::Wrong;
        let culprit = script.iter().position(|call| is_side_effect && call.method() == self.method);
        Fault {
            rules: self.rules.into_iter().map(Rule::name).collect(),
            classes: self.kinds.iter().map(Into::into).collect(),
            method: self.method.into(),
            symptom: match self.symptom {
                Symptom::Fatal(how) => how.into(),
                other => other.into(),
            },
            script: script.iter().map(|call| call.request()).collect(),
            blamed: culprit.unwrap_or(script.len() - 1),
            expected: match expected {
                Expected::Answer(right) => Some(right),
                Expected::Piece => Some(MADE),
                Expected::Refusal => None,
            },
            result,
            refusal: None,
            is_testable: true,
            affected_calls: Some(self.count),
            diagram: squares.map(|[expected, actual]| Diagram {
                actual: Some(draw(actual)),
                expected: draw(expected),
                moved: Vec::new(),
            }),
        }
    }

    /// For each wrong answer that `other`'s piece should not give either: whether it does.
    fn compare_with(&self, other: &Self, edition: Edition) -> impl Iterator<Item = bool> {
        self.replies.iter().filter_map(move |(key, reply)| {
            let twin = Piece { kind: other.kinds[0], ..reply.piece };
            let should_agree = twin.may_exist(edition)
                && reply.question.answer(twin, edition)
                    == reply.question.answer(reply.piece, edition);
            should_agree.then(|| {
                other
                    .replies
                    .get(key)
                    .is_some_and(|twin_reply| twin_reply.meaning() == reply.meaning())
            })
        })
    }
}
