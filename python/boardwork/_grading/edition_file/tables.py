"""Takes values out of a TOML document. Each error names the key and the cause."""

import keyword
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from boardwork._errors import UsageError
from boardwork._text import printable, suggest_word

Pair = tuple[int, int]
_TAKEN_IN_JAVA = """
    _ abstract boolean byte case catch char const default do double enum extends false final float
    goto implements instanceof int interface long native new null package permits private protected
    public record sealed short static strictfp super switch synchronized this throw throws transient
    true var void volatile
    Object Override String clone equals finalize getClass hashCode notify notifyAll toString wait
"""
"""Java's keywords that are not Python's too, and the names that every Java class has already."""


@dataclass(frozen=True)
class Value:
    key: str
    raw: object

    def error(self, cause: str) -> UsageError:
        return UsageError(printable(f"{self.key[:100]} {cause}"))

    def _make_type_error(self, expected: str) -> UsageError:
        shown = str(self.raw).lower() if isinstance(self.raw, bool) else repr(self.raw)
        return self.error(f"must be {expected}, not {shown[:60]}")

    def entries(self, known: Collection[str] | None = None) -> Iterator[tuple[str, "Value"]]:
        if not isinstance(self.raw, dict):
            raise self._make_type_error(f"a table, which starts with the line [{self.key}]")
        for name, raw in self.raw.items():
            value = Value(f"{self.key}.{name}".removeprefix("."), raw)
            if known is not None and name not in known:
                raise value.error(f"is not a known key; {suggest_word(name, known)}")
            yield name, value

    def require_modest(self, depth: int = 10) -> None:
        """Refuses what Python could not even show in a message: a huge number, or deep nesting."""
        if not depth:
            raise self.error("is nested too deeply")
        if isinstance(self.raw, int) and self.raw.bit_length() > 64:
            raise self.error("has a number that is too large")
        for _, value in self.entries() if isinstance(self.raw, dict) else ():
            value.require_modest(depth - 1)
        for item in self.raw if isinstance(self.raw, list) else ():
            Value(self.key, item).require_modest(depth - 1)

    def flag(self) -> bool:
        if not isinstance(self.raw, bool):
            raise self._make_type_error("true or false")
        return self.raw

    def number(self) -> float:
        if isinstance(self.raw, bool) or not isinstance(self.raw, (int, float)):
            raise self._make_type_error("a number")
        return self.raw

    def text(self) -> str:
        if not isinstance(self.raw, str) or "\0" in self.raw:
            raise self._make_type_error("text in quotes")
        return self.raw

    def texts(self) -> tuple[str, ...]:
        if not isinstance(self.raw, list):
            raise self._make_type_error('a list, such as ["data.json"]')
        return tuple(Value(f"each item of {self.key}", item).text() for item in self.raw)

    def one_of(self, known: Collection[str]) -> str:
        if self.text() not in known:
            raise self.error(f"cannot be {self.text()[:60]!r}; {suggest_word(self.text(), known)}")
        return self.text()

    def identifier(self, suffix: str = "") -> str:
        """The value as a Python identifier that ends in `suffix`. It is normalised to NFKC, as
        Python does with names. A leading `__` is refused, because Python would mangle the name."""
        text = unicodedata.normalize("NFKC", self.text())
        name = text.removesuffix(suffix)
        is_usable = name.isidentifier() and not keyword.iskeyword(name) and len(name) <= 60
        if not is_usable or name.startswith("__") or not text.endswith(suffix):
            then = f", and then {suffix}" if suffix else ""
            raise self._make_type_error(
                f"a Python identifier that is no keyword and has no __ in front{then}"
            )
        return text

    def java_identifier(self) -> str:
        """The value as a name that works in Java as well as in Python."""
        name = self.identifier()
        if not name.isascii() or name in _TAKEN_IN_JAVA.split():
            raise self._make_type_error("a name in ASCII that has no other meaning in Java")
        return name

    def pair(self) -> Pair:
        match self.raw:
            case [int(row), int(column)] if bool not in (type(row), type(column)):
                if max(abs(row), abs(column)) > 100:
                    raise self.error("has a number that is far off the board")
                return row, column
        raise self._make_type_error("[row, column], in whole numbers")

    def pairs(self) -> list[Pair]:
        if not isinstance(self.raw, list) or not all(isinstance(item, list) for item in self.raw):
            raise self._make_type_error("a list of pairs, such as [[1, 1]]")
        return [Value(f"each pair in {self.key}", item).pair() for item in self.raw]
