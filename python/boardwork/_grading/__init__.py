"""The grader. A grade flows one way: find, run, judge, report."""

from boardwork._grading.grader import grade
from boardwork._grading.report import Fault, Report, RuleResult

__all__ = ["Fault", "Report", "RuleResult", "grade"]
