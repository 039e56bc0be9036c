"""Finds the lines behind a fault."""
