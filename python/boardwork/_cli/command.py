"""What `boardwork` needs to know of each of its commands."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NamedTuple


class Command(NamedTuple):
    name: str
    summary: str
    declare: Callable[[ArgumentParser], None]
    """Adds its options."""
    run: Callable[[Namespace], int]
    """Returns the exit status."""
