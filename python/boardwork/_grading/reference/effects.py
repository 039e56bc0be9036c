"""Records what the suite's calls do to the reference's data. The exam compares that with the
student's data, to find the move that first went wrong. The result is `Data` in `model/suite.py`."""

import ast
import functools
from collections import defaultdict

from boardwork._grading.languages.python.worker import facts
from boardwork._grading.reference.machine import Machine, Position, restore
from boardwork._grading.reference.refusals import RecordedCall

_STEPS = 25_000_000
"""After so many, moves are described without the slots that each rule accounts for."""


class Surveyor:
    def __init__(self, machine: Machine, source: str) -> None:
        self._machine, self._limit = machine, machine.steps + _STEPS
        self._members: dict[object, int] = {}
        self._slots: dict[facts.Slot, int] = {}
        self._values: dict[str, int] = {}
        self._facts: dict[tuple[int, int, int], int] = {}
        self._attributes: dict[int, set[str]] = defaultdict(set)
        """The attribute names on each line."""
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Attribute):
                self._attributes[node.lineno].add(node.attr)
        self._take_snapshot = functools.lru_cache(maxsize=2)(self._read_position)

    def _read_position(self, position: Position) -> facts.Snapshot:
        self._machine.spend(10 * position.weight)
        return facts.take_snapshot(*restore(position)) if position.snapshot else {}

    def _number_slot(self, slot: facts.Slot) -> int:
        return self._slots.setdefault(slot, len(self._slots))

    def _number_facts(self, items: list[facts.Fact]) -> list[int]:
        numbers = []
        for slot, value in sorted(items, key=repr):
            member = self._members.setdefault(slot[0], len(self._members))
            fact = (
                member,
                self._number_slot(slot),
                self._values.setdefault(ascii(value), len(self._values)),
            )
            numbers.append(self._facts.setdefault(fact, len(self._facts)))
        return numbers

    def describe_move(self, step: RecordedCall, rules: list[str]) -> tuple[object, ...]:
        """The facts that a move makes true and false, and the slots that each rule accounts for.
        Those are the slots that come out differently with the rule's statements switched off."""
        machine, parent = self._machine, step.after.parent
        assert parent
        before, after = self._take_snapshot(parent), self._take_snapshot(step.after)
        statements: dict[str, set[int]] = defaultdict(set)
        for number in step.outcome.events:
            if (label := machine.events[number].label) and not machine.events[number].is_exit:
                statements[label.name].add(number)
        written = []
        for name, numbers in statements.items() if machine.steps < self._limit else ():
            if state := machine.play_without(parent, step.outcome, numbers):
                machine.spend(10 * parent.weight)
                without = facts.take_snapshot(*state)
                differences = facts.list_new_facts(without, after) + facts.list_new_facts(
                    after, without
                )
                slots = {slot for slot, _ in differences}
                written.append(
                    (rules.index(name), list(map(self._number_slot, sorted(slots, key=repr))))
                )
        made_true, made_false = (
            facts.list_new_facts(before, after),
            facts.list_new_facts(after, before),
        )
        return self._number_facts(made_true), self._number_facts(made_false), written

    def list_members_used(self, position: Position, step: RecordedCall) -> list[int]:
        """The data members that are named on the lines that a call runs."""
        lines = self._machine.list_lines(position, step.outcome)
        names = {name for line in lines for name in self._attributes[line]}
        # A name such as `__board` is stored with that of its class in front.
        return [
            number
            for member, number in self._members.items()
            if str(member) in names or "__" + str(member).partition("__")[2] in names
        ]

    def export_facts(self) -> dict[str, object]:
        return {
            "facts": list(self._facts),
            "names": [str(name).rpartition("__")[2].strip("_") for name in self._members],
            "slots": [ascii(slot[1:]) for slot in self._slots],
            "values": list(self._values),
        }
