"""Submissions in Python."""

from boardwork._grading.languages.language import Language
from boardwork._grading.languages.python import build, form, lines, sources, writer

PYTHON = Language(sources.KIND, sources.select, build.load, form, writer, lines.find)
