"""Add the reference solution and the sample submissions to an ICPC package, sorted by verdict."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.icpc_export.draft import PackageDraft
from judge.authoring.icpc_export.languages import packer_of
from judge.authoring.icpc_export.languages.packer import Folder
from judge.authoring.icpc_export.names import file_names
from judge.engine.session import Session
from judge.formats.icpc.names import is_kept
from judge.formats.samples import RULES_FILE, SampleSubmission
from judge.languages import UnknownLanguageError
from judge.model.program import Program
from judge.model.result import Verdict, exceeds

ACCEPTED, _PARTIAL = "accepted", "partially_accepted"
_FOLDERS = {
    Verdict.AC: ACCEPTED,
    Verdict.WA: "wrong_answer",
    Verdict.PE: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


class _FiledSubmission(Struct, frozen=True):
    folder: str
    """The verdict's folder in the package."""
    path: Path
    program: Program


def add_submissions(
    session: Session,
    samples: Sequence[SampleSubmission],
    draft: PackageDraft,
    *,
    accepts_partial: bool,
) -> int:
    """Add the programs, and return the size in bytes of the largest."""
    folders: dict[str, list[tuple[str, Folder]]] = {}
    for one in (*_solvers(session, draft), *_samples(session, samples, draft, accepts_partial)):
        files = packer_of(one.program).solution(one.program)
        if len(files) > 1 and not _has_allowed_names(files):
            name = one.path.name
            draft.note(f"{name} is left out: the format forbids the name of one of its files")
        else:
            folders.setdefault(one.folder, []).append((one.path.stem, files))
    if any(not rule.is_implied for sample in samples for rule in sample.rules):
        draft.note(f"the legacy format has no {RULES_FILE}, so only the folders state verdicts")
    if ACCEPTED not in folders:
        draft.note("there is no solver or accepted submission, and Kattis demands one")
    for folder, programs in folders.items():
        _add_folder(draft, f"submissions/{folder}", programs)
    sizes = (sum(map(len, files.values())) for each in folders.values() for _, files in each)
    return max(sizes, default=0)


def _has_allowed_names(files: Folder) -> bool:
    return all(is_kept(part) for name in files for part in name.split("/"))


def _add_folder(draft: PackageDraft, folder: str, programs: Sequence[tuple[str, Folder]]) -> None:
    """Add one verdict's programs, each of which is given as its name and its files."""
    names = file_names(stem + _ending(files) for stem, files in programs)
    for name, (_, files) in zip(names, programs, strict=True):
        if _ending(files):
            draft.add(f"{folder}/{name}", next(iter(files.values())))
        else:
            draft.add_all(f"{folder}/{name}", files)


def _ending(files: Folder) -> str:
    """Return the ending of a program's only file, or an empty text if the program needs a folder.

    A Java file needs a folder, because the file cannot be renamed.
    """
    ending = posixpath.splitext(next(iter(files)))[1]
    return "" if len(files) > 1 or ending == ".java" else ending


def _solvers(session: Session, draft: PackageDraft) -> Iterator[_FiledSubmission]:
    """Yield the reference solver that writes the answers. Others may exceed the limits."""
    problem = session.problem
    limited = dict(problem.authoring.reference_groups)
    first = [path for path in problem.authoring.references[:1] if path.name not in limited]
    yield from (_FiledSubmission(ACCEPTED, path, session.solution(path)) for path in first)
    if others := [path.name for path in problem.authoring.references if path not in first]:
        draft.note(
            f"solvers that need not keep to the limits are left out: {', '.join(others)}. To "
            f"have one, copy it to submissions/{problem.name}/{ACCEPTED}/"
        )


def _samples(
    session: Session,
    samples: Sequence[SampleSubmission],
    draft: PackageDraft,
    accepts_partial: bool,
) -> Iterator[_FiledSubmission]:
    for sample in samples:
        folders = {_FOLDERS.get(verdict) for verdict in sample.verdicts or Verdict}
        try:
            program = session.solution(sample.path, sample.start) if any(folders) else None
        except UnknownLanguageError:
            draft.note(f"{sample.name} is left out: it is in no language set up here")
            continue
        has_one_folder = len(folders) == 1 and not sample.is_partial
        if has_one_folder and (ACCEPTED in folders or not accepts_partial):
            folder = folders.pop()
        else:
            folder = _earned_folder(session, program, accepts_partial) if program else None
        if not (program and folder):
            draft.note(f"{sample.name} is left out: the format has no folder for its verdict")
            continue
        if folder != sample.path.parent.name:
            draft.note(f"{sample.name} goes under {folder}")
        yield _FiledSubmission(folder, sample.path, program)


def _earned_folder(session: Session, program: Program, accepts_partial: bool) -> str | None:
    """Judge the program, and return the folder of the verdict that Kattis would give it."""
    result = session.judge(program, session.problem.groups)
    secret = [group for group in result.groups if not group.group.is_sample and not group.blocked]
    is_accepted = result.verdict is Verdict.AC or (
        accepts_partial
        and any(
            group.passed if group.group.scoring == "cases" else group.verdict is Verdict.AC
            for group in secret
        )
    )
    if is_accepted:
        return _PARTIAL if exceeds(result.max_score, result.score or 0) else ACCEPTED
    failures = (group.verdict for group in secret if accepts_partial and group.failure)
    return _FOLDERS.get(next(failures, result.verdict))
