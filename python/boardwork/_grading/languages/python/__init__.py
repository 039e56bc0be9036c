"""Part of the grader."""
