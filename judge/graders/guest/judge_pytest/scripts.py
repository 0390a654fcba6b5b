"""Let a test start the solution as a script, as in `subprocess.run(["python3", "jar.py"])`.

The sandbox allows no second process, whose time and memory it could not limit. So the script runs
in the test's own process, all at once, when the test first waits for it or reads its output.
"""

from __future__ import annotations

import contextlib
import io
import os
import runpy
import shlex
import subprocess
import sys
import tempfile
import traceback
from typing import IO, Any, Iterator

from .imports import Files

_RealPopen = subprocess.Popen
_HARMLESS_OPTIONS = ("-u", "-B", "-E", "-s", "-3")
_SHELL_SIGNS = frozenset("|&;<>$`*")


def install(files: Files) -> None:
    class Popen(_RealPopen):  # type: ignore[type-arg]
        def __new__(cls, args: Any, *others: Any, **options: Any) -> Any:
            if others or not _script_command(args):
                return super().__new__(cls)
            return _Script(args, options, files)

    subprocess.Popen = Popen  # type: ignore[misc]


def _script_command(args: Any) -> list[str]:
    """Return the script and its arguments, or nothing if the command is of another kind."""
    if isinstance(args, (str, os.PathLike)):
        text = os.fspath(args)
        words = [] if _SHELL_SIGNS.intersection(text) else shlex.split(text, posix=os.name != "nt")
    else:
        words = [os.fsdecode(word) for word in args]
    if not words or not os.path.basename(words.pop(0)).startswith("py"):
        return []
    while words and words[0] in _HARMLESS_OPTIONS:
        del words[0]
    return words if words and words[0].endswith(".py") else []


class _Pipe(io.RawIOBase):
    """The test's end of a pipe. What it writes is kept until the script runs."""

    def __init__(self, script: _Script, file: IO[bytes]) -> None:
        self._script, self._file = script, file

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._script.wait()
        content = self._file.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)

    def write(self, content: Any) -> int:
        if self._script.returncode is not None:
            raise OSError("a test must give a script all its input before it reads any output")
        return self._file.write(content)


class _Script:
    """The part of `subprocess.Popen` that tests use."""

    def __init__(self, args: Any, options: dict[str, Any], files: Files) -> None:
        self.args, self.pid, self._options, self._files = args, os.getpid(), options, files
        self.returncode: int | None = None
        self._own_files: list[IO[bytes]] = []
        self._descriptors: list[int] = []
        self.stdin, self.stdout, self.stderr = map(self._connect, ("stdin", "stdout", "stderr"))

    def _connect(self, stream: str) -> Any:
        """Choose the script's descriptor for the stream, and return the test's end of a pipe."""
        given, options = self._options.get(stream), self._options
        if given not in (subprocess.PIPE, subprocess.DEVNULL):
            if given == subprocess.STDOUT:
                given = self._descriptors[1]
            elif given is None:
                given = len(self._descriptors)
            self._descriptors.append(given if isinstance(given, int) else given.fileno())
            return None
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._own_files.append(file)
        self._descriptors.append(file.fileno())
        if given == subprocess.DEVNULL:
            return None
        pipe: Any = _Pipe(self, file)
        if not any(map(options.get, ("text", "universal_newlines", "encoding", "errors"))):
            return pipe
        encoding, errors = options.get("encoding") or "utf-8", options.get("errors")
        return io.TextIOWrapper(pipe, encoding, errors, write_through=True)

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        if input:
            self.stdin.write(input)
        self.wait()
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    def wait(self, timeout: float | None = None) -> int:
        """Run the script if it has not run yet. The test's time limit serves as the timeout."""
        if self.returncode is None:
            self._rewind()
            command = _script_command(self.args)
            with _own_streams(self._descriptors), _own_state(command, self._options, self._files):
                self.returncode = _exit_code_of(command[0], self._files)
            self._rewind()
        return self.returncode

    poll = wait

    def _rewind(self) -> None:
        for file in self._own_files:
            file.seek(0)

    def kill(self) -> None:
        if self.returncode is None:
            self.returncode = -9

    terminate = kill

    def __enter__(self) -> _Script:
        return self

    def __exit__(self, *_: object) -> None:
        self.wait()


def _exit_code_of(script: str, files: Files) -> int:
    path = os.path.abspath(script)
    name = files.student_file(path) if os.path.isfile(path) else None
    if name and os.path.isfile(files.path_of(name)):  # from there it gets the student's modules
        path = files.path_of(name)
    try:
        runpy.run_path(path, run_name="__main__")
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return (leaving.code or 0) & 0xFF
        print(leaving.code, file=sys.stderr)
        return 1
    except Exception as error:
        entry = error.__traceback__
        while entry and entry.tb_frame.f_code.co_name != "<module>":
            entry = entry.tb_next
        text = "".join(traceback.format_exception(type(error), error, entry))
        sys.stderr.write(files.without_folders(text))
        return 1
    return 0


@contextlib.contextmanager
def _own_streams(descriptors: list[int]) -> Iterator[None]:
    former, copies = (sys.stdin, sys.stdout, sys.stderr), [os.dup(one) for one in range(3)]
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
    with contextlib.ExitStack() as stack:
        sys.stdin, sys.stdout, sys.stderr = (
            stack.enter_context(open(number, mode, 1, "utf-8", closefd=False))
            for number, mode in enumerate("rww")
        )
        try:
            yield
        finally:
            stack.close()
            sys.stdin, sys.stdout, sys.stderr = former
            for number, copy in enumerate(copies):
                os.dup2(copy, number)
                os.close(copy)


@contextlib.contextmanager
def _own_state(command: list[str], options: dict[str, Any], files: Files) -> Iterator[None]:
    """Give the script its arguments, folder and environment, and the student's modules afresh."""

    def take_student_modules() -> dict[str, Any]:
        paths = {name: getattr(one, "__file__", None) for name, one in list(sys.modules.items())}
        names = (name for name, path in paths.items() if path and files.student_file(path))
        return {name: sys.modules.pop(name) for name in names}

    arguments, folder, environment = sys.argv, os.getcwd(), dict(os.environ)
    modules = take_student_modules()
    sys.argv = command
    os.chdir(options.get("cwd") or folder)
    os.environ.update(options.get("env") or {})
    try:
        yield
    finally:
        take_student_modules()
        sys.modules.update(modules)
        sys.argv = arguments
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
