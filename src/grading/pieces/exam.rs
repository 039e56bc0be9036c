//! Asks every piece everything, and charges each wrong answer to one rule.

use std::collections::{HashMap, HashSet};

use strum::IntoEnumIterator;

use super::blame::{Fault, Findings, Rule, Symptom};
use super::questions::{Question, Questioner, Reply};
use super::{Call, Method};
use crate::chess::{Color, Edition, Kind, Piece, Placed};
use crate::grading::{Answer, Purpose, Subject};
use crate::square::{Coordinates, Square};

/// All that the calls showed.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The distinct faults.
    pub faults: Vec<Fault>,
    /// The rules that were put to a real test.
    pub tried: Vec<Rule>,
    /// The methods whose answer about the piece's own square differs from ours, as it may.
    pub own_square: Vec<Method>,
    /// The edition that the submission plainly implements instead.
    pub other_edition: Option<Edition>,
    /// Whether the time limit ended the search.
    pub out_of_time: bool,
}

/// Grades the pieces of these `kinds`, which the submission has.
pub fn examine(subject: &mut impl Subject, edition: Edition, kinds: &[Kind]) -> Outcome {
    let mut exam = Exam {
        questioner: Questioner::new(subject),
        edition,
        findings: Findings::default(),
        outcome: Outcome::default(),
        built: HashSet::new(),
        sound: Vec::new(),
        entangled: Vec::new(),
        shaky: Vec::new(),
        doubted: Vec::new(),
        leaps: Vec::new(),
    };
    for &kind in kinds {
        exam.construct(kind);
        exam.read_getters(kind);
    }
    for pass in 0..3 {
        for &kind in kinds {
            exam.question(kind, pass);
        }
    }
    exam.outcome.tried.retain(|rule| !exam.doubted.contains(rule));
    Outcome {
        other_edition: Edition::iter().find(|&other| {
            other != edition && exam.plays_other_edition(kinds.contains(&Kind::King))
        }),
        out_of_time: exam.questioner.out_of_time,
        faults: exam.findings.0,
        ..exam.outcome
    }
}

/// Each piece of a kind, in the order that makes the first example the smallest.
fn pieces(kind: Kind) -> impl Iterator<Item = Piece> + Clone {
    let on = move |color| {
        Square::all().map(move |square| Piece { kind, placed: Placed { square, color } })
    };
    on(Color::White).chain(on(Color::Black))
}

/// Every kind is asked about a few squares before any is asked about all, in case time runs out.
fn pass_of(Piece { placed, .. }: Piece) -> usize {
    match (placed.square.coordinates(), placed.color) {
        ((0, 0), Color::White) => 0,
        ((1, 0), Color::White) | ((6, 7), Color::Black) | ((3, 3), _) => 1,
        _ => 2,
    }
}

/// A margin as wide as a knight's move, and a few squares far away.
fn off_the_board() -> impl Iterator<Item = Coordinates> + Clone {
    let margin = [0, 1, 2, 3, 4, 5, 6, 7, -1, 8, -2, 9];
    let area = margin.into_iter().flat_map(move |row| margin.map(|column| (row, column)));
    area.filter(|&at| Square::new(at).is_none()).chain([(100, 0), (0, -100), (100, 100)])
}

struct Exam<'a, S> {
    questioner: Questioner<'a, S>,
    edition: Edition,
    findings: Findings,
    outcome: Outcome,
    /// The pieces whose constructor returns.
    built: HashSet<Piece>,
    /// The kinds that can be victims: a broken piece must not cost the others their marks.
    sound: Vec<Kind>,
    /// The kinds whose pieces share their data, so that making a victim changes the attacker.
    entangled: Vec<Kind>,
    /// The kinds with a fault that `canKill` may inherit unseen: a getter with a wrong value, or a
    /// `canMove` that cost a process and so is asked no more.
    shaky: Vec<Kind>,
    /// The rules whose wrong answers may be such a fault's doing.
    doubted: Vec<Rule>,
    /// The pawns that move two squares ahead.
    leaps: Vec<Piece>,
}

impl<S: Subject> Exam<'_, S> {
    fn tried(&mut self, rule: Rule) {
        if !self.outcome.tried.contains(&rule) {
            self.outcome.tried.push(rule);
        }
    }

    fn usable(&self, piece: Piece) -> bool {
        piece.may_exist(self.edition) && self.built.contains(&piece)
    }

    fn construct(&mut self, kind: Kind) {
        let outside = [Color::White, Color::Black].into_iter().flat_map(|color| {
            off_the_board().map(move |at| (None, Call::Make(0, kind, at, color)))
        });
        let inside = pieces(kind).map(|piece| (Some(piece), Call::make(0, piece)));
        let (wanted, calls): (Vec<_>, Vec<_>) = inside.chain(outside).unzip();
        let answers = self.questioner.run(kind, &calls, Purpose::Search);
        for ((piece, call), answer) in wanted.into_iter().zip(calls).zip(answers) {
            let Some(answer) = answer else { continue };
            self.built.extend(piece.filter(|_| answer.is_value()));
            let may_exist = piece.is_some_and(|piece| piece.may_exist(self.edition));
            // The assignment leaves open whether a pawn may stand on an outer row.
            let undisputed = piece
                .is_some_and(|it| kind != Kind::Pawn || (1..7).contains(&it.placed.square.row()));
            let rule = if undisputed { Rule::Class(kind) } else { Rule::Constructors };
            let symptom = match answer {
                Answer::Raised(_) if !may_exist => continue,
                _ if !answer.is_value() => answer.into(),
                _ if may_exist => continue,
                _ if piece.is_some() => Symptom::BackRow,
                _ => Symptom::OffBoard,
            };
            let expected = if may_exist { Answer::Other(true) } else { Answer::Raised(0) };
            self.findings
                .add((rule, call.method(), symptom), kind, || (vec![call], expected, None));
        }
        if pieces(kind).any(|piece| self.usable(piece)) {
            self.tried(Rule::Constructors);
        } else {
            // It refuses every square, which says nothing about the disputed ones.
            self.findings
                .0
                .retain(|fault| fault.rule != Rule::Constructors || fault.kinds != [kind]);
        }
    }

    fn read_getters(&mut self, kind: Kind) {
        let usable: Vec<_> = pieces(kind).filter(|&piece| self.usable(piece)).collect();
        let questions: Vec<_> =
            usable.iter().flat_map(|&piece| Question::GETTERS.map(|get| (piece, get))).collect();
        let replies = self.questioner.ask(kind, &questions, true);
        for reply in &replies {
            self.tried(Rule::Class(kind));
            if reply.answer != self.expected(reply) {
                self.charge(Rule::Class(kind), reply, &[]);
                self.shaky.extend(
                    (reply.answer.is_value() && !self.shaky.contains(&kind)).then_some(kind),
                );
            }
        }
        let (Some(&first), Some(&second)) = (usable.first(), usable.last()) else { return };
        if self.findings.has(Rule::Class(kind)) {
            return;
        }
        for getter in Question::GETTERS {
            let script: Vec<_> = [Call::make(0, first), Call::make(1, second)]
                .into_iter()
                .chain(getter.calls())
                .collect();
            let expected = getter.answer(first, self.edition);
            if self.last_answer(kind, &script).is_some_and(|answer| answer != expected) {
                let fault = (Rule::NoSideEffects, script[0].method(), Symptom::Wrong);
                self.entangled.push(kind);
                return self.findings.add(fault, kind, || (script, expected, None));
            }
        }
        self.sound.push(kind);
    }

    fn expected(&self, reply: &Reply) -> Answer {
        reply.question.answer(reply.piece, self.edition)
    }

    fn last_answer(&mut self, kind: Kind, script: &[Call]) -> Option<Answer> {
        self.questioner.run(kind, script, Purpose::Explain).pop().flatten()
    }

    /// Every question for one piece. The getters and `canMove` come again at the end, to show
    /// whether asking changed anything.
    fn questions(&self, piece: Piece, victims: &[Kind]) -> Vec<Question> {
        let on_board = || Square::all().map(|to| Question::CanMove(to.coordinates()));
        let mut questions: Vec<_> =
            on_board().chain(off_the_board().map(Question::CanMove)).collect();
        let colors = [piece.placed.color.other(), piece.placed.color];
        for color in colors.into_iter().filter(|_| !self.entangled.contains(&piece.kind)) {
            for square in Square::all() {
                // Each kind takes its turn as the victim.
                let turn = (piece.placed.square.index() + square.index() + square.index() / 8)
                    % victims.len();
                let kinds = victims[turn..].iter().chain(&victims[..turn]);
                let mut candidates =
                    kinds.map(|&kind| Piece { kind, placed: Placed { square, color } });
                let Some(victim) = candidates.find(|&victim| self.usable(victim)) else { continue };
                questions.push(Question::CanKill(victim));
                if piece.can_kill(victim.placed) && self.sound.contains(&victim.kind) {
                    let getter =
                        [Call::Row(1), Call::Column(1), Call::Color(1)][questions.len() % 3];
                    questions.push(Question::VictimGet(victim, getter));
                }
            }
        }
        let getters = Question::GETTERS.into_iter().filter(|_| self.sound.contains(&piece.kind));
        questions.extend(getters.chain(on_board()));
        questions
    }

    fn question(&mut self, kind: Kind, pass: usize) {
        let victims = if self.sound.is_empty() { vec![kind] } else { self.sound.clone() };
        let usable = pieces(kind).filter(|&piece| self.usable(piece) && pass_of(piece) == pass);
        let questions: Vec<_> = usable
            .flat_map(|piece| self.questions(piece, &victims).into_iter().map(move |q| (piece, q)))
            .collect();
        let mut replies = self.questioner.ask(kind, &questions, false);
        if self.find_side_effects(kind, &replies) {
            let lost: Vec<_> = replies
                .into_iter()
                .filter(|reply| matches!(reply.answer, Answer::Fatal(_)))
                .collect();
            replies = [lost, self.questioner.ask(kind, &questions, true)].concat();
        }
        for replies in replies.chunk_by(|a, b| a.piece == b.piece) {
            self.tried(Rule::NoSideEffects);
            self.judge(replies);
        }
    }

    /// Whether any wrong answer is right when a new object gives it.
    fn find_side_effects(&mut self, kind: Kind, replies: &[Reply]) -> bool {
        let is_wrong =
            |(_, reply): &(usize, &Reply)| reply.answer != self.expected(reply) && !reply.is_free();
        let wrong: Vec<_> = replies.iter().enumerate().filter(is_wrong).collect();
        let questions: Vec<_> =
            wrong.iter().map(|(_, reply)| (reply.piece, reply.question)).collect();
        let mut fresh = self.questioner.ask(kind, &questions, true).into_iter().peekable();
        let mut changed = wrong.into_iter().filter(|(_, reply)| {
            let again =
                fresh.next_if(|it| (it.piece, it.question) == (reply.piece, reply.question));
            again.is_some_and(|again| {
                again.answer == again.question.answer(again.piece, self.edition)
            })
        });
        let Some((index, reply)) = changed.next() else { return false };
        let count = 1 + changed.count();
        let earlier = replies[..index].iter().filter(|it| it.piece == reply.piece);
        let script = self.find_culprits(reply, earlier.map(|it| it.question).collect());
        let culprit =
            script[1..script.len() - 1].iter().find(|call| !matches!(call, Call::Make(..)));
        let fault = (Rule::NoSideEffects, culprit.unwrap_or(&script[0]).method(), Symptom::Wrong);
        let expected = self.expected(reply);
        for _ in 0..count {
            self.findings.add(fault, kind, || (script.clone(), expected, None));
        }
        true
    }

    /// A script with as few of the `earlier` questions as still spoil the answer to `reply`.
    fn find_culprits(&mut self, reply: &Reply, mut earlier: Vec<Question>) -> Vec<Call> {
        let script = |earlier: &[Question]| -> Vec<Call> {
            let questions =
                earlier.iter().chain([&reply.question]).flat_map(|question| question.calls());
            std::iter::once(Call::make(0, reply.piece)).chain(questions).collect()
        };
        let mut size = earlier.len().next_power_of_two();
        while size > 0 {
            for start in (0..earlier.len()).step_by(size).rev() {
                let mut fewer = earlier.clone();
                fewer.drain(start..earlier.len().min(start + size));
                let answer = self.last_answer(reply.piece.kind, &script(&fewer));
                if answer.is_some_and(|answer| answer != self.expected(reply)) {
                    earlier = fewer;
                }
            }
            size /= 2;
        }
        script(&earlier)
    }

    /// Judges all the replies of one piece.
    fn judge(&mut self, replies: &[Reply]) {
        let mut moves: HashMap<Coordinates, Answer> = HashMap::new();
        for reply in replies {
            let Reply { piece, question, answer } = *reply;
            let (kind, expected, said) = (piece.kind, self.expected(reply), reply.meaning());
            if answer == expected && expected != Answer::Bool(true) {
                continue;
            }
            let rule = match question {
                Question::CanMove(to) if moves.insert(to, said).is_some() => continue,
                Question::CanMove(to) if Square::new(to).is_none() => Rule::OffBoard,
                Question::CanMove(_) => Rule::Moves(kind),
                Question::CanKill(it) if it.placed.color == piece.placed.color => Rule::OwnColor,
                Question::CanKill(_) => Rule::Kills(kind),
                Question::Get(_) | Question::VictimGet(..) => Rule::NoSideEffects,
            };
            if said != answer && !(reply.is_about_own_square() && rule != Rule::Moves(kind)) {
                self.charge(Rule::ReturnValues, reply, &[]);
            }
            // `canKill` usually asks `canMove`, and one slip there must not count twice.
            let inherited = matches!(question, Question::CanKill(_))
                && (rule == Rule::Kills(kind) && kind != Kind::Pawn || !said.is_value())
                && question.target().and_then(|to| moves.get(&to)) == Some(&said);
            if said == Answer::Bool(true) && said == expected {
                // Refusing proves nothing about a method that refuses everything.
                self.tried(if rule == Rule::Moves(kind) { Rule::OffBoard } else { Rule::OwnColor });
                self.tried(Rule::ReturnValues);
                self.tried(rule);
            } else if said == expected {
                // Only its type was wrong.
            } else if reply.is_free() {
                let noted = self.outcome.own_square.contains(&question.method());
                self.outcome
                    .own_square
                    .extend((reply.is_about_own_square() && !noted).then(|| question.method()));
            } else if matches!(question, Question::CanKill(_)) && self.shaky.contains(&kind) {
                self.doubted.extend((!self.doubted.contains(&rule)).then_some(rule));
            } else if !inherited {
                self.charge(rule, reply, replies);
                let is_lost = rule == Rule::Moves(kind) && matches!(answer, Answer::Fatal(_));
                self.shaky.extend(is_lost.then_some(kind));
            }
        }
        let leap = |(&to, &said): (&Coordinates, &Answer)| {
            let here = replies[0].piece.placed.square;
            said == Answer::Bool(true)
                && [(2, 0), (-2, 0)].map(|step| here.offset(step)).contains(&to)
        };
        if replies[0].piece.kind == Kind::Pawn && moves.iter().any(leap) {
            self.leaps.push(replies[0].piece);
        }
    }

    /// Counts a wrong answer. `context` holds the same piece's other replies, for a diagram.
    fn charge(&mut self, rule: Rule, reply: &Reply, context: &[Reply]) {
        let (edition, expected) = (self.edition, self.expected(reply));
        let alike = |other: &&Reply| match (reply.question, other.question) {
            (Question::CanMove(_), Question::CanMove(to)) => {
                rule == Rule::OffBoard || Square::new(to).is_some()
            }
            (Question::CanKill(victim), Question::CanKill(other)) => {
                victim.placed.color == other.placed.color
            }
            _ => false,
        };
        let squares = |answer: &dyn Fn(&Reply) -> Answer| {
            let yes = context
                .iter()
                .filter(alike)
                .filter(|it| answer(it).is_value() && answer(it).is_truthy());
            yes.filter_map(|it| it.question.target()).collect()
        };
        self.findings.add(
            (rule, reply.question.method(), reply.answer.into()),
            reply.piece.kind,
            || {
                let diagram = (reply.answer.is_value() && context.iter().any(|it| alike(&it)))
                    .then(|| {
                        [
                            squares(&|it| it.question.answer(it.piece, edition)),
                            squares(&|it| it.answer),
                        ]
                    });
                (reply.question.script(reply.piece), expected, diagram)
            },
        );
    }

    /// Whether the pawns move as in the other edition. No double step could be a mere omission, so
    /// there something else has to agree.
    fn plays_other_edition(&self, has_king: bool) -> bool {
        let starters = pieces(Kind::Pawn).filter(|&pawn| {
            Square::all().any(|to| {
                pawn.can_move(to, Edition::DoubleStep) != pawn.can_move(to, Edition::SingleStep)
            })
        });
        let mut back_row = pieces(Kind::Pawn).filter(|pawn| !pawn.may_exist(Edition::DoubleStep));
        let refuses_back_row = back_row.all(|pawn| !self.built.contains(&pawn));
        self.outcome.tried.contains(&Rule::Moves(Kind::Pawn))
            && !self.questioner.out_of_time
            && match self.edition {
                Edition::SingleStep => {
                    starters.collect::<HashSet<_>>() == self.leaps.iter().copied().collect()
                }
                Edition::DoubleStep => self.leaps.is_empty() && !(has_king && refuses_back_row),
            }
    }
}
