//! Tests of the exam, against fake student classes that are written in Rust and need no worker.

use fastrand::Rng;

use super::scripts::{Obstacles, build_core_checks};
use super::{Rule, examine};
use crate::chess::{self, Kind};
use crate::fboard::{Attempt, Edition, Position, Refusal, Side, State};
use crate::grading::outcome::Outcome;
use crate::grading::{Answer, Operation, Purpose, Request, Subject, pieces};
use crate::square::{Square, SquareSet};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    /// `move_o` makes its moves, but answers False.
    DeniesMoves,
    /// `move_x` returns True for a move that is not a diagonal step, but does not make the move.
    ClaimsMoves,
    /// The grid keeps an x on each square that x has left, and no piece can enter those squares.
    LeavesTrail,
    /// `move_o` raises an exception after its move, if x is in the last column.
    TrapTestCrashes,
    /// An o may move onto another.
    LandsOnO,
    /// A side may not move twice in a row.
    TakesTurns,
    /// x starts on (0, 5).
    StartsElsewhere,
    /// After one refused `move_x`, the board refuses every later `move_x`.
    RefusalBlocksX,
}

#[derive(Clone, Copy)]
struct FakeBoard {
    position: Position,
    trail: SquareSet,
    last_side: Option<Side>,
    is_x_blocked: bool,
}

/// A fake student class with the given bugs. Its grid is transposed and upside down.
struct FakeClass {
    slips: Vec<Slip>,
    start: FakeBoard,
    boards: [FakeBoard; 4],
    /// How many of every 1,000 answers are replaced by a random answer.
    noise: u16,
    rng: Rng,
    /// How many batches the class runs before the simulated wall-clock limit is reached.
    batches: usize,
    /// Whether to act as if the time limit of the wider search has already passed.
    is_slow: bool,
    /// How many boards one simulated worker can create before the constructor starts to raise
    /// exceptions.
    board_limit: usize,
    made: usize,
    calls: usize,
}

impl FakeClass {
    fn new(edition: &'static Edition, slips: &[Slip]) -> Self {
        let mut position = Position::start(edition);
        if slips.contains(&Slip::StartsElsewhere) {
            position = Position::unchecked(edition, Square::new((0, 5)).unwrap(), position.o());
        }
        let start =
            FakeBoard { position, trail: SquareSet::EMPTY, last_side: None, is_x_blocked: false };
        Self {
            slips: slips.to_vec(),
            start,
            boards: [start; 4],
            noise: 0,
            rng: Rng::with_seed(0),
            batches: usize::MAX,
            is_slow: false,
            board_limit: usize::MAX,
            made: 0,
            calls: 0,
        }
    }

    fn play(&mut self, slot: usize, attempt: Attempt) -> Answer {
        let (board, side) = (&mut self.boards[slot], attempt.side());
        let has = |slip| self.slips.contains(&slip);
        if has(Slip::TakesTurns) && board.last_side == Some(side)
            || board.is_x_blocked && side == Side::X
        {
            return Answer::Bool(false);
        }
        let position = board.position;
        match (position.check(attempt), attempt) {
            (Ok(mv), _) if !board.trail.contains(mv.to) => {
                (board.position, board.last_side) = (position.after(mv), Some(side));
                if side == Side::X && has(Slip::LeavesTrail) {
                    board.trail = board.trail.with(mv.from);
                }
                if side == Side::O && has(Slip::TrapTestCrashes) && position.x().column() == 7 {
                    return Answer::Raised(1);
                }
                Answer::Bool(side == Side::X || !has(Slip::DeniesMoves))
            }
            (Err(Refusal::Occupied), Attempt::O(from, to))
                if has(Slip::LandsOnO) && to != position.x().coordinates() =>
            {
                let rest = position.o() - SquareSet::of(&[from]);
                board.position = Position::unchecked(position.edition(), position.x(), rest);
                Answer::Bool(!has(Slip::DeniesMoves))
            }
            (Err(Refusal::NotDiagonal), Attempt::X(_)) if has(Slip::ClaimsMoves) => {
                Answer::Bool(true)
            }
            _ => {
                board.is_x_blocked |= side == Side::X && has(Slip::RefusalBlocksX);
                Answer::Bool(false)
            }
        }
    }

    fn look(&self, slot: usize, column: i8) -> Answer {
        let FakeBoard { position, trail, .. } = self.boards[slot];
        let marker = |row| match Square::new((row, column)) {
            Some(square) if trail.contains(square) => 1,
            Some(square) => position.side_at(square).map_or(0, |side| 1 + side as u8),
            None => 0,
        };
        if column < 8 {
            Answer::Cells([7, 6, 5, 4, 3, 2, 1, 0].map(marker))
        } else {
            Answer::Nothing
        }
    }

    fn answer(&mut self, [operation, slot, a, b, c, d]: Request) -> Answer {
        let (operation, slot) =
            (Operation::from_repr(operation).unwrap(), usize::from(slot.unsigned_abs()));
        self.calls += usize::from(
            ![Operation::Load, Operation::Reload, Operation::Look].contains(&operation),
        );
        let answer = match operation {
            Operation::MoveX => self.play(slot, Attempt::X((a, b))),
            Operation::MoveO => self.play(slot, Attempt::O((a, b), (c, d))),
            Operation::GetState => Answer::State(self.boards[slot].position.state()),
            Operation::NewBoard if self.made == self.board_limit => Answer::Raised(2),
            Operation::NewBoard => {
                (self.boards[slot], self.made) = (self.start, self.made + 1);
                Answer::Other(true, 0)
            }
            Operation::Look => self.look(slot, a),
            _ => Answer::Bool(self.rng.bool()),
        };
        let any = (self.rng.u64(..4) << 8 | self.rng.u64(..20)).into();
        if self.rng.u16(..1000) < self.noise { any } else { answer }
    }
}

impl Subject for FakeClass {
    type CallResult = ();

    fn describe_last_call(&mut self) {}

    fn run(&mut self, batches: &[Vec<Request>], purpose: Purpose) -> Vec<Vec<Answer>> {
        self.batches = self.batches.saturating_sub(1);
        if purpose == Purpose::Confirm {
            self.made = 0;
        }
        let is_late = self.batches == 0 || self.is_slow && purpose == Purpose::Optional;
        let run = |batch: &Vec<Request>| {
            let mut answers: Vec<Answer> = Vec::new();
            for &request in batch.iter().filter(|_| !is_late) {
                if !answers.last().is_some_and(|last| last.is_fatal()) {
                    answers.push(self.answer(request));
                }
            }
            answers
        };
        batches.iter().map(run).collect()
    }

    fn workers(&self) -> usize {
        2
    }

    fn report_progress(&mut self, _: usize, _: usize) {}
}

fn run_exam(mut class: FakeClass) -> Outcome<()> {
    let edition = class.start.position.edition();
    examine(&mut class, edition, false)
}

fn run_exam_with(slips: &[Slip]) -> Outcome<()> {
    run_exam(FakeClass::new(Edition::DEFAULT, slips))
}

/// Each simulated bug, with the rule, method and symptom of the single fault that the exam should
/// report for it.
const SLIPS: [(Slip, (&str, &str, &str)); 7] = [
    (Slip::StartsElsewhere, ("start", "FBoard", "damage")),
    (Slip::LeavesTrail, ("board-updates", "move_x", "damage")),
    (Slip::LandsOnO, ("occupied", "move_o", "accepted")),
    (Slip::TrapTestCrashes, ("o-wins", "move_o", "raised_after_move")),
    (Slip::RefusalBlocksX, ("no-side-effects", "move_x", "damage")),
    (Slip::ClaimsMoves, ("return-values", "move_x", "value")),
    (Slip::DeniesMoves, ("return-values", "move_o", "moved_unreported")),
];

fn list_faults(outcome: &Outcome<()>) -> Vec<(&str, &str, &str)> {
    outcome.faults.iter().map(|fault| (&*fault.rules[0], fault.method, fault.symptom)).collect()
}

fn list_untested(outcome: &Outcome<()>) -> Vec<&'static str> {
    let names = Rule::ALL.into_iter().map(Rule::name);
    names.filter(|&name| outcome.tested.iter().all(|tested| tested != name)).collect()
}

fn count(outcome: &Outcome<()>, name: &str) -> usize {
    outcome.coverage.iter().find(|coverage| coverage.name == name).unwrap().done
}

#[test]
fn exhaustive_run_covers_every_position_and_move() {
    for (edition, figures) in
        Edition::ALL.into_iter().zip([(961_587, 6_849_027), (1_002_817, 10_326_464)])
    {
        let outcome = examine(&mut FakeClass::new(edition, &[]), edition, true);
        assert_eq!(list_faults(&outcome), []);
        assert_eq!(
            (count(&outcome, "exhaustive_positions"), count(&outcome, "exhaustive_moves")),
            figures
        );
    }
}

#[test]
fn core_checks_test_every_rule_within_the_call_budget() {
    for edition in Edition::ALL {
        let mut class = FakeClass { is_slow: true, ..FakeClass::new(edition, &[]) };
        let outcome = examine(&mut class, edition, false);
        assert_eq!((list_untested(&outcome), outcome.caveats.out_of_time), (vec![], true));
        let form: usize = outcome.samples.iter().map(|script| script.0.len()).sum();
        assert!(class.calls + form <= 10_000, "{} + {form}", class.calls);
    }
}

#[test]
fn core_checks_trap_x_on_every_possible_square() {
    for edition in Edition::ALL {
        let traps = |positions: &mut dyn Iterator<Item = Position>| -> SquareSet {
            positions.filter(|position| position.state() == State::OWon).map(Position::x).collect()
        };
        let start = Position::start(edition);
        let [in_core, in_plan] = [
            build_core_checks(start, &Obstacles::default()),
            super::scripts::plan(edition).iter().map(|entry| entry.1.clone()).collect(),
        ]
        .map(|scripts| {
            traps(
                &mut scripts
                    .iter()
                    .flat_map(|script| super::model::follow(start, script))
                    .map(|step| step.board.position),
            )
        });
        assert_eq!(in_core.to_string(), in_plan.to_string());
    }
}

#[test]
fn one_bug_gives_one_fault_and_blocks_no_other_rule() {
    for (slip, fault) in SLIPS {
        let outcome = run_exam_with(&[slip]);
        assert_eq!(list_faults(&outcome), [fault], "{slip:?}");
        assert!(list_untested(&outcome).iter().all(|&rule| rule == fault.0), "{slip:?}");
    }
}

#[test]
fn two_bugs_give_two_faults() {
    for (place, (first, first_fault)) in SLIPS.into_iter().enumerate() {
        for (second, second_fault) in SLIPS.into_iter().skip(place + 1) {
            let outcome = run_exam(FakeClass {
                is_slow: true,
                ..FakeClass::new(Edition::DEFAULT, &[first, second])
            });
            assert_eq!(
                list_faults(&outcome),
                [first_fault, second_fault],
                "{first:?} and {second:?}"
            );
        }
    }
}

#[test]
fn a_class_that_enforces_turns_is_graded_with_alternating_moves() {
    let outcome = run_exam_with(&[Slip::TakesTurns, Slip::LandsOnO]);
    let rules: Vec<_> = list_faults(&outcome).iter().map(|fault| fault.0).collect();
    assert_eq!(rules, ["no-turns", "no-turns", "occupied"]);
    assert!(!list_untested(&outcome).contains(&"o-wins"));
}

#[test]
fn a_wrong_start_is_read_from_a_transposed_grid() {
    let start = run_exam_with(&[Slip::StartsElsewhere]).observations;
    assert_eq!(start[0].squares, [(0, 5)]);
    assert_eq!(start[1].squares, [(7, 0), (7, 2), (7, 4), (7, 6)]);
}

#[test]
fn fault_scripts_are_short() {
    let lengths = SLIPS.map(|(slip, _)| run_exam_with(&[slip]).faults[0].script.0.len());
    assert_eq!(lengths, [2, 3, 3, 6, 3, 2, 2]);
}

#[test]
fn a_worker_that_needs_restarts_costs_no_points() {
    for board_limit in [300, 1000] {
        let outcome = run_exam(FakeClass { board_limit, ..FakeClass::new(Edition::DEFAULT, &[]) });
        assert_eq!((list_faults(&outcome), outcome.caveats.needed_restart), (vec![], true));
        assert!(list_untested(&outcome).is_empty());
    }
}

#[test]
fn the_clock_limit_neither_causes_nor_hides_a_fault() {
    for batches in 1..40 {
        let correct = run_exam(FakeClass { batches, ..FakeClass::new(Edition::DEFAULT, &[]) });
        assert_eq!(list_faults(&correct), []);
        let faulty =
            run_exam(FakeClass { batches, ..FakeClass::new(Edition::DEFAULT, &[Slip::LandsOnO]) });
        assert!(faulty.faults.iter().all(|fault| fault.rules == ["occupied"]));
        assert!(!faulty.faults.is_empty() || faulty.tested.is_empty(), "after {batches} batches");
    }
}

#[test]
fn exams_terminate_and_do_not_pass_on_random_answers() {
    for (seed, noise) in (0..16).zip([30, 100, 300, 1000].into_iter().cycle()) {
        let class = |batches| FakeClass {
            noise,
            batches,
            rng: Rng::with_seed(seed),
            ..FakeClass::new(Edition::DEFAULT, &[])
        };
        let board = run_exam(class(600));
        assert!(!board.faults.is_empty() || board.tested.len() < Rule::ALL.len());
        let pieces = pieces::examine(
            &mut class(200),
            chess::PieceEdition::DEFAULT,
            &[Kind::Pawn, Kind::King],
        );
        assert!(!pieces.faults.is_empty() || !pieces.tested.contains(&"king-moves".into()));
    }
}
