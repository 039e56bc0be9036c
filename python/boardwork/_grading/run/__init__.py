"""Starts the workers that run a submission, and exchanges messages with them."""
