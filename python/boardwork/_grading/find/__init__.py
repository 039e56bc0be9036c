"""From a path to the decoded sources of one submission, or to the students of a class."""
