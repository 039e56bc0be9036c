"""The file that holds an instructor's own edition, and what is written from it."""
