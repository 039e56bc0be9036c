//! Finds out, by experiment, which of the calls before a mistake it depends on.

use fastrand::Rng;

use crate::fboard::{Position, Side};
use crate::grading::fboard::model::call::{Action, Call, Method, Script, on_fresh_code, script};
use crate::grading::fboard::model::oracle::{Mistake, Oracle, Symptom};
use crate::grading::fboard::model::step::{Expected, Step};
use crate::grading::fboard::scripts::routes::Routes;
use crate::grading::{Answer, Fatal, Purpose, Subject};

/// What a mistake depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Only the position.
    Position,
    /// The way to the position: after other moves to the same one, the answer is right.
    Route,
    /// Where x stands, though an o moves: only the test for a trap looks there.
    PlaceOfX,
    /// An earlier call of this method, which should have changed nothing.
    SideEffect(Method),
    /// An exception that another call shows more plainly. That is the fault, and this is not.
    Aftermath,
    /// Another board.
    OtherBoard,
    /// Nothing that we can find: it did not happen again.
    Chance,
}

/// A mistake, its cause, and a script that ends in it.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub mistake: Mistake,
    pub cause: Cause,
    pub script: Script,
}

/// Runs experiments, each on freshly loaded code.
pub struct Experiments<'a, S> {
    pub subject: &'a mut S,
    pub oracle: Oracle,
    /// Whether an experiment was cut short, so that its result means nothing.
    pub out_of_time: bool,
}

impl<S: Subject> Experiments<'_, S> {
    pub fn mistakes(&mut self, script: &[Call], purpose: Purpose) -> Vec<Mistake> {
        let answers = self.subject.ask(on_fresh_code(script), purpose);
        self.out_of_time |=
            answers.len() <= script.len() && !matches!(answers.last(), Some(Answer::Fatal(_)));
        self.oracle.judge(script, answers.get(1..).unwrap_or_default(), |_| ())
    }

    /// The mistakes in `script`, if the last call's is the same as `like`.
    pub fn repeats(
        &mut self,
        script: &[Call],
        like: &Mistake,
        purpose: Purpose,
    ) -> Option<Vec<Mistake>> {
        let mistakes = self.mistakes(script, purpose);
        let same = |found: &Mistake| {
            found.index + 1 == script.len() && found.signature() == like.signature()
        };
        mistakes.iter().any(same).then_some(mistakes)
    }

    /// Explains one of the `mistakes` in `game`. It is `None` if the game alone does not repeat it.
    pub fn explain(
        &mut self,
        game: &[Call],
        mistakes: &[Mistake],
        mistake: Mistake,
    ) -> Option<Evidence> {
        let whole = &game[..=mistake.index];
        let steps: Vec<_> = self.oracle.follow(whole).enumerate().collect();
        let board = mistake.step.call.board;
        let born = whole.iter().rposition(|&call| call == Call { board, action: Action::New })?;
        let raised = |index| mistakes.iter().any(|m| m.index == index && !m.answer.is_value());
        // The life of this board alone, with those of the inessential calls that `keep` accepts.
        let own = |keep: &dyn Fn(usize, Step) -> bool| -> Script {
            let wanted = |&&(index, step): &&(usize, Step)| {
                step.call.board == board
                    && (step.builds() || index == mistake.index || keep(index, step))
            };
            steps[born..].iter().filter(wanted).map(|(_, step)| step.call.action.into()).collect()
        };
        let mut suspects = vec![(Cause::Position, own(&|_, _| false))];
        for method in Method::ON_A_BOARD {
            let only = own(&|index, step| step.call.method() == method && !raised(index));
            suspects.push((Cause::SideEffect(method), only));
        }
        suspects
            .push((Cause::SideEffect(mistake.step.call.method()), own(&|index, _| !raised(index))));
        suspects.push((Cause::Aftermath, own(&|_, _| true)));
        suspects.push((Cause::OtherBoard, whole.to_vec()));
        suspects.dedup_by(|later, earlier| later.1 == earlier.1);
        let (cause, script, again) = suspects.into_iter().find_map(|(cause, script)| {
            let again = self.repeats(&script, &mistake, Purpose::Explain)?;
            Some((cause, script, again))
        })?;
        let evidence = Evidence { mistake, cause, script };
        Some(if cause == Cause::Position { self.refine(evidence, &again) } else { evidence })
    }

    /// Looks closer at a mistake that legal moves alone lead to.
    fn refine(&mut self, mut evidence: Evidence, mistakes: &[Mistake]) -> Evidence {
        if !evidence.mistake.symptom.is_misjudgement() {
            if self.raises_anyway(&evidence) {
                evidence.cause = Cause::Aftermath;
            } else if self.works_with_x_at_home(&evidence) {
                evidence.cause = Cause::PlaceOfX;
            }
            return evidence;
        }
        // A move that answered with an unusual false value, such as None, was taken as made.
        let unmade = mistakes.iter().find(|earlier| match earlier.step.expected {
            Expected::Move(step) => {
                earlier.symptom == Symptom::Value
                    && !earlier.answer.is_truthy()
                    && self.oracle.dialect.read(step.side, earlier.answer) != Some(true)
            }
            _ => false,
        });
        if let Some(&earlier) = unmade {
            evidence.script.truncate(earlier.index + 1);
            evidence.mistake =
                Mistake { rule: earlier.step.rule(), symptom: Symptom::Refused, ..earlier };
        } else if self.is_right_by_another_route(&evidence.script) {
            evidence.cause = Cause::Route;
        }
        evidence
    }

    /// Whether a plainer call in the same position raises the same exception.
    fn raises_anyway(&mut self, Evidence { mistake, script, .. }: &Evidence) -> bool {
        let (Symptom::Raised(_), Method::Move(side)) =
            (mistake.symptom, mistake.step.call.method())
        else {
            return false;
        };
        let legal =
            mistake.step.board.position.moves(side).next().filter(|_| !mistake.step.builds());
        let state = mistake.step.board.last_move.map(|_| Action::State);
        state.into_iter().chain(legal.map(|step| Action::Move(step.into()))).any(|action| {
            let control = [&script[..script.len() - 1], &[action.into()]].concat();
            let last = self.mistakes(&control, Purpose::Explain).pop();
            last.is_some_and(|it| it.index + 1 == control.len() && it.symptom == mistake.symptom)
        })
    }

    /// Whether a legal o move that raises does not if x has never moved.
    fn works_with_x_at_home(&mut self, Evidence { mistake, script, .. }: &Evidence) -> bool {
        let mut only_o = script.clone();
        only_o.retain(|call| call.method() != Method::Move(Side::X));
        matches!(mistake.signature(), (_, Method::Move(Side::O), Symptom::Raised(_)))
            && self.oracle.follow(&only_o).all(Step::builds)
            && self.mistakes(&only_o, Purpose::Explain).iter().all(|it| !it.derails)
    }

    fn is_right_by_another_route(&mut self, failing: &[Call]) -> bool {
        let edition = self.oracle.start.edition();
        // The state is the work of the last move, so that move must stay the last.
        let kept = 1 + usize::from(failing.last().is_some_and(|call| call.action == Action::State));
        let tail = &failing[failing.len().saturating_sub(kept)..];
        let goal = self.oracle.follow(failing).nth(failing.len() - tail.len());
        let Some(goal) = goal.filter(|_| self.oracle.start == Position::start(edition)) else {
            return false;
        };
        let (mut rng, mut tried) = (Rng::with_seed(1), vec![failing.to_vec()]);
        (0..8).any(|_| {
            let mut other = script(Routes::of(edition).route(goal.board.position, &mut rng));
            other.extend(tail);
            let new = !tried.contains(&other);
            tried.push(other.clone());
            let is_fair =
                !self.oracle.follow(&other).last().is_some_and(Step::is_refusable_by_luck);
            new && is_fair
                && self
                    .mistakes(&other, Purpose::Explain)
                    .iter()
                    .all(|m| !m.derails && m.answer.is_value())
                && !self.out_of_time
        })
    }

    /// Whether a call that was given up on is still stuck when given its full time.
    pub fn is_really_stuck(&mut self, script: &[Call]) -> bool {
        let mistakes = self.mistakes(script, Purpose::Wait);
        mistakes.iter().any(|mistake| {
            matches!(mistake.symptom, Symptom::Fatal(Fatal::Stuck | Fatal::OutOfMemory))
        })
    }
}
