"""How a number of points is rounded and written. Every output uses these functions."""

from decimal import ROUND_HALF_UP, Decimal

MOST_POINTS = 1_000_000


def round_points(points: float) -> float:
    """Rounds to two decimals, with halves up. A whole number becomes an `int`, so that `str`, CSV
    and JSON all write 50 and 47.5, and never 50.0 or 47.499999."""
    rounded = Decimal(f"{points:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return int(rounded) if rounded % 1 == 0 else float(rounded)


def describe_points(points: float) -> str:
    """Such as "1 point" or "2.5 points"."""
    return f"{round_points(points)} {'point' if abs(points) == 1 else 'points'}"
