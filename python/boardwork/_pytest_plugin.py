"""Adds `--grade` to pytest. Every pytest run imports this module, so the option and the grader are
added only if the command line has that option, and the project has none of the same name."""

import ast
import contextlib
from collections.abc import Iterator
from pathlib import Path

import pytest

_FLAG = "--grade"


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    flags = {argument.partition("=")[0] for argument in args}
    if flags.isdisjoint({_FLAG, "-h", "--help"}) or _is_taken(early_config, parser, args):
        return
    group = parser.getgroup("boardwork")
    group.addoption(
        _FLAG,
        dest="boardwork_path",
        metavar="PATH",
        help="grade a submission with boardwork, one test for each rule, instead of running "
        "tests; `boardwork grade --help` lists the settings that go with it",
    )
    if _FLAG in flags:
        from boardwork._cli import options
        from boardwork._grading.integrations.pytest_session import Session

        early_config.known_args_namespace.noconftest = True
        for flag, details in options.FLAGS.items():
            group.addoption(flag, **details)
        early_config.pluginmanager.register(Session(options.read_settings))


def _is_taken(config: pytest.Config, parser: pytest.Parser, args: list[str]) -> bool:
    """Whether another plugin or a `conftest.py` has the option. Such a file may be a student's, so
    it is only parsed."""
    if _FLAG not in parser.parse_known_and_unknown_args([_FLAG, "1"])[1]:
        return True
    for file in _list_conftests(config, args):
        with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(file.read_bytes())):
                is_option = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(
                    "addoption"
                )
                if is_option and repr(_FLAG) in map(ast.unparse, getattr(node, "args", ())):
                    return True
    return False


def _list_conftests(config: pytest.Config, args: list[str]) -> Iterator[Path]:
    """The places in which pytest looks for a `conftest.py` before it reads the command line."""
    named = [config.invocation_params.dir / argument.partition("::")[0] for argument in args]
    usual = [config.rootpath / path for path in config.getini("testpaths")]
    for path in (config.invocation_params.dir, *named, *usual):
        with contextlib.suppress(OSError, ValueError):
            yield from (folder / "conftest.py" for folder in (path, *path.parents))
            yield from path.glob("test*/conftest.py")
