"""boardwork's FBoard, under the file name that the assignment gives it."""

from boardwork import FBoard, _stand_in

__all__ = ["FBoard"]

_stand_in.check(__file__)
