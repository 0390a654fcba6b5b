"""Find a Python interpreter, and compile a program with it."""

import marshal
import os
import posixpath
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.languages.guest import describe
from judge.model.diagnosis import CompileError
from judge.model.program import Files, Language, Limits, Program, Runnable
from judge.model.result import Stop
from judge.sandbox import BYTECODE_FILE, AnonymousFile, Request, Runner
from judge.text import visible

_OLDEST = (3, 8)
_SCRIPT = "{dir}/{entry}"
_COMPILE_LIMITS = Limits(cpu_seconds=10, memory_mb=1024, output_mb=128)
_CODING_LINE = rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*coding[:=][ \t]*[-\w.]+"
_ENVIRONMENT = (
    ("PYTHONHASHSEED", "0"),  # the same order of sets, so the same verdict, on every run
    ("PYTHONUTF8", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONFAULTHANDLER", "1"),
)


def find_python(command: str | None = None, arguments: Sequence[str] = ()) -> Language:
    """The interpreter that `command` starts, by default the judge's own, with these arguments."""
    facts = describe.describe() if command in (None, sys.executable) else _ask(str(command))
    executable, implementation, version, readable, packages, user_base, can_fork = facts
    if tuple(map(int, version.split(".")[:2])) < _OLDEST:
        raise UsageError(f"{command} is Python {version}. Name Python 3.8 or later.")
    if not any("{entry}" in word for word in arguments):
        arguments = (*arguments, _SCRIPT)
    return Language(
        name="python" if implementation == "cpython" else implementation,
        version=version,
        run=(executable, *arguments),
        readable=tuple(readable),
        packages=tuple(packages),
        environment=(*_ENVIRONMENT, ("PYTHONUSERBASE", user_base)),
        is_python=True,
        can_fork=can_fork and tuple(arguments) == (_SCRIPT,),  # flags act at start-up
        dumps_stack_on_abort=True,
        reads_own_maps=True,  # 3.14 has glibc do so, or else assumes a stack of 4 MB
    )


def _ask(command: str) -> tuple[str, str, str, list[str], list[str], str, bool]:
    """Run in the user's own environment, which a version manager's shim needs."""
    import json

    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    try:
        answer = subprocess.run(
            [os.path.expanduser(command), "-B", describe.__file__],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=60,
            check=True,
        )
        executable, name, version, readable, packages, base, forks = json.loads(
            answer.stdout.splitlines()[-1]
        )
    except OSError as error:
        raise UsageError(
            f"{command}: cannot start it: {error.strerror}. Name a Python interpreter, "
            "such as /usr/bin/python3."
        ) from None
    except (subprocess.SubprocessError, ValueError, IndexError, TypeError):
        raise UsageError(
            f"{command} does not answer as Python 3.8 or later does. Name another interpreter."
        ) from None
    return executable, name, version, readable, packages, base, forks


class _Rejected(Exception):
    """Arguments: line, column, message."""


def compile_python(program: Program, runner: Runner) -> Runnable | CompileError:
    """Compile once, in the sandbox and with the contestant's own interpreter."""
    source = program.source
    try:
        _require_decodable(source.main_text)
        files = source.files + _precompile(program, runner)
    except _Rejected as rejection:
        from judge.languages.syntax import explain_syntax_error

        return explain_syntax_error(source, *rejection.args)
    entry, workdir = source.entry, posixpath.dirname(source.entry)
    return Runnable(program.digest, files, entry, program.language, source.is_folder, "", workdir)


def _require_decodable(text: bytes) -> None:
    """`compile` lets bad bytes in a comment pass, which `python file.py` does not."""
    try:
        text.decode()
    except UnicodeDecodeError as error:
        if not re.match(_CODING_LINE, text):
            line = text.count(b"\n", 0, error.start) + 1
            raise _Rejected(line, 0, "SyntaxError: the file is not UTF-8") from None


def _precompile(program: Program, runner: Runner) -> Files:
    source = program.source
    script = Path(describe.__file__).with_name("precompile.py")
    files = ((script.name, script.read_bytes()),)
    plain = replace(program.language, run=(program.language.run[0], _SCRIPT))
    compiler = Runnable("precompile", files, script.name, plain)
    wanted = {source.entry, *(source.units or (n for n, _ in source.files if n.endswith(".py")))}
    modules = [file for file in source.files if file[0] in wanted]
    request = marshal.dumps((source.entry, BYTECODE_FILE, modules), 4)
    with AnonymousFile.holding([request]) as stdin, AnonymousFile() as stdout:
        outcome = runner.run(Request(compiler, _COMPILE_LIMITS, stdin, stdout))
        if outcome.exit_code == 0 and not outcome.stopped:
            compiled, *rest = marshal.loads(stdout.read())
            if compiled:
                return tuple(rest[0])
            raise _Rejected(*rest)
    if outcome.stopped in (Stop.CPU, Stop.MEMORY) or outcome.exit_code == -signal.SIGSEGV:
        raise _Rejected(0, 0, "the source is too large or too deeply nested to compile")
    last_words = visible(outcome.stderr.strip().rpartition(b"\n")[2])
    raise JudgeError(f"{program.language.run[0]} does not work in the sandbox: {last_words}")
