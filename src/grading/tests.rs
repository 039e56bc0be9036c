//! The exams, against subjects that live in this process.

use fastrand::Rng;

use super::protocol::{Code, Operation, Request};
use super::{Purpose, Subject, fboard, pieces};
use crate::chess::{self, Kind};
use crate::fboard::{Attempt, Edition, Position};

/// A correct `FBoard`, except that `noise` in 1,000 of its answers are any byte at all, and that
/// it stops answering after `batches`. To the chess exam, all that it says is nonsense.
struct Fake {
    boards: [Position; 4],
    noise: u16,
    batches: usize,
    rng: Rng,
}

impl Fake {
    fn new(edition: &'static Edition, noise: u16, batches: usize, seed: u64) -> Self {
        Self { boards: [Position::start(edition); 4], noise, batches, rng: Rng::with_seed(seed) }
    }

    fn answer(&mut self, [op, board, a, b, c, d]: Request) -> u8 {
        let position = &mut self.boards[usize::from(board.unsigned_abs())];
        let mut play = |attempt| {
            Code::False as u8
                + u8::from(
                    position.check(attempt).map(|step| *position = position.after(step)).is_ok(),
                )
        };
        let code = match Operation::from_repr(op).unwrap() {
            Operation::MoveX => play(Attempt::X((a, b))),
            Operation::MoveO => play(Attempt::O((a, b), (c, d))),
            Operation::GetState => Code::Unfinished as u8 + position.state() as u8,
            Operation::NewBoard => {
                *position = Position::start(position.edition());
                Code::Truthy as u8
            }
            _ => self.rng.u8(Code::False as u8..=Code::True as u8),
        };
        if self.rng.u16(..1000) < self.noise { self.rng.u8(..) } else { code }
    }
}

impl Subject for Fake {
    fn run(&mut self, batches: &[Vec<Request>], _: Purpose) -> Vec<Vec<u8>> {
        self.batches = self.batches.saturating_sub(1);
        let mut answers = |batch: &Vec<Request>| {
            let cut = self.rng.u16(..4000) < self.noise;
            let length = if cut { self.rng.usize(..=batch.len()) } else { batch.len() };
            let length = if self.batches == 0 { 0 } else { length };
            batch[..length].iter().map(|&request| self.answer(request)).collect()
        };
        batches.iter().map(&mut answers).collect()
    }

    fn workers(&self) -> usize {
        2
    }

    fn progress(&mut self, _: usize, _: usize) {}
}

#[test]
fn a_correct_board_is_tried_on_every_rule_and_every_move() {
    for (edition, positions, moves) in [(0, 961_587, 6_849_027), (1, 1_002_817, 10_326_464)] {
        let edition = Edition::ALL[edition];
        let outcome = fboard::examine(&mut Fake::new(edition, 0, usize::MAX, 0), edition, true);
        assert!(outcome.faults.is_empty() && outcome.untried.is_empty(), "{outcome:?}");
        let toured = outcome.toured.map(|it| (it.positions, it.moves));
        assert_eq!(toured, Some((positions, moves)));
    }
}

#[test]
fn running_out_of_time_at_any_moment_is_never_a_fault() {
    for (batches, edition) in (1..80).zip(Edition::ALL.into_iter().cycle()) {
        let outcome = fboard::examine(&mut Fake::new(edition, 0, batches, 0), edition, false);
        assert!(outcome.faults.is_empty(), "after {batches} batches: {outcome:?}");
    }
}

#[test]
fn any_answers_at_all_end_in_faults_that_have_a_script() {
    for (seed, noise) in (0..60).zip([1, 30, 300, 1000].into_iter().cycle()) {
        let edition = Edition::ALL[0];
        let board = fboard::examine(&mut Fake::new(edition, noise, 300, seed), edition, false);
        assert!(board.faults.iter().all(|fault| !fault.script.is_empty()));
        let mut subject = Fake::new(edition, noise, 12, seed);
        let pieces =
            pieces::examine(&mut subject, chess::Edition::DoubleStep, &[Kind::Pawn, Kind::King]);
        assert!(pieces.faults.iter().all(|fault| !fault.script.is_empty() && fault.count > 0));
    }
}
