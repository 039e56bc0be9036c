"""The grader. A grade flows one way: find, run, judge, report."""

from boardwork._grading.grade import grade
from boardwork._grading.model.report import Fault, Report, RuleResult

__all__ = ["Fault", "Report", "RuleResult", "grade"]
