"""Run a program with the allowances of a second run. Without any, nothing is changed."""

import os
import posixpath

from msgspec.structs import replace

from judge.engine.rules import Allowances
from judge.languages import family_of
from judge.languages.reading import fits
from judge.model.program import Program, Runnable
from judge.model.result import RunOutcome
from judge.sandbox import AnonymousFile, Request, Runner

END_OF_INPUT = ("EOFError", "java.util.NoSuchElementException")
"""The exceptions for reading on where the input has ended."""
_ENTER_PRESSES = 4


def run(runner: Runner, request: Request, allowances: Allowances) -> RunOutcome:
    if not (allowances.presses_enter or allowances.file_names):
        return runner.run(request)
    given, output = request.stdin, request.stdout
    assert isinstance(given, AnonymousFile)
    assert isinstance(output, AnonymousFile)
    text = given.read()
    if allowances.presses_enter:
        text += b"\n" * _ENTER_PRESSES
    runnable = _with_input_files(request.runnable, allowances.file_names, text)
    with AnonymousFile.holding([text]) as longer:
        outcome = runner.run(replace(request, runnable=runnable, stdin=longer))
    if not allowances.file_names or output.size:
        return outcome
    written = max((content for _, content in runner.scratch_files()), key=len, default=b"")
    with open(output.descriptor, "wb", closefd=False) as file:
        file.write(written)
    return replace(outcome, stdout_bytes=len(written))


def _with_input_files(runnable: Runnable, names: tuple[str, ...], text: bytes) -> Runnable:
    if not names:
        return runnable
    files = dict(runnable.files)
    for name in names:
        path = posixpath.normpath(posixpath.join(runnable.workdir, name))
        is_inside = not (path.startswith(("/", ".")) or "\\" in path or ":" in path)
        is_data = path != runnable.entry and not path.endswith(runnable.language.extensions)
        if is_inside and is_data and (path in files or fits(path, files)):
            files[path] = text
    digest = f"{runnable.digest} {os.urandom(8).hex()}"  # each case has other files
    return replace(runnable, digest=digest, files=tuple(files.items()), is_folder=True)


def ending(outcome: RunOutcome, program: Program, allowances: Allowances) -> RunOutcome:
    """The outcome, with an exit status of 0 if the way in which the program ended is allowed."""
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
    """A prompt leaves its line unfinished, to be ended by the key that it asks for."""
    lines, line_end, _ = output.rpartition(b"\n")
    return lines + line_end
