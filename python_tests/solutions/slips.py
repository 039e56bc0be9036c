"""Bugs, here called slips, that can be combined in an FBoard solution, in three styles and for both
editions.

Each bug breaks one rule. A style is a template in which `{{name|right|wrong}}` marks where a bug
goes.
"""

import random
import re

RULES = {
    "x starts elsewhere": "start",
    "an o is missing": "start",
    "x cannot go back": "x-moves",
    "x moves straight": "x-moves",
    "o moves backwards": "o-moves",
    "o leaps": "o-moves",
    "takes turns": "no-turns",
    "x leaves a trail": "board-updates",
    "o leaves a trail": "board-updates",
    "x lands on o": "occupied",
    "o lands on o": "occupied",
    "source never checked": "o-source",
    "o moves the x": "o-source",
    "x wraps round": "off-board-target",
    "o crashes past the edge": "off-board-target",
    "source wraps round": "off-board-source",
    "source past the edge": "off-board-source",
    "x never wins": "x-wins",
    "x wins too soon": "x-wins",
    "o never wins": "o-wins",
    "trap declared too soon": "o-wins",
    "trap test crashes": "o-wins",
    "x plays on": "game-over",
    "o plays on": "game-over",
    "refusal loses the piece": "no-side-effects",
    "None for a refusal": "return-values",
    "None for a move": "return-values",
    "False for a move": "return-values",
    "shared board": "independent-boards",
    "public member": "private-data",
}
# Pairs of bugs in which the second hides the first: x never gets a move after a win, so no call can
# show that it plays on.
_UNOBSERVABLE = [{"x plays on", "x never wins"}, {"x plays on", "takes turns"}]

RARE_RULES = {
    "o leaps three columns": "o-moves",
    "o leaps three squares": "o-moves",
    "x leaps four columns": "x-moves",
    "x leaps three squares": "x-moves",
    "trap missed on the edge": "o-wins",
    "trap missed in one row": "o-wins",
}
"""Slips that show in only a few positions or moves."""
HIDING = [name for name in RULES if RULES[name] in ("start", "independent-boards", "board-updates")]
"""Slips that keep the usual wider search from working."""

_EDITIONS = {
    "row7": {
        "X_START": "{{x starts elsewhere|(0, 3)|(0, 5)}}",
        "O_START": "[(7, 0), (7, 2), (7, 4){{an o is missing|, (7, 6)|}}]",
        "O_STEPS": "[(-1, -1), (-1, 1){{o moves backwards||, (1, 1)}}{{o leaps||, (-2, 2)}}]",
        "GOAL": "(row == 7{{x wins too soon|| or row == 6}}{{x never wins|| and column == 8}})",
    },
    "corner": {
        "X_START": "{{x starts elsewhere|(0, 0)|(0, 2)}}",
        "O_START": "[(6, 6), (7, 5), (7, 7){{an o is missing|, (5, 7)|}}]",
        "O_STEPS": "[(-1, -1), (-1, 1), (1, -1){{o moves backwards||, (1, 1)}}{{o leaps||, (-2, 2)}}]",
        "GOAL": "(column == 7 and (row == 7{{x wins too soon|| or row == 5}}){{x never wins|| and row == 8}})",
    },
}
_X_STEPS = (
    "[(1, 1), (1, -1){{x cannot go back|, (-1, 1), (-1, -1)|}}{{x moves straight||, (1, 0)}}]"
)

# A solution with one check for each rule, which stores x's square beside a grid of strings.
_CHECKS = """
class FBoard:
    {{shared board||_board = [[""] * 8 for _ in range(8)]}}

    def __init__(self):
        {{shared board|self._board = [[""] * 8 for _ in range(8)]|}}
        for row, column in O_START:
            self._board[row][column] = "o"
        self._row, self._column = X_START
        self._board[self._row][self._column] = "x"
        self._state, self._last = "UNFINISHED", None
        {{public member||self.moves = 0}}

    def get_game_state(self):
        return self._state

    def move_x(self, row, column):
        if {{x plays on|self._state != "UNFINISHED"|False}}{{takes turns|| or self._last == "x"}}:
            return False
        if {{x wraps round|row < 0 or column < 0|row < -8 or column < -8}} or row > 7 or column > 7:
            return False
        if (row - self._row, column - self._column) not in X_STEPS:
            return {{None for a refusal|False|None}}
        if self._board[row][column] {{x lands on o|!= ""|== "x"}}:
            return False
        {{x leaves a trail|self._board[self._row][self._column] = ""|}}
        self._board[row][column] = "x"
        self._row, self._column, self._last = row, column, "x"
        if GOAL:
            self._state = "X_WON"
        {{None for a move|return True|}}

    def move_o(self, r1, c1, r2, c2):
        if {{o plays on|self._state != "UNFINISHED"|False}}{{takes turns|| or self._last == "o"}}:
            return False
        if min(r1, c1) < {{source wraps round|0|-8}}{{source past the edge| or max(r1, c1) > 7|}}:
            return False
        if min(r2, c2) < 0{{o crashes past the edge| or max(r2, c2) > 7|}}:
            return False
        piece, target = self._board[r1][c1], self._board[r2][c2]
        if piece not in ["o"{{source never checked||, "x", ""}}{{o moves the x||, "x"}}]:
            return False
        if (r2 - r1, c2 - c1) not in O_STEPS:
            {{refusal loses the piece||self._board[r1][c1] = ""}}
            return False
        if target {{o lands on o|!= ""|== "x"}}:
            return False
        {{o leaves a trail|self._board[r1][c1] = ""|}}
        self._board[r2][c2], self._last = "o", "o"
        if {{o never wins|self._is_trapped()|False}}:
            self._state = "O_WON"
        return {{False for a move|True|False}}

    def _is_trapped(self):
        for rows, columns in [(1, 1), (1, -1), (-1, 1){{trap declared too soon|, (-1, -1)|}}]:
            row, column = self._row + rows, self._column + columns
            if 0 <= row < 8 and 0 <= column{{trap test crashes| < 8|}} and self._board[row][column] == "":
                return False
        return True
"""

# A solution that stores row 7 first, has one condition for each move, and computes the game state
# on demand.
_CONDITIONS = """
class FBoard:
    def __init__(self{{shared board||, rows=[list("........") for _ in range(8)]}}):
        self._rows = {{shared board|[list("........") for _ in range(8)]|rows}}
        for square in O_START:
            self._put(square, "O")
        self._x, self._turn = X_START, "X"
        self._put(self._x, "X")

    def _at(self, square):
        return self._rows[7 - square[0] % 8 if square[0] < 8 else 8][square[1]]

    def _put(self, square, marker):
        self._rows[7 - square[0] % 8][square[1]] = marker

    def get_game_state(self):
        {{public member||self.asked = True}}
        return self._result()

    def _result(self):
        row, column = self._x
        if GOAL:
            return "X_WON"
        steps = [(1, 1), (-1, -1), (-1, 1){{trap declared too soon|, (1, -1)|}}]
        near = [(row + a, column + b) for a, b in steps]
        near = [(r, c) for r, c in near if 0 <= r < 8 and 0 <= c < 8]
        if {{o never wins|"." not in map(self._at, near)|False}}:
            return "O_WON"
        return "UNFINISHED"

    def move_x(self, *to):
        step = to[0] - self._x[0], to[1] - self._x[1]
        is_inside = min(to) >= {{x wraps round|0|-8}} and max(to) < 8
        is_on = {{x plays on|self._result() == "UNFINISHED"|True}}{{takes turns|| and self._turn == "X"}}
        if is_on and is_inside and step in X_STEPS and self._at(to) in {{x lands on o|"."|".O"}}:
            {{x leaves a trail|self._put(self._x, ".")|}}
            self._put(to, "X")
            self._x, self._turn = to, "O"
            return {{False for a move|True|False}}
        return False

    def move_o(self, *numbers):
        old, new = numbers[:2], numbers[2:]
        is_on = {{o plays on|self._result() == "UNFINISHED"|True}}{{takes turns|| and self._turn == "O"}}
        has_source = min(old) >= {{source wraps round|0|-8}}{{source past the edge| and max(old) < 8|}}
        has_target = min(new) >= 0{{o crashes past the edge| and max(new) < 8|}}
        if is_on and has_source and has_target:
            is_own = self._at(old) in "O{{source never checked||.X}}{{o moves the x||X}}"
            is_free = self._at(new) in {{o lands on o|"."|".O"}}
            if is_own and is_free and (new[0] - old[0], new[1] - old[1]) in O_STEPS:
                {{o leaves a trail|self._put(old, ".")|}}
                self._put(new, "O")
                self._turn = "X"
                {{trap test crashes||self._at((0, self._x[1] + 1))}}
                return {{None for a move|True|None}}
            {{refusal loses the piece||if is_own and not is_free: self._put(old, ".")}}
        return {{None for a refusal|False|None}}
"""

# A solution with a column-major grid of numbers, `__slots__`, and helpers that both moves share.
_HELPERS = """
class FBoard:
    __slots__ = ("__fox", "__result", "__mover"{{shared board|, "__grid"|}}{{public member||, "size"}})

    def __init__(self):
        {{shared board|self|FBoard}}.__grid = [[0] * 8 for _ in range(8)]
        for row, column in O_START:
            self.__grid[column][row] = 2
        self.__fox = row, column = X_START
        self.__grid[column][row] = 1
        self.__result = self.__mover = None
        {{public member||self.size = 8}}

    def get_game_state(self):
        return self.__result or "UNFINISHED"

    def within(self, square, low=0, high=7):
        return low <= min(square) and max(square) <= high

    def at(self, square):
        return self.__grid[square[1]][square[0]]

    def shift(self, old, new, marker, clears):
        self.__grid[new[1]][new[0]], self.__mover = marker, marker
        if clears:
            self.__grid[old[1]][old[0]] = 0

    def move_x(self, row, column):
        if {{x plays on|self.__result|False}}{{takes turns|| or self.__mover == 1}}:
            return {{None for a refusal|False|None}}
        old, new = self.__fox, (row, column)
        if not self.within(new{{x wraps round||, low=-8}}) or self.at(new) == 1{{x lands on o| or self.at(new)|}}:
            return {{None for a refusal|False|None}}
        if (row - old[0], column - old[1]) not in X_STEPS:
            {{refusal loses the piece||self.__fox = new}}
            return {{None for a refusal|False|None}}
        self.shift(old, new, 1, {{x leaves a trail|True|False}})
        self.__fox = new
        if GOAL:
            self.__result = "X_WON"
        return {{None for a move|True|None}}

    def move_o(self, *numbers):
        old, new = numbers[:2], numbers[2:]
        if {{o plays on|self.__result|False}}{{takes turns|| or self.__mover != 1}}:
            return False
        if not self.within(old{{source wraps round||, low=-8}}{{source past the edge||, high=99}}):
            return False
        if not self.within(new{{o crashes past the edge||, high=99}}):
            return False
        if self.at(new) in (1{{o lands on o|, 2|,}}):
            return False
        if self.at(old) not in (2,{{source never checked|| 0, 1,}}{{o moves the x|| 1,}}):
            return False
        if (new[0] - old[0], new[1] - old[1]) not in O_STEPS:
            return False
        self.shift(old, new, 2, {{o leaves a trail|True|False}})
        row, column = self.__fox
        near = [(row + a, column + b) for a in (-1, 1) for b in {{trap declared too soon|(-1, 1)|(1,)}}]
        near = [it for it in near if self.within(it{{trap test crashes||, high=8}})]
        if {{o never wins|all(list(map(self.at, near)))|False}}:
            self.__result = "O_WON"
        return {{False for a move|True|False}}
"""
STYLES = {"checks": _CHECKS, "conditions": _CONDITIONS, "helpers": _HELPERS}
EDITIONS = tuple(_EDITIONS)


def _own(game):
    """A solution template for an instructor's game, with the same places for bugs as the other
    templates."""
    (row, column), (first, *others), steps = game["x_start"], game["o_start"], game["o_steps"]
    squares = [(r, c) for r in range(8) for c in range(8) if (r + c + row + column) % 2 == 0]
    free = [it for it in squares if it not in [(row, column), *game["o_start"], *game["goal"]]]
    elsewhere = min(free, key=lambda it: abs(it[0] - row) + abs(it[1] - column))
    extra = [it for it in ((1, 1), (1, -1), (-1, 1), (-1, -1)) if it not in steps][:1]
    leap = tuple(2 * it for it in steps[0])
    parts = {
        "X_START": f"<<x starts elsewhere|{row, column}|{elsewhere}>>",
        "O_START": f"{others} + <<an o is missing|{[first]}|[]>>",
        "O_STEPS": f"({steps}<<o moves backwards|| + {extra}>><<o leaps|| + {[leap]}>>)",
        "GOAL": f"((row, column) in <<x never wins|{game['goal']}|[]>><<x wins too soon|| + {[elsewhere]}>>)",
    }
    return {name: it.replace("<<", "{{").replace(">>", "}}") for name, it in parts.items()}


def _add_rare_slips(style, slips):
    """The style's template, with those of `slips` that are in `RARE_RULES`."""
    x = "self._row", "self._column"
    row, column = x if style == "checks" else ("row", "column")
    unfinished = "None" if style == "helpers" else '"UNFINISHED"'
    changes = {
        "o leaps three columns": ("O_STEPS", "O_STEPS + [(-1, 3)]"),
        "o leaps three squares": ("O_STEPS", "O_STEPS + [(-3, -3)]"),
        "x leaps four columns": ("X_STEPS", "X_STEPS + [(1, -4)]"),
        "x leaps three squares": ("X_STEPS", "X_STEPS + [(-3, 3)]"),
        "trap missed on the edge": ('"O_WON"', f'{unfinished} if {column} == 7 else "O_WON"'),
        "trap missed in one row": ('"O_WON"', f'{unfinished} if {row} == 3 else "O_WON"'),
    }
    text = STYLES[style]
    for name in slips:
        if name in changes:
            text = text.replace(*changes[name])
    return text


def solution(style, edition, slips=()):
    """The source of an FBoard solution with these bugs. `edition` is the name of a built-in
    edition, or a game from `games`."""
    text = _add_rare_slips(style, slips).replace("X_STEPS", _X_STEPS)
    for name, value in (_EDITIONS[edition] if isinstance(edition, str) else _own(edition)).items():
        text = text.replace(name, value)
    places = re.compile(r"{{(.+?)\|(.*?)\|(.*?)}}")
    assert {place[1] for place in places.finditer(text)} == set(RULES)
    return places.sub(lambda place: place[3 if place[1] in slips else 2], text)


def mixes(seed, count):
    """Random test cases. Each is a style, an edition, and two to four bugs that break different
    rules."""
    rng = random.Random(seed)
    by_rule = {rule: [it for it in RULES if RULES[it] == rule] for rule in RULES.values()}
    while count:
        rules = rng.sample(sorted(by_rule), rng.randint(2, 4))
        mix = tuple(rng.choice(by_rule[rule]) for rule in rules)
        if not any(pair <= set(mix) for pair in _UNOBSERVABLE):
            count -= 1
            yield list(STYLES)[count % 3], EDITIONS[count % 2], mix


def rare_mixes(seed, count):
    """Each is a style, an edition, and a rare slip followed by a slip that could hide it."""
    rng = random.Random(seed)
    for _ in range(count):
        mix = rng.choice(list(RARE_RULES)), rng.choice(HIDING)
        yield rng.choice(list(STYLES)), rng.choice(EDITIONS), mix
