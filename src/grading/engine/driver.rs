//! Plays games on a solution, and avoids the calls that have killed a worker.

use super::game::{Game, Node};
use super::oracle::Step;
use crate::grading::outcome::Requests;
use crate::grading::protocol::Fatal;
use crate::grading::{Answer, BATCH, Batch, Purpose, Request, Runner, Subject};

/// A call that kills its worker is slow to recover from. After so many, a method that has killed one
/// is no longer called at all.
const MOST_CRASHES: usize = 16;

pub struct Driver<'a, S: Subject> {
    pub runner: Runner<'a, S>,
    game: &'a Game<'a>,
    /// The calls that have killed a worker. No other call like them is made.
    pub crashes: Vec<(Node, Step, Answer)>,
    has_timed_out: bool,
}

impl<'a, S: Subject> Driver<'a, S> {
    pub fn new(subject: &'a mut S, game: &'a Game<'a>) -> Self {
        Self { runner: Runner::new(subject), game, crashes: Vec::new(), has_timed_out: false }
    }

    /// From now on, loads the code anew before each game. Returns false if that was so already.
    pub fn start_afresh(&mut self) -> bool {
        self.runner.caveats.needed_restart = true;
        self.crashes.clear();
        self.runner.forget_confirmations();
        !std::mem::replace(&mut self.runner.always_reloads, true)
    }

    /// The requests for a game on a new object, with the one that loads the code.
    pub fn write(&self, steps: &[Step]) -> Requests {
        std::iter::once(self.runner.load()).chain(write_calls(self.game, steps)).collect()
    }

    /// Runs one script, and returns its answers.
    pub fn ask(&mut self, script: &[(i8, Step)]) -> Vec<Answer> {
        let requests = script.iter().map(|&(slot, step)| self.game.oracle.request(slot, step));
        self.runner.ask(requests, Purpose::Required)
    }

    fn may_be_fatal(&self, step: Step) -> bool {
        let class = |step| {
            let profile = self.game.profile(step);
            (profile.method, profile.kind, profile.reasons.first(), &profile.effects)
        };
        let others = || self.crashes.iter().map(|&(_, other, _)| other);
        let is_plain = self.game.is_move(step) && self.game.special_effects(step).is_empty();
        let enough = if is_plain { MOST_CRASHES / 2 } else { 2 };
        others().any(|other| (other.profile, other.call) == (step.profile, step.call))
            || others().filter(|&other| class(other) == class(step)).count() >= enough
            || self.crashes.len() >= MOST_CRASHES && others().any(|it| class(it).0 == class(step).0)
    }

    /// A game without the calls that may kill the worker. It ends before such a move.
    fn make_safe(&self, steps: &[Step]) -> Vec<Step> {
        let is_safe = |step: &&Step| !self.may_be_fatal(**step);
        let playable = steps.iter().take_while(|it| is_safe(it) || !self.game.is_move(**it));
        playable.filter(is_safe).copied().collect()
    }

    /// Repeats the first call that times out, with the full timeout. If it then answers, the subject
    /// gives every later call that much time too.
    fn was_only_slow(&mut self, calls: &[(Step, Answer)]) -> bool {
        if std::mem::replace(&mut self.has_timed_out, true) {
            return false;
        }
        let script = calls.iter().map(|it| self.game.oracle.request(0, it.0)).collect();
        self.runner.ask_last(&script, Purpose::Confirm).is_some_and(|answer| !answer.is_fatal())
    }

    /// Runs each game on a new object. Returns the calls that were made, with their answers.
    pub fn play(&mut self, games: &[Vec<Step>], purpose: Purpose) -> Vec<Vec<(Step, Answer)>> {
        let mut played = vec![Vec::new(); games.len()];
        let mut waiting: Vec<_> = (0..games.len()).collect();
        let mut is_late = false;
        while !waiting.is_empty() && !is_late {
            let batches = self.pack(games, &mut waiting);
            // The other workers have had the same short timeout as the call that was only slow.
            let mut is_slow = false;
            for replies in self.runner.run(batches, purpose) {
                for (place, ((number, steps), answers)) in replies.into_iter().enumerate() {
                    // A game that is the first to run in a worker would fare no better next time.
                    let Some(answers) = answers else {
                        waiting.extend((place > 0).then_some(number));
                        continue;
                    };
                    let calls: Vec<_> = steps.iter().copied().zip(answers).collect();
                    let is_stuck =
                        calls.last().is_some_and(|it| it.1 == Answer::Fatal(Fatal::Stuck));
                    if is_stuck && (is_slow || self.was_only_slow(&calls)) {
                        is_slow = true;
                        waiting.push(number);
                        continue;
                    }
                    let crash = self.game.walk_answers(&calls).find(|it| it.2.is_fatal());
                    is_late |= calls.len() < steps.len() && crash.is_none();
                    self.crashes.extend(crash);
                    played[number] = calls;
                }
            }
        }
        played
    }

    /// Takes about [`BATCH`] calls from the `waiting` games, and shares them among the workers.
    fn pack(
        &self,
        games: &[Vec<Step>],
        waiting: &mut Vec<usize>,
    ) -> Vec<Batch<(usize, Vec<Step>)>> {
        let mut calls = 0;
        let fitting = waiting.iter().take_while(|&&number| {
            let has_room = calls < BATCH;
            calls += games[number].len();
            has_room
        });
        let taken: Vec<_> = waiting.drain(..fitting.count()).collect();
        let pack = |numbers: &[usize]| {
            let mut batch = Batch::new();
            for &number in numbers {
                let steps = self.make_safe(&games[number]);
                let calls = write_calls(self.game, &steps);
                batch.push((number, steps.clone()), Some(self.runner.load()), calls);
            }
            batch
        };
        taken.chunks(taken.len().div_ceil(self.runner.subject.workers())).map(pack).collect()
    }
}

fn write_calls(game: &Game, steps: &[Step]) -> impl Iterator<Item = Request> {
    steps.iter().map(|&step| game.oracle.request(0, step))
}

#[cfg(test)]
mod tests {
    use super::super::{CallKind, Outline, Profile};
    use super::*;
    use crate::grading::reference::SuiteOracle;
    use crate::grading::{LOAD, MADE};

    /// Two workers, in which a constructor times out until a confirmation has given it more time.
    struct SlowClass {
        has_more_time: bool,
    }

    impl Subject for SlowClass {
        type CallResult = ();

        fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>> {
            self.has_more_time |= purpose == Purpose::Confirm;
            let answer = |&request: &Request| {
                if request == LOAD || self.has_more_time {
                    MADE
                } else {
                    Answer::Fatal(Fatal::Stuck)
                }
            };
            batches.iter().map(|batch| batch.iter().map(answer).collect()).collect()
        }

        fn describe_last_call(&mut self) {}

        fn workers(&self) -> usize {
            2
        }

        fn report_progress(&mut self, _: usize, _: usize) {}
    }

    #[test]
    fn a_slow_call_is_no_crash_in_any_worker() {
        let new = Step {
            call: 0,
            question: 0,
            answer: MADE,
            profile: 0,
            position: 1,
            depends_on_last_move: false,
        };
        let (reasons, effects, members, data) = Default::default();
        let profile = Profile { kind: CallKind::Move, method: 0, reasons, effects, members };
        let games = vec![vec![new]; 2];
        let oracle =
            SuiteOracle::new(Outline::default(), vec![profile], games.clone(), data).unwrap();
        let (game, mut class) = (Game::new(&oracle), SlowClass { has_more_time: false });
        let mut driver = Driver::new(&mut class, &game);
        assert_eq!(driver.play(&games, Purpose::Required), [[(new, MADE)]; 2]);
        assert!(driver.crashes.is_empty());
    }
}
