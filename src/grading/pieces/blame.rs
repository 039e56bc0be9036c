//! Groups the wrong answers of the chess pieces into faults, one fault for each cause.

use rustc_hash::FxHashMap;

use super::questions::Reply;
use super::{PieceCall, PieceMethod, PieceRule};
use crate::chess::{Kind, Piece, PieceEdition, Placed};
use crate::grading::outcome::{Diagram, Examples, Fault};
use crate::grading::{Answer, Fatal, MADE};
use crate::square::Coordinates;

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum PieceSymptom {
    /// The call returned a wrong value.
    Wrong,
    /// The call returned a value that is wrong in the assigned edition, but right in another
    /// edition that the solution implements instead.
    OtherEdition,
    /// A constructor accepted a square off the board.
    OffBoard,
    /// A constructor accepted a pawn on its own back row.
    BackRow,
    /// The call raised an exception. The number is the exception's hash.
    Raised(u32),
    /// The call killed the worker.
    Fatal(Fatal),
}

impl From<Answer> for PieceSymptom {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Raised(digest) => Self::Raised(digest),
            Answer::Fatal(how) => Self::Fatal(how),
            _ => Self::Wrong,
        }
    }
}

/// What a correct solution does on the last call of a fault's script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RightReply {
    /// The call should return this answer.
    Answer(Answer),
    /// The call is a constructor that should succeed.
    Piece,
    /// The call should raise an exception.
    Refusal,
}

impl RightReply {
    pub(super) fn is_met_by(self, answer: Answer) -> bool {
        match self {
            Self::Answer(right) => answer == right,
            Self::Piece => answer.is_value(),
            Self::Refusal => matches!(answer, Answer::Raised(_)),
        }
    }
}

/// A script that shows a fault, with the expected result.
#[derive(Clone, Debug)]
pub struct Example {
    /// The calls of the script.
    pub script: Vec<PieceCall>,
    /// What the script's last call should do.
    pub expected: RightReply,
    /// For the report's diagram: the squares for which the piece's `canMove` or `canKill` should
    /// return true, and the squares for which it did return true.
    pub squares: Option<[Vec<Coordinates>; 2]>,
}

/// A fault that is not yet confirmed: a group of wrong answers with one cause, and the first script
/// that showed the fault.
#[derive(Clone, Debug)]
pub struct PieceCause {
    /// The rules that the fault breaks. A fault that several pieces share may break one rule for
    /// each piece, such as `rook-moves` and `queen-moves`.
    pub rules: Vec<PieceRule>,
    /// The method to blame.
    pub method: PieceMethod,
    /// How the last call of the fault's script goes wrong.
    pub symptom: PieceSymptom,
    /// The kinds of chess piece that have the fault.
    pub kinds: Vec<Kind>,
    /// How many of the calls that were tried went wrong because of this fault.
    pub count: usize,
    /// The first script that showed the fault.
    pub example: Example,
    /// The fault's wrong replies. The key is the piece's square and colour, and the target square
    /// of the call.
    replies: FxHashMap<(Placed, Option<Coordinates>), Reply>,
}

/// What a mistake is charged to: a rule, a method and a symptom. Mistakes with the same charge are
/// one fault.
pub type PieceCharge = (PieceRule, PieceMethod, PieceSymptom);

/// The faults that the exam has found so far.
#[derive(Default)]
pub struct PieceCauses(pub Vec<PieceCause>);

impl PieceCauses {
    /// Records one wrong answer under the fault for `charge`. `example` is called only for a
    /// fault's first wrong answer.
    pub fn add(
        &mut self,
        charge: PieceCharge,
        kind: Kind,
        reply: Option<Reply>,
        example: impl FnOnce() -> Example,
    ) {
        let (rule, method, symptom) = charge;
        let known =
            self.0.iter().position(|cause| (cause.rules[0], cause.method, cause.symptom) == charge);
        let place = known.unwrap_or_else(|| {
            let (rules, kinds, replies) = (vec![rule], Vec::new(), FxHashMap::default());
            self.0.push(PieceCause {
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

    pub fn has(&self, rule: PieceRule) -> bool {
        self.0.iter().any(|fault| fault.rules.contains(&rule))
    }

    /// Merges the faults that have the same cause. For example, one bug in a base class shows up as
    /// a fault in every piece.
    pub fn merge(self, edition: PieceEdition) -> Vec<PieceCause> {
        let mut groups: Vec<Vec<PieceCause>> =
            self.0.into_iter().map(|fault| vec![fault]).collect();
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

fn merge_group(mut group: Vec<PieceCause>) -> Option<PieceCause> {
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

/// Whether two groups of faults, in different pieces, should be merged. They are merged if the
/// pieces crash on the same line. They are also merged if the pieces share a wrong answer, and
/// never differ on a wrong answer where both should give the same answer.
///
/// A knight has no move in common with any other piece, so it may have no wrong answer to share. So
/// merge the faults also if at least three pieces share one and none contradicts it.
fn have_one_cause(some: &[PieceCause], others: &[PieceCause], edition: PieceEdition) -> bool {
    let (first, other) = (&some[0], &others[0]);
    let part = |fault: &PieceCause| std::mem::discriminant(&fault.rules[0]);
    if (part(first), first.method, first.symptom) != (part(other), other.method, other.symptom) {
        return false;
    }
    if first.rules == other.rules || first.symptom != PieceSymptom::Wrong {
        return true;
    }
    let pairs = some.iter().flat_map(|a| others.iter().flat_map(move |b| [(a, b), (b, a)]));
    let mut comparisons = pairs.flat_map(|(a, b)| a.compare_with(b, edition)).peekable();
    let answers = |fault: &PieceCause| fault.replies.values().map(|reply| reply.meaning()).min();
    let may_join = some.len().max(others.len()) >= 3 && answers(first) == answers(other);
    (comparisons.peek().is_some() || may_join) && comparisons.all(|is_alike| is_alike)
}

impl PieceCause {
    /// Converts this cause to the fault to report. `result` is what the last call of its script did
    /// in a new worker.
    pub fn into_fault<R>(self, result: R) -> Fault<R> {
        let Example { script, expected, squares } = self.example;
        let draw = |accepted: Vec<Coordinates>| {
            let piece = script.iter().find_map(|call| match *call {
                PieceCall::Make(_, _, at, _) => Some((at, '@')),
                _ => None,
            });
            accepted.into_iter().map(|at| (at, '*')).chain(piece).collect()
        };
        let is_side_effect =
            self.rules[0] == PieceRule::NoSideEffects && self.symptom == PieceSymptom::Wrong;
        let culprit = script.iter().position(|call| is_side_effect && call.method() == self.method);
        Fault {
            also_fits: Vec::new(),
            rules: self.rules.into_iter().map(PieceRule::name).collect(),
            classes: self.kinds.iter().map(Into::into).collect(),
            method: self.method.into(),
            symptom: match self.symptom {
                PieceSymptom::Fatal(how) => how.into(),
                other => other.into(),
            },
            script: script.iter().map(|call| call.request()).collect(),
            blamed: culprit.unwrap_or(script.len() - 1),
            expected: match expected {
                RightReply::Answer(right) => Some(right),
                RightReply::Piece => Some(MADE),
                RightReply::Refusal => None,
            },
            result,
            refusal: None,
            raising_calls: Vec::new(),
            is_testable: true,
            affected_calls: Some(self.count),
            data: None,
            examples: Examples::default(),
            diagram: squares.map(|[expected, actual]| Diagram {
                actual: Some(draw(actual)),
                expected: draw(expected),
                moved: Vec::new(),
            }),
        }
    }

    /// Compares this fault with `other`, a fault in another kind of piece. Takes each wrong answer
    /// to a call for which both kinds have the same right answer, and yields whether the other kind
    /// gave the same wrong answer.
    fn compare_with(&self, other: &Self, edition: PieceEdition) -> impl Iterator<Item = bool> {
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
