"""Configure pytest once, and then list the tests of a file or run one of them.

Configuring takes many times longer than a test, and pytest has no public way to stop after it. So
this file uses a few of pytest's private names.
"""

from __future__ import annotations

import os
import unittest
import zlib
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Iterator

import pytest
from _pytest.config import ConftestImportFailure, _prepareconfig
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from .shortcut import shortcut_to

if TYPE_CHECKING:
    Position = tuple[int, int, int]
    """A test's index among those of its function, their number, and a digest of their names."""

_UNUSED_PLUGINS = (
    *("cacheprovider", "doctest", "faulthandler", "pastebin", "setuponly", "setupplan"),
    *("stepwise", "threadexception", "unraisableexception"),
)
_OPTIONS = (
    *("-c", os.devnull, "--noconftest", "--capture=no", "--color=no", "--tb=native"),
    "--assert=plain",  # `rewriting.py` has done that, once for all runs
    *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
)


class _SilentTerminal:
    """This takes the place of pytest's terminal, from which assertions get their style."""

    def __init__(self, terminal: Any) -> None:
        self._tw = terminal._tw


class PytestSession:
    """A pytest session for the tests below `root`, which need not exist yet. It is a plugin too."""

    def __init__(self, root: str) -> None:
        if int(pytest.__version__.partition(".")[0]) < 8:
            raise ImportError("this pytest is too old")
        self.root = root
        self.error: BaseException | None = None
        """The first exception that kept a test from passing."""
        self.score: float | None = None
        self._status, self._passed_phases = "missing", 0
        self._wanted: list[str] | None = None
        self._session: Any = None
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        config: Any = _prepareconfig(list(_OPTIONS), [self])
        plugins = config.pluginmanager
        config._rootpath = plugins._confcutdir = Path(root)
        object.__setattr__(config.invocation_params, "dir", Path(root))
        plugins._noconftest = False
        plugins._using_pyargs = True  # so that a conftest.py may still name `pytest_plugins`
        self._session = pytest.Session.from_config(config)
        config._do_configure()
        terminal = plugins.unregister(name="terminalreporter")
        plugins.register(_SilentTerminal(terminal), "terminalreporter")
        config.hook.pytest_sessionstart(session=self._session)

    def list_tests(self, file: str) -> list[dict[str, Any]]:
        try:
            items = self._collect(file)
            positions = _positions_of(items)
            return [{**_describe(item), "position": positions[item]} for item in items]
        except BaseException as error:
            self._note("error", error)
            return []

    def run_test(self, file: str, name: str, position: Position, *, stands_alone: bool) -> str:
        """Return the test's status: a value of `Status` in `judge.graders.unit_tests`.

        A file `stands_alone` if its folders hold nothing for pytest, such as a conftest.py.
        A parameter that the solution computes is part of the name, so that may differ from the
        listed one. The test is then found by its `position`.
        """
        self._wanted = _function_of(name).split("::")
        try:
            items = self._collect_alone(file) if stands_alone else self._collect(file)
            if item := _find(items, name, position):
                self._run(item)
        except (pytest.skip.Exception, unittest.SkipTest) as error:
            self._note("skipped", error)
        except BaseException as error:
            self._note("error", error)
        has_passed = self._status == "missing" and self._passed_phases >= 3
        return "passed" if has_passed else self._status

    def _collect(self, file: str) -> list[Any]:
        return list(self._session.perform_collect([os.path.join(self.root, file)]))

    def _collect_alone(self, file: str) -> list[Any]:
        """Collect the file without its folders, which would take a third of a short test's time."""
        session = self._session
        module = pytest.Module.from_parent(session, path=Path(self.root, file), nodeid=file)
        items: list[Any] = []
        for node in module.collect():
            items += [node] if isinstance(node, pytest.Item) else session.genitems(node)
        return items

    def _run(self, item: Any) -> None:
        # pytest's own text on a failure is slow to make, and is not used.
        item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
        function = item.function if hasattr(item, "function") else None
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        score = getattr(function, "__score__", None)
        self.score = None if score is None else float(score)

    def _note(self, status: str, error: BaseException | None) -> None:
        """Keep the first reason that the test did not pass."""
        wrappers = (pytest.Collector.CollectError, ConftestImportFailure)
        while isinstance(error, wrappers) and error.__context__:
            error = error.__context__
        if self._status == "missing":
            self._status, self.error = status, error

    def pytest_plugin_registered(self, plugin: object, manager: Any) -> None:
        """Tell a conftest.py that the session has started, as that was before it was loaded."""
        if self._session and isinstance(plugin, ModuleType) and "conftest" in plugin.__name__:
            others = manager.get_plugins() - {plugin}
            manager.subset_hook_caller("pytest_sessionstart", others)(session=self._session)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[object] | None:
        """Save the time that it takes to collect the file's other tests."""
        return [] if self._wanted and name not in self._wanted else None

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self._note("skipped", pytest.skip.Exception(str(report.longrepr[-1])))

    def pytest_exception_interact(self, node: object, call: Any) -> None:
        if not isinstance(node, pytest.Item):
            self._note("error", call.excinfo.value)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Iterator[None]:
        outcome: Any = yield
        report, error = outcome.get_result(), call.excinfo.value if call.excinfo else None
        if report.skipped:
            self._note("skipped", error)
        elif report.passed and not error:
            self._passed_phases += 1
        elif error is None or isinstance(error, (AssertionError, pytest.fail.Exception)):
            self._note("failed", error)
        else:
            self._note("error", error)


def _name_of(item: Any) -> str:
    return str(item.nodeid.partition("::")[2])


def _function_of(name: str) -> str:
    return name.partition("[")[0]


def _positions_of(items: list[Any]) -> dict[Any, Position]:
    functions: dict[str, list[Any]] = {}
    for item in items:
        functions.setdefault(_function_of(_name_of(item)), []).append(item)
    positions = {}
    for variants in functions.values():
        digest = zlib.crc32(ascii(sorted(map(_name_of, variants))).encode())
        for index, item in enumerate(variants):
            positions[item] = (index, len(variants), digest)
    return positions


def _find(items: list[Any], name: str, listed: Position) -> Any:
    """Find a test by its name, or by its index if its function has as many under other names."""
    variants = [item for item in items if _function_of(_name_of(item)) == _function_of(name)]
    index, count, digest = listed
    if len(variants) == count and _positions_of(variants)[variants[index]][2] != digest:
        return variants[index]
    return next((item for item in variants if _name_of(item) == name), None)


def _describe(item: Any) -> dict[str, Any]:
    """Return what the test's decorators state, under the names that Gradescope gives them."""
    function = getattr(item, "function", None)
    owners = (function, getattr(item, "cls", None))
    is_marked = bool(evaluate_skip_marks(item) or evaluate_xfail_marks(item))
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    if isinstance(getattr(item, "instance", None), unittest.TestCase):
        is_marked = is_marked or any(getattr(one, mark, None) for one in owners for mark in marks)
    weight = getattr(function, "__weight__", None)
    visibility = getattr(function, "__visibility__", None)
    return {
        "name": _name_of(item),
        "weight": None if weight is None else float(weight),
        "visibility": None if visibility is None else str(visibility),
        "failure_text": _failure_text(getattr(function, "__hide_errors__", None)),
        "shortcut": shortcut_to(item),
        "is_skipped": is_marked,
        "is_leaderboard": hasattr(function, "__leaderboard_column__"),
    }


def _failure_text(stated: object) -> str:
    return str(stated) if stated else ""
