//! Runs games on a solution, and keeps track of crashes and of time.

use super::game::{Game, Node};
use super::oracle::Step;
use crate::grading::outcome::{Caveats, Requests};
use crate::grading::protocol::Fatal;
use crate::grading::{Answer, BATCH, LOAD, Operation, Purpose, Request, Subject};

/// A call that kills its worker is slow to recover from, so a solution gets only so many.
const MOST_CRASHES: usize = 16;

/// The request that loads the student's code anew, whatever has happened.
const RELOAD: Request = Operation::Reload.on(0, [0; 4]);

pub struct Driver<'a, S> {
    pub subject: &'a mut S,
    game: &'a Game<'a>,
    /// The request before each game.
    pub load: Request,
    pub caveats: Caveats,
    /// The calls that have killed a worker. No other call like them is made.
    pub crashes: Vec<(Node, Step, Answer)>,
    has_timed_out: bool,
}

impl<'a, S: Subject> Driver<'a, S> {
    pub fn new(subject: &'a mut S, game: &'a Game<'a>) -> Self {
        Self {
            subject,
            game,
            load: LOAD,
            caveats: Caveats::default(),
            crashes: Vec::new(),
            has_timed_out: false,
        }
    }

    /// From now on, loads the code anew before each game. Returns false if that was so already.
    pub fn start_afresh(&mut self) -> bool {
        self.caveats.needed_restart = true;
        self.crashes.clear();
        std::mem::replace(&mut self.load, RELOAD) != RELOAD
    }

    /// The requests for a game on a new object.
    pub fn write(&self, steps: &[Step]) -> Requests {
        let calls = steps.iter().map(|&step| self.game.oracle.request(0, step));
        std::iter::once(self.load).chain(calls).collect()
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
    }

    /// A game without the calls that may kill the worker. It ends before such a move.
    fn make_safe(&self, steps: &[Step]) -> Vec<Step> {
        let is_safe = |step: &&Step| !self.may_be_fatal(**step);
        let playable = steps.iter().take_while(|it| is_safe(it) || !self.game.is_move(**it));
        playable.filter(is_safe).copied().collect()
    }

    /// Repeats the first call that times out, with the full timeout. If it then answers, the subject
    /// gives every later call that much time too.
    fn was_only_slow(&mut self, batch: &[Request], reply: &[Answer]) -> bool {
        if reply.last() != Some(&Answer::Fatal(Fatal::Stuck)) || self.has_timed_out {
            return false;
        }
        self.has_timed_out = true;
        let calls = &batch[..reply.len().min(batch.len())];
        let start = calls.iter().rposition(|&request| request == self.load).unwrap_or(0);
        let answers = self.subject.ask(calls[start..].to_vec(), Purpose::Confirm);
        answers.last().is_some_and(|answer| !answer.is_fatal())
    }

    /// Runs each game on a new object. Returns the calls that were made, with their answers.
    pub fn play(&mut self, games: &[Vec<Step>], purpose: Purpose) -> Vec<Vec<(Step, Answer)>> {
        let mut played = vec![Vec::new(); games.len()];
        let mut waiting: Vec<_> = (0..games.len()).collect();
        while !waiting.is_empty() && self.crashes.len() < MOST_CRASHES {
            let mut calls = 0;
            let fitting = waiting.iter().take_while(|&&number| {
                let has_room = calls < BATCH;
                calls += games[number].len();
                has_room
            });
            let sent: Vec<_> =
                waiting.drain(..fitting.count()).map(|n| (n, self.make_safe(&games[n]))).collect();
            let groups: Vec<_> = sent.chunks(sent.len().div_ceil(self.subject.workers())).collect();
            let batches: Vec<Vec<_>> = groups
                .iter()
                .map(|group| group.iter().flat_map(|(_, steps)| self.write(steps).0).collect())
                .collect();
            let mut replies = self.subject.run(&batches, purpose);
            replies.resize(groups.len(), Vec::new());
            if batches.iter().zip(&replies).any(|(batch, reply)| self.was_only_slow(batch, reply)) {
                waiting.splice(..0, sent.iter().map(|(number, _)| *number));
                continue;
            }
            let mut is_late = false;
            for ((group, batch), reply) in groups.iter().zip(&batches).zip(replies) {
                is_late |=
                    reply.len() < batch.len() && !reply.last().is_some_and(|it| it.is_fatal());
                let mut reply = reply.into_iter();
                for (number, steps) in *group {
                    if reply.next().is_none() {
                        waiting.push(*number);
                    }
                    played[*number] = steps.iter().copied().zip(reply.by_ref()).collect();
                    let calls = self.game.walk(steps).zip(&played[*number]);
                    let crash = calls.filter(|(_, (_, answer))| answer.is_fatal());
                    self.crashes.extend(crash.map(|((node, step), &(_, it))| (node, step, it)));
                }
            }
            if is_late {
                self.caveats.out_of_time = true;
                self.caveats.hit_clock_limit |= purpose == Purpose::Required;
                break;
            }
        }
        played
    }
}
