//! Numbers every placement, so that a table over the whole game is a plain array.

use super::{Edition, Position};
use crate::square::{Square, SquareSet};

/// The ways to place four o on the 32 playable squares.
const FORMATIONS: usize = 35_960;

/// The length of a table that [`of`] indexes. It includes the slots of an x on top of an o.
pub const SLOTS: usize = FORMATIONS * 32;

/// A playable square's number, below 32: of two squares side by side, exactly one is playable.
pub fn lane(square: Square) -> usize {
    square.index() / 2
}

/// The number of a formation of four o, in the combinatorial number system.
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

/// A position's slot.
pub fn of(position: Position) -> usize {
    formation(position.o()) * 32 + lane(position.x())
}

/// The playable squares, by [`lane`].
pub fn lanes(edition: &Edition) -> Vec<Square> {
    Square::all().filter(|&square| edition.is_playable(square)).collect()
}

/// Every formation, by [`formation`].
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
