"""The exceptions that end a grade early."""

import errno
import sys

_SHORTAGES = ("ENOSPC", "EDQUOT", "EFBIG", "EMFILE", "ENFILE", "ENOMEM", "EAGAIN", "EROFS", "EIO")


class UsageError(ValueError):
    """Grading cannot be done, and the student is not at fault."""


class WrongType(UsageError, TypeError):
    """An argument of `grade` has the wrong type. It is a ValueError too, as any wrong setting
    is."""


class NotGraded(UsageError):
    """The grader or its machine has failed, so there is no score."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"not graded: {self.cause}"


class Unusable(Exception):
    """The submission cannot be run, for the reason in the message, and so earns no points."""


class Unreadable(Unusable):
    """The grader cannot tell what was handed in, which may be correct. Every rule stays untried."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy
        """Advice on how to make the submission readable, such as "unpack it"."""


class TooMuch(Unreadable):
    """A submission exceeds a limit on its size or its number of files."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "hand in only the source code")


class Untried(Exception):
    """Some tests cannot be run, and the student is not at fault. The message says what to do."""


class Cancelled(Exception):
    """The user has asked to stop."""


def is_the_machines_fault(error: BaseException) -> bool:
    """Whether an error is a failure of the grading machine, such as a full disk or no memory, even
    if the error names a student's file."""
    return isinstance(error, OSError) and errno.errorcode.get(error.errno or 0) in _SHORTAGES


def is_a_closed_pipe(error: BaseException) -> bool:
    """Whether a write failed because its reader has gone, as `| head` does. Windows reports that as
    an invalid argument, with no file name."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)
