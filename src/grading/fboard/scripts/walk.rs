//! Seeded games that need no routes, so they can keep to what a faulty class still allows.

use fastrand::Rng;

use super::game::Game;
use crate::fboard::{Move, Position, Side, State};
use crate::grading::fboard::model::call::{BOARDS, Call, Script};
use crate::square::Square;

/// Where a walk heads.
#[derive(Clone, Copy)]
enum Aim {
    /// Nowhere: the game goes on for as long as it can.
    Wander,
    /// x runs for its goal.
    Escape,
    /// x waits on this square while the o pieces close in.
    Trap(Square),
}

/// Writes random games.
pub struct Walker<'a> {
    pub start: Position,
    /// If the class insists on turns, who has the first.
    pub first: Option<Side>,
    /// Whether the class can be expected to make this move.
    pub allows: &'a dyn Fn(Move) -> bool,
    pub rng: Rng,
}

fn distance(from: Square, to: Square) -> i8 {
    let (rows, columns) = from.step_to(to);
    rows.abs().max(columns.abs())
}

impl Walker<'_> {
    /// A game of up to `length` moves with the aim that `number` selects.
    pub fn game(&mut self, number: usize, length: usize) -> Script {
        let edition = self.start.edition();
        let homes: Vec<_> = Square::all().filter(|&home| edition.is_playable(home)).collect();
        let aim = match number % 4 {
            0 => Aim::Wander,
            1 => Aim::Escape,
            _ => Aim::Trap(homes[self.rng.usize(..homes.len())]),
        };
        let (mut game, mut turn) = (Game::new(self.start), self.first);
        for _ in 0..length {
            let Some(step) = self.choose(game.position, aim, turn) else { break };
            if self.rng.u8(..8) == 0 {
                game.refuse_nearby(step.from);
            }
            game.play(step);
            turn = turn.map(Side::other);
        }
        game.refuse_after_the_end();
        game.script
    }

    /// Several games on boards that are alive together, their calls shuffled.
    pub fn games_side_by_side(&mut self) -> Script {
        let mut games: Vec<_> = (0..)
            .take(BOARDS)
            .map(|board| {
                let number = self.rng.usize(..4);
                self.game(number, 30).into_iter().map(move |call| Call { board, ..call })
            })
            .collect();
        let mut script = Script::new();
        while !games.is_empty() {
            let (which, length) = (self.rng.usize(..games.len()), script.len());
            script.extend(games[which].by_ref().take(self.rng.usize(1..40)));
            if script.len() == length {
                games.swap_remove(which).for_each(drop);
            }
        }
        script
    }

    fn choose(&mut self, position: Position, aim: Aim, turn: Option<Side>) -> Option<Move> {
        let edition = position.edition();
        let cost = |step: Move| match (aim, step.side, position.after(step).state()) {
            (Aim::Escape, _, State::XWon) | (Aim::Trap(_), _, State::OWon) => -9,
            (.., State::XWon | State::OWon) => 9,
            (Aim::Wander, ..) | (Aim::Escape, Side::O, _) => 0,
            (Aim::Escape, Side::X, _) => step.from.row() - step.to.row(),
            (Aim::Trap(home), Side::X, _) => {
                3 * (distance(step.to, home) - distance(step.from, home))
            }
            (Aim::Trap(home), Side::O, _) => {
                let posts = edition.x_reach(home);
                let gap = |from| (posts - position.o()).iter().map(|to| distance(from, to)).min();
                let closer = gap(step.to).zip(gap(step.from)).map_or(0, |(new, old)| new - old);
                if posts.contains(step.from) { 6 } else { 3 * closer }
            }
        };
        let moves = position.all_moves().filter(|step| turn.is_none_or(|side| side == step.side));
        moves.filter(|&step| (self.allows)(step)).min_by_key(|&step| cost(step) + self.rng.i8(0..4))
    }
}
