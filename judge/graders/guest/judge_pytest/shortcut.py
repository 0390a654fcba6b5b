"""Call a test directly if it needs nothing of pytest: no fixture, no mark and no conftest.py.

That takes half the time. It can only show that a test passes: any other end is left to a new run
through pytest, which alone says why a test fails.
"""

from __future__ import annotations

import ast
import inspect
import marshal
import os
import sys
import unittest
from importlib import import_module
from typing import Any

import pytest

_MAX_LENGTH = 2000


def shortcut_to(item: Any) -> str:
    """Return the text with which `passes_directly` finds the test, or "" if it needs pytest."""
    if not isinstance(item, pytest.Function) or inspect.iscoroutinefunction(item.function):
        return ""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    fixtures = set(item.fixturenames).difference(parameters)
    marks = list(item.iter_markers())
    if any(mark.name != "parametrize" or mark.kwargs.get("indirect") for mark in marks):
        return ""
    if isinstance(item.instance, unittest.TestCase):  # unittest itself calls setUpClass
        needs_pytest = any("setUpClass" not in name for name in fixtures - {"request"})
    else:
        needs_pytest = bool(fixtures or item.cls or _has_fixture_values(item))
    if needs_pytest:
        return ""
    call = (item.module.__name__, item.nodeid.partition("[")[0].split("::")[1:], parameters)
    try:
        marshal.dumps(call)  # it takes only the built-in types, and no subclass of them
        return repr(call) if len(repr(call)) < _MAX_LENGTH and ast.literal_eval(repr(call)) else ""
    except (ValueError, SyntaxError):
        return ""


def _has_fixture_values(item: Any) -> bool:
    """True if a parameter is not stated at the test, and so may be meant for a fixture."""
    stated: set[str] = set()
    for mark in item.iter_markers():
        names = mark.args[0] if mark.args else ()
        stated.update(map(str.strip, names.split(",") if isinstance(names, str) else names))
    return stated != set(item.fixturenames) or any(len(one.args) > 2 for one in item.iter_markers())


def passes_directly(path: str, shortcut: str) -> tuple[bool, float | None]:
    """Run the test in the file at `path`. Return whether it passed, and any score that it set."""
    module_name, names, parameters = ast.literal_eval(shortcut)
    for _ in module_name.split("."):
        path = os.path.dirname(path)
    if path not in sys.path:
        sys.path.insert(0, path)  # as pytest does
    try:
        test = getattr(import_module(module_name), names[0])
        if names[1:]:
            result = unittest.TestResult()
            unittest.TestSuite([test(names[1])]).run(result)
            has_passed = result.wasSuccessful() and result.testsRun == 1 and not result.skipped
            test = getattr(test, names[1])
        else:
            has_passed = test(**parameters) is None
        score = getattr(test, "__score__", None)
        return has_passed, None if score is None else float(score)
    except BaseException:
        return False, None
