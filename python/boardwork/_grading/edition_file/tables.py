"""Takes values out of a TOML document. Each error names the key and the cause."""

import keyword
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, cast

import msgspec

from boardwork._errors import UsageError
from boardwork._text import printable, suggest_word

Pair = tuple[int, int]
_Text = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]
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

    def _convert(self, kind: object, words: str) -> Any:
        """The value as the type `kind`, which `words` describe."""
        try:
            return msgspec.convert(self.raw, kind)
        except msgspec.ValidationError as error:
            raise self.error(f"must be {words} ({error})") from None

    def entries(self, known: Collection[str] | None = None) -> Iterator[tuple[str, "Value"]]:
        table = self._convert(dict, f"a table, which starts with the line [{self.key}]")
        for name, raw in table.items():
            value = Value(f"{self.key}.{name}".removeprefix("."), raw)
            if known is not None and name not in known:
                raise value.error(f"is not a known key; {suggest_word(name, known)}")
            yield name, value

    def flag(self) -> bool:
        return cast(bool, self._convert(bool, "true or false"))

    def number(self) -> float:
        return cast(float, self._convert(int | float, "a number"))

    def text(self) -> str:
        return cast(str, self._convert(_Text, "text in quotes"))

    def texts(self) -> tuple[str, ...]:
        return tuple(self._convert(list[_Text], 'a list, such as ["data.json"]'))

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
            raise self.error(
                f"must be a Python identifier that is no keyword and has no __ in front{then}"
            )
        return text

    def java_identifier(self) -> str:
        """The value as a name that works in Java as well as in Python."""
        name = self.identifier()
        if not name.isascii() or name in _TAKEN_IN_JAVA.split():
            raise self.error("must be a name in ASCII that has no other meaning in Java")
        return name

    def pair(self) -> Pair:
        pair: Pair = self._convert(Pair, "[row, column], in whole numbers")
        if max(map(abs, pair)) > 100:
            raise self.error("has a number that is far off the board")
        return pair

    def pairs(self) -> list[Pair]:
        pairs = self._convert(list[Pair], "a list of pairs, such as [[1, 1]]")
        return [Value(self.key, pair).pair() for pair in pairs]
