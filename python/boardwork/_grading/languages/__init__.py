"""The languages that a submission may be written in."""

from boardwork._grading.languages.java import JAVA
from boardwork._grading.languages.python import PYTHON

# A file with none of their suffixes is taken to be in the first.
LANGUAGES = (PYTHON, JAVA)
