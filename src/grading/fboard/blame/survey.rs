//! The first few calls. They find out what must be known before any other answer can be judged:
//! how the class words its answers, where its pieces start and whether it insists on turns.

use crate::fboard::{Attempt, DIAGONALS, Edition, Move, Position, Side};
use crate::grading::fboard::model::call::{Action, Method, Script, on_fresh_code, script};
use crate::grading::fboard::model::oracle::{Dialect, Oracle};
use crate::grading::fboard::model::rule::Rule;
use crate::grading::{Answer, Purpose, Subject};
use crate::square::{Square, SquareSet};

/// What the first calls showed.
pub struct Survey {
    pub oracle: Oracle,
    /// The edition that the class implements, if that is plainly not the one asked for.
    pub other_edition: Option<&'static Edition>,
    /// If the class insists on turns, who has the first.
    pub first: Option<Side>,
    /// By side: whether its pieces can move once but never again, as if left where they were.
    pub frozen: [bool; 2],
    /// The faults behind all of the above.
    pub charges: Vec<Charge>,
}

/// A fault that the survey found.
pub struct Charge {
    pub rule: Rule,
    pub method: Method,
    pub script: Script,
}

struct Surveyor<'a, S> {
    subject: &'a mut S,
    start: Position,
    dialect: Dialect,
    /// The methods that got stuck or died. Each try costs time, so they get no other.
    lost: Vec<Method>,
    out_of_time: bool,
}

impl Survey {
    pub fn of(subject: &mut impl Subject, edition: &'static Edition) -> Self {
        let start = Position::start(edition);
        let dialect = Dialect::CORRECT;
        let mut surveyor =
            Surveyor { subject, start, dialect, lost: Vec::new(), out_of_time: false };
        surveyor.learn_dialect();
        let oracle = Oracle { start, dialect: surveyor.dialect };
        let blank = || Self {
            oracle,
            other_edition: None,
            first: None,
            frozen: [false; 2],
            charges: Vec::new(),
        };
        let mut survey = blank();
        surveyor.check_turns(&mut survey);
        if survey.first.is_none() {
            surveyor.check_start(&mut survey);
        }
        if survey.first.is_none() && survey.other_edition.is_none() {
            surveyor.check_second_moves(&mut survey);
        }
        // A call that was never made must not be taken for a refusal.
        if surveyor.out_of_time { blank() } else { survey }
    }
}

fn charge(rule: Rule, script: Script) -> Charge {
    let method = script.last().map_or(Method::New, |call| call.method());
    Charge { rule, method, script }
}

impl<S: Subject> Surveyor<'_, S> {
    /// The answer to the last call.
    fn answer(&mut self, script: &Script) -> Option<Answer> {
        if script.iter().any(|call| self.lost.contains(&call.method())) {
            return None;
        }
        let answers = self.subject.ask(on_fresh_code(script), Purpose::Survey);
        match answers.last() {
            Some(Answer::Fatal(_)) => {
                self.lost.push(script[answers.len().saturating_sub(2)].method());
            }
            _ => self.out_of_time |= answers.len() <= script.len(),
        }
        answers.get(script.len()).copied()
    }

    fn accepts(&mut self, attempts: &[Attempt]) -> bool {
        let answer = self.answer(&script(attempts.iter().copied()));
        answer.zip(attempts.last()).is_some_and(|(answer, attempt)| {
            self.dialect.read(attempt.side(), answer) == Some(true)
        })
    }

    fn accepts_line(&mut self, line: &[Move]) -> bool {
        self.accepts(&line.iter().map(|&step| step.into()).collect::<Vec<_>>())
    }

    fn learn_dialect(&mut self) {
        let state = self.answer(&[Action::New, Action::State].map(Into::into).to_vec());
        self.dialect.unfinished = state.unwrap_or(self.dialect.unfinished);
        for side in Side::BOTH {
            let mut value =
                |attempt| self.answer(&script([attempt])).filter(|answer| answer.is_value());
            let hopeless =
                if side == Side::X { Attempt::X((4, 4)) } else { Attempt::O((3, 3), (3, 3)) };
            let no = value(hopeless).unwrap_or(Answer::Bool(false));
            let openings: Vec<_> = self.start.moves(side).take(2).collect();
            let answers: Vec<_> =
                openings.into_iter().filter_map(|step| self.answer(&script([step]))).collect();
            let others =
                answers.iter().copied().filter(|&answer| answer != no && answer.is_value());
            // If the two differ, the one that reads as true is the word for yes.
            self.dialect.yes[side as usize] =
                others.max_by_key(|answer| answer.is_truthy()).unwrap_or(no);
            self.dialect.no[side as usize] = no;
        }
    }

    /// A line in which the sides move in this order, and x never steps back.
    fn line(&self, sides: &[Side], choice: usize) -> Vec<Move> {
        let mut position = self.start;
        let mut next = |side| {
            let forward = |step: &Move| side == Side::O || step.to.row() > step.from.row();
            let step = position.moves(side).filter(forward).cycle().nth(choice)?;
            position = position.after(step);
            Some(step)
        };
        sides.iter().map_while(|&side| next(side)).collect()
    }

    /// A class has turns if it refuses moves out of turn that it accepts in turn.
    fn check_turns(&mut self, survey: &mut Survey) {
        use Side::{O, X};
        let orders: [(&[Side], &[Side], Side); 5] = [
            (&[X], &[O, X], O),
            (&[O], &[X, O], X),
            (&[X, X], &[X, O, X], X),
            (&[O, O], &[O, X, O], X),
            (&[X, O, O], &[X, O, X, O], X),
        ];
        for (out_of_turn, in_turn, first) in orders {
            let mut allows =
                |sides| (0..3).any(|choice| self.accepts_line(&self.line(sides, choice)));
            let has_turns = !allows(out_of_turn) && allows(in_turn);
            if has_turns {
                survey.first = Some(first);
                return survey
                    .charges
                    .push(charge(Rule::NoTurns, script(self.line(out_of_turn, 0))));
            }
        }
    }

    fn check_start(&mut self, survey: &mut Survey) {
        let start = self.start;
        let home_row =
            Square::all().filter(|square| square.row() == 7 && !start.o().contains(*square));
        let strays = home_row.filter_map(|from| {
            Some(Attempt::O(
                from.coordinates(),
                start.targets(Side::O, from).iter().next()?.coordinates(),
            ))
        });
        let mut suspects = start.all_moves().map(Attempt::from).chain(strays);
        let Some(odd) =
            suspects.find(|&attempt| self.accepts(&[attempt]) != start.check(attempt).is_ok())
        else {
            return;
        };
        let mut others = Edition::ALL.into_iter().filter(|&edition| edition != start.edition());
        survey.other_edition =
            others.find(|&edition| self.plays(edition) && !self.plays(start.edition()));
        if survey.other_edition.is_some() {
            return survey.charges.push(charge(Rule::Start, script([odd])));
        }
        let x = self.find_x().unwrap_or(start.x());
        let found =
            Position::unchecked(start.edition(), x, self.find_o().unwrap_or(start.o()).without(x));
        let differs =
            |&attempt: &Attempt| start.check(attempt).is_ok() != found.check(attempt).is_ok();
        if let Some(attempt) =
            start.all_moves().chain(found.all_moves()).map(Attempt::from).find(differs)
        {
            survey.oracle.start = found;
            survey.charges.push(charge(Rule::Start, script([attempt])));
        }
    }

    /// Whether x, and at least one o, can open as they do under these rules.
    fn plays(&mut self, edition: &'static Edition) -> bool {
        let opens =
            |side| Position::start(edition).moves(side).any(|step| self.accepts_line(&[step]));
        Side::BOTH.into_iter().all(opens)
    }

    /// The square whose steps are exactly the first moves that `move_x` accepts.
    fn find_x(&mut self) -> Option<Square> {
        let start = self.start;
        let open: SquareSet =
            Square::all().filter(|to| self.accepts(&[Attempt::X(to.coordinates())])).collect();
        let mut squares = Square::all().filter(|&square| !start.o().contains(square));
        squares.find(|&x| !open.is_empty() && start.edition().x_reach(x) - start.o() == open)
    }

    /// The formation whose steps are exactly the first moves that `move_o` accepts.
    fn find_o(&mut self) -> Option<SquareSet> {
        let (start, edition) = (self.start, self.start.edition());
        let steps = Square::all().flat_map(|from| {
            SquareSet::around(from, &DIAGONALS).iter().map(move |to| Move {
                side: Side::O,
                from,
                to,
            })
        });
        let open: Vec<_> = steps.filter(|&step| self.accepts_line(&[step])).collect();
        let hemmed_in = start.o().iter().filter(|&from| start.targets(Side::O, from).is_empty());
        let hemmed_in = hemmed_in.filter(|_| !open.is_empty());
        let o: SquareSet = open.iter().map(|step| step.from).chain(hemmed_in).collect();
        let found = Position::unchecked(edition, start.x(), o);
        if o.len() > 8 || !found.moves(Side::O).eq(open) {
            return None;
        }
        // An o that cannot move looks just like one that is missing, until x tries its square.
        let missing = (start.o() - o).iter().next().filter(|_| (o - start.o()).is_empty());
        missing.is_none_or(|square| self.x_can_enter(found, square)).then_some(o)
    }

    fn x_can_enter(&mut self, mut position: Position, square: Square) -> bool {
        let mut line = Vec::new();
        while position.x() != square && line.len() < 20 {
            let gap = |step: &Move| {
                let (rows, columns) = step.to.step_to(square);
                rows * rows + columns * columns
            };
            let Some(step) = position.moves(Side::X).min_by_key(gap) else { return false };
            position = position.after(step);
            line.push(step);
        }
        position.x() == square && self.accepts_line(&line)
    }

    fn check_second_moves(&mut self, survey: &mut Survey) {
        let (start, found) = (self.start, survey.oracle.start);
        for side in Side::BOTH {
            let lines: Vec<_> = (start.moves(side))
                .filter(|&first| found.check(first.into()) == Ok(first))
                .flat_map(|first| {
                    let seconds =
                        start.after(first).moves(side).filter(move |next| next.from == first.to);
                    seconds.map(move |second| [first, second])
                })
                .collect();
            let refused = |surveyor: &mut Self, line: &[Move; 2]| {
                let answer = surveyor.answer(&script(*line));
                answer.is_some_and(|answer| surveyor.dialect.read(side, answer) == Some(false))
            };
            if !lines.is_empty()
                && lines.iter().all(|line| refused(self, line) && self.accepts_line(&line[..1]))
            {
                survey.frozen[side as usize] = true;
                survey
                    .charges
                    .extend(lines.last().map(|&line| charge(Rule::BoardUpdates, script(line))));
            }
        }
    }
}
