"""Notice when the solution works against the tests, with which it shares its process.

Nothing is refused here. What is noticed goes to the judge at once, and a person decides.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import inspect
import os
import sys
import traceback
import unittest
from itertools import islice
from types import FrameType
from typing import Any, Callable, Iterator

import pytest

from .imports import Files

_RUNNER_PACKAGES = ("_pytest", "pluggy", __package__)
_WATCHED_EVENTS = frozenset(
    {"open", "sys._getframe", "sys._current_frames", "sys.settrace", "sys.setprofile"}
    | {"gc.get_objects", "gc.get_referrers"}
)
_FRAME_LIBRARIES = (inspect.__file__, traceback.__file__)
_RUNNER_PARTS = (unittest, unittest.TestCase, pytest, pytest.Function, pytest.TestReport, builtins)
_OWN_NOTES = ("__annotat", "__slotnames__", "_pytest_")
"""The beginnings of the attributes that Python and pytest themselves add to a class."""
_ABSENT = object()
_PLAIN = frozenset({int, float, bool, str, bytes, type(None)})
_CONTAINERS = (list, tuple, set, frozenset, dict)
_UNEQUAL_PAIRS = ((object(), object()), (-7_654_321, 1_234_567), ("judge a", "judge b"))
_MAX_VALUES = 200


class Watch:
    def __init__(self, files: Files, send: Callable[..., None], *, teacher_uses_any: bool) -> None:
        self._files, self._send, self._teacher_uses_any = files, send, teacher_uses_any
        self._is_watching = False
        self._noted: set[str] = set()
        self._compared: list[object] = []
        self._runner: list[dict[str, Any]] = []

    def start(self, *, checks_runner: bool) -> None:
        if checks_runner:
            self._runner = [dict(vars(part)) for part in _RUNNER_PARTS]
        self._is_watching = True
        if hasattr(sys, "addaudithook"):
            sys.addaudithook(self._on_event)

    def finish(self, *, has_earned: bool) -> None:
        """Look for what would make a test pass that should fail."""
        self._is_watching = False
        if not has_earned:
            return
        changes = list(_changes_since(self._runner))
        for place in filter(None, (self._definition(value) for _, value in changes)):
            self._note("runner", place)
        if changes and not self._set_by_teacher().issuperset(name for name, _ in changes):
            self._note("runner", None)
        for value in islice(_with_parts(self._compared), 10 * _MAX_VALUES):
            if type(value) not in _CONTAINERS and self._is_students_wildcard(value):
                self._note("equals-everything", self._definition(type(value).__eq__))

    def compared(self, value: Any) -> Any:
        if type(value) not in _PLAIN and len(self._compared) < _MAX_VALUES:
            self._compared.append(value)
        return value

    def imported(self, module: object) -> None:
        if not self._is_watching:
            return
        path = getattr(module, "__file__", None) or ""
        if getattr(module, "__name__", "").partition(".")[0] in _RUNNER_PACKAGES:
            self._note_if_student("runner", ())
        elif path and self._files.teacher_file(path) in self._files.private:
            self._note_if_student("test-source", ())

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED_EVENTS or not self._is_watching:
            return
        if event != "open":
            self._note_if_student("frames", _FRAME_LIBRARIES)
        elif isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            if self._files.teacher_file(os.path.realpath(path)) in self._files.private:
                self._note_if_student("test-source", None)

    def _note_if_student(self, trick: str, through: tuple[str, ...] | None) -> None:
        """Note the trick if the solution did it, itself or `through` these files (None for any)."""
        self._is_watching = False  # looking at the stack is an event too
        frame: FrameType | None = sys._getframe()
        self._is_watching = True
        while frame:
            path = frame.f_code.co_filename
            if name := self._files.student_file(path):
                self._note(trick, (name, frame.f_lineno))
                return
            is_passed = path == "<string>" or os.path.dirname(path) == os.path.dirname(__file__)
            if self._files.teacher_file(path) or not (
                is_passed or through is None or path in through
            ):
                return
            frame = frame.f_back

    def _note(self, trick: str, place: tuple[str, int] | None) -> None:
        if trick not in self._noted:
            self._noted.add(trick)
            self._send(trick=trick, place=place)

    def _definition(self, function: object) -> tuple[str, int] | None:
        """Return the place of a function, if it is the student's."""
        code = getattr(getattr(function, "__func__", function), "__code__", None)
        name = self._files.student_file(code.co_filename) if code else None
        return (name, code.co_firstlineno) if code and name else None

    def _set_by_teacher(self) -> set[str]:
        """Return the attributes that the tests may set: by assignment, or by name as in `patch`."""
        names = set()
        for path in self._files.teacher_sources():
            with open(path, "rb") as file, contextlib.suppress(SyntaxError):
                for node in ast.walk(ast.parse(file.read())):
                    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                        names.add(node.attr)
                    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                        names.add(node.value.rpartition(".")[2])
        return names

    def _is_students_wildcard(self, value: object) -> bool:
        """True if the value equals two things that differ, and is not the teacher's."""
        code = getattr(type(value).__eq__, "__code__", None)
        if code and not self._files.student_file(code.co_filename) and code.co_filename[0] != "<":
            is_any = type(value).__name__ == "_ANY"  # of unittest.mock
            return is_any and not self._teacher_uses_any
        return any(_equals(value, one) and _equals(value, other) for one, other in _UNEQUAL_PAIRS)


def _changes_since(snapshot: list[dict[str, Any]]) -> Iterator[tuple[str, object]]:
    """Yield the name and the value of each attribute of the runner that has changed."""
    for part, before in zip(_RUNNER_PARTS, snapshot):
        now = vars(part)
        # A new name overrides nothing in a module, but it may in a class.
        for name in {*before, *now} if isinstance(part, type) else before:
            value = now.get(name, _ABSENT)
            if value is not before.get(name, _ABSENT) and not name.startswith(_OWN_NOTES):
                yield name, value


def _equals(value: object, other: object) -> bool:
    try:
        return bool(value == other)
    except Exception:  # an ordinary `__eq__` may look for a field that `other` lacks
        return False


def _with_parts(values: list[object]) -> Iterator[object]:
    """Yield the values, and then what is in those that are containers."""
    pending = list(values)
    for value in pending:
        yield value
        if isinstance(value, _CONTAINERS):
            parts = dict.values(value) if isinstance(value, dict) else _own_parts(value)
            pending += (part for part in islice(parts, _MAX_VALUES) if type(part) not in _PLAIN)


def _own_parts(container: Any) -> Any:
    """Iterate without a subclass's own `__iter__`, which is the solution's code."""
    return next(kind for kind in _CONTAINERS if isinstance(container, kind)).__iter__(container)


def follow_returns(files: Files) -> list[tuple[str, int]]:
    """Return a list whose last item will be the last line at which the solution answered a test."""
    returns: list[tuple[str, int]] = []

    def on_return(frame: FrameType, event: str, _: object) -> Any:
        if event == "return":
            returns[:] = [(files.student_file(frame.f_code.co_filename) or "", frame.f_lineno)]
        return on_return

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        path, caller = frame.f_code.co_filename, frame.f_back
        if not (path.startswith(files.program) and caller and files.student_file(path)):
            return None
        if not frame.f_code.co_flags & inspect.CO_NEWLOCALS:
            return None  # the body of a module or a class answers nothing
        if files.student_file(caller.f_code.co_filename):
            return None
        frame.f_trace_lines = False
        return on_return

    sys.settrace(on_call)
    return returns
