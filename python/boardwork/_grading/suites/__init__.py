"""Runs and grades test suites."""
