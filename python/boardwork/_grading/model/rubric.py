"""The rules that are graded, their points, and how findings become a score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from boardwork._grading.model.report import Fault, Report, RuleResult, printable


class Rule(NamedTuple):
    name: str
    points: float
    description: str


PIECES = ("Bishop", "Knight", "Queen", "Rook", "Pawn", "King")

_BOARD_RULES = (
    Rule("import", 3, "The file imports cleanly and defines its own FBoard"),
    Rule("start", 5, "FBoard() puts the pieces on their starting squares"),
    Rule("x-moves", 10, "x moves one square diagonally, in any direction"),
    Rule("o-moves", 10, "An o moves one square diagonally, never backwards"),
    Rule("no-turns", 3, "Either side may move at any time"),
    Rule("board-updates", 6, "A move empties one square and fills another"),
    Rule("occupied", 7, "No piece moves onto another"),
    Rule("o-source", 5, "move_o moves only from a square that holds an o"),
    Rule("off-board-target", 7, "A move to a square off the board is refused"),
    Rule("off-board-source", 6, "A move from a square off the board is refused"),
    Rule("x-wins", 7, "x wins when it reaches its goal, and only then"),
    Rule("o-wins", 8, "o wins when x has no move, and only then"),
    Rule("game-over", 6, "No move is made after a win"),
    Rule("no-side-effects", 4, "Refusing a move, or asking, changes nothing"),
    Rule("return-values", 4, "Answers are real True or False, or a state string"),
    Rule("independent-boards", 3, "Each board has a game of its own"),
    Rule("private-data", 3, "All data members are private"),
    Rule("list-of-lists", 2, "The board is kept as an 8x8 list of lists"),
    Rule("file-name", 1, "The file is named FBoard.py"),
)


def _piece_rules(
    piece: tuple[int, int, int], king: tuple[int, int, int], constructors: int
) -> tuple[Rule, ...]:
    rules = [
        Rule("import", 3, "The code compiles or imports cleanly"),
        Rule("interface", 4, "Every piece is a ChessPiece, and Color is an enum"),
    ]
    for name in PIECES:
        basics, moves, kills = king if name == "King" else piece
        rules += [
            Rule(f"{name.lower()}-class", basics, f"{name} keeps its row, column and colour"),
            Rule(f"{name.lower()}-moves", moves, f"{name}.canMove accepts the right squares"),
            Rule(f"{name.lower()}-kills", kills, f"{name}.canKill accepts the right opponents"),
        ]
    return (
        *rules,
        Rule("off-board", 5, "No piece can move off the board"),
        Rule("own-color", 5, "No piece can kill its own colour"),
        Rule("no-side-effects", 3, "Asking, or making another piece, changes nothing"),
        Rule("return-values", 2, "canMove and canKill answer with a real true or false"),
        Rule("constructors", constructors, "Constructors refuse just the impossible squares"),
    )


BOARD_EDITIONS = {"row7": _BOARD_RULES, "corner": _BOARD_RULES}
PIECE_EDITIONS = {
    "single-step": _piece_rules(piece=(3, 7, 5), king=(1, 1, 1), constructors=0),
    "double-step": _piece_rules(piece=(3, 5, 4), king=(3, 5, 4), constructors=6),
}
EDITIONS = BOARD_EDITIONS | PIECE_EDITIONS


class UsageError(ValueError):
    """Grading cannot start, and the student is not at fault."""


def rubric(edition: str, points: Mapping[str, float]) -> tuple[Rule, ...]:
    """The edition's rules, with the points that the user changed."""
    rules = EDITIONS[edition]
    names = [rule.name for rule in rules]
    if unknown := sorted(set(points) - set(names)):
        raise UsageError(f"{edition} has no rule {unknown[0]!r}; its rules are {', '.join(names)}")
    return tuple(rule._replace(points=points.get(rule.name, rule.points)) for rule in rules)


@dataclass
class Findings:
    """What an assignment's checks found, before any points are counted."""

    faults: list[Fault] = field(default_factory=list)
    blocked: dict[str, str] = field(default_factory=dict)
    """The rules that could not be tried, each with the rule whose fault is the reason."""
    notes: list[str] = field(default_factory=list)
    coverage: list[str] = field(default_factory=list)
    calls: int = 0
    complete: bool = True

    def stop(self, fault: Fault, edition: str, *, spare: tuple[str, ...] = ()) -> None:
        """Records a fault that leaves no other rule to try, those in `spare` aside."""
        self.faults.insert(0, fault)
        self.blocked |= {r.name: fault.rule for r in EDITIONS[edition] if r.name not in spare}

    def block(self, rule: str, likely: Iterable[str]) -> bool:
        """Blocks a rule by the first of the `likely` ones that has a fault, if any has."""
        failed = {fault.rule for fault in self.faults}
        if cause := next((other for other in likely if other in failed), None):
            self.blocked[rule] = cause
        return cause is not None

    def report(self, path: str, edition: str, points: Mapping[str, float]) -> Report:
        failed = {fault.rule for fault in self.faults}
        results = []
        for name, worth, description in rubric(edition, points):
            if name in failed:
                results.append(RuleResult(name, description, "failed", 0, worth))
            elif name in self.blocked:
                results.append(
                    RuleResult(name, description, "blocked", 0, worth, self.blocked[name])
                )
            else:
                results.append(RuleResult(name, description, "passed", worth, worth))
        free = {result.rule for result in results if result.max_score == 0}
        asides = [f"{f.rule} (worth 0 points): {f.message}" for f in self.faults if f.rule in free]
        return Report(
            path=path,
            edition=edition,
            passed=all(result.status == "passed" or result.rule in free for result in results),
            score=round(sum(result.score for result in results), 6),
            max_score=round(sum(result.max_score for result in results), 6),
            faults=tuple(fault for fault in self.faults if fault.rule not in free),
            rules=tuple(results),
            notes=tuple(map(printable, asides + self.notes)),
            coverage=tuple(self.coverage),
            calls=self.calls,
            complete=self.complete,
        )
