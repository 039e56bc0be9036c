//! Position text: the rows from 7 down to 0 between slashes, with a digit for each run of empty
//! squares.

use super::{Edition, Position};
use crate::square::{Square, SquareSet};

/// What is wrong with a position's text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum NotationError {
    #[error("a position has 8 rows separated by '/', not {0}")]
    RowCount(usize),
    #[error("row {row} has the character {found:?}; use x, o and the digits 1 to 8")]
    Character { row: i8, found: char },
    #[error("row {0} has two digits in a row; write one digit for each run of empty squares")]
    AdjacentDigits(i8),
    #[error("row {row} has only {squares} of its 8 squares")]
    ShortRow { row: i8, squares: i8 },
    #[error("row {0} has more than 8 squares")]
    LongRow(i8),
    #[error("a position has exactly one x, not {0}")]
    XCount(usize),
    #[error("a position has exactly four o, not {0}")]
    OCount(usize),
    #[error(
        "{square} is not a playable square under the {edition:?} edition, \
         where row + column must be {}",
        if (square.row() + square.column()) % 2 == 0 { "odd" } else { "even" }
    )]
    Unplayable { square: Square, edition: &'static Edition },
}

impl Position {
    /// Parses position text. Letter case, surrounding white space and a byte-order mark are
    /// ignored.
    pub fn parse(text: &str, edition: &'static Edition) -> Result<Self, NotationError> {
        let rows = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').split('/');
        let count = rows.clone().count();
        if count != 8 {
            return Err(NotationError::RowCount(count));
        }
        let (mut x, mut o) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for (row, text) in (0..8).rev().zip(rows) {
            let (row_x, row_o) = parse_row(row, text)?;
            (x, o) = (x | row_x, o | row_o);
        }
        let (Some(square), 1) = (x.iter().next(), x.len()) else {
            return Err(NotationError::XCount(x.len()));
        };
        if o.len() != 4 {
            return Err(NotationError::OCount(o.len()));
        }
        match (x | o).iter().find(|&square| !edition.is_playable(square)) {
            Some(square) => Err(NotationError::Unplayable { square, edition }),
            None => Ok(Self::unchecked(edition, square, o)),
        }
    }

    /// Formats the position as the text that [`Position::parse`] reads.
    pub fn notation(self) -> String {
        let mut text = Vec::new();
        for row in (0..8).rev() {
            for square in Square::all().filter(|square| square.row() == row) {
                match (self.side_at(square), text.last_mut()) {
                    (Some(side), _) => text.push(side.letter() as u8),
                    (None, Some(run @ b'1'..=b'7')) => *run += 1,
                    (None, _) => text.push(b'1'),
                }
            }
            text.extend((row > 0).then_some(b'/'));
        }
        text.into_iter().map(char::from).collect()
    }
}

/// Parses one row of position text into the squares of x and the squares of o.
fn parse_row(row: i8, text: &str) -> Result<(SquareSet, SquareSet), NotationError> {
    let (mut x, mut o) = (SquareSet::EMPTY, SquareSet::EMPTY);
    let (mut column, mut after_digit) = (0, false);
    for found in text.chars() {
        let here = SquareSet::of(&[(row, column)]);
        let run = (1..=8).zip('1'..).find_map(|(run, digit)| (digit == found).then_some(run));
        match (found, run) {
            ('x' | 'X', _) => x = x | here,
            ('o' | 'O', _) => o = o | here,
            (_, None) => return Err(NotationError::Character { row, found }),
            _ if after_digit => return Err(NotationError::AdjacentDigits(row)),
            _ => {}
        }
        after_digit = run.is_some();
        column += run.unwrap_or(1);
        if column > 8 {
            return Err(NotationError::LongRow(row));
        }
    }
    if column < 8 {
        return Err(NotationError::ShortRow { row, squares: column });
    }
    Ok((x, o))
}
