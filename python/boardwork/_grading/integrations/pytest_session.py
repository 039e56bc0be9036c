"""Implements `pytest --grade`: grades one submission, and presents each rule, and each test in the
files named on the command line, as a pytest item."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from boardwork._errors import Unusable, UsageError
from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.grade import collect_findings, preview
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import IMPORT
from boardwork._grading.model.findings import ExtraResult, Findings
from boardwork._grading.model.report import Fault, Report, list_lost_rules
from boardwork._grading.model.settings import Settings
from boardwork._grading.render import text
from boardwork._text import join_names, printable

_RULES = "boardwork"
"""The file part of a rule's pytest node id, as in `boardwork::x-moves`."""


class _File(pytest.File):
    """A parent node for our pytest items, because editors expect every item to belong to a file."""

    def collect(self) -> list[pytest.Item]:
        return []


class _Item(pytest.Item):
    """A pytest item that reports a result which is already known: that of a rule, or of a test that
    a worker has run."""

    def __init__(self, *, title: str, status: str, text: str, **others: Any) -> None:
        super().__init__(**others)
        self.title, self.status, self.text = title, status, text

    def runtest(self) -> None:
        if self.status == "skipped":
            pytest.skip("the test skips itself")
        if self.status != "passed":
            pytest.fail(self.text, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """Keeps pytest's short summary to one line. Where `CI` is set, it would repeat the text."""
        failure = super().repr_failure(excinfo, style)
        if crash := getattr(failure, "reprcrash", None):
            crash.message = crash.message.partition("\n")[0]
        return failure

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.title

    def is_selected_by(self, argument: str) -> bool:
        """Whether a path or node id on pytest's command line selects this item. Editors select a
        rule by the path of its parent file, so that form matches too."""
        file, _, name = argument.partition("::")
        is_here = file == self.nodeid.partition("::")[0] or self.path.is_relative_to(
            Path(file).resolve()
        )
        return is_here and (
            name in ("", self.name) or self.name.startswith((f"{name}::", f"{name}["))
        )


class Session:
    """A pytest plugin that collects one item for each rule and each test named on the command line.
    It imports no student code and no test file into pytest's process."""

    def __init__(self, read_settings: Callable[[Namespace], Settings]) -> None:
        self.read_settings = read_settings
        self.summary: list[str] = []
        self._causes: dict[str, str] = {}
        """For each rule that fails only by another rule's fault, that other rule, as node ids."""

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # These built-in plugins would write .pytest_cache into the submission's folder.
        for name in ("lfplugin", "nfplugin", "stepwiseplugin"):
            config.pluginmanager.set_blocked(name)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        config, path = session.config, Path(session.config.option.boardwork_path)
        arguments: list[str] = config.option.file_or_dir
        try:
            named = tuple(dict.fromkeys(_find_test_files(arguments, path)))
            settings = replace(self.read_settings(config.option), unscored_tests=named)
            is_a_listing = config.option.collectonly
            edition, findings = (preview if is_a_listing else collect_findings)(path, settings)
            if is_a_listing:
                findings += Findings(unscored={file: _list_tests(file) for file in named})
            report = findings.build_report(edition, str(path))
            rules = list(_make_rule_items(session, report, _find_anchor_file(path, findings)))
            tests = [
                item for file in named for item in _make_test_items(session, file, findings, report)
            ]
            session.items = list(_select_items([*rules, *tests], arguments))
        except (UsageError, Unusable) as error:
            raise pytest.UsageError(printable(str(error))) from None
        self.summary = [*text.headline(report), text.summary(report)]
        faulty = {fault.rule for fault in report.faults}
        self._causes = {
            f"{_RULES}::{result.rule}": f"{_RULES}::{rule}"
            for rule in faulty
            for result in list_lost_rules(report.rules, rule)
            if result.rule not in faulty
        }
        tests = [test for test in tests if test in session.items]
        if failed := sum(test.status == "failed" for test in tests):
            self.summary[-1] = (
                f"FAILED: {failed} of the {len(tests)} tests that were named. "
                f"The rules give {report.score} of {report.max_score} points."
            )
        if is_a_listing:
            self.summary = []
        config.hook.pytest_collectreport(
            report=pytest.CollectReport("", "passed", None, [*session.items])
        )
        for item in session.items:
            config.hook.pytest_itemcollected(item=item)
        config.hook.pytest_collection_modifyitems(
            session=session, config=config, items=session.items
        )
        session.testscollected = len(session.items)
        config.hook.pytest_collection_finish(session=session)
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Iterator[None]:
        """Leaves a rule out of the lists of failures if its cause is there. It still counts."""
        failed = terminalreporter.stats.get("failed", [])
        everything, shown = list(failed), {it.nodeid for it in failed}
        followers = [it for it in failed if self._causes.get(it.nodeid) in shown]
        failed[:] = (it for it in everything if it not in followers)
        yield
        failed[:] = everything
        if self.summary:
            terminalreporter.section("boardwork")
            names = [it.nodeid.partition("::")[2] for it in followers]
            rest = [f"The faults above also fail {join_names(names)}."] if names else []
            for line in (*self.summary[:-1], *rest, self.summary[-1]):
                terminalreporter.write_line(line)


def _find_test_files(arguments: list[str], submission: Path) -> Iterator[Path]:
    """The test files that pytest's command-line arguments name. A folder is expanded to the files
    in it that pytest would collect."""
    for name, _, selection in (argument.partition("::") for argument in arguments):
        path = Path(name).resolve()
        is_a_rule = selection and path.is_relative_to(submission.resolve()) and not _is_a_test(path)
        if is_a_rule or (selection and name == _RULES):
            continue
        if path.is_dir():
            yield from filter(_is_a_test, files.walk(path))
        elif path != submission.resolve():
            yield path


def _list_tests(file: Path) -> list[ExtraResult]:
    """The tests that a file seems to have, found without running it."""
    if not file.is_file():
        raise UsageError(f"there is no test file {file}")
    functions = PYTHON.list_functions(read_source(file, PYTHON.sources))
    names = (
        filter(None, (file.name, it.owner, it.name)) for it in functions if it.name[:4] == "test"
    )
    return [ExtraResult("::".join(parts), "skipped") for parts in names]


def _is_a_test(path: Path) -> bool:
    return path.match("test_*.py") or path.match("*_test.py")


def _find_anchor_file(path: Path, findings: Findings) -> Path:
    """The file that an editor lists the rules under."""
    return next(
        (path / name for name in findings.sources if (path / name).is_file()), path
    ).resolve()


def _make_rule_items(session: pytest.Session, report: Report, anchor: Path) -> Iterator[_Item]:
    parent = _File.from_parent(session, path=anchor, nodeid=_RULES)
    for result in report.rules:
        yield _Item.from_parent(
            parent,
            name=result.rule,
            title=f"{result.rule}: {result.description}",
            status=result.status if result.max_score else "passed",
            text=text.rule_text(report, result),
        )


def _make_test_items(
    session: pytest.Session, file: Path, findings: Findings, report: Report
) -> Iterator[_Item]:
    is_inside = file.is_relative_to(session.config.rootpath)
    shown = file.relative_to(session.config.rootpath) if is_inside else file
    parent = _File.from_parent(session, path=file, nodeid=shown.as_posix())
    not_run = Fault(IMPORT, f"{printable(file.name)} was not run, because the code did not load.")
    for result in findings.unscored.get(file, [ExtraResult(file.name, "failed", not_run)]):
        yield _Item.from_parent(
            parent,
            name=result.name.partition("::")[2] or result.name,
            title=result.name,
            status=result.status,
            text=text.fault_text(report, result.fault) if result.fault else "",
        )


def _select_items(items: list[_Item], arguments: list[str]) -> list[_Item]:
    """The items to run. If the arguments are only paths, all rules and tests run. If any is a node
    id, only the items that the arguments name run."""
    for argument in arguments:
        is_file = "::" in argument or Path(argument).is_file()
        if is_file and not any(item.is_selected_by(argument) for item in items):
            raise UsageError(f"found no rule or test for {argument}")
    if not any("::" in argument for argument in arguments):
        return items
    return [item for item in items if any(map(item.is_selected_by, arguments))]
