//! Checks the published counts of positions and moves for both editions, by enumerating the game.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::square::Square;

fn reachable(edition: &'static Edition) -> Vec<Position> {
    let start = Position::start(edition);
    let mut seen = HashSet::from([(start.x(), start.o())]);
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&position) = found.get(next) {
        let successors = position.all_moves().map(|mv| position.after(mv));
        found.extend(successors.filter(|new| seen.insert((new.x(), new.o()))));
        next += 1;
    }
    found
}

fn perft(position: Position, side: Side, depth: usize) -> usize {
    if depth == 0 {
        return 1;
    }
    position.moves(side).map(|mv| perft(position.after(mv), side.other(), depth - 1)).sum()
}

#[test]
fn reachable_positions_and_moves() {
    for (edition, total, by_state, moves) in [
        (&ROW7, 961_587, [837_398, 116_692, 7_497], 6_849_027),
        (&CORNER, 1_002_817, [966_465, 27_405, 8_947], 10_326_464),
    ] {
        let positions = reachable(edition);
        let count = |state| positions.iter().filter(|position| position.state() == state).count();
        assert_eq!(positions.len(), total);
        assert_eq!([State::Unfinished, State::XWon, State::OWon].map(count), by_state);
        assert_eq!(positions.iter().flat_map(|position| position.all_moves()).count(), moves);
    }
}

#[test]
fn perft_to_depth_ten() {
    for (edition, lines) in [
        (&ROW7, [2, 14, 56, 344, 1032, 6264, 23_387, 141_427, 442_493, 2_674_123]),
        (&CORNER, [1, 3, 12, 80, 180, 1160, 4618, 32_154, 87_308, 635_420]),
    ] {
        let counted = (1..=10).map(|depth| perft(Position::start(edition), Side::X, depth));
        assert_eq!(counted.collect::<Vec<_>>(), lines);
    }
}

#[test]
fn check_accepts_exactly_the_generated_moves() {
    let margin = || (-1..9).flat_map(|row| (-1..9).map(move |column| (row, column)));
    let o_attempts = margin().flat_map(|from| margin().map(move |to| Attempt::O(from, to)));
    let attempts: Vec<_> = margin().map(Attempt::X).chain(o_attempts).collect();
    for position in Edition::ALL.into_iter().flat_map(reachable).step_by(997) {
        let accepted = attempts.iter().filter_map(|&attempt| position.check(attempt).ok());
        assert!(accepted.eq(position.all_moves()), "{position}");
    }
}

#[test]
fn notation_round_trips() {
    for position in Edition::ALL.into_iter().flat_map(reachable).step_by(53) {
        assert_eq!(Position::parse(&position.notation(), position.edition()), Ok(position));
    }
}

#[test]
fn each_notation_mistake_has_its_own_error() {
    use NotationError::*;
    let square = Square::new((0, 0)).unwrap();
    for (text, error) in [
        ("", RowCount(1)),
        ("o1o1o1o1/8/8/8/8/8/8/3k4", Character { row: 0, found: 'k' }),
        ("o1o1o1o1/44/8/8/8/8/8/3x4", AdjacentDigits(6)),
        ("o1o1o1o/8/8/8/8/8/8/3x4", ShortRow { row: 7, squares: 7 }),
        ("o1o1o1o1/8/8/8/8/8/8/3x4o", LongRow(0)),
        ("o1o1o1o1/8/8/8/8/8/8/1x1x4", XCount(2)),
        ("o1o1o3/8/8/8/8/8/8/3x4", OCount(3)),
        ("o1o1o1o1/8/8/8/8/8/8/x7", Unplayable { square, edition: &ROW7 }),
    ] {
        assert_eq!(Position::parse(text, &ROW7), Err(error));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn corrupted_text_is_rejected_or_parsed_as_written(
        at in 0..24usize,
        cut in 0..3usize,
        patch in "[xoXO0-9/ ]{0,3}|\\PC{0,2}",
    ) {
        let mut text = Position::start(&ROW7).notation();
        text.replace_range(at..(at + cut).min(text.len()), &patch);
        if let Ok(position) = Position::parse(&text, &ROW7) {
            prop_assert_eq!(position.notation(), text.trim().to_lowercase());
        }
    }
}
