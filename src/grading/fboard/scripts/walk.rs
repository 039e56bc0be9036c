//! Generates random games from a fixed random seed.

use fastrand::Rng;

use super::game::GameScript;
use crate::fboard::{Move, Position, Side, State};
use crate::grading::fboard::model::{BOARDS, Call, Script};
use crate::square::Square;

/// How many illegal moves a random game tries at a time. Other families of scripts try all illegal
/// moves.
const REFUSALS: usize = 8;

/// The ending that a random game steers towards.
#[derive(Clone, Copy)]
enum Aim {
    /// No ending: the game avoids a win for as long as it can.
    Wander,
    /// x runs for its goal.
    Escape,
    /// x waits on this square while the o pieces close in.
    Trap(Square),
}

/// Writes random games.
pub struct Walker {
    pub start: Position,
    pub rng: Rng,
}

impl Walker {
    /// Writes a random game of up to `length` moves. `number` selects whether the game steers
    /// towards a win for x, a win for o, or neither.
    pub fn write_game(&mut self, number: usize, length: usize) -> Script {
        let edition = self.start.edition();
        let homes: Vec<_> = Square::all().filter(|&home| edition.is_playable(home)).collect();
        let aim = match number % 4 {
            0 => Aim::Wander,
            1 => Aim::Escape,
            _ => Aim::Trap(homes[self.rng.usize(..homes.len())]),
        };
        let mut game = GameScript::new(self.start);
        for _ in 0..length {
            let Some(mv) = self.choose(game.position, aim) else { break };
            if self.rng.u8(..8) == 0 {
                let nearby: Vec<_> =
                    GameScript::new(game.position).refuse_nearby(mv.from).attempts().collect();
                game.refuse(self.rng.choose_multiple(nearby, REFUSALS));
            }
            game.play(mv);
        }
        game.refuse_after_the_end();
        game.script
    }

    /// Writes a script that plays random games on several boards at once, with their calls randomly
    /// interleaved.
    pub fn write_interleaved_games(&mut self) -> Script {
        let mut games: Vec<_> = (0..)
            .take(BOARDS)
            .map(|board| {
                let number = self.rng.usize(..4);
                self.write_game(number, 30).into_iter().map(move |call| Call { board, ..call })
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

    fn choose(&mut self, position: Position, aim: Aim) -> Option<Move> {
        let edition = position.edition();
        let cost = |mv: Move| match (aim, mv.side, position.after(mv).state()) {
            (Aim::Escape, _, State::XWon) | (Aim::Trap(_), _, State::OWon) => -9,
            (.., State::XWon | State::OWon) => 9,
            (Aim::Wander, ..) | (Aim::Escape, Side::O, _) => 0,
            (Aim::Escape, Side::X, _) => {
                edition.steps_to_goal(mv.to) - edition.steps_to_goal(mv.from)
            }
            (Aim::Trap(home), Side::X, _) => 3 * (mv.to.distance(home) - mv.from.distance(home)),
            (Aim::Trap(home), Side::O, _) => {
                let posts = edition.x_reach(home);
                let gap = |from| (posts - position.o()).iter().map(|to| to.distance(from)).min();
                let closer = gap(mv.to).zip(gap(mv.from)).map_or(0, |(new, old)| new - old);
                if posts.contains(mv.from) { 6 } else { 3 * closer }
            }
        };
        position.all_moves().min_by_key(|&mv| cost(mv) + self.rng.i8(0..4))
    }
}
