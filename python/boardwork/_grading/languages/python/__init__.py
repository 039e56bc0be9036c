"""Submissions in Python."""

from boardwork._grading.hints import python as lines
from boardwork._grading.languages.language import Language, Testing
from boardwork._grading.languages.python import build, form, sources
from boardwork._grading.languages.python import script as writer
from boardwork._grading.suites import python as testing

_TESTING = Testing(testing.ADVICE, testing.own, testing.extra)
PYTHON = Language(sources.KIND, sources.select, build.load, form, writer, lines.find, _TESTING)
