"""Adds `--grade` to pytest. Every pytest run imports this module, so the grader is imported only if
that option is given."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("boardwork").addoption(
        "--grade",
        dest="boardwork_path",
        metavar="PATH",
        help="grade a submission with boardwork, one test for each rule, instead of running "
        "tests; `boardwork grade --help` lists the settings that go with it",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    if early_config.known_args_namespace.boardwork_path is not None:
        from boardwork._cli import options
        from boardwork._grading.integrations.pytest_session import Session

        early_config.known_args_namespace.noconftest = True
        # Add the grading flags only under `--grade`, so that they never clash with a project's own
        # options.
        for flag, details in options.FLAGS.items():
            parser.getgroup("boardwork").addoption(flag, **details)
        early_config.pluginmanager.register(Session(options.read_settings))
