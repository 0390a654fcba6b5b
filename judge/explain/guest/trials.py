"""Run many edits of one program on many inputs, in one process.

The request is marshalled on standard input. Each trial adds a record to standard output: the line
`ENDING SECONDS OUTPUT_BYTES TRACE_BYTES`, then those bytes. No answer is known here.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import marshal
import os
import sys

from .alarm import Alarm
from .variants import Variants

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .tracing import Tracer

ENDED, CRASHED, STOPPED, INVALID = "E", "C", "S", "I"
FINISHED = b"\nfinished"
"""After the last record, unless a trial took the process with it."""
_FLAGS = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)


def main() -> None:
    request = marshal.loads(sys.stdin.buffer.read())
    variants = Variants(sys.argv[0], request["entry"], request["sources"], request["start"])
    trials = _Trials(variants, request["inputs"], request["watched"])
    end = trials.alarm.clock() + request["seconds"]
    for edit in request["edits"]:
        trials.run_all(variants.select(*edit))
        if trials.alarm.clock() > end:
            break
    trials.finish()


class _Trials:
    def __init__(self, variants: Variants, inputs: list[Any], watched: list[Any] | None) -> None:
        self._variants, self._watched = variants, watched
        self.alarm = Alarm()
        self._records = open(os.dup(1), "wb")  # noqa: SIM115
        self._null = os.open(os.devnull, os.O_WRONLY)
        self._output = os.open(".trial-output", _FLAGS | os.O_APPEND)
        self._inputs: list[Any] = []
        for number, (text, *rest) in enumerate(inputs):
            descriptor = os.open(f".trial-input-{number}", _FLAGS)
            with open(descriptor, "wb", closefd=False) as file:
                file.write(text)
            self._inputs.append((descriptor, *rest))
        self._builtins = dict(vars(builtins))
        self._recursion_limit = sys.getrecursionlimit()
        self._path, self._finders = list(sys.path), list(sys.meta_path)
        self._tidy()

    def run_all(self, codes: list[CodeType] | None) -> None:
        """An edit that is stopped once is not tried on the other inputs."""
        ending = ENDED if codes is not None else INVALID
        for given in self._inputs:
            if codes is not None and ending != STOPPED:
                ending = self._trial(codes, *given)
            else:
                self._records.write(f"{ending} 0 0 0\n".encode())
        self._records.flush()
        if _threads():  # one that never ends would spoil every later trial
            self.finish()

    def finish(self) -> None:
        self._records.write(FINISHED)
        self._records.flush()
        os._exit(0)

    def _trial(
        self, codes: list[CodeType], given: int, arguments: list[str], seconds: float, most: int
    ) -> str:
        tracer = None
        if self._watched is not None:
            from .tracing import Tracer

            tracer = Tracer(self._variants.names, self._watched)
        self._connect(given)
        sys.argv = [self._variants.entry_path, *arguments]
        ending = self._run(codes, seconds, tracer)
        os.lseek(self._output, 0, os.SEEK_SET)
        output, trace = os.read(self._output, most), tracer.report() if tracer else b""
        head = f"{ending} {self.alarm.spent:.6f} {len(output)} {len(trace)}\n"
        self._records.write(head.encode() + output + trace)
        self._records.flush()
        return ending

    def _connect(self, given: int) -> None:
        """Programs use the descriptors as well as `sys`, and close them."""
        os.lseek(given, 0, os.SEEK_SET)
        os.ftruncate(self._output, 0)
        for number, descriptor in enumerate((given, self._output, self._null)):
            os.dup2(descriptor, number)
            mode = "w" if number else "r"
            stream = open(number, mode, encoding="utf-8", newline="\n", closefd=False)  # noqa: SIM115
            name = ("stdin", "stdout", "stderr")[number]
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def _run(self, codes: list[CodeType], seconds: float, tracer: Tracer | None) -> str:
        module = sys.modules["__main__"] = type(sys)("__main__")
        module.__file__ = self._variants.entry_path
        ending, alarm = ENDED, self.alarm
        try:
            try:
                alarm.start(seconds)
                if tracer:
                    tracer.start()
                try:
                    for code in codes:
                        exec(code, vars(module))
                except SystemExit as leaving:
                    ending = CRASHED if leaving.code else ENDED
                for thread in _threads():
                    thread.join()
                atexit._run_exitfuncs()
                for stream in (sys.stdout, sys.__stdout__):
                    if stream and not stream.closed:
                        stream.flush()
            finally:
                alarm.cancel()
                if tracer:
                    tracer.stop()
        except BaseException:
            ending = CRASHED
        vars(module).clear()
        self._tidy()
        return STOPPED if alarm.has_rung else ending

    def _tidy(self) -> None:
        """A file that a later trial collected would close that trial's descriptor."""
        vars(builtins).update(self._builtins)
        sys.path[:], sys.meta_path[:] = self._path, self._finders
        atexit._clear()
        sys.setrecursionlimit(self._recursion_limit)
        sys.stdout = sys.__stdout__ = None  # type: ignore[misc]
        self._variants.forget_modules()
        gc.collect()
        if hasattr(gc, "freeze"):  # so that the next collection sees only the next trial's objects
            gc.freeze()


def _threads() -> list[Any]:
    if not (threading := sys.modules.get("threading")):
        return []
    return [thread for thread in threading.enumerate() if thread is not threading.main_thread()]
