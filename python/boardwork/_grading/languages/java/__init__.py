"""Submissions in Java."""

from boardwork._grading.languages.java import build, form, junit, lines, sources, testing, writer
from boardwork._grading.languages.language import Language, Testing, Tool

_JDK = Tool("javac -version", "default-jdk-headless")
_TESTING = Testing(testing.ADVICE, testing.own, tools=junit.TOOLS)
JAVA = Language(
    sources.KIND, sources.select, build.load, form, writer, lines.find, _TESTING, (_JDK,)
)
