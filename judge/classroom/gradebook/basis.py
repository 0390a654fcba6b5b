"""Record a decision's basis, the facts that it rests on, and tell whether they have changed."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import (
    Excerpt,
    Facts,
    Given,
    Personal,
    SeenFile,
    Setting,
    chooses_files,
)
from judge.classroom.gradebook.phrases import Change
from judge.classroom.gradebook.records import Student, Work
from judge.hashing import files_digest, key_of
from judge.report.as_json import points

_Entry = TypeVar("_Entry", bound=Personal)
_MAX_FILES, _MAX_FILE_BYTES = 12, 32 << 10


def rests_on_uploads(entry: Personal) -> bool:
    """Every decision rests on uploads, except an extension and one about the whole class."""
    is_extension = isinstance(entry, Setting) and entry.kind == "extension_days"
    return bool(entry.student) and not is_extension


def with_basis(
    entry: _Entry, student: Student, book: Gradebook, beside: Sequence[Personal] = ()
) -> _Entry:
    """Return the entry with a basis: the facts of the student's work in this gradebook.

    `beside` has the entries that are decided together with this one. If one of them chooses a
    file, the basis has that file's score.
    """
    if not rests_on_uploads(entry):
        return entry
    choices = [one for one in (entry, *beside) if isinstance(one, Setting) and chooses_files(one)]
    owners = (student, *_stand_ins_claimed(choices, book))
    basis = {}
    for name, maximum in _maxima(entry, book).items():
        file = next((str(one.value) for one in choices if one.problem == name), None)
        basis[name] = _facts(owners, name, maximum, file)
    return replace(entry, basis=basis)


def change_since(
    entry: Personal, student: Student, book: Gradebook, added_points: float = 0
) -> Change | None:
    """Return what has changed among the facts that the entry depends on, or None.

    Every decision depends on the files. A score that is set by hand also depends on the tests'
    scores. So do the points that a comment adds, which often make up for what the tests withheld.
    """
    basis, maxima = entry.basis, _maxima(entry, book)
    if basis is None:
        return None
    if not all(_has_same_files(basis.get(name), student, name) for name in maxima):
        return "files"
    score = entry.value if isinstance(entry, Setting) and entry.kind == "score" else None
    if score is None and added_points <= 0:
        return None
    seen_maximum = sum(facts.max_score for facts in basis.values())
    if score and points(seen_maximum) != points(sum(maxima.values())):
        return "maximum"
    for name in basis.keys() & maxima.keys() & student.work.keys():
        if _has_other_scores(basis[name], student.work[name]):
            return "score"
    return None


def unseen_scores(then: Facts, work: Work) -> list[float]:
    """Return the scores that other candidates and second runs earn now, and did not then."""
    if then.uploads is None:  # judge 0.2 made no second runs
        return []
    return sorted(_other_scores(work).difference(then.other_scores))


def hand_ins_seen(entry: Personal) -> set[str]:
    return {key for facts in (entry.basis or {}).values() for key in facts.hand_ins}


def source_version(student: Student, given: Given) -> str:
    """Return a digest of the content of the comment's file, or else of the whole program."""
    source = student.work.get(given.problem or "", Work()).source
    files = source.files if source else ()
    return files_digest(("", text) for name, text in files if given.file in ("", name))


def files_to_show(work: Work) -> Iterator[SeenFile]:
    """Yield the files that a person may choose among, or else the files of the program."""
    for one in work.candidates:
        yield SeenFile(one.label, None if one.start is None else Excerpt(one.start), one.is_cut)
    if work.source and not work.candidates:
        for name, text in work.source.files[:_MAX_FILES]:
            yield SeenFile(name, Excerpt(text[:_MAX_FILE_BYTES]), len(text) > _MAX_FILE_BYTES)


def _maxima(entry: Personal, book: Gradebook) -> dict[str, float]:
    """Return the points to earn on each problem that the entry is about."""
    if entry.problem:
        return {p.name: p.max_score for p in book.problems if p.name == entry.problem}
    return {p.name: p.max_score * book.policy.weights[p.name] for p in book.problems}


def _stand_ins_claimed(choices: Sequence[Setting], book: Gradebook) -> list[Student]:
    """Return the stand-ins of the unmatched hand-ins that these choices give to a student."""
    if not choices:
        return []
    keys = {one.value for one in choices if one.kind == "owner"}
    paths = {one.value for one in choices if one.kind == "file"}
    keys |= {note.student for note in book.files if note.student and note.path in paths}
    return [one for one in book.students if one.is_unmatched and one.key in keys]


def _facts(owners: Sequence[Student], problem: str, max_score: float, file: str | None) -> Facts:
    """Return the facts of a student, who is the first owner, and of any claimed hand-ins."""
    student = owners[0]
    works = [owner.work[problem] for owner in owners if problem in owner.work]
    facts = Facts(
        uploads=_uploads_of(works),
        score=_score_seen(student.work.get(problem, Work()), works, file),
        other_scores=tuple(sorted({score for work in works for score in _other_scores(work)})),
        max_score=max_score,
        hand_ins=tuple(key for owner in owners for key in owner.hand_in_keys),
        files=tuple(seen for work in works for seen in files_to_show(work)),
    )
    if facts.uploads is None:
        return replace(facts, old_digest=_old_digest(student, problem))
    return facts


def _uploads_of(works: Sequence[Work]) -> tuple[str, ...] | None:
    if any(work.uploads is None for work in works):
        return None
    return tuple(sorted({digest for work in works for digest in work.uploads or ()}))


def _score_seen(own: Work, works: Sequence[Work], file: str | None) -> float | None:
    """Return the chosen file's score if that is known, and otherwise the first program's."""
    if file and (scores := [score for work in works for score in _scores_of_file(work, file)]):
        return scores[-1]
    return next((work for work in works if work.source), own).judged_score


def _scores_of_file(work: Work, file: str) -> Iterator[float | None]:
    """Yield the scores of the file, which a person names by its label or the end of its path."""
    for one in work.candidates:
        if one.verdict and (file == one.label or f"/{one.path}".endswith(f"/{file}")):
            yield one.score
    if f"/{work.path}".endswith(f"/{file}"):
        yield work.judged_score


def _other_scores(work: Work) -> set[float]:
    scores = [one.score for one in work.readings] + [one.score for one in work.candidates]
    scores += (run.result.score for run in work.second_runs if run.result)
    return {round(score, 2) for score in scores if score is not None}


def _has_same_files(then: Facts | None, student: Student, problem: str) -> bool:
    """`then` is None for a problem that was added to the assignment since."""
    if then and then.uploads is None:
        return then.old_digest == _old_digest(student, problem)
    work = student.work.get(problem)
    return (then.uploads if then else ()) == (work.uploads if work else ())


def _has_other_scores(then: Facts, work: Work) -> bool:
    if work.source and not (work.result or work.error):
        return False  # in a dry run, nothing has a score
    return points(then.score) != points(work.judged_score) or bool(unseen_scores(then, work))


def _old_digest(student: Student, problem: str) -> str:
    """Return a digest of all that a gradebook of judge 0.2 says about a student's files."""
    work = student.work.get(problem, Work())
    return key_of(folder=work.hand_in_digest, uploads=student.uploads_digest)
