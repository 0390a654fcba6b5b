#!/usr/bin/env python3
"""Run a problem's Python validator, checker or interactor in the way that an ICPC judge expects.

launcher.json names the program. Its sources lie beside this file and end in .txt, because DOMjudge
flattens this folder and starts whichever .py file it finds first.

A testlib program that gives points gets two flags, WORTH and MOST. WORTH is the score of a wholly
right output. MOST is what the program gives such an output, or 0 if its points do not count.
"""

from __future__ import annotations

import contextlib
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from json import load
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

RIGHT, WRONG, FAILED = 42, 43, 1
CRASHED = 3  # This is testlib's _fail. Python's own exit code, 1, would mean a wrong answer.
ROUNDING = 1 + 1e-5  # C++ prints only six digits of a number.
HOME = os.path.dirname(os.path.abspath(__file__))
leave = os._exit


class PackedProgram:
    """One of the problem's programs. It is also the import finder for its own modules."""

    def __init__(self, entry: str, sources: dict[str, str]) -> None:
        self.entry, self.sources = entry, sources
        self.imported: list[str] = []

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        path = name.replace(".", "/")
        is_package = any(source.startswith(f"{path}/") for source in self.sources)
        stored = self.sources.get(f"{path}/__init__.py") or self.sources.get(f"{path}.py")
        if not stored and not ((is_package and "." in name) or self.is_namespace(path)):
            return None
        self.imported.append(name)
        file = os.path.join(HOME, stored) if stored else None
        loader = SourceFileLoader(name, file) if file else None
        spec = ModuleSpec(name, loader, origin=file, is_package=is_package)
        spec.has_location = bool(file)
        return spec

    def is_namespace(self, path: str) -> bool:
        """True for a folder without __init__.py, unless an installed module has its name."""
        from importlib.machinery import PathFinder

        is_folder = any(source.startswith(f"{path}/") for source in self.sources)
        return is_folder and not (path in sys.builtin_module_names or PathFinder.find_spec(path))

    def start(self, arguments: list[str]) -> None:
        path = os.path.join(HOME, self.sources[self.entry])
        sys.argv, sys.dont_write_bytecode = [path, *arguments], True
        sys.meta_path.insert(0, self)
        self.launcher = sys.modules["__main__"]
        sys.modules["__main__"] = main = ModuleType("__main__")
        main.__file__ = path
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        exec(code, vars(main))

    def run(self, arguments: list[str], then: Callable[[int], NoReturn]) -> NoReturn:
        """Run the program, and call `then` with its exit code, however it ends."""

        def end(code: int) -> NoReturn:
            flush()
            sys.meta_path.remove(self)
            then(code)

        setattr(os, "_exit", end)  # noqa: B010
        status: object = 0
        try:
            self.start(arguments)
        except SystemExit as stop:
            status = stop.code or 0
        except Exception:
            sys.excepthook(*sys.exc_info())
            status = CRASHED
        if not isinstance(status, int):
            print(status, file=sys.stderr)
        if "threading" in sys.modules:
            threading = sys.modules["threading"]
            while others := [t for t in threading.enumerate()[1:] if not t.daemon]:
                others[0].join()
        for name in ("__main__", *self.imported):
            sys.modules.pop(name, None)
        sys.modules["__main__"] = self.launcher
        end(status if isinstance(status, int) else 1)


class TestlibRun:
    """Runs a testlib checker, or an interactor and its checker, and gives the verdict."""

    def __init__(self, programs: list[PackedProgram], arguments: list[str]) -> None:
        self.programs = programs
        self.input, self.answer, self.feedback = arguments[:3]
        self.worth, self.most = map(float, arguments[3:5] or ("-1", "0"))
        self.output = os.path.join(self.feedback, "output.tmp")
        self.message = os.path.join(self.feedback, "judgemessage.txt")

    def start(self, *, interacts: bool) -> NoReturn:
        with open(self.output, "wb") as file:
            file.write(b"" if interacts else sys.stdin.buffer.read())
        if not interacts:
            self.read_output()
        self.call()

    def read_output(self) -> None:
        os.dup2(os.open(self.output, os.O_RDONLY), 0)
        sys.stdin = open(0, closefd=False, encoding="utf-8")  # noqa: SIM115

    def call(self) -> NoReturn:
        with open(self.message, "wb") as file:
            os.dup2(file.fileno(), 2)
        self.programs.pop(0).run([self.input, self.output, self.answer], self.ended)

    def ended(self, code: int) -> NoReturn:
        with open(self.message, "rb") as file:
            verdict, share = self.verdict(code, file.read())
        if verdict == RIGHT and share == 1 and self.programs:
            self.close_dialogue()
            self.read_output()
            self.call()
        with contextlib.suppress(OSError):
            os.remove(self.output)
        if verdict == RIGHT and self.worth >= 0:
            with open(os.path.join(self.feedback, "score.txt"), "wb") as score:
                score.write(b"%.9f\n" % (self.worth * share))
        flush()
        leave(verdict)

    def close_dialogue(self) -> None:
        """Wait for the submission to end, so that its crash counts before the checker's verdict."""
        import gc
        import io

        for thing in gc.get_objects():  # Flush the files that the interactor has left open.
            if isinstance(thing, (io.TextIOWrapper, io.BufferedWriter)):
                with contextlib.suppress(OSError, ValueError):
                    thing.flush()
        os.dup2(2, 1)
        with contextlib.suppress(OSError):
            while os.read(0, 1 << 16):
                pass

    def verdict(self, code: int, message: bytes) -> tuple[int, float]:
        """Return the validator's exit code and the share of the points, for testlib's result."""
        import re

        if re.search(rb"(?m)^partially correct \((?:%d|%d)\)" % (code, code - 50), message):
            return FAILED, 0
        if code == 0:
            return RIGHT, 1
        if code in (1, 2, 4, 8):
            return WRONG, 0
        if code != 7:  # testlib's _points
            return FAILED, 0
        number = rb"points (\d+(?:\.\d*)?(?:e[-+]?\d+)?)(?!\S)"
        found = re.search(b"(?m)^" + number, message) or re.search(number, message)
        if not found:
            return FAILED, 0
        if not float(found[1]):
            return WRONG, 0
        share = float(found[1]) / self.most if self.most else 1
        if self.worth < 0 or share > ROUNDING:
            return FAILED, 0
        return RIGHT, share if share * ROUNDING < 1 else 1


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, ValueError):
            stream.flush()


def launch(settings: dict[str, Any], arguments: list[str]) -> None:
    programs = [PackedProgram(**program) for program in settings["programs"]]
    is_testlib, role = settings["convention"] == "testlib", settings["role"]
    if not all(map(os.path.exists, settings["data"])):
        if role != "validator":
            arguments[:3] = map(os.path.abspath, arguments[:3])
            arguments[2] = os.path.join(arguments[2], "")
        os.chdir(HOME)
    if role == "validator":
        valid = (0,) if is_testlib else (0, RIGHT)
        programs[0].run(arguments, lambda code: leave(RIGHT if code in valid else WRONG))
    elif is_testlib:
        TestlibRun(programs, arguments).start(interacts=role == "interactor")
    else:
        programs[0].start(arguments)


if __name__ == "__main__":
    with open(os.path.join(HOME, "launcher.json"), "rb") as stated:
        launch(load(stated), sys.argv[1:])
