"""The assignment for any game that has a reference solution. Its suite defines it."""

import ast
from functools import cache, partial
from itertools import chain, repeat
from typing import NoReturn

from boardwork import _core
from boardwork._errors import UsageError
from boardwork._grading.assignments import one_class
from boardwork._grading.assignments.assignment import Assignment, Form
from boardwork._grading.assignments.reference import messages, rubric, scripts
from boardwork._grading.assignments.reference.form import KEY, check_form, list_absent_calls
from boardwork._grading.hints.case import Case, classify
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import Data, Suite
from boardwork._grading.run.exam import ExamFault, Outcome

_FAMILIES = {"core": "the core, which tries every rule", "wider": "the wider search"}


@cache
def make_assignment(suite: Suite) -> Assignment:
    _, arguments = suite.calls[suite.games[0][0].call]
    arities = {method.name: len(method.parameters) for method in suite.own_methods[1:]}
    interface = one_class.Interface(suite.name, arities, KEY, arguments[1:-1].removesuffix(","))
    exam = _load_suite(suite)

    def examine(solution: Solution, form: Form, _settings: Settings) -> object:
        return exam.examine(solution.subject, list_absent_calls(suite, form))

    return Assignment(
        editions=(rubric.make_edition(suite),),
        languages=(PYTHON,),
        classes=(suite.name,),
        methods=tuple(arities),
        file_names=(interface.file,),
        resembles=interface.resembles,
        apply_file=Edition.with_file,
        select=partial(one_class.select, interface),
        check_form=partial(check_form, suite, interface),
        examine=examine,
        exam_rules=rubric.list_exam_rules(suite),
        describe=lambda solution, _outcome, found: messages.describe(suite, solution, found),
        make_case=partial(_make_case, suite),
        list_checks=lambda _edition, _outcome: exam.list_checks(),
        conclude=partial(_conclude, suite),
        make_seeds=_refuse_tests,
        arrange=lambda findings, _edition: list(findings.faults),
    )


def _load_suite(suite: Suite) -> "_core._Suite":
    words = [word for _, word in suite.answers]
    data = suite.data.drop_histories() if suite.data else Data([], [], [])
    questions = suite.questions
    games = [
        [(call, questions.get((call, n), call), words[n], *rest) for call, n, *rest in game]
        for game in suite.games
    ]
    profiles = [
        (profile.kind, profile.method, profile.reasons, profile.effects, members)
        for profile, members in zip(suite.profiles, chain(data.members, repeat(None)), strict=False)
    ]
    outline = {
        "rules": list(suite.rules),
        "printing_rules": suite.printing_rules,
        "returning_rules": suite.returning_rules,
        "setup_moves": suite.setup_moves,
        "core_games": suite.core,
    }
    return _core._Suite(outline, profiles, games, data.facts, data.moves)


def _make_case(suite: Suite, solution: Solution, outcome: Outcome, found: ExamFault) -> Case:
    lines, aliases = list(scripts.read_script(suite, found.script)), solution.subject.aliases
    cls, last = aliases.classes[KEY], len(lines) - 1
    kind, blamed = classify(found.symptom), [found.blamed, last]
    if found.rules == [one_class.INDEPENDENT_BOARDS]:
        kind = "shared"
    elif found.blamed < last and kind not in ("stuck", "crashed"):
        kind = "damage" if found.rules == [one_class.NO_SIDE_EFFECTS] else "accepted"
        kind = "answer" if lines[found.blamed].profile.kind == "move" else kind
    elif lines[last].profile.kind == "query":
        blamed[0] = last - 1  # A getter reports what the move before it has stored.
    return Case(
        found,
        kind,
        cls,
        aliases.methods[KEY].get(lines[found.blamed].method, cls),
        list(dict.fromkeys(blamed)),
        f"the {messages.choose_words(suite).move}",
        aliases.methods[KEY].get(lines[last].method, cls),
        one_class.judge_privacy,
        {
            word: ast.literal_eval(text)
            for text, word in suite.answers
            if 0 < len(text) < 40 and not text.startswith("raise ") and "\n" not in text
        },
        lambda script: suite.calls[scripts.list_steps(suite, script)[-1][1].call][0],
        lines[last].printed,
        lines[last].answer.startswith(scripts.RAISE),
        found.rules[0] in outcome.tested,
        is_data_checked=False,
    )


def _conclude(
    suite: Suite, solution: Solution, _form: Form, outcome: Outcome, settings: Settings
) -> Findings:
    seen = one_class.inspect_samples(solution, outcome.samples)
    write_calls = partial(messages.write_calls, suite)
    return Findings(
        coverage=[
            f"{_FAMILIES[family.name]}: {family.done:,} of {family.planned:,} games"
            for family in outcome.coverage
        ],
    ) + one_class.check_privacy(solution, seen, write_calls, scripts.name_game(suite), settings)


def _refuse_tests(edition: Edition, _solution: Solution | None) -> NoReturn:
    raise UsageError(
        f"students' own tests cannot be graded under {edition.name}: there are seeded faults only "
        "for FBoard and the chess pieces. Leave out --tests, and any points for tests"
    )
