from boardwork import FBoard

__all__ = ["FBoard"]
