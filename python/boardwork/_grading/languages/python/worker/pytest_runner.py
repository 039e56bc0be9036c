"""Runs one test file with pytest inside a worker. `suites/runner.py` describes the messages."""

import copy
import os
import pdb  # noqa: F401 (pytest would import it later, when a student's `code.py` is in the way)
import sys
import unittest
import zlib
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import pytest

from . import calling, loading, seeding, surroundings, watching

Send = Callable[[dict[str, object]], None]

_UNUSED = (
    "cacheprovider stepwise doctest junitxml pastebin faulthandler unraisableexception "
    "threadexception setuponly setupplan"
)
_OPTIONS = ("-s", "-qq", "--tb=native", *(f"-pno:{plugin}" for plugin in _UNUSED.split()))
_SKIPS = (unittest.SkipTest, pytest.skip.Exception, pytest.xfail.Exception)
_skip_tests: list[BaseException] = []
"""Each `SkipTest` of the current test. unittest gives pytest only its message, and not the line
that raised it."""


def _init_skip_test(skip: BaseException, *arguments: object) -> None:
    Exception.__init__(skip, *arguments)
    _skip_tests.append(skip)


def _make_key(name: str) -> str:
    return f"{zlib.crc32(name.encode(errors='replace')):x}"


class PytestRunner:
    def __init__(
        self, units: list[str], instructors: str | None, send: Send, receive: Callable[[], Any]
    ) -> None:
        """`instructors` is the folder of the instructor's files, unless the tests are the
        student's."""

        def ask(call: tuple[int, ...]) -> Any:
            send({"ask": call})
            return receive()["calls"]

        self._units, self._instructors, self._send = units, instructors, send
        self._is_own = instructors is None
        self._oracle = seeding.Oracle(ask)
        self._reset_random = surroundings.make_random_repeatable()
        self._main = pytest.main
        for name in [variable for variable in os.environ if variable.startswith("PYTEST_")]:
            del os.environ[name]
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        unittest.SkipTest.__init__ = _init_skip_test  # type: ignore[method-assign]
        # Many test files end with `unittest.main()` or `pytest.main()`. Make those do nothing.
        for runner in (unittest, pytest):
            vars(runner)["main"] = lambda *_, **__: None

    def run(
        self,
        caller: calling.Caller,
        unit: int,
        mode: str,
        skip: list[str],
        fault: int,
        is_fault_in_getter: bool,
    ) -> None:
        importer, path, folder = caller.importer, sys.path[:], os.getcwd()
        seeder = seeding.Seeder(self._oracle, caller, mode, fault, is_fault_in_getter)
        importer.on_import = lambda _: None
        self._reset_random()
        surroundings.silence()
        caller.load()
        if mode != "plain":
            importer.on_import = seeder.wrap_classes
            vars(copy).update(seeder.make_copy_functions())
            for module in caller.modules:
                seeder.wrap_classes(module)
        alias_modules = _install_alias_modules(caller)
        file = os.path.join(importer.root, self._units[unit])
        sys.path.insert(0, os.path.dirname(file))
        recorder = _Recorder(
            file, set(skip), importer, self._send, self._reset_random, self._instructors
        )
        if self._instructors:
            _enter_instructors_folder(os.path.dirname(file), caller)
            watching.Watcher(importer.root, self._instructors, self._send).start()
        status = self._main([*self._build_options(file, importer.root, fault), file], [recorder])
        if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
            recorder.fail_to_run()
        for name, module in list(sys.modules.items()):
            if name in alias_modules or str(
                getattr(module, "__dict__", {}).get("__file__")
            ).startswith(importer.root):
                del sys.modules[name]
        sys.path[:] = path
        os.chdir(folder)
        self._send({"done": sorted(map(int, seeder.faults_reached))})

    def _build_options(self, file: str, root: str, fault: int) -> list[str]:
        """pytest's command-line options. The instructor's tests use pytest's importer, which
        explains a failed `assert`. The student's tests use our importer, which continues after a
        failing top-level statement."""
        top = root if self._is_own else os.path.dirname(file)
        options = [*_OPTIONS, "-c", os.devnull, f"--rootdir={top}", f"--confcutdir={top}"]
        options.append("--assert=plain" if self._is_own else "--assert=rewrite")
        # A file such as `test.v2.py` has no valid module name.
        if os.path.basename(file).count(".") > 1:
            options.append("--import-mode=importlib")
        return options if fault < 0 else [*options, "-x"]


def _enter_instructors_folder(folder: str, caller: calling.Caller) -> None:
    """Also unloads a student's helper that has the name of an instructor's file, such as
    `helpers.py`."""
    os.chdir(folder)
    graded = {name for name, _ in caller.entries}
    for name in caller.importer.modules.keys() - graded:
        if os.path.exists(f"{name}.py"):
            del sys.modules[name]


def _install_alias_modules(caller: calling.Caller) -> list[str]:
    """Lets tests import the student's classes from `boardwork`, and from a module with a prescribed
    class or file name even if the student has no such file. Returns the names of the modules that
    it adds to `sys.modules`."""
    classes = dict(caller.classes)
    aliases = caller.aliases.classes | caller.aliases.edition_classes
    meant = {wanted: own for wanted, own in aliases.items() if own in classes}
    for wanted, name in meant.items():
        classes[wanted] = classes[name]
        vars(sys.modules[classes[name].__module__]).setdefault(wanted, classes[name])
    for name, methods in caller.aliases.edition_methods.items():
        cls = classes.get(name)
        calling.add_methods(cls, {m: own for m, own in methods.items() if not hasattr(cls, m)})
    modules = {"boardwork", caller.aliases.module, *meant}
    names = [name for name in modules if name not in sys.modules]
    for name in names:
        sys.modules[name] = module = ModuleType(name)
        vars(module).update(classes)
    return names


class _Recorder:
    """A pytest plugin that sends the start and the result of each test to the parent."""

    def __init__(
        self,
        file: str,
        skip: set[str],
        importer: loading.Importer,
        send: Send,
        reset_random: Callable[[], None],
        instructors: str | None,
    ) -> None:
        self._instructors = instructors
        self._file, self._skip, self._importer = file, skip, importer
        self._send, self._reset_random = send, reset_random
        self._known_errors, importer.errors = importer.errors, []
        self._is_a_script = False
        self._end: dict[str, object] = {}

    def _name_test(self, node: str) -> str:
        return "".join([os.path.basename(self._file), *node.partition("::")[1:]])

    def _begin(self, name: str) -> None:
        self._send({"begin": name, "key": _make_key(name)})

    def fail_to_run(self) -> None:
        """Reports the whole file as one failed test when pytest cannot start, as after a syntax
        error in `conftest.py`."""
        self._begin(self._name_test(""))
        self._send({"end": "failed", "error": {"type": "an error in setting pytest up"}})

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self._is_a_script = not items and self._importer.has_an_assert(self._file)
        items[:] = [
            item for item in items if _make_key(self._name_test(item.nodeid)) not in self._skip
        ]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._end["end"] = report.outcome

    def pytest_collection_finish(self) -> None:
        """Reports a test file's top-level code as one test, if that code fails, or if the file has
        asserts but no test functions."""
        if self._is_a_script:
            self._importer.run_as_main(self._file)
        errors = [error for error in self._importer.errors if error not in self._known_errors]
        if errors:
            self._end = {"end": "failed", "error": errors[0]}
        if self._end or self._is_a_script:
            self._begin(self._name_test(""))
            self._send({"end": "passed"} | self._end)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._reset_random()
        self._end = {"end": "passed"}
        self._begin(self._name_test(nodeid))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Iterator[None]:
        raised = call.excinfo
        yield  # This replaces a `SkipTest`, and adds the outcome of a `TestCase`.
        raised = raised or call.excinfo
        if self._instructors and raised and isinstance(raised.value, _SKIPS):
            self._refuse_false_skip([raised.value, *_skip_tests], self._instructors)
        _skip_tests.clear()

    def _refuse_false_skip(self, skips: list[BaseException], instructors: str) -> None:
        """In the instructor's tests, a skip that the student's code raises is a failure, and an
        empty list of cases is an error."""
        for skip in skips:
            described = loading.describe(skip, self._importer.root)
            file = str(described["file"])
            is_the_students = file and not file.startswith(instructors)
            if is_the_students or "empty parameter set" in str(described["message"]):
                self._end = {"end": "failed", "error": described}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed or (report.skipped and self._end["end"] == "passed"):
            self._end["end"] = report.outcome

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo:
            error = call.excinfo.value
            # pytest wraps an error from importing a file in a CollectError.
            cause = error.__cause__ if isinstance(error, pytest.Collector.CollectError) else None
            self._end.setdefault("error", loading.describe(cause or error, self._importer.root))

    def pytest_runtest_logfinish(self) -> None:
        self._send(self._end)
