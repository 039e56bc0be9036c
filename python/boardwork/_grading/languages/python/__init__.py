"""Submissions in Python."""

from boardwork._grading.languages.language import Language, Testing
from boardwork._grading.languages.python import build, form, lines, sources, testing, writer

_TESTING = Testing(testing.ADVICE, testing.own, testing.extra)
PYTHON = Language(sources.KIND, sources.select, build.load, form, writer, lines.find, _TESTING)
