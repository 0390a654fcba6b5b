"""Examine a failed program, and each of its variants, as the engine does."""

import contextlib

from judge.languages import Toolchains, family_of
from judge.languages.examination import Failure
from judge.model.diagnosis import CompileError
from judge.model.program import Limits, Source
from judge.sandbox import AnonymousFile, Request, find_sandbox


def program_of(name, text, configured=None, **others):
    files = ((name, text.encode()), *((n, t.encode()) for n, t in others.items()))
    return Toolchains(None, configured).program(Source(name, files, name))


def output_of(built, given=b""):
    """None if it does not compile or does not end well."""
    if isinstance(built, CompileError):
        return None
    runner = find_sandbox().runner(built.language)
    with contextlib.closing(runner), AnonymousFile.holding([given]) as i, AnonymousFile() as o:
        outcome = runner.run(Request(built, Limits().for_language(built.language), i, o))
        return None if outcome.exit_code or outcome.stopped else o.read().decode().strip()


def examined(program, cases=()):
    """(what compiling it gives, its examination)"""
    family = family_of(program.language)
    runner = find_sandbox().runner(program.language, allow_processes=True)
    with contextlib.closing(runner):
        built = family.compile(program, runner, 60)
        return built, family.examine(Failure(program, built, cases, runner, 60))


def way_to_ok(program, given=b"", taken=()):
    """The obstacles to take away before it prints "ok", or None if no variant does."""
    built, examination = examined(program)
    if output_of(built, given) == "ok":
        return list(taken)
    for variant in reversed(examination.variants):
        assert variant.program.digest != program.digest
        if variant.obstacle not in taken:
            way = way_to_ok(variant.program, given, (*taken, variant.obstacle))
            if way is not None:
                return way
    return None


def lacks_of(program, cases=()):
    return [f"{lack.obstacle} {lack.name}" for lack in examined(program, cases)[1].lacks]
