"""Run a language's compiler, in the sandbox, and keep what it makes."""

import errno
import marshal
import os
import posixpath
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge import cache
from judge.decoding import as_utf8, is_text
from judge.errors import JudgeError
from judge.hashing import digest, key_of, own_source_digest
from judge.languages import precompiled as precompiled
from judge.languages.family import Precompiled
from judge.languages.file_trees import fits
from judge.languages.installation import installation_digest
from judge.languages.registry import family_of
from judge.languages.sources import make_program
from judge.model.diagnosis import CompileError, Kind
from judge.model.program import Files, Language, Limits, Program, Runnable, Source
from judge.model.result import Stop
from judge.sandbox import IS_LINUX, AnonymousFile, MachineError, Request, Runner
from judge.text import shorten, visible

_LIMITS = Limits(cpu_seconds=20, memory_mb=1024, output_mb=8, scratch_mb=256)
OUTPUT = "program"
_SHOWN_LINES = 20
_MACHINE_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE, errno.EROFS)
_MISSING = (
    r"undefined reference to `(?:\w+::)*(?!main')(\w+)|fatal error: (.+): No such file"
    r"|symbol: +(?:class|variable) ([A-Z]\w*)|error: package (\S+) does not exist"
)
_CANNOT_START = (126, 127)  # as the dynamic loader and shells exit


class CompilerRun(Struct, frozen=True):
    exit_code: int
    stopped: Stop | None
    stdout: bytes
    said: bytes
    """Its messages, on either stream."""
    made: Files

    @property
    def failed(self) -> bool:
        return bool(self.exit_code or self.stopped)

    @property
    def last_words(self) -> str:
        return _last_words(self.said, self.exit_code)


def compile_with_tool(
    program: Program, runner: Runner, seconds: float = _LIMITS.cpu_seconds
) -> Runnable | CompileError:
    """`runner` must allow processes: a compiler is several."""
    language, family = program.language, family_of(program.language)
    source = family.as_compiler_needs(_clear_of_output(program.source))
    program = replace(program, source=source)
    made: Files = ()
    if language.compile:
        key = build_key(program, runner)
        if known := cache.recall("builds", key):
            made = marshal.loads(known)
        else:
            run = _compile_with_head_start(program, runner, seconds)
            if run.failed:
                return _explain(program, run, runner)
            made = run.made
            cache.remember("builds", key, marshal.dumps(made))
    outputs = dict(made)
    return Runnable(
        program.digest,
        (*(file for file in source.files if fits(file[0], outputs)), *made),
        source.entry,
        language,
        source.is_folder,
        family.main_of(source, made),
        posixpath.dirname(source.entry),
    )


def compile_again(
    program: Program, options: Sequence[str], runner: Runner, seconds: float, more_files: Files = ()
) -> tuple[bytes, Files]:
    """(what the compiler says, what it makes if it succeeds), with more options at the end."""
    language = program.language
    source = _clear_of_output(program.source)
    key = f"{build_key(program, runner)}-{digest([repr((options, more_files)).encode()])[:16]}"
    if known := cache.recall("other-builds", key):
        said, made = marshal.loads(known)
        return said, made
    command = [*_whole_command(replace(program, source=source)), *options]
    program = replace(program, source=replace(source, files=source.files + more_files))
    start = family_of(language).precompiled(program)
    folder = start and precompiled.folder_if_made(_head_start_key(language), start.kept_as)
    if start and folder:
        command.append(start.option_to_use.format(dir=folder))
    run = run_compiler(program, command, runner, None, seconds, (str(folder),) if folder else ())
    if run.failed:
        return run.said, ()
    cache.remember("other-builds", key, marshal.dumps((run.said, run.made)))
    return run.said, run.made


def build_key(program: Program, runner: Runner) -> str:
    """It covers judge's own part in a build too, such as the options and headers that it adds."""
    return key_of(
        program=program.digest,
        installation=installation_digest(program.language),
        judge=own_source_digest("languages"),
        is_confined=runner.is_confined,  # or else it could have read an answer
    )


def compiler_command(program: Program, units: Sequence[str]) -> list[str]:
    language = program.language
    sources = [f"./{name}" for name in units]  # with `./`, no file name can pass for an option
    command = [
        part
        for word in language.compile
        for part in (sources if word == "{sources}" else [word.replace("{dir}", ".")])
    ]
    return [*command, *family_of(language).compiler_options(program)]


def run_compiler(
    program: Program,
    command: Sequence[str],
    runner: Runner,
    files: Files | None = None,
    seconds: float = _LIMITS.cpu_seconds,
    readable: tuple[str, ...] = (),
) -> CompilerRun:
    """Run one of the language's tools among `files`, by default the program's.

    Raises JudgeError if the machine, rather than the source, made it fail.
    """
    source, language = program.source, program.language
    if files is None:
        # What the student's own compiler left, such as Main.class, would be in the way of ours.
        files = tuple(
            (name, as_utf8(content))
            for name, content in source.files
            if name == source.entry or is_text(content)
        )
    files += family_of(language).compiler_files(command)
    tool = replace(language, run=tuple(command))
    task = Runnable(f"compile {os.urandom(8).hex()}", files, source.entry, tool, is_folder=True)
    with AnonymousFile() as stdin, AnonymousFile() as stdout:
        limits = replace(_LIMITS, cpu_seconds=seconds)
        outcome = runner.run(Request(task, limits, stdin, stdout, readable=readable))
        printed = stdout.read()
    said = outcome.stderr + printed[: 1 << 14]
    # Only the driver is polled. The kernel kills a process of its own that is out of time.
    is_overdue = outcome.exit_code and outcome.cpu_seconds > limits.stop_cpu_seconds
    stopped = outcome.stopped or (Stop.CPU if is_overdue else None)
    run = CompilerRun(outcome.exit_code, stopped, printed, said, runner.scratch_files())
    was_killed = stopped is not Stop.CPU and b"Killed signal terminated" in said
    # A wait for a core cannot cause an error message, but it can cause any stop.
    was_starved = stopped is not None and outcome.waited_for_core
    has_trouble = any(os.strerror(number).encode() in said for number in _MACHINE_TROUBLE)
    if run.failed and (was_starved or has_trouble or was_killed):
        raise MachineError(
            f"the {language.name} compiler failed for lack of disk space, memory or a core, or on "
            f"a faulty disk: {run.last_words}. Make room, and run the same command."
        )
    return run


def require_working_toolchain(language: Language, compiler: Runner, runner: Runner) -> None:
    """Raises JudgeError unless a trivial program compiles and runs."""
    probe = _trivial_program(language)
    if language.compile and not probe:
        return  # no program is known in this language; `_explain` watches its compiler
    name = f"empty{language.extensions[0]}"
    program = probe or make_program(Source(name, ((name, b""),), name), language)
    built = compile_with_tool(program, compiler)
    if isinstance(built, CompileError):
        raise _broken(language, built.message)
    limits = Limits(cpu_seconds=20).for_language(language)
    with AnonymousFile() as stdin, AnonymousFile() as stdout:
        outcome = runner.run(Request(built, limits, stdin, stdout))
        if outcome.exit_code in _CANNOT_START or (probe and outcome.exit_code):
            said = outcome.stderr + stdout.read(300)
            raise _broken(language, _last_words(said, outcome.exit_code))


def _compile(program: Program, runner: Runner, seconds: float = _LIMITS.cpu_seconds) -> CompilerRun:
    return run_compiler(program, _whole_command(program), runner, seconds=seconds)


def _whole_command(program: Program) -> list[str]:
    source = program.source
    units = source.units or [
        name
        for name, _ in source.files
        if name == source.entry or name.endswith(program.language.extensions)
    ]
    return compiler_command(program, units)


def _compile_with_head_start(program: Program, runner: Runner, seconds: float) -> CompilerRun:
    """The outcome must not depend on what the cache holds, or on whether that is damaged."""
    language = program.language
    if not (IS_LINUX and (start := family_of(language).precompiled(program))):
        return _compile(program, runner, seconds)
    find = partial(
        precompiled.folder_with,
        _head_start_key(language),
        start.kept_as,
        partial(_make_head_start, start, language, runner),
    )

    def succeeding_with(folder: Path | None) -> CompilerRun | None:
        if not folder:
            return None
        command = [*_whole_command(program), start.option_to_use.format(dir=folder)]
        try:
            run = run_compiler(program, command, runner, None, seconds, (str(folder),))
        except MachineError:  # or a slower build without the head start would count against it
            raise
        except JudgeError:
            return None
        return None if run.failed else run

    if run := succeeding_with(folder := find()):
        return run
    plain = _compile(program, runner, seconds)
    return (plain.stopped and not folder and succeeding_with(find(is_needed=True))) or plain


def _head_start_key(language: Language) -> str:
    return f"{language.version}-{installation_digest(language)}"


def _make_head_start(start: Precompiled, language: Language, runner: Runner) -> bytes | None:
    name, _ = start.source
    program = make_program(Source(name, (start.source,), name), language)
    run = run_compiler(program, [*_whole_command(program), *start.options_to_make], runner)
    return None if run.failed else dict(run.made).get(start.made_as)


def _clear_of_output(source: Source) -> Source:
    """One level down, if a folder of the student's has the name of the compiler's output."""
    if not any(name.startswith(f"{OUTPUT}/") for name, _ in source.files):
        return source
    return replace(
        source,
        files=tuple((f"own/{name}", content) for name, content in source.files),
        entry=f"own/{source.entry}",
        units=tuple(f"own/{name}" for name in source.units),
    )


def _explain(program: Program, run: CompilerRun, runner: Runner) -> CompileError:
    if run.stopped:
        return CompileError(f"the compiler was stopped at its {run.stopped} limit")
    from judge.languages.messages import cause_in, index_of_first_error

    _require_working_compiler(program, run, runner)
    lines = [
        re.sub(r"(^|\s)\./", r"\1", line) for line in run.said.decode(errors="replace").splitlines()
    ]
    first = index_of_first_error(lines)
    shown = [
        shorten(visible(line[:999].expandtabs(4)), 200)
        for line in lines[first:][: _SHOWN_LINES + 1]
    ]
    if not shown:
        return CompileError(f"the compiler exited with code {run.exit_code}")
    more = ["..."] if len(lines) - first > len(shown) else []
    found = re.findall(_MISSING, "\n".join(lines))
    missing = dict.fromkeys(visible("".join(groups)[:200]) for groups in found)
    cause = cause_in(lines, program.source)
    details = "\n".join(shown[1:] + more)
    if cause and cause.kind is Kind.LINK and (place := cause.place):
        where = f"The name first stands in {place.file}, line {place.line}: {place.code}"
        details = f"{where}\n{details}".rstrip()
    return CompileError(shown[0], details, missing=tuple(missing)[:20], cause=cause)


def _require_working_compiler(program: Program, run: CompilerRun, runner: Runner) -> None:
    source, language = program.source, program.language
    if probe := _trivial_program(language):
        # An error at a line of the student's is theirs, unless it is about a system header.
        at_a_line = any(
            re.search(rb"%s:\d" % re.escape(n.encode()), run.said) for n, _ in source.files
        )
        if (not at_a_line or b"fatal error" in run.said) and (
            again := _compile(probe, runner)
        ).failed:
            raise _broken(language, again.last_words)
        return
    blank = replace(source, files=tuple((name, b"") for name, _ in source.files))
    again = _compile(replace(program, source=blank), runner)
    if run.exit_code in _CANNOT_START or (again.exit_code, again.said) == (run.exit_code, run.said):
        raise _broken(language, run.last_words)


def _trivial_program(language: Language) -> Program | None:
    probes = family_of(language).probes
    sources = (Source(n, ((n, text),), n) for name, n, text in probes if name == language.name)
    return next((make_program(source, language) for source in sources), None)


def _last_words(said: bytes, exit_code: int) -> str:
    words = visible(b" ".join(said.split()).rstrip(b"."))
    return shorten(words, 300) or f"it exited with code {exit_code}"


def _broken(language: Language, said: str) -> JudgeError:
    return JudgeError(
        f"the {language.name} toolchain fails even on an empty program: {said}. Repair it, or list "
        f"the folders that it needs under languages.{language.name}.readable in judge.yaml"
    )


MAX_COMPILED_APART = 60
"""Of more sources than this, none is compiled merely to learn what belongs together."""
