//! SVG pictures. Each brings its own background and draws its pieces as paths, so it looks the same
//! on light and dark pages and needs no chess font.

use crate::chess::{Color, Kind, Placed};
use crate::fboard::{Position, State};
use crate::square::{Square, SquareSet};

const CELL: i32 = 40;
const MARGIN: i32 = 24;
const WIDTH: i32 = 8 * CELL + 2 * MARGIN;

// Every symbol is drawn in its own coordinate box of 40 by 40 units.
const X: &str = r##"<circle cx="20" cy="20" r="15" fill="#b8400f" stroke="#fff" stroke-width="1.5"/><path d="M14 14l12 12m0-12L14 26" stroke="#fff" stroke-width="3.5" stroke-linecap="round"/>"##;
const O: &str = r##"<circle cx="20" cy="20" r="15" fill="#1d4273" stroke="#fff" stroke-width="1.5"/><circle cx="20" cy="20" r="7" fill="none" stroke="#fff" stroke-width="3.5"/>"##;
const GOAL: &str = r##"<rect x="2" y="2" width="36" height="36" rx="4" fill="none" stroke="#b8400f" stroke-width="2" stroke-dasharray="5 3"/>"##;
const MOVE: &str = r##"<circle cx="20" cy="20" r="6" fill="#14603a"/>"##;
const KILL: &str =
    r##"<circle cx="20" cy="20" r="14" fill="none" stroke="#a81616" stroke-width="3"/>"##;

fn outline(kind: Option<Kind>) -> &'static str {
    match kind {
        Some(Kind::Bishop) => {
            "M20 9c-9 6-8 12-4 15l-2 6h12l-2-6c4-3 5-9-4-15a2.2 2.2 0 1 1 .1 0zM23 14l-3 5"
        }
        Some(Kind::Knight) => {
            "M13 30c0-6 6-7 6-12l-7 4-4-3 7-9 1-5 4 4c9 1 10 12 8 21zM16.5 13.5h1"
        }
        Some(Kind::Queen) => "M12 30L6 12l8 8 1-13 5 11 5-11 1 13 8-8-6 18z",
        Some(Kind::Rook) => "M11 7h4v3h3V7h4v3h3V7h4v8l-3 2v13H14V17l-3-2z",
        Some(Kind::Pawn) => "M17 19a5.5 5.5 0 1 1 6 0l4 11H13z",
        Some(Kind::King) => {
            "M18.5 4h3v3h3v3h-3v7c4-4 10-2 10 3L27 30H13L8.5 20c0-5 6-7 10-3v-7h-3V7h3z"
        }
        None => "M20 6l10 12-6 12h-8l-6-12z",
    }
}

/// Draws a board as SVG, with the goal squares of x marked.
pub fn board(position: Position) -> String {
    let edition = position.edition();
    let state = match position.state() {
        State::Unfinished => "The game is unfinished",
        State::XWon => "x has won",
        State::OWon => "o has won",
    };
    let description =
        format!("x is on {}, and the o pieces are on {}. {state}.", position.x(), position.o());
    let goal = edition.goal.iter().filter(|&square| edition.is_playable(square)).collect();
    let marks = [(goal, GOAL), (position.o(), O), (SquareSet::EMPTY.with(position.x()), X)];
    let title = format!("FBoard, {} rules", escape(edition.name));
    draw(&title, &description, |square| edition.is_playable(square), &marks, &[(GOAL, "goal of x")])
}

/// Draws a chess piece as SVG, with the squares that it can move to and kill on. `kind` is `None`
/// for a piece class that a user has defined.
pub fn piece(
    name: &str,
    kind: Option<Kind>,
    placed: Placed,
    moves: SquareSet,
    kills: SquareSet,
) -> String {
    let (fill, stroke) =
        if placed.color == Color::White { ("#fff", "#111") } else { ("#111", "#fff") };
    let glyph = format!(
        r#"<path d="{}M10 30h20v5H10z" fill="{fill}" stroke="{stroke}" stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round"/>"#,
        outline(kind)
    );
    let title =
        format!("A {} {} on {}", placed.color.name().to_lowercase(), escape(name), placed.square);
    let description = format!("It can move to {moves}. It can kill on {kills}.");
    let marks = [(moves, MOVE), (kills, KILL), (SquareSet::EMPTY.with(placed.square), &glyph)];
    let is_dark = |square: Square| (square.row() + square.column()) % 2 == 0;
    draw(&title, &description, is_dark, &marks, &[(MOVE, "can move to"), (KILL, "can kill on")])
}

fn escape(text: &str) -> String {
    let legal = text.chars().filter(|&c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}'));
    legal.collect::<String>().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The picture coordinates of a square's top left corner.
fn corner(square: Square) -> (i32, i32) {
    (MARGIN + CELL * i32::from(square.column()), MARGIN / 2 + CELL * i32::from(7 - square.row()))
}

fn draw(
    title: &str,
    description: &str,
    is_dark: impl Fn(Square) -> bool,
    marks: &[(SquareSet, &str)],
    legend: &[(&str, &str)],
) -> String {
    let (width, height) = (WIDTH - MARGIN / 2, WIDTH + MARGIN / 2);
    let text = |x, y, anchor, text: &str| {
        format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>"#)
    };
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13" fill="#222">"##
        ),
        format!("<title>{title}</title>\n<desc>{description}</desc>"),
        format!(
            r##"<rect x=".5" y=".5" width="{}" height="{}" rx="8" fill="#faf7f0" stroke="#999"/>"##,
            width - 1,
            height - 1
        ),
    ];
    for square in Square::all() {
        let ((x, y), fill) = (corner(square), if is_dark(square) { "#c9b38c" } else { "#efe5d0" });
        parts.push(format!(
            r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}"/>"#
        ));
        if square.column() == 0 {
            parts.push(text(MARGIN / 2, y + 25, "middle", &square.row().to_string()));
        }
        if square.row() == 0 {
            parts.push(text(x + CELL / 2, y + CELL + 16, "middle", &square.column().to_string()));
        }
    }
    for &(squares, mark) in marks {
        let place = |(x, y)| format!(r#"<g transform="translate({x} {y})">{mark}</g>"#);
        parts.extend(squares.iter().map(corner).map(place));
    }
    for (x, (mark, meaning)) in [MARGIN, MARGIN + 3 * CELL].into_iter().zip(legend) {
        let y = height - 27;
        parts.push(format!(r#"<g transform="translate({x} {y}) scale(.5)">{mark}</g>"#));
        parts.push(text(x + 25, y + 14, "start", meaning));
    }
    parts.join("\n") + "\n</svg>\n"
}
