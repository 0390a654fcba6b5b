"""Compile a solution, and then each JUnit file against the solution's classes.

The steps are apart so that a solution cannot use the tests' classes, and so that a test file that
does not compile costs no other.
"""

import os
import posixpath
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.errors import JudgeError
from judge.hashing import key_of
from judge.languages.building import compile_with_tool
from judge.languages.file_trees import fits
from judge.languages.java.compiling import as_javac_needs
from judge.languages.java.javac import JavacRules, is_java
from judge.languages.java.junit.sources import names_used_by, outlines_of, uses
from judge.languages.sources import make_program
from judge.model.diagnosis import CompileError
from judge.model.program import Files, JUnit, Language, Program, Runnable, Source
from judge.sandbox import Runner
from judge.text import visible

REPORT_FILE = ".junit-report"

_FOLDER = ".junit"
_JARS, _RUNNER, _TESTS, _SOLUTION = (
    f"{_FOLDER}/{name}" for name in ("jars", "runner", "tests", "solution")
)
_LEFT_OUT_FILE = f"{_FOLDER}/left-out.json"
_RUNNER_SOURCE, _RUNNER_CLASS = "JudgeRunner.java", "judge.junit.JudgeRunner"
_CLASS_PATH_OPTIONS = ("-cp", "-classpath", "--class-path")
_MAX_BROKEN_FILES = 8
_SYMBOL_DETAILS = ("symbol:", "location:", "required:", "found:")
_EXPRESSION_MARKS = ("->", "::", " ? ", "[...]")


class _ClassPathRules(JavacRules):
    """The rules for a build that has JUnit's jars, and some compiled classes, to refer to."""

    def __init__(self, junit: JUnit, classes: Files = ()) -> None:
        self._jars, self._classes = _under(_JARS, junit.jars), _under(_SOLUTION, classes)

    def compiler_files(self, command: Sequence[str]) -> Files:
        return self._jars + self._classes

    def compiler_options(self, program: Program) -> tuple[str, ...]:
        entries = [name for name, _ in self._jars]
        entries += _stated_class_path(program.language.compile)
        return "-cp", os.pathsep.join([*entries, _SOLUTION])


def compile_solution(program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
    """Build the solution. A source that does not compile is left out, with those that use it.

    Their errors are kept for `left_out_of`. If nothing is left, return the first error.
    """
    junit = program.source.junit
    assert junit
    errors: dict[str, CompileError] = {}
    source = as_javac_needs(program.source)
    for _ in range(_MAX_BROKEN_FILES + 1):
        rest = make_program(source, program.language) if errors else program
        built = compile_with_tool(_ClassPathRules(junit), rest, runner, seconds)
        if isinstance(built, Runnable):
            left_out = (_LEFT_OUT_FILE, msgspec.json.encode(errors))
            return replace(built, digest=program.digest, files=(*built.files, left_out))
        lost = _lost_with(built, source)
        for outline in outlines_of(file for file in source.files if file[0] in lost).values():
            errors |= dict.fromkeys(outline.types, built)
        units = tuple(name for name in source.units if name not in lost)
        if not (lost and units and junit.may_leave_out):
            break
        source = replace(source, entry=units[0], units=units)
    assert isinstance(built, CompileError)
    return next(iter(errors.values()), built)


def left_out_of(solution: Runnable) -> dict[str, CompileError]:
    """Return the error that kept each class out of the solution, by the class's simple name."""
    record = dict(solution.files)[_LEFT_OUT_FILE]
    return msgspec.json.decode(record, type=dict[str, CompileError])


def _lost_with(error: CompileError, source: Source) -> list[str]:
    """Return the source that has the error, and those that need it. None, if it has no place."""
    place = error.cause.place if error.cause else None
    outlines = outlines_of(file for file in source.files if file[0] in source.units)
    # The build may have moved all files into a folder.
    named = [name for name in outlines if place and f"/{place.file}".endswith(f"/{visible(name)}")]
    lost = sorted(named, key=len)[-1:]
    for broken in lost:  # the list grows meanwhile
        users = (name for name in outlines if uses(outlines[name], outlines[broken]))
        lost += [name for name in users if name not in lost]
    return lost


def compile_runner(junit: JUnit, language: Language, runner: Runner, seconds: float) -> Runnable:
    """Build judge's own class that starts the tests."""
    files = ((_RUNNER_SOURCE, Path(__file__).with_name(_RUNNER_SOURCE).read_bytes()),)
    source = Source(_RUNNER_SOURCE, files, _RUNNER_SOURCE, junit=junit)
    built = compile_with_tool(_ClassPathRules(junit), _lenient(source, language), runner, seconds)
    if isinstance(built, CompileError):
        raise JudgeError(
            f"this JDK cannot use the launcher that `junit` in judge.yaml names: {built.message}. "
            "Name one for JUnit 5, or use a newer JDK"
        )
    return built


def compile_tests(
    tests: Source, solution: Runnable, types: Collection[str], runner: Runner, seconds: float
) -> Runnable | CompileError:
    """Build a test file with its helpers. `types` names the classes it takes from the solution.

    If the tests use another name, it is JUnit's or Java's. A class of the solution with that name,
    such as `Assertions` or `Arrays`, would take its place, so the compiler does not get to see it.
    """
    assert tests.junit
    left_out = left_out_of(solution)
    if error := next((left_out[name] for name in sorted(types) if name in left_out), None):
        return error
    hidden = names_used_by(outlines_of(tests.files).values()).difference(types)
    classes = tuple(file for file in _classes_in(solution) if _outer_name(file[0]) not in hidden)
    program = _lenient(tests, solution.language)
    program = replace(program, digest=key_of(tests=program.digest, of=solution.digest, by=hidden))
    built = compile_with_tool(_ClassPathRules(tests.junit, classes), program, runner, seconds)
    return built if isinstance(built, Runnable) else _without_source(built)


def assembled(junit: JUnit, runner: Runnable, tests: Runnable, solution: Runnable) -> Runnable:
    """Return the program that runs the tests. It has their classes, but not their source.

    Its working folder has the hand-in's files, and over those the teacher's data.
    """
    own = tuple(file for file in solution.files if file[0] != _LEFT_OUT_FILE)
    given = _without_sources(tests.files)
    data = {name: content for name, content in given if not name.endswith(".class")}
    beside = (file for file in own if not file[0].endswith(".class") and fits(file[0], data))
    files = (
        *_under(_JARS, junit.jars),
        *_under(_RUNNER, _classes_in(runner)),
        *_under(_TESTS, given),
        *_under(_SOLUTION, _without_sources(own)),
        *beside,
        *data.items(),
    )
    language = solution.language
    language = replace(language, run=_run_command(language.run, junit))
    return Runnable(tests.digest, files, solution.entry, language, True, _RUNNER_CLASS)


def class_names(tests: Runnable) -> list[str]:
    """Return the full names of the tests' classes in an `assembled` program."""
    return [
        name.removeprefix(f"{_TESTS}/").removesuffix(".class").replace("/", ".")
        for name, _ in _classes_in(tests)
        if name.startswith(f"{_TESTS}/")
    ]


def _run_command(stated: Sequence[str], junit: JUnit) -> tuple[str, ...]:
    """Return the language's command with JUnit's class path, and with the runner's arguments."""
    entries = [f"{{dir}}/{name}" for name, _ in _under(_JARS, junit.jars)]
    entries += [f"{{dir}}/{_RUNNER}", *_stated_class_path(stated)]
    if "{main}" not in stated:
        raise JudgeError("JUnit needs `{main}` in the `run` command for Java in judge.yaml")
    options = stated[: stated.index("{main}")]
    arguments = REPORT_FILE, f"{{dir}}/{_TESTS}", f"{{dir}}/{_SOLUTION}"
    return *options, "-cp", os.pathsep.join(entries), "{main}", *arguments


def _stated_class_path(command: Sequence[str]) -> list[str]:
    """Return the libraries on a command's class path, which a later `-cp` would replace."""
    values = [value for option, value in pairwise(command) if option in _CLASS_PATH_OPTIONS]
    entries = values[-1].split(os.pathsep) if values else []
    return [entry for entry in entries if entry not in ("{dir}", ".")]


def _lenient(source: Source, language: Language) -> Program:
    """Return a program that is not the student's, so that a warning about it is no error."""
    command = tuple(word for word in language.compile if word != "-Werror")
    return make_program(source, replace(language, compile=command))


def _without_source(error: CompileError) -> CompileError:
    """Describe an error in a test file by the names and types that it is about, and nothing else.

    javac's first two lines under an error quote the source and point into it.
    """
    details = takewhile(lambda line: line.startswith(" "), error.details.splitlines()[2:])
    lines = [" ".join(line.split()) for line in details]
    parts = [
        error.message.rstrip(";"),
        *(line for line in lines if line.startswith(_SYMBOL_DETAILS)),
    ]
    message = "; ".join(map(_without_expression, parts))
    return CompileError(f"the tests do not compile with it: {message}", missing=error.missing)


def _without_expression(text: str) -> str:
    """Cut off a list of arguments in which javac shows a lambda or the like, and not its type."""
    if not any(mark in text for mark in _EXPRESSION_MARKS):
        return text
    start = "found:" if text.startswith("found:") else text.partition("(")[0]
    return f"{start} ..."


def _under(folder: str, files: Files) -> Files:
    return tuple((f"{folder}/{name}", content) for name, content in files)


def _classes_in(built: Runnable) -> Files:
    return tuple(file for file in built.files if file[0].endswith(".class"))


def _without_sources(files: Files) -> Files:
    return tuple(file for file in files if not is_java(file[0]))


def _outer_name(class_file: str) -> str:
    """Return `Stack` for `lab/Stack$Node.class`."""
    return posixpath.basename(class_file).removesuffix(".class").partition("$")[0]
