"""Find out whose fault it is that a solution in Java does not build with its driver."""

from collections.abc import Iterator

from judge.decoding import as_utf8
from judge.languages.driver_errors import broken_driver, lacks_name, misfit, other_parameters
from judge.languages.java.compile_errors import JavacError, javac_errors_of
from judge.languages.java.compiling import as_javac_needs
from judge.languages.java.driver import is_of_driver
from judge.languages.sources import make_program
from judge.model.diagnosis import CompileError
from judge.model.program import Program, Source
from judge.sandbox import Runner
from judge.syntax.java.outline import outline_of
from judge.syntax.trees import line_of, parse_start, text_of, walk

_USUAL_IMPORTS = "import java.io.*; import java.math.*; import java.util.*;"
_WRONG_CALLS = ("cant.apply.symbol", "non-static.cant.be.ref", "report.access", "not.def.public")


def blamed(error: CompileError, program: Program, runner: Runner, seconds: float) -> CompileError:
    """Return the error in terms of the driver, if it is about that.

    Raise JudgeError if the driver would fail with any solution.
    """
    source, place = program.source, error.cause.place if error.cause else None
    if not (place and is_of_driver(place.file)):
        return error
    errors = javac_errors_of(program, runner, seconds)
    errors = [one for one in errors if one.line == place.line] or errors
    fails_alone = _fails_alone(program, errors, runner, seconds)
    if fails_alone or (errors and _lacks_import(program, errors[0], runner, seconds)):
        assert source.compiled_driver
        raise broken_driver(source.compiled_driver, error.message)
    for one in errors[:1]:
        if one.key.startswith("cant.resolve") and one.name:
            return lacks_name(error, one.name)
        if one.key.startswith(_WRONG_CALLS):
            for file, line in _definitions(one.name, source):
                return other_parameters(error, one.name, "", source, file, line)
    return misfit(error)


def _fails_alone(
    program: Program, errors: list[JavacError], runner: Runner, seconds: float
) -> bool:
    """True if the driver has one of these errors without the solution too, but not for its lack."""
    driver = program.source.compiled_driver
    assert driver
    alone = make_program(
        as_javac_needs(Source(driver.name, driver.files, driver.name)), program.language
    )
    # Without the solution, its classes are unknown. They have a capital letter or a package.
    own = {
        (one.line, one.key, one.name)
        for one in javac_errors_of(alone, runner, seconds)
        if not (one.missing_package or _may_lack_class(one))
    }
    return any((one.line, one.key, one.name) in own for one in errors)


def _lacks_import(program: Program, error: JavacError, runner: Runner, seconds: float) -> bool:
    """True if the driver has found the student's class, but not one of Java's usual ones.

    A solution that has none of the driver's classes may have misnamed its own `Stack`.
    """
    if not _may_lack_class(error):
        return False
    source, files = program.source, dict(program.source.files)
    assert source.compiled_driver
    outlines = (outline_of(as_utf8(files[name])) for name in source.units_ending(".java"))
    own = {name for outline in outlines for name in outline.types}
    if own.isdisjoint(source.compiled_driver.names):
        return False
    text = f"{_USUAL_IMPORTS} class Probe {{ {error.name} field; }}".encode()
    probe = make_program(
        Source("Probe.java", (("Probe.java", text),), "Probe.java"), program.language
    )
    return not javac_errors_of(probe, runner, seconds)


def _may_lack_class(error: JavacError) -> bool:
    may_be_class = error.name[:1].isupper() or error.arguments.startswith("kindname.class")
    return error.key.startswith("cant.resolve") and may_be_class


def _definitions(name: str, source: Source) -> Iterator[tuple[str, int]]:
    """Yield the file and the line of each method or constructor that has this name."""
    files = dict(source.files)
    for file in source.units_ending(".java"):
        for node in walk(parse_start("java", as_utf8(files[file]))):
            is_callable = node.type in ("method_declaration", "constructor_declaration")
            if is_callable and text_of(node.child_by_field_name("name")) == name:
                yield file, line_of(node)
