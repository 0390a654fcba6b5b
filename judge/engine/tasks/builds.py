"""Compile each program once, whichever worker needs it first."""

import threading
from collections import OrderedDict

from msgspec.structs import replace

from judge.languages import family_of
from judge.model.diagnosis import CompileError
from judge.model.program import Program, Runnable
from judge.sandbox import Runner

_KEPT = 64


class _Build:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.result: Runnable | CompileError | None = None


class Builds:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: OrderedDict[tuple[str, float], _Build] = OrderedDict()

    def get(self, program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
        """`seconds` is the compiler's limit."""
        key = program.digest, seconds
        with self._lock:
            build = self._recent.get(key) or _Build()
            self._recent[key] = build
            self._recent.move_to_end(key)
            if len(self._recent) > _KEPT:
                self._recent.popitem(last=False)
        with build.lock:
            if build.result is None:
                build.result = _compile(program, runner, seconds)
            return build.result


def _compile(program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
    built = family_of(program.language).compile(program, runner, seconds)
    if not isinstance(built, CompileError):
        return built
    from judge.diagnose.hints import hints_of

    return replace(built, hint=hints_of(program.language).for_compile_error(built, program.source))
