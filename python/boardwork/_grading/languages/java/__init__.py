"""Submissions in Java."""

from boardwork._grading.languages.java import build, form, sources, writer
from boardwork._grading.languages.language import Language, Tool

_JDK = Tool("javac -version", "default-jdk-headless")
JAVA = Language(sources.KIND, sources.select, build.load, form, writer, (_JDK,))
