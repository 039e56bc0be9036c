"""Stored pickles name this module, so it has to keep these names."""

from boardwork._grading.model.report import Fault, Report, RuleResult

__all__ = ["Fault", "Report", "RuleResult"]
