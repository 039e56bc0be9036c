"""boardwork's FBoard, under the file name that the assignment gives it."""

import os

from boardwork import FBoard

__all__ = ["FBoard"]


def _refuse_to_stand_in() -> None:
    """Keep a student's tests from passing against this class instead of their own."""
    try:
        names = [name for name in os.listdir() if name.lower() == "fboard.py"]
    except OSError:  # A folder that is gone or unreadable holds nobody's work.
        return
    for name in names:
        if os.path.isfile(name) and not os.path.samefile(name, __file__):
            rename = "" if name == "FBoard.py" else "rename it FBoard.py, then "
            raise ImportError(
                f"'import FBoard' found boardwork's reference solution, {__file__}, "
                f"but the working directory has its own: {os.path.abspath(name)}\n"
                f"To use that one, {rename}run 'python -m pytest' instead of 'pytest', or put "
                "its folder on PYTHONPATH. To use the reference, write "
                "'from boardwork import FBoard'."
            )


_refuse_to_stand_in()
