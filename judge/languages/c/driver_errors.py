"""Find out whether a solution in C or C++ fits its driver, and whose fault a failed build is."""

import posixpath
import re

from msgspec.structs import replace

from judge.decoding import as_utf8
from judge.languages.c.driver import Joining
from judge.languages.c.options import GCC_RULES
from judge.languages.compiled import compile_again, compiler_command, run_compiler
from judge.languages.driver_errors import broken_driver, lacks_name, misfit, other_parameters
from judge.languages.messages import errors_in
from judge.model.diagnosis import CompileError
from judge.model.program import Program
from judge.sandbox import Runner
from judge.syntax.c.outline import Entity, Sort, undefined_in
from judge.syntax.trees import line_of

_UNDEFINED = re.compile(r"undefined reference to '(?:[^'(\[]*::)?([^':(\[]+)")
_QUOTED_NAME = re.compile(r"'(?:[^'(]*[ :*&])?(\w+)(?:\([^']*)?'")
_MISMATCH = re.compile(r"(\w+)['’] (?:does not match original|violates the C\+\+ One Definition)")


def blamed(error: CompileError, program: Program, runner: Runner, seconds: float) -> CompileError:
    """Return the error in terms of the driver, if it is about that.

    Raise JudgeError if the driver would fail with any solution.
    """
    joining = Joining(program.source)
    output, _ = compile_again(GCC_RULES, program, ("-w",), runner, seconds)
    errors = list(errors_in(output))
    if errors and not errors[0][0]:
        return _of_linker(error, [text for _, text in errors], joining, program)
    # A warning that the teacher has turned into an error is not among the `errors`.
    places = [_file_of(place) for place, _ in errors]
    if not errors or not set(places) <= joining.own.keys():
        _require_sound_driver(joining, program, errors, runner, seconds)
    if not errors:
        return error
    place, text = errors[0]
    named = [name for name in _QUOTED_NAME.findall(text)[:1] if name in joining.driver.names]
    if _file_of(place) in joining.own:
        is_conflict = text.startswith(("conflicting types", "ambiguating new", "functions that"))
        return _unfit(error, named[0], joining, program) if named and is_conflict else error
    if error.cause and error.cause.place and error.cause.place.file in joining.own:
        return error  # it lies in a library's template, which the student's line has used
    if named := [name for name in _QUOTED_NAME.findall(text) if name in joining.driver.names]:
        return _unfit(error, named[-1], joining, program)
    return misfit(error)


def unnoticed_mismatch(program: Program, runner: Runner, seconds: float) -> CompileError | None:
    """Return an error if a function has other types than the driver expects, although it links.

    The linker compares no types in C, and no result types in C++. gcc does when it optimises the
    whole program, so it is asked wherever the two parties spell a type differently.
    """
    joining = Joining(program.source)
    doubtful = {
        wanted.name
        for wanted in undefined_in(joining.theirs.values())
        for _, own in _definitions(wanted.name, joining)
        if own.result != wanted.result
        or (own.parameters != wanted.parameters and joining.driver.language == "c")
    }
    if not doubtful or joining.driver.included_files:
        return None
    output, _ = compile_again(GCC_RULES, program, ("-flto",), runner, seconds)
    for name in _MISMATCH.findall(output.decode(errors="replace")):
        if name in doubtful:
            return _unfit(CompileError(""), name, joining, program)
    return None


def _file_of(place: str) -> str:
    return posixpath.normpath(place.rpartition(":")[0])


def _of_linker(
    error: CompileError, texts: list[str], joining: Joining, program: Program
) -> CompileError:
    undefined = [found[1] for found in map(_UNDEFINED.match, texts) if found]
    for name in undefined:
        if name in joining.driver.names:
            return _unfit(error, name, joining, program)
    own = {name for outline in joining.own.values() for name in outline.mentions}
    driver = joining.theirs[joining.driver.name]
    for name in undefined:
        if name in driver.called and name not in own and len(undefined) == len(texts):
            raise broken_driver(joining.driver, f"it calls {name}, which nothing declares")
    is_own = undefined and all(name in own and name not in driver.mentions for name in undefined)
    return error if is_own else misfit(error)


def _definitions(name: str, joining: Joining) -> list[tuple[str, Entity]]:
    """Return the student's definitions of a name, each with its file."""
    outlines = joining.own.items()
    return [
        (file, one) for file, outline in outlines for one in outline.defined if one.name == name
    ]


def _unfit(error: CompileError, name: str, joining: Joining, program: Program) -> CompileError:
    """Describe a name that the solution lacks, or defines otherwise than the driver needs it."""
    declared = (one for outline in joining.theirs.values() for one in outline.declared)
    wanted = next((one for one in declared if one.name == name), None)
    prototype = b" ".join((wanted.node.text or b"").split()) if wanted else b""
    if not (found := _definitions(name, joining)):
        return lacks_name(error, name, as_utf8(prototype).decode())
    file, own = found[0]
    if own.sort is not Sort.FUNCTION:
        return misfit(error)
    return other_parameters(
        error, name, as_utf8(prototype).decode(), program.source, file, line_of(own.node)
    )


def _require_sound_driver(
    joining: Joining,
    program: Program,
    errors: list[tuple[str, str]],
    runner: Runner,
    seconds: float,
) -> None:
    """Compile the driver without the solution, and raise JudgeError if the fault is its own.

    A driver that includes the solution cannot compile without it. Then only a syntax error counts,
    which the grammar, the build and the build without the solution all agree on.
    """
    driver = joining.driver
    files = (*driver.files, *((name, b"") for name in driver.included_files))
    alone = replace(program, source=replace(program.source, files=files, entry=driver.name))
    command = [*compiler_command(GCC_RULES, alone, [driver.name]), "-fsyntax-only"]
    run = run_compiler(GCC_RULES, alone, command, runner, seconds=seconds)
    if not run.exit_code or run.stopped:
        return
    own = [(place.removeprefix("./"), text) for place, text in errors_in(run.messages)]
    if driver.included_files:
        is_malformed = any(outline.root.has_error for outline in joining.theirs.values())
        first = [(place.rpartition(":")[2], text) for place, text in errors[:1]]
        own = [
            (place, text)
            for place, text in own
            if is_malformed
            and text.startswith("expected")
            and (place.rpartition(":")[2], text) in first
        ]
        if not own:
            return
    raise broken_driver(driver, ": ".join(own[0]) if own else run.last_words)
