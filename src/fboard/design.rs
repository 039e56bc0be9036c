//! Builds and validates an edition that an instructor has defined.

use std::collections::VecDeque;

use super::{DIAGONALS, Edition, Position, State, index};
use crate::square::{Coordinates, Square, SquareSet};

/// An edition's start squares, goal and o steps as an instructor wrote them, before validation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "as in `Edition`")]
pub struct Design {
    pub x_start: Coordinates,
    pub o_start: Vec<Coordinates>,
    pub o_steps: Vec<Coordinates>,
    pub goal: Vec<Coordinates>,
}

/// Why a [`Design`] is not a valid game. Each message starts with the name of the setting to
/// change.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum DesignError {
    #[error("{0} has [{r}, {c}], which is off the board; rows and columns run from 0 to 7", r = .1.0, c = .1.1)]
    OffBoard(&'static str, Coordinates),
    #[error("{0} has [{r}, {c}] twice", r = .1.0, c = .1.1)]
    Repeated(&'static str, Coordinates),
    #[error("{0} is empty")]
    Empty(&'static str),
    #[error("o_start must have four squares, not {0}")]
    OCount(usize),
    #[error("o_steps has [{}, {}], which is not one square diagonally", .0.0, .0.1)]
    NotDiagonal(Coordinates),
    #[error("x_start is {0}, where o_start has an o")]
    OnAnO(Square),
    #[error("x_start is {0}, which is on the other colour than every square of o_start")]
    XOnOtherColor(Square),
    #[error("o_start has {0}, which is on the other colour than x_start")]
    OOnOtherColor(Square),
    #[error("x_start is on the goal, so the game is already over")]
    AlreadyWon,
    #[error("o_start leaves x no move from x_start, so the game is already over")]
    AlreadyTrapped,
    #[error("goal cannot be reached: all of it is on the other colour than x_start")]
    GoalOnOtherColor,
    #[error("goal cannot be reached: the o pieces can never make way for x")]
    GoalShutOff,
}

impl Design {
    /// Extracts the start squares, goal and o steps of an existing edition.
    pub fn of(edition: &Edition) -> Self {
        let list = |squares: SquareSet| squares.iter().map(Square::coordinates).collect();
        Self {
            x_start: edition.x_start.coordinates(),
            o_start: list(edition.o_start),
            o_steps: edition.o_steps().collect(),
            goal: list(edition.goal),
        }
    }

    /// Validates the design and builds the edition. The edition is never freed, which leaks about
    /// 600 bytes.
    pub fn build(&self, name: &str) -> Result<&'static Edition, DesignError> {
        let x = Square::new(self.x_start).ok_or(DesignError::OffBoard("x_start", self.x_start))?;
        let (o, goal) = (squares("o_start", &self.o_start)?, squares("goal", &self.goal)?);
        if o.len() != 4 {
            return Err(DesignError::OCount(o.len()));
        }
        if let Some(&step) = self.o_steps.iter().find(|step| !DIAGONALS.contains(step)) {
            return Err(DesignError::NotDiagonal(step));
        }
        require_distinct("o_steps", &self.o_steps)?;
        let edition = Edition::new(String::from(name).leak(), x, o, &self.o_steps, goal);
        let edition = &*Box::leak(Box::new(edition));
        require_a_game(edition).map(|()| edition)
    }
}

fn require_distinct(part: &'static str, list: &[Coordinates]) -> Result<(), DesignError> {
    match list.iter().enumerate().find(|&(place, item)| list[..place].contains(item)) {
        Some((_, &repeated)) => Err(DesignError::Repeated(part, repeated)),
        None if list.is_empty() => Err(DesignError::Empty(part)),
        None => Ok(()),
    }
}

fn squares(part: &'static str, list: &[Coordinates]) -> Result<SquareSet, DesignError> {
    let square = |&at| Square::new(at).ok_or(DesignError::OffBoard(part, at));
    let set = list.iter().map(square).collect::<Result<_, _>>()?;
    require_distinct(part, list).map(|()| set)
}

fn require_a_game(edition: &'static Edition) -> Result<(), DesignError> {
    let start = Position::start(edition);
    let strays: Vec<_> = start.o().iter().filter(|&square| !edition.is_playable(square)).collect();
    match (&strays[..], start.state()) {
        ([_, _, _, _], _) => Err(DesignError::XOnOtherColor(start.x())),
        ([stray, ..], _) => Err(DesignError::OOnOtherColor(*stray)),
        _ if start.o().contains(start.x()) => Err(DesignError::OnAnO(start.x())),
        (_, State::XWon) => Err(DesignError::AlreadyWon),
        (_, State::OWon) => Err(DesignError::AlreadyTrapped),
        _ if !edition.goal.iter().any(|square| edition.is_playable(square)) => {
            Err(DesignError::GoalOnOtherColor)
        }
        _ if !can_x_win(start) => Err(DesignError::GoalShutOff),
        _ => Ok(()),
    }
}

/// Whether x can reach its goal from `start` at all, even if the o pieces cooperate.
fn can_x_win(start: Position) -> bool {
    let (mut seen, mut waiting) = (vec![false; index::SLOTS], VecDeque::from([start]));
    while let Some(position) = waiting.pop_front() {
        if position.state() == State::XWon {
            return true;
        }
        let next = position.all_moves().map(|mv| position.after(mv));
        waiting.extend(
            next.filter(|&successor| !std::mem::replace(&mut seen[index::of(successor)], true)),
        );
    }
    false
}

#[test]
fn built_in_editions_are_valid_designs() {
    for edition in Edition::ALL {
        let design = Design::of(edition);
        assert_eq!(design.build("copy").map(Design::of), Ok(design));
    }
}
