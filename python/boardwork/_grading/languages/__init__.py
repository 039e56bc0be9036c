"""The languages that a submission may be written in."""

from boardwork._grading.languages.java import JAVA
from boardwork._grading.languages.python import PYTHON

# A file with an unknown suffix is taken to be in the first language of this list.
LANGUAGES = (PYTHON, JAVA)
