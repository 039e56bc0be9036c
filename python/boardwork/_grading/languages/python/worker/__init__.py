"""The worker for Python. It imports only the standard library, and pytest if it is to run tests."""

import sys

PRELOADED = set(sys.modules)
"""The modules that Python had imported before the worker began."""
