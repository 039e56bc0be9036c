"""The names that a solution uses in place of the assignment's."""

from msgspec import Struct, field

from boardwork._grading.model.suite import Comparison

USUAL_ORDER = (0, 1, 2)


class ColorAlias(Struct, frozen=True):
    """The student's value for a colour: the constant `name` of the class `owner`, or the string
    `name` if `owner` is None."""

    owner: str | None
    name: str


class Aliases(Struct, frozen=True):
    """A solution's aliases, which workers receive as JSON. Unless noted, each key is a class or
    method name of the built-in editions."""

    classes: dict[str, str] = field(default_factory=dict)
    """The student's name for each class, such as `{"Rook": "Rock"}`. A class that has the right
    name is listed too."""
    methods: dict[str, dict[str, str]] = field(default_factory=dict)
    """The student's names for the methods of each class, such as
    `{"Rook": {"getColumn": "getCol"}}`."""
    constructors: dict[str, str] = field(default_factory=dict)
    """For each of the student's classes with a misspelt `__init__`, that method's name, such as
    `_init_`."""
    orders: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The parameter order of each piece whose constructor is unusual. 0 is the row, 1 the column
    and 2 the colour, so (colour, row, column) is (2, 0, 1)."""
    colors: tuple[ColorAlias, ...] = (ColorAlias("Color", "BLACK"), ColorAlias("Color", "WHITE"))
    edition_classes: dict[str, str] = field(default_factory=dict)
    edition_methods: dict[str, dict[str, str]] = field(default_factory=dict)
    """These two are like `classes` and `methods`, but keyed by the names that the graded edition
    prescribes, which are the names that tests use."""
    module: str = "boardwork"
    """The module from which tests import the classes, if the edition prescribes a file name."""
    calls: list[tuple[str, str, str]] = field(default_factory=list)
    """For a game that has a reference solution, each numbered call: the student's name for its
    method, its arguments as a tuple, and the right answer if the worker has to compare that."""
    comparisons: dict[str, Comparison] = field(default_factory=dict)
    """How to compare the answers of each such method, by the student's name."""
    getters: dict[str, list[str]] = field(default_factory=dict)
    """For each class whose objects are answers, the methods by which they are compared."""
    exceptions: list[str] = field(default_factory=list)
    """The names of the exceptions that such a game's calls are meant to raise."""

    def get_method(self, cls: str, method: str) -> str:
        return self.methods.get(cls, {}).get(method, method)
