//! Runs the exam for the chess pieces. Constructors and getters are tested before `canMove` and
//! `canKill`, so that a fault in one piece or method is not charged to the others.

mod editions;
mod judging;
mod side_effects;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use strum::IntoEnumIterator;

use super::blame::{Example, PieceCauses, PieceSymptom, RightReply};
use super::evidence::PieceEvidence;
use super::questions::{Question, Reply, Scope, list_pieces};
use super::search::Questioner;
use super::{PieceCall, PieceRule};
use crate::chess::{Color, Kind, Piece, PieceEdition, Placed};
use crate::grading::outcome::{Observation, Outcome};
use crate::grading::{Answer, Purpose, Runner, Subject};
use crate::square::Square;

/// Grades the student's chess pieces. `kinds` lists the piece classes that the submission has.
///
/// | Observation | Is reported if |
/// |---|---|
/// | `working_piece` | some piece is more than a stub |
/// | `inherits`, about a piece | its `canKill` only repeats the mistakes of its `canMove` |
/// | `own_square`, about a method | the method does not return false for the piece's own square |
/// | `double_step`, about `true` or `false` | the pawns move as in an edition with that value |
/// | `back_row_pawn`, about `allowed` or `refused` | the constructor does so for every such pawn |
pub fn examine<S: Subject>(
    subject: &mut S,
    edition: PieceEdition,
    kinds: &[Kind],
) -> Outcome<S::CallResult> {
    let mut exam = PieceExam {
        questioner: Questioner::new(subject, edition),
        edition,
        scope: Scope::Core,
        faults: PieceCauses::default(),
        evidence: PieceEvidence::default(),
        observations: Vec::new(),
        other_edition: None,
        built: FxHashSet::default(),
        read: FxHashSet::default(),
        kinds_sharing_data: Vec::new(),
        kinds_with_inheritable_fault: FxHashSet::default(),
        kinds_with_unreliable_moves: FxHashSet::default(),
        double_steps: FxHashSet::default(),
    };
    for scope in [Scope::Core, Scope::Wider] {
        exam.scope = scope;
        for &kind in kinds {
            exam.construct(kind);
            exam.check_getters(kind);
        }
        for &kind in kinds {
            exam.ask_questions(kind);
        }
        if scope == Scope::Core {
            exam.recognize_edition(kinds.contains(&Kind::King));
        }
    }
    exam.finish()
}

/// Constructs one piece of this kind, and returns whether `getRow` and `getColumn` return the row
/// and column that the constructor was given.
pub fn keeps_its_square(subject: &mut impl Subject, kind: Kind) -> bool {
    const SQUARE: Square = Square::new((3, 4)).unwrap();
    let piece = Piece { kind, placed: Placed { square: SQUARE, color: Color::White } };
    let getters = Question::GETTERS[..2].iter().flat_map(|getter| getter.calls());
    let script = std::iter::once(PieceCall::make(0, piece)).chain(getters).map(PieceCall::request);
    let right = [SQUARE.row(), SQUARE.column()].map(Answer::Number);
    Runner::new(subject).ask(script, Purpose::Confirm).ends_with(&right)
}

struct PieceExam<'a, S: Subject> {
    questioner: Questioner<'a, S>,
    edition: PieceEdition,
    scope: Scope,
    faults: PieceCauses,
    evidence: PieceEvidence,
    /// The observations so far, each as its name and the piece or method that it is about.
    observations: Vec<(&'static str, &'static str)>,
    /// The name of the built-in edition that the solution implements instead of the assigned one.
    other_edition: Option<&'static str>,
    /// The pieces (kind, square and colour) that were constructed without an exception.
    built: FxHashSet<Piece>,
    /// The pieces whose getters have already been called.
    read: FxHashSet<Piece>,
    /// The kinds of piece whose instances share data, so that constructing a second piece changes
    /// the first.
    kinds_sharing_data: Vec<Kind>,
    /// The kinds of piece with a fault that may also make their other methods go wrong. The fault
    /// is either a getter that returns a wrong value, or a `canMove` that killed the worker and so
    /// is no longer called.
    kinds_with_inheritable_fault: FxHashSet<Kind>,
    /// The kinds of piece with a getter that returns a wrong value which `canMove` may depend on:
    /// the row, the column, or a pawn's colour.
    kinds_with_unreliable_moves: FxHashSet<Kind>,
    /// The pawns whose `canMove` accepted a move of two squares along the column.
    double_steps: FxHashSet<Piece>,
}

impl<S: Subject> PieceExam<'_, S> {
    fn finish(mut self) -> Outcome<S::CallResult> {
        if self.other_edition.is_none() {
            for fault in
                self.faults.0.iter_mut().filter(|cause| cause.symptom == PieceSymptom::OtherEdition)
            {
                fault.symptom = PieceSymptom::Wrong;
            }
        }
        let (mut faults, mut flaky) = (Vec::new(), Vec::new());
        for cause in self.faults.merge(self.edition) {
            let confirmation = self.questioner.confirm(&cause.example.script);
            if confirmation.answer.is_some_and(|answer| !cause.example.expected.is_met_by(answer)) {
                faults.push(cause.into_fault(confirmation.result.clone()));
            } else {
                flaky.extend(cause.rules);
            }
        }
        let caveats = self.questioner.runner.caveats;
        if !caveats.hit_clock_limit && self.evidence.has_working_piece() {
            self.observations.push(("working_piece", ""));
        }
        let is_tested = |rule: &PieceRule| {
            !caveats.hit_clock_limit && self.evidence.has_tested(*rule) && !flaky.contains(rule)
        };
        let observe = |(name, about): (&str, &str)| Observation {
            name: name.into(),
            about: about.into(),
            squares: Vec::new(),
        };
        Outcome {
            faults,
            tested: PieceRule::all().filter(is_tested).map(PieceRule::name).collect(),
            flaky: flaky.into_iter().map(PieceRule::name).collect(),
            blockers: BTreeMap::new(),
            other_edition: self.other_edition,
            caveats,
            coverage: Vec::new(),
            samples: Vec::new(),
            observations: self.observations.into_iter().map(observe).collect(),
        }
    }

    fn purpose(&self) -> Purpose {
        if self.scope == Scope::Core { Purpose::Required } else { Purpose::Optional }
    }

    fn is_usable(&self, piece: Piece) -> bool {
        piece.may_exist(self.edition) && self.built.contains(&piece)
    }

    /// Whether pieces of this kind are safe to pass to another piece's `canKill`. A piece with a
    /// broken constructor or getter must not make the other pieces lose points.
    fn is_safe_victim(&self, kind: Kind) -> bool {
        self.evidence.read.contains(&kind)
            && !self.faults.has(PieceRule::Class(kind))
            && !self.kinds_sharing_data.contains(&kind)
    }

    fn expected(&self, reply: &Reply) -> Answer {
        reply.question.answer(reply.piece, self.edition)
    }

    fn construct(&mut self, kind: Kind) {
        let outside = [Color::White, Color::Black].into_iter().flat_map(|color| {
            self.scope
                .list_invalid_squares()
                .map(move |at| (None, PieceCall::Make(0, kind, at, color)))
        });
        let inside = list_pieces(kind).filter(|_| self.scope == Scope::Core);
        let (wanted, calls): (Vec<_>, Vec<_>) =
            inside.map(|piece| (Some(piece), PieceCall::make(0, piece))).chain(outside).unzip();
        let answers = self.questioner.run(kind, &calls, self.purpose());
        for ((piece, call), answer) in wanted.into_iter().zip(calls).zip(answers) {
            let Some(answer) = answer else { continue };
            if let (Some(piece), true) = (piece, answer.is_value()) {
                self.built.insert(piece);
            }
            let may_exist = piece.is_some_and(|piece| piece.may_exist(self.edition));
            let may_be_refused = piece.is_none_or(|piece| piece.may_be_refused(self.edition));
            let expected = if may_exist { RightReply::Piece } else { RightReply::Refusal };
            // The assignment leaves open whether a pawn may stand on an outer row.
            let undisputed = piece.is_some_and(|piece| {
                kind != Kind::Pawn || (1..7).contains(&piece.placed.square.row())
            });
            let rule = if undisputed { PieceRule::Class(kind) } else { PieceRule::Constructors };
            let symptom = match answer {
                _ if expected.is_met_by(answer) => continue,
                _ if may_be_refused && RightReply::Refusal.is_met_by(answer) => continue,
                _ if !answer.is_value() => answer.into(),
                _ if piece.is_some() => PieceSymptom::BackRow,
                _ => PieceSymptom::OffBoard,
            };
            let example = || Example { script: vec![call], expected, squares: None };
            self.faults.add((rule, call.method(), symptom), kind, None, example);
        }
        if !list_pieces(kind).any(|piece| self.is_usable(piece)) {
            // The constructor rejects every square, so it tells us nothing about the special cases
            // under `constructors`, such as a pawn on an outer row. Drop those faults.
            self.faults
                .0
                .retain(|fault| fault.rules != [PieceRule::Constructors] || fault.kinds != [kind]);
        }
    }

    fn list_in_scope(&self, kind: Kind) -> Vec<Piece> {
        list_pieces(kind).filter(|&piece| self.is_usable(piece) && self.scope.has(piece)).collect()
    }

    fn check_getters(&mut self, kind: Kind) {
        let usable = self.list_in_scope(kind);
        self.read_getters(kind, &usable);
        if let ([first, .., second], Scope::Core, true) =
            (&usable[..], self.scope, self.is_safe_victim(kind))
        {
            self.check_independence(*first, *second);
        }
    }

    /// Checks the getters of each piece in `pieces` that is of this kind and has not been checked
    /// yet.
    fn read_getters(&mut self, kind: Kind, pieces: &[Piece]) {
        let new = pieces.iter().filter(|&&piece| piece.kind == kind && self.read.insert(piece));
        let questions: Vec<_> =
            new.flat_map(|&piece| Question::GETTERS.map(|get| (piece, get))).collect();
        for reply in &self.questioner.ask(kind, &questions, true, self.purpose()) {
            self.evidence.read.insert(kind);
            if reply.answer != self.expected(reply) {
                self.charge(PieceRule::Class(kind), reply, &[]);
                if reply.answer.is_value() {
                    self.kinds_with_inheritable_fault.insert(kind);
                    if kind == Kind::Pawn || reply.question != Question::Get(PieceCall::Color(0)) {
                        self.kinds_with_unreliable_moves.insert(kind);
                    }
                }
            }
        }
    }

    /// Lists every question for one piece. The getters and `canMove` are repeated at the end, to
    /// detect whether the earlier calls changed the piece.
    fn list_questions(&self, piece: Piece, safe_victims: &[Kind]) -> Vec<Question> {
        let victims = if safe_victims.is_empty() { &[piece.kind] } else { safe_victims };
        let mut questions: Vec<_> = self.scope.list_targets(piece).map(Question::CanMove).collect();
        let colors = [piece.placed.color.other(), piece.placed.color];
        for color in colors.into_iter().filter(|_| !self.kinds_sharing_data.contains(&piece.kind)) {
            let places = Square::all().map(|square| Placed { square, color });
            for placed in places.filter(|&placed| self.scope.has_victim(piece, placed)) {
                // Rotate through the kinds of piece to pass to `canKill`.
                let index = placed.square.index();
                let turn = (piece.placed.square.index() + index + index / 8) % victims.len();
                let mut candidates = victims[turn..]
                    .iter()
                    .chain(&victims[..turn])
                    .map(|&kind| Piece { kind, placed });
                let Some(victim) = candidates.find(|&victim| self.is_usable(victim)) else {
                    continue;
                };
                questions.push(Question::CanKill(victim));
                if piece.can_kill(placed) && safe_victims.contains(&victim.kind) {
                    let getter = [PieceCall::Row(1), PieceCall::Column(1), PieceCall::Color(1)]
                        [questions.len() % 3];
                    questions.push(Question::VictimGet(victim, getter));
                }
            }
        }
        if safe_victims.contains(&piece.kind) {
            questions.extend(Question::GETTERS);
        }
        let again = Square::all()
            .filter(|&to| self.scope == Scope::Wider || piece.can_move(to, self.edition));
        questions.extend(again.map(|to| Question::CanMove(to.coordinates())));
        questions
    }

    fn ask_questions(&mut self, kind: Kind) {
        let safe_victims: Vec<_> = Kind::iter().filter(|&kind| self.is_safe_victim(kind)).collect();
        let of = |piece| {
            self.list_questions(piece, &safe_victims)
                .into_iter()
                .map(move |question| (piece, question))
        };
        let questions: Vec<_> = self.list_in_scope(kind).into_iter().flat_map(of).collect();
        let mut replies = self.questioner.ask(kind, &questions, false, self.purpose());
        // A wrong answer from `canKill` may be caused by the piece that was passed in. So check
        // that piece's getters, which the core checks may not have called yet.
        let wrong = replies.iter().filter(|reply| reply.answer != self.expected(reply));
        let victims: Vec<_> = wrong.filter_map(|reply| reply.question.victim()).collect();
        for &other in &safe_victims {
            self.read_getters(other, &victims);
        }
        if safe_victims.iter().any(|&other| !self.is_safe_victim(other)) {
            return self.ask_questions(kind);
        }
        if self.find_side_effects(kind, &replies) {
            replies.retain(|reply| reply.answer.is_fatal());
            replies.extend(self.questioner.ask(kind, &questions, true, self.purpose()));
        }
        for replies in replies.chunk_by(|a, b| a.piece == b.piece) {
            self.judge(replies);
        }
    }
}
