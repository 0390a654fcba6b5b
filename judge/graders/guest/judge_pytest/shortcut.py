"""Call a test directly if pytest would do no more than that, with any solution.

That takes half the time. It can only show that a test passes: any other end is left to a new run
through pytest, which alone says why a test fails.

The tests are listed with the reference solver, so nothing that was computed then may be kept. The
source must state the test and its parameters outright. What a solution can still change, such as
the names that a star imports, is checked again in each run.
"""

from __future__ import annotations

import ast
import functools
import inspect
import logging
import marshal
import os
import sys
import unittest
import warnings
from importlib import import_module
from typing import Any

import pytest
from _pytest.fixtures import getfixturemarker

from . import gradescope

_MAX_LENGTH = 2000
_CALLED_BY_UNITTEST = ("setUp", "tearDown", "setUpClass", "tearDownClass")
_READ_BY_PYTEST = ("setup", "teardown", "setUp", "tearDown", "pytestmark", "pytest_", "__test__")
"""The beginnings of the names that pytest looks for in a module or a class."""


def shortcut_to(item: Any) -> str:
    """Return the text with which `passes_directly` finds the test, or "" if it needs pytest."""
    if not isinstance(item, pytest.Function):
        return ""
    names = item.nodeid.partition("[")[0].split("::")[1:]
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    shape = _shape_of(item.module, names)
    if not shape or shape not in _stated_shapes(item.module, names):
        return ""
    fixtures = set(item.fixturenames).difference(parameters)
    if item.cls:  # unittest itself calls setUpClass
        fixtures = {name for name in fixtures - {"request"} if "setUpClass" not in name}
    if fixtures:
        return ""
    call = (item.module.__name__, names, parameters, shape)
    try:
        text = repr(call)
        literal = ast.literal_eval(text) if len(text) < _MAX_LENGTH else None
        is_exact = literal == call
    except (ValueError, SyntaxError):
        return ""
    # To parse the text again would be a tenth of a short test's time. Every Python reads version 2.
    return marshal.dumps(literal, 2).hex() if is_exact else ""


def _shape_of(module: Any, names: list[str]) -> tuple[int, int] | None:
    """Return a test's first line and its number of marks, or None if pytest has more to do."""
    owners = [module]
    test: Any = getattr(module, names[0], None)
    if len(names) == 2 and isinstance(test, type) and issubclass(test, unittest.TestCase):
        owners += (base for base in test.__mro__ if base not in unittest.TestCase.__mro__)
        test = getattr(test, names[1], None)
    if not inspect.isfunction(test) or any(map(_concerns_pytest, owners)):
        return None
    function = inspect.unwrap(test)
    if function.__globals__ is not vars(module) or inspect.isgeneratorfunction(function):
        return None
    return function.__code__.co_firstlineno, len(getattr(test, "pytestmark", ()))


def _concerns_pytest(owner: object) -> bool:
    """True if the module or class has a mark, a hook, or anything to run around its tests."""
    harmless = _CALLED_BY_UNITTEST if isinstance(owner, type) else ()
    for name, value in vars(owner).items():
        if name.startswith(_READ_BY_PYTEST) and name not in harmless:
            return True
        if getattr(getfixturemarker(value), "autouse", False):
            return True
    return False


def _stated_shapes(module: Any, names: list[str]) -> list[tuple[int, int]]:
    """Return the shape of each plain `def` of the test: not in a loop, and plainly decorated."""
    body = _statements_in(module.__file__)
    if len(names) == 2:
        classes = [one for one in body if isinstance(one, ast.ClassDef) and one.name == names[0]]
        body = [node for one in classes if not one.decorator_list for node in one.body]
    shapes = []
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name == names[-1]:
            marks = [one for one in node.decorator_list if not _is_gradescopes(one, module)]
            if not marks or (len(names) == 1 and all(map(_states_parameters, marks))):
                line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
                shapes.append((line, len(marks)))
    return shapes


@functools.lru_cache(maxsize=1)
def _statements_in(path: str) -> list[ast.stmt]:
    with open(path, "rb") as file:
        return ast.parse(file.read()).body


def _is_gradescopes(decorator: ast.expr, module: Any) -> bool:
    if not (isinstance(decorator, ast.Call) and isinstance(decorator.func, ast.Name)):
        return False
    function = vars(module).get(decorator.func.id)
    return getattr(function, "__module__", None) == gradescope.__name__


def _states_parameters(decorator: ast.expr) -> bool:
    """True for `parametrize` with literals. A set is none, as its text does not keep its order."""
    if not (isinstance(decorator, ast.Call) and isinstance(decorator.func, ast.Attribute)):
        return False
    if decorator.func.attr != "parametrize" or len(decorator.args) != 2:
        return False
    values = [*decorator.args, *(keyword.value for keyword in decorator.keywords)]
    kinds = (ast.Constant, ast.Tuple, ast.List, ast.Dict, ast.UnaryOp, ast.USub, ast.Load)
    is_literal = all(isinstance(node, kinds) for value in values for node in ast.walk(value))
    return is_literal and all(keyword.arg == "ids" for keyword in decorator.keywords)


def passes_directly(path: str, shortcut: str) -> tuple[bool, float | None]:
    """Run the test in the file at `path`. Return whether it passed, and any score that it set."""
    module_name, names, parameters, shape = marshal.loads(bytes.fromhex(shortcut))
    for _ in module_name.split("."):
        path = os.path.dirname(path)
    if path not in sys.path:
        sys.path.insert(0, path)  # as pytest does
    try:
        module = import_module(module_name)
        if _shape_of(module, names) != shape:
            return False, None
        for category in (DeprecationWarning, PendingDeprecationWarning):
            warnings.filterwarnings("always", category=category)  # as pytest does
        logged = _note_logging()
        test = getattr(module, names[0])
        if names[1:]:
            has_passed = _passes_in_unittest(test(names[1]))
            test = getattr(test, names[1])
        else:
            has_passed = test(**parameters) is None
        score = getattr(test, "__score__", None)
        return has_passed and not logged, None if score is None else float(score)
    except BaseException:
        return False, None


def _note_logging() -> list[object]:
    """Return a list that fills if anything is logged. pytest captures that, and may fail on it."""
    logged: list[object] = []
    make = logging.getLogRecordFactory()

    def make_and_note(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        logged.append(arguments)
        return make(*arguments, **keywords)

    logging.setLogRecordFactory(make_and_note)
    return logged


def _passes_in_unittest(test: unittest.TestCase) -> bool:
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    is_excused = bool(result.skipped or result.expectedFailures)
    return result.wasSuccessful() and result.testsRun == 1 and not is_excused
