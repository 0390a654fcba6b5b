"""Choose the files of unit tests that students get, and make sure that they hold no secret test."""

from collections.abc import Collection
from pathlib import Path

from judge.engine.unit_tests import carried_list
from judge.errors import UsageError
from judge.formats.cases import SAMPLE
from judge.formats.format import PROBLEM_FILE
from judge.formats.inventory.kinds import is_source_name
from judge.formats.own.unit_test_files import LOADED_BY_PYTEST
from judge.formats.own.unit_tests import selects
from judge.model.problem import Problem, UnitTest


def sample_test_files(problem: Problem, given: Collection[str]) -> dict[str, bytes]:
    """Return the sample tests' files by name, with their list. `given` is handed out already.

    A helper may hold a solution, and data that secret tests use may hold their answers. So
    UsageError is raised unless the setter has chosen to hand out such a file.
    """
    plan = problem.unit_tests
    assert plan
    samples = (case for group in problem.groups if group.is_sample for case in group.cases)
    names = {case.test.file for case in samples if case.test}
    shown = [file for file in plan.files if file.name in names]
    needed = {one.name: one.content for file in shown for one in file.files}
    refuse_secret_tests(problem, needed.values())
    secret = {one.name for file in plan.files if file not in shown for one in file.files}
    doubtful = [
        name
        for name, path in needed.items()
        if not (name in names or name in given) and _may_hold_secret(path, is_shared=name in secret)
    ]
    if doubtful:
        listed = ", ".join((*problem.handed_out, *doubtful))
        raise UsageError(
            f"{problem.folder / PROBLEM_FILE}: the sample tests use {', '.join(doubtful)}, which "
            f"students would need. If that gives nothing away, state `handout: [{listed}]`. "
            "Otherwise split it."
        )
    files = {name: path.read_bytes() for name, path in needed.items()}
    return files | carried_list(problem, shown) if shown else {}


def _may_hold_secret(path: Path, *, is_shared: bool) -> bool:
    """True for a helper of the samples, and for a file that they share with secret tests."""
    if path.name in LOADED_BY_PYTEST:
        return is_shared and bool(path.read_bytes().strip())
    return is_shared or is_source_name(path.name)


def refuse_secret_tests(problem: Problem, paths: Collection[Path]) -> None:
    """Raise UsageError if one of these files holds a test that is no sample."""
    assert problem.unit_tests
    samples, real_paths = _samples(problem), {path.resolve() for path in paths}
    for test in problem.unit_tests.listed:
        path = problem.folder / test.file
        if test in samples or path.resolve() not in real_paths:
            continue
        if any(sample.file == test.file for sample in samples):
            raise UsageError(
                f"{path} mixes samples with secret tests, such as {test.name}, so students cannot "
                "get it. Move the samples to a file of their own."
            )
        raise UsageError(
            f"{path} holds secret tests, such as {test.name}, so students cannot get it. Take it "
            "out of the samples and out of `handout`, and let no sample or statement refer to it."
        )


def _samples(problem: Problem) -> set[UnitTest]:
    """Return the tests that `sample` selects, run or not, unless `@visibility` hides them."""
    assert problem.unit_tests
    selectors = dict(problem.unit_tests.groups).get(SAMPLE, ())
    return {
        test
        for test in problem.unit_tests.listed
        if test.is_visible is not False and any(selects(one, test) for one in selectors)
    }
