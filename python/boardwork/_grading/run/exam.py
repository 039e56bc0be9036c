"""What an exam returns. `src/grading/outcome.rs` describes each type and field."""

from msgspec import Struct

from boardwork._grading.model.drawing import Square
from boardwork._grading.run.protocol import DecodedCall, Value, decode_calls, decode_value
from boardwork._grading.run.replies import Raised


class CallResult(Struct):
    """What the last call of a script did in a new worker."""

    text: str
    """The value, the exception or the crash, in words."""
    error: Raised | None = None
    long_text: str = ""
    """More of a long value, in which to find the part that is wrong."""


class Diagram(Struct):
    actual: list[tuple[Square, str]] | None
    expected: list[tuple[Square, str]]
    moved: list[Square]


class Difference(Struct):
    slot: int
    own_slot: int
    right: int | None
    meaning: int | None
    has_meaning: bool


class DataComparison(Struct):
    calls: int
    compared: set[int]
    differences: list[Difference]


class Examples(Struct):
    wrong: list[tuple[bytes, int]]
    right: list[bytes]


class ExamFault(Struct):
    rules: list[str]
    also_fits: list[str]
    classes: list[str]
    method: str
    symptom: str
    script: bytes
    blamed: int
    expected: int | None
    result: CallResult
    raising_calls: list[int]
    refusal: str | None
    is_testable: bool
    affected_calls: int | None
    diagram: Diagram | None
    data: DataComparison | None
    examples: Examples

    @property
    def calls(self) -> list[DecodedCall]:
        return decode_calls(self.script)

    @property
    def expected_value(self) -> Value | None:
        """What the last call should return. None if it should make an object, or raise."""
        return decode_value(self.expected)


class Caveats(Struct):
    hit_clock_limit: bool
    out_of_time: bool
    needed_restart: bool


class Coverage(Struct):
    name: str
    done: int
    planned: int


class Observation(Struct):
    name: str
    about: str
    squares: list[Square]


class Outcome(Struct):
    faults: list[ExamFault]
    tested: list[str]
    flaky: list[str]
    blockers: dict[str, str]
    other_edition: str | None
    caveats: Caveats
    coverage: list[Coverage]
    samples: list[bytes]
    observations: list[Observation]

    def find(self, name: str) -> dict[str, list[Square]]:
        """The squares of each of the exam's observations with this name, keyed by the observation's
        `about`, such as a piece or a method."""
        return {seen.about: seen.squares for seen in self.observations if seen.name == name}


class Check(Struct):
    script: bytes
    answers: list[int]
    refusal: tuple[int, str] | None
    getters: list[int]
