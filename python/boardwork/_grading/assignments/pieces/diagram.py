"""Draws the squares that a piece should accept beside those that it does."""

Square = tuple[int, int]


def draw(piece: Square, expected: list[Square], actual: list[Square]) -> str:
    """Two boards side by side, with a margin if the piece reaches off the board."""
    outside = any(not 0 <= number < 8 for square in actual for number in square)
    span = range(-2, 10) if outside else range(8)
    width = 3 if outside else 2

    def board(title: str, squares: list[Square]) -> list[str]:
        def mark(square: Square) -> str:
            empty = "." if all(0 <= number < 8 for number in square) else " "
            return "@" if square == piece else "*" if square in squares else empty

        rows = [[str(row), *(mark((row, column)) for column in span)] for row in reversed(span)]
        rows.append(["", *map(str, span)])
        return [
            f"{'':{2 * width - 1}}{title}",
            *("".join(it.rjust(width) for it in row) for row in rows),
        ]

    pairs = zip(board("expected", expected), board("actual", actual), strict=True)
    lines = [f"{left:{width * (len(span) + 1) + 4}}{right}".rstrip()[1:] for left, right in pairs]
    return "\n".join([*lines, "@ is the piece, and * a square where the answer is true"])
