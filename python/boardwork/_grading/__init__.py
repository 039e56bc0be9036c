"""The grader. A grade flows one way: find, run, judge, render."""
