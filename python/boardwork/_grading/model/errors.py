"""The ways in which a grade ends early."""


class UsageError(ValueError):
    """Grading cannot be done, and the student is not at fault."""


class Unusable(Exception):
    """What was handed in cannot be run, for the reason in the message. It earns no points."""


class TooMuch(Unusable):
    """There is too much for one submission, or several things that could be it."""


class Cancelled(Exception):
    """The user has asked to stop."""
