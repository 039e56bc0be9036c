"""Finds the answers that depend on the order of a set, which no student could match."""

import ast

from boardwork._grading.languages.python.worker import comparing
from boardwork._grading.reference.labels import Unfit
from boardwork._grading.reference.machine import Machine
from boardwork._grading.reference.refusals import RecordedCall
from boardwork._grading.reference.search import Search

_STEPS = 10_000_000


def list_unordered_methods(
    machine: Machine, search: Search, games: list[list[RecordedCall]]
) -> list[int]:
    """Plays the games with every set in the opposite order. Returns the methods that then give the
    same items in another order, and refuses a reference in which anything else changes."""
    unordered = set()
    machine.hooks.is_reversed = True
    with machine.budget(_STEPS):
        for game in games if machine.hooks.set_line else ():
            position = search.void
            for right in (step.outcome for step in game):
                outcome, position = machine.play(position, right.call)
                if outcome.answer == right.answer:
                    continue
                if _sort_answer(outcome.answer) != _sort_answer(right.answer):
                    cause = f"the answer to {right.call} depends on the order of a set"
                    raise Unfit(
                        machine.hooks.set_line, f"{cause}. Use sorted(), and say so in the text"
                    )
                unordered.add(right.call.method.number)
    machine.hooks.is_reversed = False
    return sorted(unordered)


def _sort_answer(answer: str | None) -> object:
    if not answer or answer.startswith("raise "):
        return answer
    value, *printed = answer.split("\n")
    return comparing.sort_items(ast.literal_eval(value)), printed
