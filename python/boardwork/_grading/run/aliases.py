"""The names that a solution uses in place of the assignment's."""

from msgspec import Struct, field

USUAL_ORDER = (0, 1, 2)


class ColorAlias(Struct, frozen=True):
    """What stands for a colour: a constant of the class `owner`, or without one a string."""

    owner: str | None
    name: str


class Aliases(Struct, frozen=True):
    """Workers get this as JSON. A key is a name as the built-in editions have it, unless noted."""

    classes: dict[str, str] = field(default_factory=dict)
    """Such as `{"Rook": "Rock"}`. A class that has the right name is listed too."""
    methods: dict[str, dict[str, str]] = field(default_factory=dict)
    """Such as `{"Rook": {"getColumn": "getCol"}}`."""
    constructors: dict[str, str] = field(default_factory=dict)
    """For any of the student's classes, the method that was meant as `__init__`."""
    orders: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """For a piece whose constructor takes (colour, row, column), this has (2, 0, 1)."""
    colors: tuple[ColorAlias, ...] = (ColorAlias("Color", "BLACK"), ColorAlias("Color", "WHITE"))
    edition_methods: dict[str, dict[str, str]] = field(default_factory=dict)
    """As `methods`, but by the names of the edition that was set. Tests use those."""
    module: str = "boardwork"
    """The module from which tests import the classes, if the edition prescribes a file name."""

    def get_method(self, cls: str, method: str) -> str:
        return self.methods.get(cls, {}).get(method, method)
