"""Point out the files and settings of a problem that have no effect, perhaps by mistake."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.authoring.verify.findings import Advisory
from judge.engine.session import Session
from judge.errors import JudgeError, UsageError
from judge.formats.globs import is_covered
from judge.formats.ignored_programs import PROGRAM_ENDINGS


def leftovers(session: Session, submissions: Path) -> Iterator[str]:
    """Yield a remark on each file or setting that has no effect.

    `submissions` is the folder of the problem's sample submissions.
    """
    problem = session.problem
    if not session.format.is_strict:
        return
    yield from _named(
        _unused_programs(session),
        "nothing runs {}. A program is used if it is called generator, validator, checker or "
        "interactor, or if the plan names it",
    )
    yield from _named(
        _kept_from_students(session),
        "the reference can open {}, but students' programs cannot. If they must, add it to "
        "`handout` in problem.yaml",
    )
    loose = _programs_in(submissions)
    yield from _named(loose, "a sample submission belongs in a verdict's folder, unlike {}")
    for group in problem.groups:
        if problem.max_score and not (group.is_sample or group.points):
            yield Advisory(f"the group {group.name} earns no points, so failing it costs none")
    for recipe in problem.authoring.plan:
        if ".." in recipe.name:
            yield Advisory(f'{recipe.name} is one case. A range needs braces, as in "{{1..5}}"')


def _named(paths: Sequence[Path], sentence: str) -> Iterator[Advisory]:
    """Yield the sentence with the files' names in place of its `{}`, if there are any files."""
    if not paths:
        return
    names = ", ".join(path.name for path in paths[:5])
    if len(paths) > 5:
        names += f" and {len(paths) - 5} more"
    yield Advisory(sentence.format(names))


def _programs_in(folder: Path) -> list[Path]:
    endings = set(PROGRAM_ENDINGS.split()) - {"class", "exe", "d"}
    return [path for path in sorted(folder.glob("[!.]*")) if path.suffix[1:].lower() in endings]


def _kept_from_students(session: Session) -> list[Path]:
    """Return the data files that the first reference solution can open, but a submission cannot."""
    problem, paths = session.problem, set[Path]()
    for solver in problem.authoring.references[:1]:
        with contextlib.suppress(UsageError, JudgeError):  # another check reports that
            paths.update(session.programs.only_named_files(solver))
    if session.handed_out:
        paths.difference_update(session.handed_out.paths.values())
    return sorted(path for path in paths if path.is_relative_to(problem.folder))


def _unused_programs(session: Session) -> list[Path]:
    problem = session.problem
    programs = (
        *problem.judging_programs,
        *problem.authoring.generators,
        *problem.authoring.references,
    )
    used = {path.name for path in programs} | set(problem.handed_out)
    used.update(path.name for program in problem.ignored_programs for path in program.paths)
    if plan := problem.unit_tests:
        used.update(one.name for file in plan.files for one in file.files)
    for path in programs:
        with contextlib.suppress(UsageError, JudgeError):  # another check reports that
            used.update(file.name for file in session.programs.shared_files(path))
    return [
        path
        for path in _programs_in(problem.folder)
        if path.name not in used and not is_covered(path.name, problem.authoring.unused)
    ]
