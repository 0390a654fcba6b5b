"""Compile a Python program once, in the sandbox and with the contestant's own interpreter.

If the problem has a driver or ignores prompts, the files that arrange this are added first.
"""

import marshal
import posixpath
import re
import signal
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import JudgeError
from judge.languages.python.guest import describe
from judge.languages.python.interpreter import SCRIPT
from judge.model.diagnosis import Cause, CompileError, Kind, Place
from judge.model.program import DRIVER_PATH, START_PATH, Files, Limits, Program, Runnable, Source
from judge.model.result import Stop
from judge.sandbox import BYTECODE_FILE, AnonymousFile, Request, Runner
from judge.text import last_line, shorten, visible

_COMPILE_LIMITS = Limits(cpu_seconds=10, memory_mb=1024, output_mb=128)
# PEP 263 defines the line by a pattern, as it is read before the source is decoded.
# `tokenize` cannot say whether UTF-8 was stated or only assumed.
_CODING_LINE = rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*coding[:=][ \t]*[-\w.]+"


class _Rejection(Struct, frozen=True):
    """The reason that the main file does not compile. An unknown line or column is 0."""

    message: str
    exception: str = ""
    line: int = 0
    column: int = 0
    kind: Kind = Kind.SYNTAX


def compile_python(program: Program, runner: Runner) -> Runnable | CompileError:
    source = program.source
    files, started = source.files, source.entry
    wanted = set(source.units_ending(".py"))
    if source.harness:
        added = dict(added_files(source))
        files = tuple((dict(_without_skipped_lines(source)) | added).items())
        started = START_PATH
        wanted.update(added)
    if rejection := _encoding_error(source.main_text):
        return _compile_error(source, rejection)
    modules = [(name, content) for name, content in files if name in wanted]
    compiled = _precompile(program, started, modules, runner)
    if isinstance(compiled, _Rejection):
        return _compile_error(source, compiled)
    files += compiled
    workdir = posixpath.dirname(source.entry)
    return Runnable(program.digest, files, started, program.language, source.is_folder, "", workdir)


def added_files(source: Source) -> Files:
    """Return the start script, and after it the driver if the problem has one."""
    assert source.harness
    driver, ignores_prompts = source.harness.driver, source.harness.ignores_prompts
    arguments = (
        source.entry,
        DRIVER_PATH if driver else None,
        bool(driver and driver.is_script),
        ignores_prompts,
    )
    start = Path(describe.__file__).with_name("start.py").read_bytes()
    files = ((START_PATH, start + f"\nstart{arguments!a}\n".encode()),)
    if driver:
        return (*files, (DRIVER_PATH, driver.text))
    return files


def _without_skipped_lines(source: Source) -> Files:
    """Return the source's files, with the lines that the harness skips made blank."""
    if not (source.harness and source.harness.skipped_lines):
        return source.files
    lines = source.main_text.splitlines(keepends=True)
    for first, last in source.harness.skipped_lines:
        lines[first - 1 : last] = [b"\n"] * (last - first + 1)
    return tuple((dict(source.files) | {source.entry: b"".join(lines)}).items())


def is_readable(content: bytes) -> bool:
    """True if Python can decode the source: as UTF-8, or as its first two lines state."""
    import io
    import tokenize

    try:
        content.decode(tokenize.detect_encoding(io.BytesIO(content).readline)[0])
    except (SyntaxError, ValueError, LookupError):
        return False
    return True


def _encoding_error(text: bytes) -> _Rejection | None:
    """Return a rejection if the source is not UTF-8 and states no encoding.

    `compile` accepts bad bytes in a comment, but `python file.py` does not.
    """
    try:
        text.decode()
    except UnicodeDecodeError as error:
        if not re.match(_CODING_LINE, text):
            line = text.count(b"\n", 0, error.start) + 1
            return _Rejection("the file is not UTF-8", "SyntaxError", line, kind=Kind.ENCODING)
    return None


def _precompile(
    program: Program, started: str, modules: list[tuple[str, bytes]], runner: Runner
) -> Files | _Rejection:
    """Return the bytecode files of the modules. `started` is the module that is run."""
    script = Path(describe.__file__).with_name("precompile.py")
    files = ((script.name, script.read_bytes()),)
    plain = replace(program.language, run=(program.language.run[0], SCRIPT))
    compiler = Runnable("precompile", files, script.name, plain)
    request = marshal.dumps((program.source.entry, started, BYTECODE_FILE, modules), 4)
    with AnonymousFile.holding([request]) as stdin, AnonymousFile() as stdout:
        outcome = runner.run(Request(compiler, _COMPILE_LIMITS, stdin, stdout, prints_text=False))
        if outcome.exit_code == 0 and not outcome.stopped:
            compiled, error = marshal.loads(stdout.read())
            return _Rejection(**error) if error else tuple(compiled)
    if outcome.stopped in (Stop.CPU, Stop.MEMORY) or outcome.exit_code == -signal.SIGSEGV:
        return _Rejection("the source is too large or too deeply nested to compile")
    message = last_line(outcome.stderr)
    raise JudgeError(f"{program.language.run[0]} does not work in the sandbox: {message}")


def _compile_error(source: Source, rejection: _Rejection) -> CompileError:
    line, lines = rejection.line, source.main_text.splitlines()
    code = lines[line - 1].decode(errors="surrogateescape") if 0 < line <= len(lines) else ""
    details = ""
    if code.strip() and b"\0" not in source.main_text:  # a NUL means UTF-16, or no text at all
        details = _marked_line(code, rejection.column)
    report = rejection.message
    if rejection.exception:
        report = f"{rejection.exception}: {report}"
    file, report = visible(source.entry), visible(shorten(report, 200))
    if not line:
        return CompileError(f"{file}: {report}", details, cause=Cause(rejection.kind, "", report))
    place = Place(file, line, visible(code.expandtabs(1).strip()[:400]))
    cause = Cause(rejection.kind, rejection.exception, report, place)
    return CompileError(f"{file}, line {line}: {report}", details, cause=cause)


def _marked_line(code: str, column: int) -> str:
    """Return the part of a line around the column, with a `^` under the column if it is known."""
    start = max(column - 60, 0)
    shown = shorten(visible(code[start:].expandtabs(1)), 100)
    if not column:
        return shown
    indent = " " * len(visible(code[start : column - 1].expandtabs(1)))
    return f"{shown}\n{indent}^"
