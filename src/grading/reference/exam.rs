//! Plays a suite in rounds. After each round the mistakes are charged, and the games are changed to
//! go round them, so that the next round can try what they hid.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::blame::{Blamer, Charge, Trial};
use super::evidence::Evidence;
use super::play::{Judge, RELOAD, Verdict, run_games};
use super::scripts::{self, Script, on_one_game};
use super::suite::{Kind, Rule, Step, Suite};
use crate::grading::outcome::{Caveats, Coverage, Fault, Outcome};
use crate::grading::{Answer, Confirmations, LOAD, Purpose, Request, Subject};

/// After a wrong start, a longer script than this may fail only because of that start. So may any
/// script, if even a first move goes wrong.
const NEAR_START: usize = 3;
const ROUNDS: usize = 8;
/// How many calls of each class are tried alone, once their side effects keep them out of games.
const LONE_PROBES: usize = 40;
/// How many games are played beside a second one, and how many of their steps.
const PAIRS: (usize, usize) = (12, 300);

#[derive(Clone)]
struct Game {
    steps: Vec<Step>,
    is_core: bool,
    /// How many of its moves can be trusted, the constructor included. After those, the solution's
    /// position is known to be wrong, so its mistakes are not charged.
    trusted: usize,
}

/// The first wrong answer of a game.
#[derive(Clone)]
struct Mistake {
    game: usize,
    /// The game up to the wrong answer.
    steps: Vec<Step>,
    step: Step,
    actual: Answer,
    /// Whether the call is a move that was made in spite of its answer.
    was_made: bool,
}

struct Exam<'a, S: Subject> {
    subject: &'a mut S,
    suite: &'a Suite,
    judge: Judge<'a>,
    evidence: Evidence<'a>,
    games: Vec<Game>,
    load: Request,
    confirmations: Confirmations<S::CallResult>,
    faults: BTreeMap<Rule, Fault<S::CallResult>>,
    flaky: Vec<Rule>,
    /// The rules that seem broken, but only in games that a wrong start could explain.
    doubted: Vec<Rule>,
    /// For each rule, the rule of the last fault that ended a game before it was shown.
    blockers: BTreeMap<Rule, Rule>,
    caveats: Caveats,
    /// The starts of some games, in which the solution made no mistake.
    clean: Vec<Vec<Step>>,
}

/// Examines a solution of the suite's game. Each [`Observation`] names a rule, and is about the rule
/// whose fault would block it. The methods with the `absent` numbers are never called.
pub fn examine<S: Subject>(
    subject: &mut S,
    suite: &Suite,
    absent: &[usize],
) -> Outcome<S::CallResult> {
    let is_possible = |step: &Step| !absent.contains(&suite.profile(*step).method);
    let start = |(number, steps): (usize, &Vec<Step>)| {
        let playable = steps.iter().take_while(|&step| is_possible(step) || !suite.is_move(*step));
        let steps = playable.copied().filter(is_possible).collect();
        Game { steps, is_core: number < suite.core, trusted: usize::MAX }
    };
    let mut exam = Exam {
        subject,
        suite,
        judge: Judge::new(suite),
        evidence: Evidence::new(suite),
        games: suite.games.iter().enumerate().map(start).collect(),
        load: LOAD,
        confirmations: Confirmations::default(),
        faults: BTreeMap::new(),
        flaky: Vec::new(),
        doubted: Vec::new(),
        blockers: BTreeMap::new(),
        caveats: Caveats::default(),
        clean: Vec::new(),
    };
    let answers = exam.play();
    let count = |name, games: &[Vec<Answer>]| Coverage {
        name,
        done: games.iter().filter(|answers| !answers.is_empty()).count(),
        planned: games.len(),
    };
    let (core, wider) = answers.split_at(suite.core);
    let coverage = vec![count("core", core), count("wider", wider)];
    let mut goes_on = exam.review(&answers);
    for _ in 1..ROUNDS {
        if goes_on && !exam.caveats.hit_clock_limit {
            let answers = exam.play();
            goes_on = exam.review(&answers);
        }
    }
    exam.try_two_games();
    exam.conclude(coverage)
}

impl<S: Subject> Exam<'_, S> {
    fn run(&mut self, games: &[&[Step]], purpose: Purpose) -> Vec<Vec<Answer>> {
        let (answers, is_late) = run_games(self.subject, self.suite, games, self.load, purpose);
        self.caveats.out_of_time |= is_late;
        self.caveats.hit_clock_limit |= is_late && purpose == Purpose::Required;
        answers
    }

    /// The answers to every game. The core checks come first in `games`.
    fn play(&mut self) -> Vec<Vec<Answer>> {
        let games = std::mem::take(&mut self.games);
        let steps: Vec<_> = games.iter().map(|game| &game.steps[..]).collect();
        let (core, wider) = steps.split_at(games.partition_point(|game| game.is_core));
        let answers = [self.run(core, Purpose::Required), self.run(wider, Purpose::Optional)];
        self.games = games;
        answers.concat()
    }

    /// Charges the mistakes of one round. Returns whether another round could show more.
    fn review(&mut self, answers: &[Vec<Answer>]) -> bool {
        let suite = self.suite;
        self.judge
            .learn(self.games.iter().zip(answers).map(|(game, it)| (&game.steps[..], &it[..])));
        let (mut mistakes, mut slips, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for (game, answers) in answers.iter().enumerate() {
            lengths.push(self.read_game(game, answers, &mut mistakes, &mut slips));
        }
        let moves: Vec<Vec<_>> = self
            .games
            .iter()
            .map(|game| game.steps.iter().copied().filter(|&step| suite.is_move(step)).collect())
            .collect();
        let trials = self.list_trials(&moves, &lengths);
        let mut goes_on = false;
        if let Some(slip) = slips.iter().min_by_key(|slip| suite.keep_moves(&slip.steps).len()) {
            let script = on_one_game(&suite.keep_moves(&slip.steps));
            self.charge(suite.return_values(), script, slip.actual, 0, &[]);
        }
        if mistakes.is_empty() {
            return false;
        }
        let (plain, hidden) = self.split_side_effects(mistakes);
        if let Some(mistake) = hidden.iter().min_by_key(|mistake| mistake.steps.len()) {
            // Side effects spoil the other answers too, so those are judged in the next round.
            self.charge_side_effect(mistake);
            return true;
        }
        let failures = plain.iter().map(|mistake| {
            let depth = suite.keep_moves(&mistake.steps).len() - 1;
            let moves = &moves[mistake.game][..depth];
            Trial { step: mistake.step, moves, mistake: Some(mistake.actual) }
        });
        let trials: Vec<_> = failures.chain(trials).collect();
        let charged: Vec<_> = self.faults.keys().copied().filter(|&n| n <= suite.start()).collect();
        for charge in Blamer::new(suite).blame(&trials, &charged).into_iter().rev() {
            goes_on |= self.settle(&charge, &plain);
        }
        goes_on
    }

    /// Collects a game's evidence, its first slip of value and its first mistake. Returns how many
    /// of its steps came before the mistake.
    fn read_game(
        &mut self,
        number: usize,
        answers: &[Answer],
        mistakes: &mut Vec<Mistake>,
        slips: &mut Vec<Mistake>,
    ) -> usize {
        let (suite, game) = (self.suite, &self.games[number]);
        let (mut visit, mut is_clean, mut depth) = (Vec::new(), true, 0);
        let (mut first_wrong, mut has_slipped) = (None, false);
        for (index, (&step, &actual)) in game.steps.iter().zip(answers).enumerate() {
            let (steps, answers) = (&game.steps[index..], &answers[index..]);
            let is_trusted = first_wrong.is_none() && depth <= game.trusted;
            if suite.is_move(step) {
                self.evidence.record(&std::mem::take(&mut visit), is_clean);
                (is_clean, depth) = (true, depth + 1);
            }
            let verdict = self.judge.judge(steps, answers);
            let was_made = || suite.is_move(step) && self.judge.was_made(steps, answers);
            let describe = || {
                let steps = game.steps[..=index].to_vec();
                Mistake { game: number, steps, step, actual, was_made: was_made() }
            };
            if verdict == Verdict::Mistake {
                mistakes.extend(is_trusted.then(describe));
                (is_clean, first_wrong) = (false, first_wrong.or(Some(index)));
                if suite.profile(step).kind != Kind::Query && !was_made() {
                    break;
                }
                continue;
            }
            if verdict == Verdict::WrongValue && is_trusted && !has_slipped {
                slips.push(describe());
                has_slipped = true;
            }
            visit.push((step, actual));
        }
        self.evidence.record(&visit, is_clean);
        let length = first_wrong.unwrap_or(answers.len());
        if game.is_core && length > 0 {
            self.clean.push(game.steps[..length.min(PAIRS.1)].to_vec());
        }
        length
    }

    /// Each call that went right in a trusted position, once.
    fn list_trials<'m>(&self, moves: &'m [Vec<Step>], lengths: &[usize]) -> Vec<Trial<'m>> {
        let (mut trials, mut seen) = (Vec::new(), FxHashSet::default());
        for ((game, moves), &length) in self.games.iter().zip(moves).zip(lengths) {
            let mut depth = 0;
            for &step in &game.steps[..length] {
                let before = moves[..depth].last().map(|made| made.position);
                if depth <= game.trusted && seen.insert((before, step.call)) {
                    trials.push(Trial { step, moves: &moves[..depth], mistake: None });
                }
                depth += usize::from(self.suite.is_move(step));
            }
        }
        trials
    }

    /// Repeats each mistake with only the moves before it. The second list has those that then go
    /// away, and so were caused by a call that should have changed nothing.
    fn split_side_effects(&mut self, mistakes: Vec<Mistake>) -> (Vec<Mistake>, Vec<Mistake>) {
        let strip = |mistake: &Mistake| {
            let steps = self.suite.keep_moves(&mistake.steps);
            if mistake.actual.is_fatal() { Vec::new() } else { steps }
        };
        let bare: Vec<_> = mistakes.iter().map(strip).collect();
        let games: Vec<_> = bare.iter().map(Vec::as_slice).collect();
        let mut ends = self.run(&games, Purpose::Required).into_iter().zip(&bare);
        mistakes.into_iter().partition(|mistake| {
            let whole = ends.next().filter(|(answers, steps)| answers.len() == steps.len());
            whole.is_none_or(|(answers, _)| answers.last() != Some(&mistake.step.answer))
        })
    }

    /// Finds the call that changed the game, and takes the calls like it out of every game.
    fn charge_side_effect(&mut self, mistake: &Mistake) {
        let suite = self.suite;
        let script = on_one_game(&mistake.steps);
        let script = scripts::shorten(self.subject, suite, self.load, script, mistake.actual);
        let before = &script[..script.len() - 1];
        let Some(index) = before.iter().rposition(|&(_, step)| !suite.is_move(step)) else {
            self.distrust(suite.no_side_effects());
            return self.games[mistake.game].steps.clear();
        };
        let (culprit, lag) = (script[index].1, script.len() - 1 - index);
        let (kind, method, reason) = suite.class(culprit);
        let accepted = reason.filter(|_| self.judge.is_silent(culprit));
        self.charge(accepted.unwrap_or(suite.no_side_effects()), script, mistake.actual, lag, &[]);
        let is_alike = |step| {
            let class = suite.class(step);
            (class.0, class.1) == (kind, method) && (accepted.is_none() || class.2 == accepted)
        };
        self.remove_steps(is_alike);
        let lone = scripts::isolate_probes(suite, LONE_PROBES).into_iter();
        let lone = lone.filter(|steps| steps.last().is_some_and(|&step| is_alike(step)));
        self.games
            .splice(..0, lone.map(|steps| Game { steps, is_core: true, trusted: usize::MAX }));
    }

    fn remove_steps(&mut self, is_unwanted: impl Fn(Step) -> bool) {
        for game in &mut self.games {
            game.steps.retain(|&step| !is_unwanted(step));
        }
    }

    /// Charges a rule with its shortest likely mistake, and changes the games to avoid its mistakes.
    /// Returns whether that lets any game go further.
    fn settle(&mut self, charge: &Charge, mistakes: &[Mistake]) -> bool {
        let suite = self.suite;
        let best = charge.mistakes.iter().map(|(_, fit)| fit.likelihood).fold(0.0, f64::max);
        let likely = charge.mistakes.iter().filter(|(_, fit)| fit.likelihood >= best / 4.0);
        let scripts = likely.map(|&(n, fit)| (suite.keep_moves(&mistakes[n].steps), n, fit.lag));
        if let Some((steps, number, lag)) = scripts.min_by_key(|(steps, ..)| steps.len()) {
            let (script, actual) = (on_one_game(&steps), mistakes[number].actual);
            let is_first_move =
                |it: &Mistake| suite.is_move(it.step) && suite.keep_moves(&it.steps).len() <= 2;
            let is_doubtful = steps.len() > NEAR_START || mistakes.iter().any(is_first_move);
            if is_doubtful && self.faults.contains_key(&suite.start()) {
                self.doubted.push(charge.rule);
            } else if !self.charge(charge.rule, script, actual, lag, &charge.also_fits) {
                return true;
            }
        }
        let (mut classes, mut calls) = (FxHashSet::default(), FxHashSet::default());
        let mut goes_on = false;
        for &(number, fit) in &charge.mistakes {
            let (mistake, step) = (&mistakes[number], mistakes[number].step);
            let game = &mut self.games[mistake.game];
            let (index, kind) = (mistake.steps.len() - 1, suite.profile(step).kind);
            for profile in game.steps.iter().skip(index).map(|&step| suite.profile(step)) {
                let rules = profile.reasons.iter().chain(&profile.effects);
                self.blockers.extend(rules.map(|&rule| (rule, charge.rule)));
            }
            let depth = suite.keep_moves(&mistake.steps).len() - 1;
            match kind {
                Kind::Query if fit.lag == 0 || depth == 1 => goes_on |= calls.insert(step.call),
                Kind::Refusal if fit.lag == 0 => goes_on |= classes.insert(suite.class(step)),
                Kind::Move if !mistake.was_made => game.steps.truncate(index),
                _ => game.trusted = depth.saturating_sub(1),
            }
            if kind == Kind::Refusal && fit.lag > 0 {
                game.steps.retain(|&other| suite.class(other) != suite.class(step));
            }
            goes_on |= mistake.actual.is_fatal();
        }
        self.remove_steps(|step| {
            calls.contains(&step.call) || classes.contains(&suite.class(step))
        });
        goes_on
    }

    /// Shortens and confirms a script, and records it as the rule's fault unless that has one. The
    /// call to blame is `lag` calls before the last. Returns false if the games should be run again.
    fn charge(
        &mut self,
        rule: Rule,
        script: Script,
        actual: Answer,
        lag: usize,
        others: &[Rule],
    ) -> bool {
        if self.faults.contains_key(&rule) {
            return true;
        }
        let suite = self.suite;
        let culprit = script[(script.len() - 1).saturating_sub(lag)];
        let script = if actual.is_fatal() {
            script
        } else {
            scripts::shorten(self.subject, suite, self.load, script, actual)
        };
        let (last, requests) = (script.len() - 1, scripts::write(suite, &script));
        let (step, profile) = (script[last].1, suite.profile(script[last].1));
        let confirmation = self.confirmations.confirm(self.subject, requests.clone()).clone();
        self.caveats.hit_clock_limit |= confirmation.hit_clock_limit;
        let Some(actual) = confirmation.answer.filter(|&answer| answer != step.answer) else {
            return self.distrust(rule);
        };
        let symptom = match (actual, profile.kind) {
            (Answer::Fatal(fatal), _) => fatal.into(),
            (Answer::Raised(_), _) => "raised",
            _ if rule == suite.return_values() => "value",
            (_, Kind::Query) if lag <= 1 && rule != suite.no_side_effects() => "value",
            _ if lag > 0 => "damage",
            (_, Kind::Move) if self.judge.means_refusal(step, actual) => "refused",
            (_, Kind::Refusal) if !self.judge.means_refusal(step, actual) => "accepted",
            _ => "value",
        };
        let earlier = script[..last].iter().rposition(|&(_, step)| step.call == culprit.1.call);
        let fault = Fault {
            rules: vec![suite.rules()[rule].clone()],
            also_fits: others.iter().map(|&other| suite.rules()[other].clone()).collect(),
            classes: vec!["the game"],
            method: "",
            symptom,
            script: requests,
            blamed: if lag == 0 { last } else { earlier.unwrap_or(last.saturating_sub(1)) },
            expected: Some(step.answer),
            result: confirmation.result,
            refusal: None,
            is_testable: true,
            affected_calls: None,
            diagram: None,
        };
        self.faults.insert(rule, fault);
        true
    }

    /// Deals with a mistake that did not happen again. The first time, earlier games may have left
    /// data behind, or a call was only slow, so this returns false and each game now starts afresh.
    /// After that the rule is flaky.
    fn distrust(&mut self, rule: Rule) -> bool {
        let is_flaky = std::mem::replace(&mut self.load, RELOAD) == RELOAD;
        self.caveats.needed_restart = true;
        self.flaky.extend(is_flaky.then_some(rule));
        is_flaky
    }

    /// Plays half of a game that the solution gets right, then all of it on a second object, and then
    /// the rest on the first.
    fn try_two_games(&mut self) {
        let (suite, mut clean) = (self.suite, self.clean.clone());
        clean.sort_by_key(|steps| std::cmp::Reverse(steps.len()));
        let rule = suite.independent_boards();
        for steps in clean.iter().take(PAIRS.0) {
            let alone = self.run(&[steps], Purpose::Required).concat();
            let numbered: Vec<_> = steps.iter().copied().zip(alone).collect();
            let (early, late) = numbered.split_at(numbered.len().div_ceil(2));
            let parts = [(0, early), (1, &numbered[..]), (0, late)];
            let (script, alone): (Script, Vec<_>) = parts
                .iter()
                .flat_map(|&(slot, part)| part.iter().map(move |&(step, was)| ((slot, step), was)))
                .unzip();
            let calls = scripts::write(suite, &script).0.into_iter();
            let (answers, _) = self.subject.ask_after(self.load, calls, Purpose::Required);
            let differs = |&n: &usize| answers[n] != alone[n] && answers[n] != script[n].1.answer;
            if let Some(index) = (0..answers.len().min(script.len())).find(differs) {
                self.charge(rule, script[..=index].to_vec(), answers[index], 0, &[]);
                return;
            }
            if steps[1..].iter().any(|&step| suite.is_move(step)) && answers.len() == script.len() {
                self.evidence.credit(rule);
            }
        }
    }

    fn conclude(self, coverage: Vec<Coverage>) -> Outcome<S::CallResult> {
        let (suite, tested) = (self.suite, self.evidence.list_tested());
        let is_tested = |rule: &Rule| tested.contains(rule) && !self.doubted.contains(rule);
        let name = |rule: Rule| suite.rules()[rule].clone();
        Outcome {
            tested: (0..suite.rules().len()).filter(is_tested).map(name).collect(),
            flaky: self.flaky.into_iter().map(name).collect(),
            blockers: self.blockers.iter().map(|(&rule, &by)| (name(rule), name(by))).collect(),
            observations: Vec::new(),
            samples: scripts::list_samples(suite, &self.clean),
            faults: self.faults.into_values().collect(),
            other_edition: None,
            caveats: self.caveats,
            coverage,
        }
    }
}
