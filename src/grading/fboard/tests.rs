//! The exam, against classes that live in this process.

use fastrand::Rng;

use super::scripts::{Obstacles, core};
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
    /// `move_x` answers True to a move of the wrong shape, but does not make it.
    ClaimsMoves,
    /// The grid keeps an x on each square that x has left, and no piece can enter one.
    LeavesTrail,
    /// `move_o` raises an exception after its move, if x is in the last column.
    TrapTestCrashes,
    /// An o may move onto another.
    LandsOnO,
    /// A side may not move twice in a row.
    TakesTurns,
    /// x starts on (0, 5).
    StartsElsewhere,
    /// The first `move_x` that is refused makes it refuse all others.
    Sulks,
}

#[derive(Clone, Copy)]
struct Board {
    position: Position,
    trail: SquareSet,
    last_side: Option<Side>,
    is_sulking: bool,
}

/// A class with these slips, whose grid is transposed and upside down.
struct Class {
    slips: Vec<Slip>,
    start: Board,
    boards: [Board; 4],
    /// How many in 1,000 of its answers are any word at all.
    noise: u16,
    rng: Rng,
    /// How many batches it answers before the limit by the clock.
    batches: usize,
    /// Whether the time limit has passed.
    is_slow: bool,
    /// How many boards one process can make.
    stamina: usize,
    made: usize,
    calls: usize,
}

impl Class {
    fn new(edition: &'static Edition, slips: &[Slip]) -> Self {
        let mut position = Position::start(edition);
        if slips.contains(&Slip::StartsElsewhere) {
            position = Position::unchecked(edition, Square::new((0, 5)).unwrap(), position.o());
        }
        let start = Board { position, trail: SquareSet::EMPTY, last_side: None, is_sulking: false };
        Self {
            slips: slips.to_vec(),
            start,
            boards: [start; 4],
            noise: 0,
            rng: Rng::with_seed(0),
            batches: usize::MAX,
            is_slow: false,
            stamina: usize::MAX,
            made: 0,
            calls: 0,
        }
    }

    fn play(&mut self, slot: usize, attempt: Attempt) -> Answer {
        let (board, side) = (&mut self.boards[slot], attempt.side());
        let has = |slip| self.slips.contains(&slip);
        if has(Slip::TakesTurns) && board.last_side == Some(side)
            || board.is_sulking && side == Side::X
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
                board.is_sulking |= side == Side::X && has(Slip::Sulks);
                Answer::Bool(false)
            }
        }
    }

    fn look(&self, slot: usize, column: i8) -> Answer {
        let Board { position, trail, .. } = self.boards[slot];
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
            Operation::NewBoard if self.made == self.stamina => Answer::Raised(2),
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

impl Subject for Class {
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

    fn progress(&mut self, _: usize, _: usize) {}
}

fn examined(mut class: Class) -> Outcome<()> {
    let edition = class.start.position.edition();
    examine(&mut class, edition, false)
}

fn with(slips: &[Slip]) -> Outcome<()> {
    examined(Class::new(Edition::DEFAULT, slips))
}

/// Each slip, and the rule, method and symptom of the one fault that it is.
const SLIPS: [(Slip, (&str, &str, &str)); 7] = [
    (Slip::StartsElsewhere, ("start", "FBoard", "damage")),
    (Slip::LeavesTrail, ("board-updates", "move_x", "damage")),
    (Slip::LandsOnO, ("occupied", "move_o", "accepted")),
    (Slip::TrapTestCrashes, ("o-wins", "move_o", "raised_after_move")),
    (Slip::Sulks, ("no-side-effects", "move_x", "damage")),
    (Slip::ClaimsMoves, ("return-values", "move_x", "value")),
    (Slip::DeniesMoves, ("return-values", "move_o", "moved_unreported")),
];

fn faults(outcome: &Outcome<()>) -> Vec<(&str, &str, &str)> {
    outcome.faults.iter().map(|fault| (&*fault.rules[0], fault.method, fault.symptom)).collect()
}

fn untested(outcome: &Outcome<()>) -> Vec<&'static str> {
    let names = Rule::ALL.into_iter().map(Rule::name);
    names.filter(|&name| outcome.tested.iter().all(|tested| tested != name)).collect()
}

fn count(outcome: &Outcome<()>, name: &str) -> usize {
    outcome.coverage.iter().find(|coverage| coverage.name == name).unwrap().done
}

#[test]
fn a_correct_class_is_tried_on_every_move() {
    for (edition, figures) in
        Edition::ALL.into_iter().zip([(961_587, 6_849_027), (1_002_817, 10_326_464)])
    {
        let outcome = examine(&mut Class::new(edition, &[]), edition, true);
        assert_eq!(faults(&outcome), []);
        assert_eq!(
            (count(&outcome, "exhaustive_positions"), count(&outcome, "exhaustive_moves")),
            figures
        );
    }
}

#[test]
fn the_core_alone_shows_every_rule_within_its_budget() {
    for edition in Edition::ALL {
        let mut class = Class { is_slow: true, ..Class::new(edition, &[]) };
        let outcome = examine(&mut class, edition, false);
        assert_eq!((untested(&outcome), outcome.caveats.out_of_time), (vec![], true));
        let form: usize = outcome.samples.iter().map(|script| script.0.len()).sum();
        assert!(class.calls + form <= 10_000, "{} + {form}", class.calls);
    }
}

#[test]
fn the_core_traps_x_on_every_square_that_has_a_trap() {
    for edition in Edition::ALL {
        let traps = |positions: &mut dyn Iterator<Item = Position>| -> SquareSet {
            positions.filter(|it| it.state() == State::OWon).map(Position::x).collect()
        };
        let start = Position::start(edition);
        let [in_core, in_plan] = [
            core(start, &Obstacles::default()),
            super::scripts::plan(edition).iter().map(|it| it.1.clone()).collect(),
        ]
        .map(|scripts| {
            traps(
                &mut scripts
                    .iter()
                    .flat_map(|it| super::model::follow(start, it))
                    .map(|it| it.board.position),
            )
        });
        assert_eq!(in_core.to_string(), in_plan.to_string());
    }
}

#[test]
fn one_slip_is_one_fault_and_costs_no_other_rule() {
    for (slip, fault) in SLIPS {
        let outcome = with(&[slip]);
        assert_eq!(faults(&outcome), [fault], "{slip:?}");
        assert!(untested(&outcome).iter().all(|&rule| rule == fault.0), "{slip:?}");
    }
}

#[test]
fn no_slip_hides_another() {
    for (place, (first, first_fault)) in SLIPS.into_iter().enumerate() {
        for (second, second_fault) in SLIPS.into_iter().skip(place + 1) {
            let outcome =
                examined(Class { is_slow: true, ..Class::new(Edition::DEFAULT, &[first, second]) });
            assert_eq!(faults(&outcome), [first_fault, second_fault], "{first:?} and {second:?}");
        }
    }
}

#[test]
fn a_class_that_takes_turns_is_graded_in_turns() {
    let outcome = with(&[Slip::TakesTurns, Slip::LandsOnO]);
    let rules: Vec<_> = faults(&outcome).iter().map(|fault| fault.0).collect();
    assert_eq!(rules, ["no-turns", "no-turns", "occupied"]);
    assert!(!untested(&outcome).contains(&"o-wins"));
}

#[test]
fn a_wrong_start_is_read_from_a_grid_that_is_turned_round() {
    let start = with(&[Slip::StartsElsewhere]).observations;
    assert_eq!(start[0].squares, [(0, 5)]);
    assert_eq!(start[1].squares, [(7, 0), (7, 2), (7, 4), (7, 6)]);
}

#[test]
fn scripts_are_short() {
    let lengths = SLIPS.map(|(slip, _)| with(&[slip]).faults[0].script.0.len());
    assert_eq!(lengths, [2, 3, 3, 6, 3, 2, 2]);
}

#[test]
fn a_process_that_wears_out_costs_nothing() {
    for stamina in [300, 1000] {
        let outcome = examined(Class { stamina, ..Class::new(Edition::DEFAULT, &[]) });
        assert_eq!((faults(&outcome), outcome.caveats.needed_restart), (vec![], true));
        assert!(untested(&outcome).is_empty());
    }
}

#[test]
fn the_clock_running_out_is_never_a_fault_and_never_hides_one() {
    for batches in 1..40 {
        let correct = examined(Class { batches, ..Class::new(Edition::DEFAULT, &[]) });
        assert_eq!(faults(&correct), []);
        let faulty = examined(Class { batches, ..Class::new(Edition::DEFAULT, &[Slip::LandsOnO]) });
        assert!(faulty.faults.iter().all(|it| it.rules == ["occupied"]));
        assert!(!faulty.faults.is_empty() || faulty.tested.is_empty(), "after {batches} batches");
    }
}

#[test]
fn any_answers_at_all_come_to_an_end_without_a_pass() {
    for (seed, noise) in (0..16).zip([30, 100, 300, 1000].into_iter().cycle()) {
        let class = |batches| Class {
            noise,
            batches,
            rng: Rng::with_seed(seed),
            ..Class::new(Edition::DEFAULT, &[])
        };
        let board = examined(class(600));
        assert!(!board.faults.is_empty() || board.tested.len() < Rule::ALL.len());
        let pieces =
            pieces::examine(&mut class(200), chess::Edition::DEFAULT, &[Kind::Pawn, Kind::King]);
        assert!(!pieces.faults.is_empty() || !pieces.tested.contains(&"king-moves".into()));
    }
}
