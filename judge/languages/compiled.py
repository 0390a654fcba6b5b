"""Run a language's compiler, in the sandbox, and keep what it makes."""

import marshal
import re

from msgspec.structs import replace

from judge import cache
from judge.errors import JudgeError
from judge.languages.java import as_javac_needs
from judge.languages.sources import make_program
from judge.model import CompileError, Files, Limits, Program, Runnable, RunOutcome, Source
from judge.sandbox import Runner, Spool
from judge.text import clean, shorten, visible, wide_encoding

_LIMITS = Limits(cpu_seconds=20, memory_mb=1024, output_mb=8, scratch_mb=256)
_SHOWN_LINES = 20
_TRIVIAL = (
    ("c", "probe.c", b"int main(void) { return 0; }"),
    ("cpp", "probe.cpp", b"int main() {}"),
    ("java", "Probe.java", b"class Probe {}"),
)


def compile_with_tool(program: Program, runner: Runner) -> Runnable | CompileError:
    """`runner` must allow processes: a compiler is several."""
    source, language = program.source, program.language
    main = source.entry.rpartition(".")[0]
    if source.entry.lower().endswith(".java"):
        source, main = as_javac_needs(source)
    made: Files = ()
    key = program.digest + "-unconfined" * (not runner.is_confined)  # it could have read an answer
    if language.compile and (known := cache.recall("builds", key)):
        made = marshal.loads(known)
    elif language.compile:
        outcome, said = _compile(replace(program, source=source), runner)
        if outcome.exit_code or outcome.stopped:
            return _explain(replace(program, source=source), outcome, said, runner)
        made = runner.scratch_files()
        cache.remember("builds", key, marshal.dumps(made))
    files = tuple(dict(source.files + made).items())
    return Runnable(program.digest, files, source.entry, language, source.is_folder, main)


def _compile(program: Program, runner: Runner) -> tuple[RunOutcome, bytes]:
    source, language = program.source, program.language
    # With `./`, no file name can pass for an option.
    sources = [
        f"./{name}"
        for name, _ in source.files
        if name == source.entry or name.endswith(language.extensions)
    ]
    command = [
        part for word in language.compile for part in (sources if word == "{sources}" else [word])
    ]
    compiler = replace(language, run=tuple(word.replace("{dir}", ".") for word in command))
    # What the student's own compiler left, such as Main.class, would be in the way of ours.
    files = tuple(
        (name, clean(content))
        for name, content in source.files
        if name == source.entry or b"\0" not in content or wide_encoding(content)
    )
    task = Runnable(f"compile {program.digest}", files, source.entry, compiler, is_folder=True)
    with Spool() as stdin, Spool() as stdout:
        outcome = runner.run(task, _LIMITS, stdin, stdout)
        return outcome, outcome.stderr + stdout.read(1 << 14)


def _explain(program: Program, outcome: RunOutcome, said: bytes, runner: Runner) -> CompileError:
    if outcome.stopped:
        return CompileError(f"the compiler was stopped at its {outcome.stopped} limit")
    lines = [
        re.sub(r"(^|\s)\./", r"\1", line) for line in said.decode(errors="replace").splitlines()
    ]
    if not any(name.encode(errors="replace") in said for name, _ in program.source.files):
        _require_working_compiler(program, runner)
    first = next(
        (i for i, line in enumerate(lines) if re.search(r"error|undefined", line, re.I)), 0
    )
    shown = [
        shorten(visible(line[:999].expandtabs(4)), 200)
        for line in lines[first:][: _SHOWN_LINES + 1]
    ]
    if not shown:
        return CompileError(f"the compiler exited with code {outcome.exit_code}")
    more = ["..."] if len(lines) - first > len(shown) else []
    return CompileError(shown[0], "\n".join(shown[1:] + more))


def _require_working_compiler(program: Program, runner: Runner) -> None:
    """An error that names none of the student's files may be the installation's."""
    for name, entry, text in _TRIVIAL:
        if name == program.language.name:
            probe = make_program(Source(entry, ((entry, text),), entry), program.language)
            outcome, said = _compile(probe, runner)
            if outcome.exit_code:
                raise JudgeError(
                    f"the {name} compiler fails even on an empty program: "
                    f"{shorten(visible(b' '.join(said.split())), 300)}. Repair it, or list the "
                    f"folders that it needs under languages.{name}.readable in judge.yaml"
                )
