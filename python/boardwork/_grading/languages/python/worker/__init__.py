"""The programs that run a submission. They hold no rules, and never import boardwork."""
