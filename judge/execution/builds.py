"""Compile each program only once, on the first worker that needs it."""

import threading
from collections import OrderedDict
from collections.abc import Callable

from msgspec.structs import replace

from judge.languages import family_of
from judge.model.diagnosis import CompileError
from judge.model.program import MIB, Program, Runnable
from judge.sandbox import Runner

Built = Runnable | CompileError
Key = tuple[str, float]
"""A build's key is the program's digest and the compiler's time limit in seconds."""

_KEPT_BYTES = 32 * MIB
_ALWAYS_KEPT = 4  # a submission and the problem's own programs, however large
_RECORD_BYTES = 8 << 10


class _Build:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.result: Built | None = None
        self.size_bytes = 0


class Builds:
    """The most recently used builds, in memory. The workers of one process share them."""

    def __init__(self, kept_bytes: int = _KEPT_BYTES) -> None:
        self._lock = threading.Lock()
        self._recent: OrderedDict[Key, _Build] = OrderedDict()
        self._free_bytes = kept_bytes

    def get(self, key: Key, make: Callable[[], Built | None]) -> Built | None:
        """Return the known build, or call `make`.

        Other threads that ask for the same key wait. If `make` returns None, the next of them
        tries.
        """
        with self._lock:
            build = self._recent.get(key) or _Build()
            self._recent[key] = build
            self._recent.move_to_end(key)
        with build.lock:
            if build.result is None and (made := make()):
                build.result = made
                self._make_room(key, build)
            return build.result

    def _make_room(self, key: Key, build: _Build) -> None:
        files = build.result.files if isinstance(build.result, Runnable) else ()
        with self._lock:
            if self._recent.get(key) is build:
                build.size_bytes = _RECORD_BYTES + sum(len(content) for _, content in files)
                self._free_bytes -= build.size_bytes
            while self._free_bytes < 0 and len(self._recent) > _ALWAYS_KEPT:
                self._free_bytes += self._recent.popitem(last=False)[1].size_bytes


def compile_program(program: Program, runner: Runner, seconds: float) -> Built:
    built = family_of(program.language).compile(program, runner, seconds)
    if not isinstance(built, CompileError):
        return built
    from judge.diagnose.hints import compiled_driver, hints_of

    if built.driver_fault:
        return replace(built, hint=compiled_driver.for_compile_error(built))
    return replace(built, hint=hints_of(program.language).for_compile_error(built, program.source))
