"""Supply the names of the package `gradescope_utils`, which Gradescope's test files import.

The decorators set the attributes that the package's own do. The package itself would not serve:
it looks for the student's files in /autograder/submission, and another Python may lack it.
"""

from __future__ import annotations

import functools
import os
import sys
from types import ModuleType
from typing import Any, Callable, Iterable

Decorator = Callable[[Any], Any]
_PACKAGE = "gradescope_utils.autograder_utils"


def _setting(attribute: str, value: object) -> Decorator:
    def decorate(function: Any) -> Any:
        setattr(function, attribute, value)
        return function

    return decorate


def _passing_setter(keyword: str, attribute: str, function: Any) -> Any:
    """Wrap a test so that it gets a function, under `keyword`, that sets the attribute."""

    @functools.wraps(function)
    def wrapper(*arguments: object, **keywords: object) -> object:
        keywords[keyword] = functools.partial(setattr, wrapper, attribute)
        return function(*arguments, **keywords)

    return wrapper


def weight(val: float) -> Decorator:
    return _setting("__weight__", val)


def number(val: object) -> Decorator:
    return _setting("__number__", str(val))


def visibility(val: str) -> Decorator:
    return _setting("__visibility__", val)


def hide_errors(val: str = "Test failed") -> Decorator:
    return _setting("__hide_errors__", val)


def tags(*names: str) -> Decorator:
    return _setting("__tags__", names)


def leaderboard(column_name: str, sort_order: str = "desc") -> Decorator:
    mark = _setting("__leaderboard_column__", column_name)
    return lambda test: mark(
        _passing_setter("set_leaderboard_value", "__leaderboard_value__", test)
    )


def partial_credit(weight: float) -> Decorator:
    mark = _setting("__weight__", weight)
    return lambda test: mark(_passing_setter("set_score", "__score__", test))


class JSONTestRunner:
    """A test file may import this for its own `__main__` block, which does not run here."""


def check_submitted_files(paths: Iterable[str], base: str | None = None) -> list[str]:
    folder = base or sys.modules[f"{_PACKAGE}.files"].SUBMISSION_BASE
    return [path for path in paths if not os.path.isfile(os.path.join(folder, path))]


def set_submission(folder: str) -> None:
    vars(sys.modules[f"{_PACKAGE}.files"])["SUBMISSION_BASE"] = folder


def install() -> None:
    """Make the package importable."""
    decorators = (weight, number, visibility, hide_errors, tags, leaderboard, partial_credit)
    contents: dict[str, dict[str, Any]] = {
        "gradescope_utils": {"__path__": []},
        _PACKAGE: {"__path__": []},
        f"{_PACKAGE}.decorators": {one.__name__: one for one in decorators},
        f"{_PACKAGE}.json_test_runner": {"JSONTestRunner": JSONTestRunner},
        f"{_PACKAGE}.files": {"check_submitted_files": check_submitted_files},
    }
    for name, names in contents.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(names)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
