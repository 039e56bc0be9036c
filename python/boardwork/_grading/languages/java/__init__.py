"""Submissions in Java."""

from boardwork._grading.languages.java import build, form, lines, sources, writer
from boardwork._grading.languages.language import Language, Tool

_JDK = Tool("javac -version", "default-jdk-headless")
JAVA = Language(sources.KIND, sources.select, build.load, form, writer, lines.find, (_JDK,))
