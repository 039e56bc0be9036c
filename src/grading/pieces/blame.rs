//! Wrong answers, gathered into distinct faults.

use strum::IntoEnumIterator;

use super::{Call, Method};
use crate::chess::Kind;
use crate::grading::{Answer, Fatal};
use crate::square::Coordinates;

/// The parts of the assignment that calls can test. What base classes usually do for every piece
/// is one rule, so that one slip there is one fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "`boardwork rules` describes them")]
pub enum Rule {
    Class(Kind),
    Moves(Kind),
    Kills(Kind),
    Constructors,
    OffBoard,
    OwnColor,
    NoSideEffects,
    ReturnValues,
}

impl Rule {
    /// Every rule.
    pub fn all() -> impl Iterator<Item = Self> {
        let shared = [
            Self::Constructors,
            Self::OffBoard,
            Self::OwnColor,
            Self::NoSideEffects,
            Self::ReturnValues,
        ];
        let own = |kind| [Self::Class(kind), Self::Moves(kind), Self::Kills(kind)];
        Kind::iter().flat_map(own).chain(shared)
    }

    /// What users call the rule.
    pub fn name(self) -> String {
        let name: &str = self.into();
        match self {
            Self::Class(kind) | Self::Moves(kind) | Self::Kills(kind) => {
                format!("{}-{name}", <&str>::from(kind).to_lowercase())
            }
            _ => name.into(),
        }
    }
}

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Symptom {
    /// It returned the wrong thing.
    Wrong,
    /// A constructor accepted a square off the board.
    OffBoard,
    /// A constructor accepted a pawn on its own back row.
    BackRow,
    /// An exception, by [`Answer::Raised`].
    Raised(u8),
    /// The process was lost.
    Fatal(Fatal),
}

impl From<Answer> for Symptom {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Raised(kind) => Self::Raised(kind),
            Answer::Fatal(how) => Self::Fatal(how),
            _ => Self::Wrong,
        }
    }
}

/// A rule, a method and a symptom, with its smallest example.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The rule that it breaks.
    pub rule: Rule,
    /// The method to blame.
    pub method: Method,
    /// How the last call goes wrong.
    pub symptom: Symptom,
    /// The pieces that have it.
    pub kinds: Vec<Kind>,
    /// How many of the calls that were tried it affects.
    pub count: usize,
    /// The example.
    pub script: Vec<Call>,
    /// What the last call should give.
    pub expected: Answer,
    /// For the example's piece and method: the squares that should get true, and those that did.
    pub squares: Option<[Vec<Coordinates>; 2]>,
}

/// The faults so far.
#[derive(Default)]
pub struct Findings(pub Vec<Fault>);

impl Findings {
    /// Counts one wrong answer. Only the first of a fault is asked for its `example`.
    pub fn add(
        &mut self,
        (rule, method, symptom): (Rule, Method, Symptom),
        kind: Kind,
        example: impl FnOnce() -> (Vec<Call>, Answer, Option<[Vec<Coordinates>; 2]>),
    ) {
        if let Some(fault) =
            self.0.iter_mut().find(|it| (it.rule, it.symptom, it.method) == (rule, symptom, method))
        {
            fault.count += 1;
            if !fault.kinds.contains(&kind) {
                fault.kinds.push(kind);
            }
        } else {
            let (script, expected, squares) = example();
            self.0.push(Fault {
                rule,
                method,
                symptom,
                kinds: vec![kind],
                count: 1,
                script,
                expected,
                squares,
            });
        }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.0.iter().any(|fault| fault.rule == rule)
    }
}
