//! Runs the steps of the exam in order, and confirms each fault in a new process.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::{Cause, Causes, Mistake, Symptom};
use super::differences;
use super::driver::Driver;
use super::evidence::{self, Evidence};
use super::examples;
use super::experiments::{self, Independence, Witness};
use super::game::{Game, Rules};
use super::judges::Judges;
use super::observe::Observations;
use super::oracle::{CallKind, Oracle, RuleId, Step};
use super::scripts::{self, on_one_object};
use super::verdicts::{self, Verdict};
use crate::grading::outcome::{Coverage, Examples, Fault, Outcome};
use crate::grading::{Answer, Purpose, Subject};

/// How many mistakes of each sort are judged. The rest are taken to have the same causes.
const MISTAKES_JUDGED: usize = 12;
/// How often a game is set up again after an illegal call that was accepted.
const MOST_RESTARTS: usize = 5;
/// How many kinds of call with a side effect are looked for.
const MOST_SIDE_EFFECTS: usize = 5;
/// How many calls of each kind are tried alone, once their side effects keep them out of games.
const LONE_CALLS: usize = 150;
/// After how many scripts the data members of a slow solution are listed.
const SAMPLES_IF_SLOW: usize = 8;

type Played = Vec<Vec<(Step, Answer)>>;

/// Examines a solution. The calls with the `absent` numbers are never made.
pub fn examine<S: Subject>(
    subject: &mut S,
    oracle: &dyn Oracle,
    absent: &[u32],
) -> Outcome<S::CallResult> {
    let game = Game::new(oracle);
    let mut driver = Driver::new(subject, &game);
    loop {
        let outcome = Exam::new(&mut driver, &game).run(absent);
        // Earlier games may have left data behind, or a call may only have been slow.
        if outcome.flaky.is_empty() || !driver.start_afresh() {
            return outcome;
        }
    }
}

/// A fault that has yet to be confirmed.
struct Charge {
    rule: RuleId,
    also_fits: Rules,
    symptom: &'static str,
    witness: Witness,
    /// The index in the script of the call to blame.
    blamed: usize,
    /// Whether that call leaves the object wrong.
    is_damage: bool,
    examples: Examples,
}

impl Charge {
    /// A fault that an experiment has shown, so that no other rule fits.
    fn new(rule: RuleId, symptom: &'static str, witness: Witness, blamed: usize) -> Self {
        Self {
            rule,
            also_fits: Rules::new(),
            symptom,
            witness,
            blamed,
            is_damage: symptom == "damage",
            examples: Examples::default(),
        }
    }
}

struct Exam<'a, 'r, S: Subject> {
    driver: &'r mut Driver<'a, S>,
    game: &'a Game<'a>,
    evidence: Evidence<'a>,
    /// The oracle's games, less the calls that cannot be made or that spoil the later ones.
    games: Vec<Vec<Step>>,
    faults: Vec<Fault<S::CallResult>>,
    flaky: Rules,
    /// For each rule, how many of its calls the faults under each other rule have spoilt.
    obstacles: BTreeMap<RuleId, BTreeMap<RuleId, usize>>,
}

impl<'a, 'r, S: Subject> Exam<'a, 'r, S> {
    fn new(driver: &'r mut Driver<'a, S>, game: &'a Game<'a>) -> Self {
        Self {
            driver,
            game,
            evidence: Evidence::new(game),
            games: Vec::new(),
            faults: Vec::new(),
            flaky: Rules::new(),
            obstacles: BTreeMap::new(),
        }
    }

    fn run(mut self, absent: &[u32]) -> Outcome<S::CallResult> {
        let game = self.game;
        self.games = self.evidence.list_essential_games();
        let essential_games = self.games.len();
        self.games.extend_from_slice(game.oracle.games());
        let absent: FxHashSet<_> = absent.iter().collect();
        self.leave_out(None, |step| absent.contains(&step.call));
        let (essential, rest) = self.games.split_at(essential_games);
        let (core, wider) = rest.split_at(game.oracle.outline().core_games);
        let essential = self.driver.play(essential, Purpose::Required);
        let core = [essential, self.driver.play(core, Purpose::Core)].concat();
        let wider = self.driver.play(wider, Purpose::Optional);
        let count = |name, games: &Played| Coverage {
            name,
            done: games.iter().filter(|calls| !calls.is_empty()).count(),
            planned: games.len(),
        };
        let coverage = vec![count("core", &core), count("wider", &wider)];
        let played = [core, wider].concat();
        let is_correct = played.iter().flatten().all(|(step, actual)| step.answer == *actual);
        let seen = if is_correct {
            Observations::of_correct_answers(game, &played)
        } else {
            self.investigate(played)
        };
        let mut tested = self.charge_mistakes(&seen);
        match experiments::try_two_objects(self.driver, game, &seen) {
            Independence::Shown if tested.contains(&game.return_values()) => {
                tested.insert(game.independent_boards());
            }
            Independence::Broken(witness) => {
                let (rule, blamed) = (game.independent_boards(), witness.script.len() - 1);
                self.charge(&seen, Charge::new(rule, "value", witness, blamed));
            }
            _ => {}
        }
        self.conclude(&seen, &tested, coverage)
    }

    /// Takes some calls out of every game, and ends a game at such a move. `rule` is the fault's.
    fn leave_out(&mut self, rule: Option<RuleId>, is_unwanted: impl Fn(Step) -> bool) {
        let game = self.game;
        for mut steps in std::mem::take(&mut self.games) {
            let end = steps.iter().position(|&it| is_unwanted(it) && game.is_move(it));
            let lost = steps.split_off(end.unwrap_or(steps.len()));
            let (unwanted, kept): (Vec<_>, _) = steps.into_iter().partition(|&it| is_unwanted(it));
            for (step, rule) in lost.into_iter().chain(unwanted).zip(rule.into_iter().cycle()) {
                self.note_obstacle(step, rule);
            }
            self.games.push(kept);
        }
    }

    fn note_obstacle(&mut self, step: Step, obstacle: RuleId) {
        let profile = self.game.profile(step);
        let free = self.game.start()..=self.game.independent_boards();
        for rule in profile.reasons.iter().chain(&profile.effects).copied().chain(free) {
            *self.obstacles.entry(rule).or_default().entry(obstacle).or_default() += 1;
        }
    }

    /// Plays the games as far as they can go. On the way it charges unwritten methods and side
    /// effects, which spoil other answers.
    fn investigate(&mut self, mut played: Played) -> Observations {
        let game = self.game;
        if self.driver.runner.caveats.out_of_time {
            for (steps, calls) in self.games.iter_mut().zip(&played) {
                steps.truncate(calls.len());
            }
        }
        let mut seen = Observations::of_moves(self.driver, game, &self.games, &played);
        let mut has_new_games = !game.is_exact && self.charge_unwritten_methods(&mut seen, &played);
        // Side effects spoil other answers too, so they come first. Restarts can wait for that.
        for restarts in [0, MOST_RESTARTS] {
            for _ in 0..MOST_SIDE_EFFECTS {
                if has_new_games {
                    let games: Vec<_> = self.games.iter().map(|it| seen.cut(game, it)).collect();
                    played = self.driver.play(&games, Purpose::Required);
                }
                seen.probe(self.driver, game, &self.games, played.clone(), restarts);
                let mistakes = Causes::new(game, &seen).list_mistakes();
                let hidden = experiments::find_hidden_mistake(self.driver, game, &mistakes);
                has_new_games = hidden.is_some_and(|it| self.charge_side_effect(&seen, it));
                if !has_new_games {
                    break;
                }
            }
        }
        if !game.is_exact {
            let harmful = Causes::new(game, &seen).list_harmful_members();
            seen.keep_mismatches_in(&harmful);
        }
        seen
    }

    /// Charges a fault for every wrong answer. Returns the rules that the right answers bear out.
    fn charge_mistakes(&mut self, seen: &Observations) -> Rules {
        let (game, causes) = (self.game, Causes::new(self.game, seen));
        let (all, tested) = (causes.list_mistakes(), self.evidence.list_tested(seen, &causes));
        if all.is_empty() {
            return tested;
        }
        let chosen = choose_mistakes(game, &causes, &all);
        let persists = experiments::isolate(self.driver, game, &chosen);
        let plain: Vec<_> =
            chosen.into_iter().zip(persists).filter(|it| it.1).map(|it| it.0).collect();
        let suspects: Vec<_> = plain.iter().map(|mistake| mistake.cause).collect();
        let judges = Judges::new(self.driver, game, seen, &causes, &tested, &suspects);
        let verdicts = verdicts::decide(game, seen, &causes, &judges, &plain);
        self.note_obstacles(seen, &all, &verdicts);
        let doubts: Vec<_> = verdicts.iter().map(|it| &it.doubts).collect();
        let uncleared = evidence::list_uncleared(game, seen, &causes, &doubts);
        for verdict in verdicts {
            self.charge_verdict(seen, verdict);
        }
        &tested - &uncleared
    }

    /// Charges each method that changes nothing, and always returns `None` or always raises. Returns
    /// whether there was one.
    fn charge_unwritten_methods(&mut self, seen: &mut Observations, played: &Played) -> bool {
        let game = self.game;
        let mut methods: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for calls in played {
            for (node, step, actual) in game.walk_answers(calls) {
                let is_a_setup_move = game.child(node, step).is_some_and(|it| game.is_in_setup(it));
                if !is_a_setup_move && seen.is_reached(node) {
                    methods
                        .entry(game.profile(step).method)
                        .or_default()
                        .push((node, step, actual));
                }
            }
        }
        let faults = self.faults.len();
        for (method, calls) in methods {
            let has_changed = |node, step| {
                let result = game.child(node, step).and_then(|it| seen.moves.get(&it));
                result.is_some_and(|it| it.has_changed != Some(false) && it.answer.is_value())
            };
            let is_idle = calls
                .iter()
                .all(|&(node, step, actual)| actual == Answer::Nothing && !has_changed(node, step))
                && calls.iter().all(|it| it.1.answer != Answer::Nothing);
            let is_broken =
                calls.iter().all(|it| matches!(it.2, Answer::Raised(_)) && it.1.answer != it.2);
            let is_mover = calls.iter().any(|it| game.profile(it.1).kind != CallKind::Query);
            let examples = calls.iter().filter(|it| game.is_move(it.1) == is_mover);
            let example =
                examples.min_by_key(|it| game.depth(it.0)).filter(|_| is_idle || is_broken);
            if let Some(&(node, step, actual)) = example {
                let script = on_one_object(&game.route_and(node, step));
                let (rule, blamed) = (game.find_own_rule(method), script.len() - 1);
                let witness = Witness { script, actual };
                self.charge(seen, Charge::new(rule, "unwritten", witness, blamed));
                self.leave_out(Some(rule), |step| game.profile(step).method == method);
                seen.forget_method(game, method);
            }
        }
        self.faults.len() > faults
    }

    /// Finds the call that has changed the object, and takes the calls like it out of the games.
    /// Returns false if the mistake does not happen again.
    fn charge_side_effect(&mut self, seen: &Observations, mistake: Mistake) -> bool {
        let game = self.game;
        let Some((witness, blamed)) =
            experiments::find_side_effect(self.driver, game, seen, mistake)
        else {
            self.flaky.insert(game.no_side_effects());
            return false;
        };
        let culprit = witness.script[blamed].1;
        let profile = game.profile(culprit);
        let steps: Vec<_> = witness.script[..=blamed].iter().map(|it| it.1).collect();
        let answer = self.driver.play(&[steps], Purpose::Required).concat().pop().map(|it| it.1);
        // If its answer is that of a move, or is an exception, then a check is missing.
        let is_accepted = answer.is_some_and(|it| {
            !it.is_value() && it != culprit.answer
                || seen.answers_moves_with(game, culprit, it)
                || game.is_given_to(CallKind::Move, culprit, it)
        });
        let reasons = &profile.reasons[..if is_accepted { profile.reasons.len() } else { 0 }];
        let rule = reasons.first().copied().unwrap_or(game.no_side_effects());
        if is_accepted {
            let spoilt = experiments::list_spoilt_positions(self.driver, game, seen, culprit);
            if !spoilt.is_empty() {
                self.leave_out(None, |it| {
                    it.profile == culprit.profile && spoilt.contains(&it.position)
                });
                return true;
            }
        }
        let is_alike = |step: Step| {
            let other = game.profile(step);
            (other.kind, other.method) == (profile.kind, profile.method)
                && (reasons.is_empty() || other.reasons.contains(&rule))
        };
        if answer.is_some_and(|it| it.is_value() || it == culprit.answer) {
            self.charge(seen, Charge::new(rule, "damage", witness, blamed));
        }
        self.leave_out(Some(rule), is_alike);
        // Those that have gone wrong get a sample of their own, or a second bug could be left out.
        let wrong = seen.trials.iter().filter(|it| !it.is_right()).map(|it| (it.node, it.step));
        let mut lone = scripts::choose_lone_calls(game, game.list_calls(), LONE_CALLS);
        lone.extend(scripts::choose_lone_calls(game, wrong, LONE_CALLS));
        lone.retain(|it| is_alike(it.1));
        self.games.extend(lone.into_iter().map(|(node, step)| game.route_and(node, step)));
        true
    }

    /// Notes which fault has kept each call from showing its rules.
    fn note_obstacles(&mut self, seen: &Observations, all: &[Mistake], verdicts: &[Verdict]) {
        let game = self.game;
        let mut rules = FxHashMap::default();
        for verdict in verdicts {
            rules.extend(verdict.mistakes.iter().map(|it| (sort_of(game, it.cause), verdict.rule)));
        }
        let mut spoilt = FxHashMap::default();
        for mistake in all {
            if let Some(&rule) = rules.get(&sort_of(game, mistake.cause)) {
                spoilt.insert((mistake.node, mistake.step.call), rule);
                // A wrong answer also leaves the last move unproven.
                if game.depth(mistake.node) > 0 && mistake.step.depends_on_last_move {
                    self.note_obstacle(game.last_move(mistake.node), rule);
                }
            }
        }
        for steps in game.oracle.games() {
            let mut ended_by = None;
            for (node, step) in game.walk(steps) {
                let own = spoilt.get(&(node, step.call)).copied();
                if !seen.is_reached(game.child(node, step).unwrap_or(node)) {
                    ended_by = ended_by.or(own);
                }
                if let Some(rule) = ended_by.or(own) {
                    self.note_obstacle(step, rule);
                }
            }
        }
    }

    fn charge_verdict(
        &mut self,
        seen: &Observations,
        Verdict { rule, also_fits, mistakes, .. }: Verdict,
    ) {
        let (game, mistake) = (self.game, mistakes[0]);
        let Mistake { node, step, actual, cause, .. } = mistake;
        let examples = examples::choose(game, seen, &mistakes);
        let symptom = match actual {
            Answer::Fatal(fatal) => fatal.into(),
            Answer::Raised(_) => "raised",
            Answer::Misprint(_) => "misprint",
            _ if cause.symptom == Symptom::Damaged && cause.node != node => "damage",
            // A wrong list or square is a result, and no refusal.
            Answer::Other(true, _) if cause.symptom == Symptom::Refused => "value",
            _ if cause.symptom == Symptom::Refused => "refused",
            _ if seen.is_accepted(game, node, step, actual) => "accepted",
            _ => "value",
        };
        let witness = Witness { script: on_one_object(&game.route_and(node, step)), actual };
        self.charge(
            seen,
            Charge {
                rule,
                also_fits,
                symptom,
                witness,
                blamed: game.depth(cause.node),
                is_damage: cause.symptom == Symptom::Damaged,
                examples,
            },
        );
    }

    /// Shortens a script, confirms it in a new process, and records the fault.
    fn charge(&mut self, seen: &Observations, charge: Charge) {
        let Charge { rule, also_fits, symptom, witness, blamed, is_damage, examples } = charge;
        let game = self.game;
        let Witness { mut script, actual } = witness;
        let ((slot, culprit), is_last) = (script[blamed], blamed + 1 == script.len());
        let is_culprit = |it: &(i8, Step)| (it.0, it.1.call) == (slot, culprit.call);
        if !actual.is_fatal() {
            let shorter = scripts::shorten(self.driver, game, script.clone(), actual);
            if is_last || shorter[..shorter.len() - 1].iter().any(is_culprit) {
                script = shorter;
            }
        }
        let (last, requests) = (script.len() - 1, scripts::write(game, &script));
        let blamed =
            script[..last].iter().rposition(|it| is_culprit(it) && !is_last).unwrap_or(last);
        let expected = script[last].1.answer;
        let confirmation = self.driver.runner.confirm(&requests).clone();
        if confirmation.answer.is_none_or(|answer| answer == expected) {
            self.flaky.insert(rule);
        } else if self.faults.iter().all(|fault| fault.script != requests) {
            // The data is compared before the last call, unless that call itself does the damage.
            let steps: Vec<_> = script[..last.max(blamed + 1)].iter().map(|it| it.1).collect();
            let data =
                is_damage.then(|| differences::compare(self.driver, game, seen, &steps, blamed));
            self.faults.push(Fault {
                rules: vec![game.rule_name(rule)],
                also_fits: also_fits.iter().map(|&other| game.rule_name(other)).collect(),
                classes: vec!["the game"],
                method: "",
                symptom,
                script: requests,
                blamed,
                expected: Some(expected),
                result: confirmation.result,
                raising_calls: confirmation.raising_calls,
                refusal: None,
                is_testable: true,
                affected_calls: None,
                diagram: None,
                data: data.flatten(),
                examples,
            });
        }
    }

    fn conclude(
        self,
        seen: &Observations,
        tested: &Rules,
        coverage: Vec<Coverage>,
    ) -> Outcome<S::CallResult> {
        let game = self.game;
        let name = |&rule: &RuleId| game.rule_name(rule);
        let charged: BTreeSet<_> = self.faults.iter().flat_map(|it| it.rules.clone()).collect();
        let blockers = self.obstacles.iter().filter_map(|(rule, counts)| {
            let real = counts.iter().filter(|&(other, _)| charged.contains(&name(other)));
            Some((name(rule), name(real.max_by_key(|&(_, count)| count)?.0)))
        });
        let moves = game.nodes().filter(|&it| seen.is_reached(it));
        let right = seen.trials.iter().filter(|it| it.is_right()).map(|it| (it.node, it.step));
        let calls = moves.map(|it| (game.parent(it), game.last_move(it))).chain(right);
        let mut samples = scripts::list_samples(game, calls);
        if self.driver.runner.caveats.out_of_time {
            samples.truncate(SAMPLES_IF_SLOW);
        }
        Outcome {
            tested: tested.iter().map(name).collect(),
            flaky: self.flaky.iter().map(name).collect(),
            blockers: blockers.collect(),
            observations: Vec::new(),
            samples,
            faults: self.faults,
            other_edition: None,
            caveats: self.driver.runner.caveats,
            coverage,
        }
    }
}

/// Causes of one sort probably belong to one fault.
fn sort_of<'a>(game: &Game<'a>, cause: Cause) -> impl Ord + std::hash::Hash + use<'a> {
    let profile = game.profile(cause.step);
    let answer = game.classify(cause.step, cause.actual);
    (profile.method, cause.symptom, &profile.reasons, &profile.effects, answer)
}

/// Of each sort of cause, the mistakes with the shortest scripts, and some from all through the games.
fn choose_mistakes(game: &Game, causes: &Causes, all: &[Mistake]) -> Vec<Mistake> {
    let mut by_depth = all.to_vec();
    // A getter that is read exactly shows a wrong value more plainly than a move that then fails.
    let is_plain_witness =
        |it: &Mistake| game.is_exact && game.profile(it.step).kind == CallKind::Query;
    by_depth.sort_by_key(|it| (game.depth(it.node), !is_plain_witness(it)));
    let (mut sorts, mut known) = (BTreeMap::<_, Vec<_>>::new(), FxHashSet::default());
    for mistake in by_depth.into_iter().filter(|it| !it.is_explained && known.insert(it.cause)) {
        let shown_by = (game.profile(mistake.step).method, game.profile(mistake.step).kind);
        // One move can leave a wrong square and declare a false win. Those need samples of their own.
        let report = (is_plain_witness(&mistake) && !causes.meets_exact_damage(mistake))
            .then_some(mistake.actual);
        sorts.entry((sort_of(game, mistake.cause), shown_by, report)).or_default().push(mistake);
    }
    let pick = |mistakes: Vec<Mistake>| {
        let is_plain = game.profile(mistakes[0].cause.step).reasons.len() <= 1;
        let stride = mistakes.len().div_ceil(if is_plain { MISTAKES_JUDGED } else { 2 });
        mistakes.into_iter().step_by(stride)
    };
    sorts.into_values().flat_map(pick).collect()
}
