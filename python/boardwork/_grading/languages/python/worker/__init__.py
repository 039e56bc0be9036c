"""The program that runs a Python submission. It holds no rules, and never imports boardwork."""
