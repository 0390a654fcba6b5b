"""Compare the programs of a class that has been graded."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.similarity.starter import read_starter
from judge.model.program import Files
from judge.similarity.comparison import Comparison, Region, Span, Submission
from judge.similarity.groups import Group, Pair
from judge.similarity.reading import LANGUAGES, ReadEach, family_to_compare, read_each

__all__ = [
    "Comparison",
    "Group",
    "Pair",
    "Region",
    "Span",
    "compare_graded",
    "possible_owners",
    "submission_of",
]


def compare_graded(book: Gradebook, starter: Path | None, read: ReadEach = read_each) -> Comparison:
    """Every candidate is compared with every other, whichever problem each was for."""
    remarks = list(possible_owners(book.students))
    for student in book.students:
        for problem, work in student.work.items():
            names = [name for name, _ in (*_graded_files(work), *_other_files(work))]
            if (work.source or work.doubts or work.error) and not any(
                map(family_to_compare, names)
            ):
                why = f"it is not in {LANGUAGES}" if work.source else "no program is chosen yet"
                remarks.append(f"{problem} of {student.key} is left out: {why}")
    return Comparison(map(submission_of, book.students), read_starter(starter), remarks, read)


def submission_of(student: Student) -> Submission:
    """A file is for the problems that it was graded for, or else for any that it might be for."""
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
        spellings = (name if number == 1 else f"({number}) {name}" for number in count(1))
        free = next(spelling for spelling in spellings if spelling not in contents)
        contents[free], problems_by_name[free] = content, own
    author = student.team or (student.key,)
    return Submission(student.key, author, tuple(contents.items()), problems_by_name)


def _graded_files(work: Work) -> Files:
    return work.source.files if work.source else ()


def _other_files(work: Work) -> Files:
    """An older gradebook has no `other_sources`, but has the candidates of a doubt."""
    if work.other_sources:
        return work.other_sources
    graded = {content for _, content in _graded_files(work)}
    return tuple(
        (one.path, one.start)
        for one in work.candidates
        if one.start and one.start not in graded and not one.is_cut
    )


def possible_owners(students: Iterable[Student]) -> Iterator[str]:
    for student in students:
        for other in student.may_own if student.handed_in else ():
            yield f"{other} may be the same person as {student.key}, but is compared as another"
