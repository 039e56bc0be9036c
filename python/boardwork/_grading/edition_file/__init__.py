"""Reads and writes an instructor's TOML edition file, and writes the handout for students."""
