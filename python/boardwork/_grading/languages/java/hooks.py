"""Rewrites a source so that `Seeded.java` can change its answers. Each line keeps its number."""

import re
from collections.abc import Iterator, Mapping

from boardwork._grading.languages.java.sources import masked

_RETURNS = {
    "getRow": "int|Integer",
    "getColumn": "int|Integer",
    "getColor": r"(?!void\b|int\b|boolean\b|char\b|new\b)[\w.]+",
    "canMove": "boolean|Boolean",
    "canKill": "boolean|Boolean",
}
_REST = r"\s*\(((?:[^(){};]|\([^()]*\))*)\)\s*(?:throws[^{};]*)?\{"
"""From the name of a method or constructor to the start of its body."""
_UNSEEDED = r"\b(new\s+(?:java\.util\.)?Random *\() *(?:System\.\w+\(\) *)?\)"
# Chance and the clock would make one run differ from the next.
_STEADY = {
    _UNSEEDED: r"\1boardwork.Chance.SHARED.nextLong())",
    r"(?<![\w.])Math\.random\(": "boardwork.Chance.SHARED.nextDouble(",
    r"(?<![\w.])ThreadLocalRandom\.current\(\)\.": "boardwork.Chance.SHARED.",
    r"(@Test *\([^()]*\btimeout *=)[^,()\n]*(?=[,)])": r"\1 0",
}


def steadied(text: str) -> str:
    for pattern, replacement in _STEADY.items():
        text = re.sub(pattern, replacement, text)
    return text


def added(text: str, names: Mapping[str, str]) -> str:
    """`names` has the submission's for each of the assignment's."""
    code = masked(text)
    insertions = {*_in_methods(code, names), *_in_constructors(code, names)}
    for place, insertion in sorted(insertions, reverse=True):
        text = f"{text[:place]} {insertion} {text[place:]}"
    return text


def with_pieces_made_by_us(test: str, names: Mapping[str, str]) -> str:
    """Turns `new Rook(a, b, c)` into a call that can make up for a fault in the constructor."""
    usual = (name for it, name in names.items() if it.isidentifier() and f"{it}.order" not in names)
    code, edits = masked(test), []
    for match in re.finditer(
        rf"\bnew +((?:\w+\.)*(?:{'|'.join(map(re.escape, usual))})) *\(", code
    ):
        end = _end_of_block(code, match.end(), "()")
        arguments = code[match.end() : end]
        while (flat := re.sub(r"\([^()]*\)", "", arguments)) != arguments:
            arguments = flat
        if end and arguments.count(",") == 2 and not code[end + 1 :].lstrip().startswith("{"):
            edits += [(*match.span(), "boardwork.Seeded.make("), (end, end, f", {match[1]}::new")]
    for start, stop, new in sorted(edits, reverse=True):
        test = test[:start] + new + test[stop:]
    return test


def _in_methods(code: str, names: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    for wanted, returns in _RETURNS.items():
        own = {wanted, *(name for it, name in names.items() if it.endswith(f".{wanted}"))}
        head = rf"((?:\b[a-z]+\s+){{0,4}})\b(?:{returns})\s+({'|'.join(map(re.escape, own))})"
        for match in re.finditer(head + _REST, code):
            end = _end_of_block(code, match.end())
            if end and "static" not in match[1]:
                arguments = ", ".join(["this", f'"{match[2]}"', *_parameters(match[3])])
                answer = "return boardwork.Seeded.answer();"
                yield match.end(), f"if (boardwork.Seeded.enter({arguments})) {answer} try {{"
                yield end, "} finally { boardwork.Seeded.leave(); }"


def _in_constructors(code: str, names: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    classes = "|".join(re.escape(name) for it, name in names.items() if it.isidentifier())
    for match in re.finditer(rf"(?:[;{{}}]|\bpublic|\bprotected)\s*\b(?:{classes}){_REST}", code):
        end, parameters = _end_of_block(code, match.end()), _parameters(match[1])
        is_unreachable = re.search(r"[;{}]\s*(return|throw\b[^;]*);\s*$", code[match.start() : end])
        if end and len(parameters) == 3 and not is_unreachable:
            yield end, f"boardwork.Seeded.made(this, {', '.join(parameters)});"


def _parameters(declaration: str) -> list[str]:
    """Their names, each as one argument whatever its type."""
    names = re.findall(r"([\w$]+)[\s\[\]]*(?:,|$)", re.sub(r"\([^()]*\)|<.*>", " ", declaration))
    return [f"(Object) {name}" for name in names]


def _end_of_block(code: str, start: int, brackets: str = "{}") -> int | None:
    depth = 1
    for brace in re.compile(f"[{brackets}]").finditer(code, start):
        depth += 1 if brace[0] == brackets[0] else -1
        if depth == 0:
            return brace.start()
    return None
