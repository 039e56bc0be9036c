//! Gives every placement of the five pieces an index, so that a table over all positions is a plain
//! array.

use super::{Edition, Position};
use crate::square::{Square, SquareSet};

/// The number of ways to place the four o pieces on the 32 playable squares.
const FORMATIONS: usize = 35_960;

/// The length of a table that is indexed by [`of`]. It includes unused entries for placements with
/// x on the same square as an o.
pub const SLOTS: usize = FORMATIONS * 32;

/// The index of a playable square, from 0 to 31. Pieces stay on one colour, so exactly one of two
/// squares side by side is playable.
pub fn lane(square: Square) -> usize {
    square.index() / 2
}

/// The index of a formation (the set of the four o squares), in the combinatorial number system.
///
/// Moving an o to a lower row always gives a lower number.
pub fn formation(o: SquareSet) -> usize {
    const CHOOSE: [[usize; 32]; 4] = {
        let mut table = [[0; 32]; 4];
        let mut n = 1;
        while n < 32 {
            table[0][n] = n;
            table[1][n] = table[1][n - 1] + table[0][n - 1];
            table[2][n] = table[2][n - 1] + table[1][n - 1];
            table[3][n] = table[3][n - 1] + table[2][n - 1];
            n += 1;
        }
        table
    };
    CHOOSE.iter().zip(o.iter()).map(|(choose, square)| choose[lane(square)]).sum()
}

/// The index of a position in a table over all positions.
pub fn of(position: Position) -> usize {
    formation(position.o()) * 32 + lane(position.x())
}

/// Lists the 32 playable squares, in the order of their [`lane`] index.
pub fn lanes(edition: &Edition) -> Vec<Square> {
    Square::all().filter(|&square| edition.is_playable(square)).collect()
}

/// Lists every placement of the four o pieces, in the order of their [`formation`] index.
pub fn formations(edition: &Edition) -> Vec<SquareSet> {
    let lanes = lanes(edition);
    let mut all = Vec::with_capacity(FORMATIONS);
    for d in 0..lanes.len() {
        for c in 0..d {
            for b in 0..c {
                all.extend((0..b).map(|a| SquareSet::from_iter([a, b, c, d].map(|i| lanes[i]))));
            }
        }
    }
    all
}

#[test]
fn formations_are_numbered_in_order() {
    for edition in Edition::ALL {
        assert!(formations(edition).into_iter().map(formation).eq(0..FORMATIONS));
    }
}
