"""Find the files that a problem's programs depend on, and check that a handout has them."""

import os
from collections.abc import Iterable
from pathlib import Path

from judge.engine.setter_programs import SetterPrograms
from judge.errors import UsageError
from judge.formats.cases import SAMPLE, group_name
from judge.formats.conventions import convention_of
from judge.formats.format import PROBLEM_FILE
from judge.languages import Toolchains
from judge.model.problem import Problem
from judge.model.program import Tool


def shared_by(paths: Iterable[Path], problem: Problem, programs: SetterPrograms) -> dict[str, Path]:
    """Map each file that the programs depend on, by its relative name, to one such program."""
    return {
        Path(os.path.relpath(file, problem.folder)).as_posix(): path
        for path in paths
        if path != problem.driver
        for file in programs.shared_files(path)
    }


def check_handout(problem: Problem, toolchains: Toolchains, files: Iterable[str]) -> list[str]:
    """Raise UsageError if the handed-out `files` lack a dependency, or give secret cases away.

    Return warnings about files that may be needed. A helper file may hold a solution, so none is
    added unless the setter lists it.
    """
    given, programs = {problem.folder / name for name in files}, SetterPrograms(problem, toolchains)
    generators = [
        p for p in problem.authoring.generators if any(file.is_relative_to(p) for file in given)
    ]
    for path in generators:
        _require_seeded(problem, path, programs.tool(path))
    shared = shared_by((*problem.judging_programs, *generators), problem, programs)
    left = {name: user for name, user in shared.items() if problem.folder / name not in given}
    needed = {
        name: user
        for name, user in left.items()
        if Path(os.path.abspath(problem.folder / name)) not in programs.only_named_files(user)
    }
    if needed:
        uses = ", ".join(f"{user.name} uses {name}" for name, user in needed.items())
        listed = ", ".join((*problem.handed_out, *needed))
        raise UsageError(
            f"{problem.folder / PROBLEM_FILE}: {uses}, which students would need. If that gives "
            f"no solution away, state `handout: [{listed}]`. Otherwise split it."
        )
    return [
        f"{problem.name}: {user.name} names {name}, which stays with you. If it reads that file, "
        f"add it to `handout` in {PROBLEM_FILE}"
        for name, user in left.items()
    ]


def _require_seeded(problem: Problem, path: Path, generator: Tool) -> None:
    """Raise UsageError if students could remake a secret case with this generator.

    A case is safe only if the generator is given the secret seed when it makes that case.
    """
    convention = convention_of(generator)
    if convention.takes_seed:
        return
    own = [
        recipe
        for recipe in problem.authoring.plan
        if problem.generator_of(recipe.arguments) == path
    ]
    secret = (recipe for recipe in own if group_name(recipe.name) != SAMPLE)
    unseeded = [
        recipe.name
        for recipe in secret
        if not convention.passes_seed(
            recipe.arguments, is_lone=recipe.name in problem.authoring.lone_cases
        )
    ]
    if unseeded or not own:
        what = unseeded[0] if unseeded else "any secret case that came from it"
        raise UsageError(
            f"{problem.folder / PROBLEM_FILE}: with {path.name}, students could make {what}, by "
            "guessing its arguments. Take it out of `handout`, or have the plan give it {seed}."
        )
