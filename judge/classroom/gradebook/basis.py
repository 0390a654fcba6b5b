"""What a decision rests on, and the one rule for whether it still holds."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import (
    Basis,
    Excerpt,
    Facts,
    Given,
    Personal,
    RowComment,
    SeenFile,
    Setting,
)
from judge.classroom.gradebook.records import Student, Work
from judge.hashing import files_digest, key_of
from judge.report.as_json import points

Change = Literal["files", "score"]
_Entry = TypeVar("_Entry", bound=Personal)
_MAX_FILES, _MAX_FILE_BYTES = 12, 32 << 10


def rests_on_uploads(entry: Personal) -> bool:
    """An extension does not, and neither does a note about the whole class."""
    is_extension = isinstance(entry, Setting) and entry.kind == "extension_days"
    return bool(entry.student) and not is_extension


def rested(entry: _Entry, student: Student, book: Gradebook) -> _Entry:
    """The entry, resting on the student's work as this gradebook has it."""
    if not rests_on_uploads(entry):
        return entry
    owners = (student, *_claimed(entry, book))
    basis = {
        problem.name: _facts(owners, problem.name, problem.max_score)
        for problem in book.problems
        if entry.problem in (None, problem.name)
    }
    return replace(entry, basis=basis)


def change_since(entry: Personal, student: Student, book: Gradebook) -> Change | None:
    """Any decision depends on the files. A score set by hand also depends on the tests' score."""
    basis = entry.basis
    if basis is None:
        return None
    names = [entry.problem] if entry.problem else [problem.name for problem in book.problems]
    if not all(_has_same_files(basis.get(name), student, name) for name in names):
        return "files"
    is_score = isinstance(entry, Setting) and entry.kind == "score"
    if is_score and any(_has_other_score(basis, student, name, book) for name in names):
        return "score"
    return None


def source_version(student: Student, entry: Given | RowComment) -> str:
    """A digest of the file that a comment is on, or else of the program. Names do not count."""
    source = student.work.get(entry.problem or "", Work()).source
    file = entry.file if isinstance(entry, Given) else ""
    files = source.files if source else ()
    return files_digest(("", text) for name, text in files if file in ("", name))


def files_to_show(work: Work) -> Iterator[SeenFile]:
    """The files that a doubt is about, or else those of the program."""
    for one in work.candidates:
        yield SeenFile(one.label, None if one.start is None else Excerpt(one.start), one.is_cut)
    if work.source and not work.candidates:
        for name, text in work.source.files[:_MAX_FILES]:
            yield SeenFile(name, Excerpt(text[:_MAX_FILE_BYTES]), len(text) > _MAX_FILE_BYTES)


def _claimed(entry: Personal, book: Gradebook) -> list[Student]:
    """Who stands for the hand-in that this entry is about to make the student's."""
    if isinstance(entry, Setting) and entry.kind == "owner":
        keys = {entry.value}
    elif isinstance(entry, Setting) and entry.kind == "file":
        keys = {note.student or "" for note in book.files if note.path == entry.value}
    else:
        return []
    return [one for one in book.students if one.is_unmatched and one.key in keys]


def _facts(owners: tuple[Student, ...], problem: str, max_score: float) -> Facts:
    student = owners[0]
    works = [owner.work[problem] for owner in owners if problem in owner.work]
    facts = Facts(
        uploads=tuple(sorted({digest for work in works for digest in work.uploads or ()})),
        score=student.work.get(problem, Work()).judged_score,
        max_score=max_score,
        files=tuple(file for work in works for file in files_to_show(work)),
    )
    if any(work.uploads is None for work in works):
        return replace(facts, uploads=None, old_digest=_old_digest(student, problem))
    return facts


def _has_same_files(then: Facts | None, student: Student, problem: str) -> bool:
    """`then` is None for a problem that was added to the assignment since."""
    if then and then.uploads is None:
        return then.old_digest == _old_digest(student, problem)
    work = student.work.get(problem)
    return (then.uploads if then else ()) == (work.uploads if work else ())


def _has_other_score(basis: Basis, student: Student, problem: str, book: Gradebook) -> bool:
    then, work = basis.get(problem), student.work.get(problem, Work())
    if not then or not (then.score or work.source):
        return False  # the tests have nothing to run
    if work.source and not (work.result or work.error):
        return False  # it is a dry run
    seen = points(then.score), points(then.max_score)
    return seen != (points(work.judged_score), points(book.maxima[problem]))


def _old_digest(student: Student, problem: str) -> str:
    """All that a gradebook of judge 0.2 says about a student's files."""
    work = student.work.get(problem, Work())
    return key_of(folder=work.hand_in_digest, uploads=student.uploads_digest)
