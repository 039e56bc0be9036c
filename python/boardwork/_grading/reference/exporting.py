"""Puts the recorded games in the form of `model/suite.py`, with every value numbered."""

from collections.abc import Iterable
from typing import Any

from boardwork._grading.languages.python.worker import words
from boardwork._grading.reference.effects import Surveyor
from boardwork._grading.reference.labels import CodeEvent
from boardwork._grading.reference.machine import Machine, Position
from boardwork._grading.reference.recording import Recorder
from boardwork._grading.reference.refusals import RecordedCall


def _number(table: dict[Any, int], value: object) -> int:
    return table.setdefault(value, len(table))


class Exporter:
    def __init__(self, machine: Machine, recorder: Recorder, source: str) -> None:
        self._machine, self._recorder = machine, recorder
        self._rules = list(dict.fromkeys(it.name for it in machine.labels if not it.is_open))
        self._surveyor = Surveyor(machine, source)
        self._calls: dict[Any, int] = {}
        self._answers: dict[Any, int] = {}
        self._positions = {"": 0}
        self._profiles: dict[object, int] = {}
        self._examples: list[tuple[Position, RecordedCall]] = []
        """For each profile, its first step and the position before that."""
        self._moves: dict[tuple[int, int], tuple[object, ...]] = {}

    def export(self) -> dict[str, Any]:
        games = [list(map(self._write_step, game)) for game in self._recorder.games]
        return {
            "calls": [(call.method.number, call.text) for call in self._calls],
            "answers": [(text, words.encode_text(text)) for text in self._answers],
            "profiles": [self._write_profile(step) for _, step in self._examples],
            "games": games,
            "printing_rules": self._name_rules(
                n for n, it in enumerate(self._machine.events) if it.is_print
            ),
            "returning_rules": self._list_returning_rules(),
            "data": {
                **self._surveyor.export_facts(),
                "moves": [(*key, *change) for key, change in self._moves.items()],
                "members": [self._surveyor.list_members_used(*it) for it in self._examples],
            },
        }

    def _write_step(self, step: RecordedCall) -> tuple[int, ...]:
        call, is_move = step.outcome.call, step.reasons is None
        before = step.after.parent if is_move and step.after.parent else step.after
        key = step.outcome.path, step.reasons
        if key not in self._profiles:
            self._examples.append((before, step))
        move = _number(self._positions, before.key), _number(self._calls, call)
        if is_move and move not in self._moves:
            self._moves[move] = self._surveyor.describe_move(step, self._rules)
        is_new = is_move and call.method.number == 0
        answer = _number(self._answers, "" if is_new else step.outcome.answer)
        position = _number(self._positions, step.after.key)
        return (
            move[1],
            answer,
            _number(self._profiles, key),
            position,
            int(step.depends_on_last_move),
        )

    def _write_profile(self, step: RecordedCall) -> tuple[object, ...]:
        method = step.outcome.call.method.number
        kind = "refusal" if method in self._machine.movers else "query"
        kind = "move" if step.reasons is None else kind
        ran = [n for n in self._list_own_events(step) if n not in self._recorder.refusals.refusers]
        effects = self._name_rules(
            n for n in ran if kind != "refusal" or self._machine.events[n].is_print
        )
        # The last field, `branches`, is no longer used.
        return kind, method, self._name_rules(step.reasons or ()), effects, []

    def _list_own_events(self, step: RecordedCall) -> list[int]:
        """A call's events, without the answers of the other public methods that it calls. Their
        rules are judged in their own calls."""
        events, name = self._machine.events, step.outcome.call.method.name
        return [
            number
            for number in step.outcome.events
            if events[number].method in ("", name) or not events[number].computes_an_answer
        ]

    def _list_returning_rules(self) -> list[int]:
        """The rules whose statements all return the answer to a move, or a part of that, which is
        not just a constant."""
        events, lines = self._machine.events, self._machine.others.list_judged_lines()

        def is_an_answer(event: CodeEvent) -> bool:
            return event.computes_an_answer and (event.is_public or event.node.lineno in lines)

        moves = (step for _, step in self._examples if step.reasons is None)
        ran = self._name_rules(sorted({n for step in moves for n in self._list_own_events(step)}))
        others = self._name_rules(n for n, event in enumerate(events) if not is_an_answer(event))
        return [rule for rule in ran if rule not in others]

    def _name_rules(self, numbers: Iterable[int]) -> list[int]:
        labels = (self._machine.events[number].label for number in numbers)
        return list(
            dict.fromkeys(
                self._rules.index(label.name) for label in labels if label and not label.is_open
            )
        )
