"""Submissions in Java."""

from boardwork._grading.hints import java as lines
from boardwork._grading.languages.java import build, form, sources
from boardwork._grading.languages.java import script as writer
from boardwork._grading.languages.language import Language, Testing
from boardwork._grading.suites import java as testing
from boardwork._grading.suites import junit

_JDK = "openjdk-[0-9]+-jdk-headless"
_TESTING = Testing(testing.ADVICE, testing.own, packages=junit.PACKAGES)
JAVA = Language(
    sources.KIND, sources.select, build.load, form, writer, lines.find, _TESTING, (_JDK,)
)
