"""What an assignment tells the search for hints about one fault."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from boardwork._grading.model.report import SourceLine
from boardwork._grading.run.exam import Check, ExamFault
from boardwork._grading.run.protocol import REQUEST, VALUES
from boardwork._grading.run.replies import Members

Kind = Literal[
    "refused", "accepted", "answer", "printed", "damage", "shared", "raised", "stuck", "crashed"
]
"""
- `refused`, `accepted`: the call said no where yes was right, or the reverse.
- `answer`: the call returned some other wrong value.
- `printed`: the call did not print what it should.
- `damage`: an earlier call changed the object wrongly.
- `shared`: different objects share their data.
- `raised`, `stuck`, `crashed`: the call raised, never returned, or ended its worker.
"""

ListChecks = Callable[[], list[Check]]
"""Returns the core checks, with their right answers."""

_KINDS: dict[str, Kind] = {
    "refused": "refused",
    "accepted": "accepted",
    "misprint": "printed",
    "not_made": "damage",
    "damage": "damage",
    "raised": "raised",
    "raised_after_move": "raised",
    "stuck": "stuck",
    "died": "crashed",
    "out_of_memory": "crashed",
    "out_of_disk": "crashed",
}


class Case(NamedTuple):
    fault: ExamFault
    kind: Kind
    cls: str
    method: str
    """The student's names for the class and the method to blame."""
    blamed: list[int]
    """The indices in the fault's script of the calls to trace, the likeliest first."""
    noun: str
    """What the method accepts or refuses, such as "the move"."""
    last_method: str
    """The student's name for the method of the script's last call."""
    judge_form: Callable[[Members], set[str]] = lambda _: set()
    """The rules of form that an object with these data members breaks. A cure may not add any."""
    answers: Mapping[int, object] = VALUES
    """The values that a correct solution returns, by their encoded form."""
    name_method: Callable[[bytes], object] = lambda script: script[-REQUEST.size]
    """A value that is equal for scripts whose last calls are of the same method."""
    printed: Sequence[str] = ()
    """The lines that the last call should print."""
    should_raise: bool = False
    """Whether the last call should raise an exception."""
    is_rule_ever_kept: bool = True
    """Whether some other call has shown the fault's rule to work."""
    is_data_checked: bool = True
    """Whether the exam can read the object, and so would have blamed any earlier damage."""
    scripts: Sequence[bytes] = ()
    """If several classes can have the fault: its script, for each that does."""

    @property
    def is_illegal(self) -> bool:
        """Whether the last call should be refused."""
        return self.fault.expected_value is False or bool(self.fault.examples.right)


class Hints(NamedTuple):
    """What was found for one case."""

    lines: Sequence[SourceLine] = ()
    """The likeliest first."""
    is_cured: bool = False
    """Whether the first line has a cure."""


def classify(symptom: str) -> Kind:
    """The kind of case that an exam's symptom usually means."""
    return _KINDS.get(symptom, "answer")
