"""Compile each program once, whichever station needs it first."""

import threading
from collections import OrderedDict

from judge.languages import compile_python
from judge.model import CompileError, Program, Runnable
from judge.sandbox import Runner

_KEPT = 64


class _Build:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.result: Runnable | CompileError | None = None


class Builds:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: OrderedDict[str, _Build] = OrderedDict()

    def get(self, program: Program, runner: Runner) -> Runnable | CompileError:
        with self._lock:
            build = self._recent.get(program.digest) or _Build()
            self._recent[program.digest] = build
            self._recent.move_to_end(program.digest)
            if len(self._recent) > _KEPT:
                self._recent.popitem(last=False)
        with build.lock:
            if build.result is None:
                build.result = _compile(program, runner)
            return build.result


def _compile(program: Program, runner: Runner) -> Runnable | CompileError:
    if program.language.is_python:
        return compile_python(program, runner)
    from judge.languages.compiled import compile_with_tool

    return compile_with_tool(program, runner)
