"""Submissions in Java."""

from boardwork._grading.languages.java import build, form, junit, lines, sources, testing, writer
from boardwork._grading.languages.language import Language, Testing

_JDK = "openjdk-[0-9]+-jdk-headless"
_TESTING = Testing(testing.ADVICE, testing.own, packages=junit.PACKAGES)
JAVA = Language(
    sources.KIND, sources.select, build.load, form, writer, lines.find, _TESTING, (_JDK,)
)
