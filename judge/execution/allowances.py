"""Tolerate in a second run what a first run does not: named files, waits for Enter, exit codes."""

import os
import posixpath

from msgspec.structs import replace

from judge.execution.rules import Allowances
from judge.languages import family_of
from judge.languages.file_trees import fits
from judge.model.program import Program, Runnable
from judge.model.result import RunOutcome
from judge.sandbox import AnonymousFile, Request, Runner

END_OF_INPUT = ("EOFError", "java.util.NoSuchElementException")
"""The exceptions that a program gets when it reads past the end of its input."""
_ENTER_PRESSES = 4
_MAX_PATH_BYTES = 200


def run_with(allowances: Allowances, runner: Runner, request: Request) -> RunOutcome:
    """Run the request. If the allowances add nothing to its input, it runs as it is."""
    if not (allowances.presses_enter or allowances.file_names):
        return runner.run(request)
    assert isinstance(request.stdin, AnonymousFile)
    text = request.stdin.read()
    if allowances.presses_enter:
        text += b"\n" * _ENTER_PRESSES
    with AnonymousFile.holding([text]) as given:
        request = replace(request, stdin=given)
        if allowances.file_names:
            return _run_with_files(runner, request, allowances.file_names, text)
        return runner.run(request)


def _run_with_files(
    runner: Runner, request: Request, names: tuple[str, ...], text: bytes
) -> RunOutcome:
    """Run a program that opens files with these names, and take the file it writes as its output.

    We do not know which name is for the input, so the input is stored under all of them. A program
    that still reads its standard input uses the files for something else, and is run again without
    them.
    """
    plain, output = request.runnable, request.stdout
    paths = {name: _path_of(name, plain) for name in names}
    inputs = dict.fromkeys(filter(None, paths.values()), text)
    outcome = runner.run(replace(request, runnable=_with_files(plain, inputs)))
    if os.lseek(request.stdin.descriptor, 0, os.SEEK_CUR):
        inputs = {}
        output.empty()
        outcome = runner.run(request)
    # If the program appended to a file, the file still starts with the input that we put there.
    written = {
        path: content.removeprefix(inputs.get(path, b""))
        for path, content in runner.scratch_files()
    }
    used = tuple(name for name, path in paths.items() if path in inputs or path in written)
    if not output.size:
        assert isinstance(output, AnonymousFile)
        output.append(max(written.values(), key=len, default=b""))
    return replace(outcome, stdout_bytes=output.size, files_used=used)


def _path_of(name: str, runnable: Runnable) -> str | None:
    """Return the file's path, or None if it is outside the working folder or is program code."""
    path = posixpath.normpath(posixpath.join(runnable.workdir, name))
    if path.startswith(("/", ".")) or ":" in path or "\\" in path or not path.isprintable():
        return None
    if _is_code(path, runnable):
        return None
    return path if len(path.encode()) <= _MAX_PATH_BYTES else None


def _is_code(path: str, runnable: Runnable) -> bool:
    is_started = path == runnable.entry or f"{{dir}}/{path}" in runnable.language.run
    return is_started or path.endswith((".py", ".class", *runnable.language.extensions))


def _with_files(runnable: Runnable, more: dict[str, bytes]) -> Runnable:
    files = dict(runnable.files)
    for path, content in more.items():
        if path in files or fits(path, files):
            files[path] = content
    digest = f"{runnable.digest} {os.urandom(8).hex()}"  # each case has other files
    return replace(runnable, digest=digest, files=tuple(files.items()), is_folder=True)


def with_excused_exit(outcome: RunOutcome, program: Program, allowances: Allowances) -> RunOutcome:
    """Return the outcome with an exit code of 0 if the allowances excuse how the program ended."""
    is_lenient = allowances.any_exit_status or allowances.may_end_reading
    if not is_lenient or outcome.exit_code <= 0 or outcome.stopped:
        return outcome
    crash = family_of(program.language).read_ending(outcome, program.source).crash
    if crash and crash.explains_exit:
        is_allowed = allowances.may_end_reading and crash.exception in END_OF_INPUT
    else:
        is_allowed = allowances.any_exit_status
    return replace(outcome, exit_code=0, stderr=b"") if is_allowed else outcome


def without_last_prompt(output: bytes) -> bytes:
    """Return the output without its last line that is not blank, such as "Press Enter"."""
    lines, line_end, _ = output.rstrip().rpartition(b"\n")
    return lines + line_end
