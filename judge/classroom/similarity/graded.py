"""Compare the programs of a class that has been graded."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.similarity.starter import read_starter
from judge.model.program import Files
from judge.similarity.comparison import ClassComparison, Span, StudentFiles
from judge.similarity.files import LANGUAGES, ReadEach, family_to_compare, read_each
from judge.similarity.groups import Pair

__all__ = [
    "ClassComparison",
    "Pair",
    "Span",
    "compare_gradebook",
    "compare_graded",
    "possible_owners",
    "submission_of",
]


def compare_graded(book: Gradebook, starter: Path | None) -> ClassComparison:
    """Read the starter as it is now, and compare the class within this process."""
    return compare_gradebook(book, read_starter(starter), read_each)


def compare_gradebook(book: Gradebook, starter: Files, read: ReadEach) -> ClassComparison:
    """Compare every candidate program with every other, whichever problem each was for."""
    remarks = list(possible_owners(book.students))
    for student in book.students:
        for problem, work in student.work.items():
            if reason := _reason_left_out(work):
                remarks.append(f"{problem} of {student.key} is left out: {reason}")
    return ClassComparison(map(submission_of, book.students), starter, remarks, read)


def _reason_left_out(work: Work) -> str | None:
    """Return the reason if something was handed in, but none of it can be compared."""
    if any(family_to_compare(name) for name, _ in (*_graded_files(work), *_other_files(work))):
        return None
    if work.source:
        return f"it is not in {LANGUAGES}"
    if work.flags or work.error:
        return "no program is chosen yet"
    return None


def submission_of(student: Student) -> StudentFiles:
    """Return all of a student's files to compare, each with the problems that it is for.

    A file is for the problems that it was graded for, or else for any that it might be for.
    """
    problems: dict[tuple[str, bytes], list[str]] = {}
    for files_of in (_graded_files, _other_files):
        settled = set(problems)
        for problem, work in student.work.items():
            for file in files_of(work):
                if file not in settled:
                    problems.setdefault(file, []).append(problem)
    contents: dict[str, bytes] = {}
    problems_by_name = {}
    for (name, content), own in problems.items():
        # Two attempts, or two members of a team, may each have a main.py.
        free, number = name, 1
        while free in contents:
            number += 1
            free = f"({number}) {name}"
        contents[free], problems_by_name[free] = content, own
    author = student.team or (student.key,)
    return StudentFiles(student.key, author, tuple(contents.items()), problems_by_name)


def _graded_files(work: Work) -> Files:
    return work.source.files if work.source else ()


def _other_files(work: Work) -> Files:
    """Return the source files that were handed in, but not graded.

    An older gradebook has no `other_sources`, but it has the files that were flagged for review.
    """
    if work.other_sources:
        return work.other_sources
    graded = {content for _, content in _graded_files(work)}
    return tuple(
        (one.path, one.start)
        for one in work.candidates
        if one.start and one.start not in graded and not one.is_cut
    )


def possible_owners(students: Iterable[Student]) -> Iterator[str]:
    """Yield a remark for each two hand-ins that may be the same person's."""
    for student in students:
        if not student.handed_in:
            continue
        for other in student.may_own:
            yield f"{other} may be the same person as {student.key}, but is compared as another"
