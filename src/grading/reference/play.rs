//! Plays games on a solution, and sorts its answers into right ones, slips of value and mistakes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::suite::{Kind, Step, Suite};
use crate::grading::{Answer, BATCH, Operation, Purpose, Request, Subject};

/// A call that kills its worker is slow to recover from, so one list of games stops after so many.
const MOST_CRASHES: usize = 3;

/// Runs each game on a new object, after the request `load`. A game's answers are cut short if it
/// crashed or time ran out. The flag says whether time ran out.
pub fn run_games(
    subject: &mut impl Subject,
    suite: &Suite,
    games: &[&[Step]],
    load: Request,
    purpose: Purpose,
) -> (Vec<Vec<Answer>>, bool) {
    let mut answers = vec![Vec::new(); games.len()];
    let (mut waiting, mut crashes): (Vec<_>, _) = ((0..games.len()).collect(), 0);
    while !waiting.is_empty() && crashes < MOST_CRASHES {
        let mut calls = 0;
        let fitting = waiting.iter().take_while(|&&number| {
            let has_room = calls < BATCH;
            calls += games[number].len();
            has_room
        });
        let sent: Vec<_> = waiting.drain(..fitting.count()).collect();
        let groups: Vec<_> = sent.chunks(sent.len().div_ceil(subject.workers())).collect();
        let write = |&number: &usize| {
            std::iter::once(load).chain(games[number].iter().map(|&step| suite.request(0, step)))
        };
        let batches: Vec<_> = groups.iter().map(|g| g.iter().flat_map(write).collect()).collect();
        let mut replies = subject.run(&batches, purpose);
        replies.resize(groups.len(), Vec::new());
        let mut is_late = false;
        for ((group, batch), reply) in groups.iter().zip(&batches).zip(replies) {
            let has_crashed = reply.last().is_some_and(|answer| answer.is_fatal());
            crashes += usize::from(has_crashed);
            is_late |= reply.len() < batch.len() && !has_crashed;
            let mut reply = reply.into_iter();
            for &number in *group {
                match reply.next() {
                    Some(_) => answers[number] = reply.by_ref().take(games[number].len()).collect(),
                    None => waiting.push(number),
                }
            }
        }
        if is_late {
            return (answers, true);
        }
    }
    (answers, false)
}

/// The request that reloads the student's code whatever has happened.
pub const RELOAD: Request = Operation::Reload.on(0, [0; 4]);

/// How an answer compares with the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// The call seems to have done the right thing, but answers in the wrong form, as with `None`
    /// for `False`. The game can go on.
    WrongValue,
    Mistake,
}

/// The Python type of an answer. The worker puts a number for it in a hash's last four bits.
fn type_of(answer: Answer) -> u32 {
    match answer {
        Answer::Other(_, hash) => hash & 15,
        Answer::Bool(_) => 16,
        Answer::Nothing => 17,
        Answer::Text(_) => 18,
        _ => 19,
    }
}

/// Judges answers, from what each method answers in the reference.
pub struct Judge<'a> {
    suite: &'a Suite,
    types: FxHashSet<(usize, u32)>,
    /// Each method with each answer that it gives to a refused call.
    refusals: FxHashSet<(usize, Answer)>,
    /// Each method with each answer that it gives to a move.
    successes: FxHashSet<(usize, Answer)>,
    /// For each method and each wrong answer that the solution gives to moves: how often later calls
    /// showed that the move was made, and how often that it was not.
    habits: FxHashMap<(usize, Answer), (usize, usize)>,
    /// The profiles of the calls that the solution has answered rightly.
    mastered: FxHashSet<usize>,
}

impl<'a> Judge<'a> {
    pub fn new(suite: &'a Suite) -> Self {
        let method = |step| suite.profile(step).method;
        let moves = suite.all_steps().filter(|&step| suite.is_move(step));
        let others = suite.all_steps().filter(|&step| !suite.is_move(step));
        Self {
            suite,
            types: suite.all_steps().map(|step| (method(step), type_of(step.answer))).collect(),
            successes: moves.map(|step| (method(step), step.answer)).collect(),
            refusals: others.map(|step| (method(step), step.answer)).collect(),
            habits: FxHashMap::default(),
            mastered: FxHashSet::default(),
        }
    }

    /// Learns what the solution's wrong answers to moves mean, from its answers to some games.
    pub fn learn<'g>(&mut self, games: impl Iterator<Item = (&'g [Step], &'g [Answer])>) {
        self.habits.clear();
        for (steps, answers) in games {
            for n in 0..answers.len() {
                if answers[n] == steps[n].answer {
                    self.mastered.insert(steps[n].profile);
                } else if self.suite.is_move(steps[n]) {
                    let key = (self.suite.profile(steps[n]).method, answers[n]);
                    let shown = self.probe(&steps[n..], &answers[n..]);
                    let (made, not_made) = self.habits.entry(key).or_default();
                    *made += usize::from(shown == Some(true));
                    *not_made += usize::from(shown == Some(false));
                    if shown == Some(false) {
                        break;
                    }
                } else if self.judge(&steps[n..], &answers[n..]) == Verdict::Mistake {
                    break;
                }
            }
        }
    }

    /// Whether a refusal answers just as a move does, so that only later calls can tell them apart.
    pub fn is_silent(&self, step: Step) -> bool {
        let profile = self.suite.profile(step);
        profile.kind == Kind::Refusal && self.successes.contains(&(profile.method, step.answer))
    }

    /// Whether the reference gives this answer, to the method of `step`, only if it makes no move.
    pub fn means_refusal(&self, step: Step, answer: Answer) -> bool {
        let key = (self.suite.profile(step).method, answer);
        self.refusals.contains(&key) && !self.successes.contains(&key)
    }

    /// Judges the answer to `steps[0]`. The later steps of its game, and their answers, show whether
    /// a move was made.
    pub fn judge(&self, steps: &[Step], answers: &[Answer]) -> Verdict {
        let (step, actual) = (steps[0], answers[0]);
        let profile = self.suite.profile(step);
        let is_foreign = !self.types.contains(&(profile.method, type_of(actual)));
        let is_form = match profile.kind {
            _ if actual == step.answer => return Verdict::Right,
            _ if !actual.is_value() || !step.answer.is_value() => false,
            Kind::Query => is_foreign,
            // A true value in place of False may well mean that the move was made.
            Kind::Refusal => is_foreign && (step.answer.is_truthy() || !actual.is_truthy()),
            Kind::Move => {
                // False for a move is a slip of form only if moves like it never get True.
                let is_habit =
                    matches!(actual, Answer::Bool(_)) && !self.mastered.contains(&step.profile);
                let is_odd = type_of(actual) != type_of(step.answer)
                    && !self.refusals.contains(&(profile.method, actual));
                (is_odd || is_habit) && self.was_made(steps, answers)
            }
        };
        if is_form { Verdict::WrongValue } else { Verdict::Mistake }
    }

    /// Whether the move `steps[0]` was made, whatever it answered.
    pub fn was_made(&self, steps: &[Step], answers: &[Answer]) -> bool {
        let key = (self.suite.profile(steps[0]).method, answers[0]);
        let (made, not_made) = self.habits.get(&key).copied().unwrap_or_default();
        // An answer that the reference never gives is taken on trust, until a later call disagrees.
        let is_foreign = !self.types.contains(&(key.0, type_of(key.1)));
        let is_usual = made + usize::from(is_foreign) > 4 * not_made;
        answers[0].is_value() && is_usual && self.probe(steps, answers) != Some(false)
    }

    /// Whether the calls straight after the move `steps[0]` show that it was made. A call shows
    /// nothing if it answers as the move did, since the solution may answer so to everything.
    fn probe(&self, steps: &[Step], answers: &[Answer]) -> Option<bool> {
        let method = |n: usize| self.suite.profile(steps[n]).method;
        let probes = (1..answers.len()).take_while(|&n| !self.suite.is_move(steps[n]));
        let telling = probes.filter(|&n| {
            steps[n].shows_last_move() && (method(n), answers[n]) != (method(0), answers[0])
        });
        let verdicts = telling.map(|n| self.judge(&steps[n..], &answers[n..]) != Verdict::Mistake);
        verdicts.reduce(|a, b| a && b)
    }
}
