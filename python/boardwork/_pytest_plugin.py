"""Adds `--grade` to pytest. Every pytest run imports this, so all else waits for that option."""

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
        from boardwork._grading.integrations import pytest_session

        pytest_session.take_over(early_config, parser)
