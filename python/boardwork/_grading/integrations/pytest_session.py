"""Turns a pytest session into a view of one report."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from boardwork._grading.grade import grade_one
from boardwork._grading.model.errors import UsageError
from boardwork._grading.model.report import Report, RuleResult
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.text import printable
from boardwork._grading.render import text


class _RuleItem(pytest.Item):
    def __init__(self, *, report: Report, result: RuleResult, **others: Any) -> None:
        super().__init__(**others)
        self.result, self.text = result, text.rule_text(report, result)

    def runtest(self) -> None:
        if self.result.status != "passed" and self.result.max_score:
            pytest.fail(self.text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.name}: {self.result.description}"


class Session:
    """A plugin that collects one item for each rule, and nothing else."""

    def __init__(self, read_settings: Callable[[Namespace], Settings]) -> None:
        self.read_settings = read_settings
        self.report: Report | None = None

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # These would write .pytest_cache into the submission's folder.
        for name in ("lfplugin", "nfplugin", "stepwiseplugin"):
            config.pluginmanager.set_blocked(name)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        config, path = session.config, Path(session.config.option.boardwork_path)
        try:
            self.report = report = grade_one(path, self.read_settings(config.option))
        except UsageError as error:
            raise pytest.UsageError(printable(str(error))) from None
        session.items = [
            _RuleItem.from_parent(
                session, name=it.rule, nodeid=f"boardwork::{it.rule}", report=report, result=it
            )
            for it in report.rules
        ]
        for item in session.items:
            config.hook.pytest_itemcollected(item=item)
        config.hook.pytest_collection_modifyitems(
            session=session, config=config, items=session.items
        )
        session.testscollected = len(session.items)
        config.hook.pytest_collection_finish(session=session)
        return True

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.report:
            terminalreporter.section("boardwork")
            for line in [*text.headline(self.report), text.summary(self.report)]:
                terminalreporter.write_line(line)
