"""Finds and decodes the source files of one submission, and finds the students in a class."""
