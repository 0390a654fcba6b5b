"""Compare the students' sources for the review page, in a thread, so that no other page waits."""

import threading
from concurrent.futures import Future, wait
from pathlib import Path

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Student
from judge.classroom.similarity.graded import compare_graded, submission_of
from judge.similarity.comparison import ClassComparison, Span
from judge.similarity.groups import Pair

_PATIENCE_SECONDS = 0.1


class Comparer:
    def __init__(self, starter: Path | None) -> None:
        self._starter, self._mutex = starter, threading.Lock()
        self._book: Gradebook | None = None

    def result(self, book: Gradebook) -> tuple[ClassComparison, list[Pair]] | None:
        """Return the comparison and its pairs of students, or None while it is still running."""
        with self._mutex:
            if book is not self._book:
                self._book, self._future = book, Future[tuple[ClassComparison, list[Pair]]]()
                # An executor's thread would keep the command from ending.
                threading.Thread(
                    target=self._compare, args=(book, self._future), daemon=True
                ).start()
            future = self._future
        return future.result() if wait([future], _PATIENCE_SECONDS).done else None

    def _compare(self, book: Gradebook, future: Future[tuple[ClassComparison, list[Pair]]]) -> None:
        try:
            comparison = compare_graded(book, self._starter)
            future.set_result((comparison, _pairs_by_group(comparison)))
        except Exception as error:
            future.set_exception(error)


def _pairs_by_group(comparison: ClassComparison) -> list[Pair]:
    """List each pair of students once. The pair's page shows its matches from all groups."""
    pairs: dict[tuple[str, str], Pair] = {}
    for group in comparison.groups:
        for link in group.links:
            pairs.setdefault((link.a, link.b), link)
    return list(pairs.values())


class FacingFile(Struct, frozen=True):
    """One of two files that are shown side by side."""

    file: str
    content: bytes
    regions: dict[int, int]
    """For each line in a matching region, the number of that region."""


def facing_files(
    comparison: ClassComparison, a: Student, b: Student
) -> list[tuple[FacingFile, FacingFile]]:
    """Return the pairs of files in which two students have matching regions."""
    facing: dict[tuple[str, str], tuple[FacingFile, FacingFile]] = {}
    for number, region in enumerate(comparison.regions(a.key, b.key), 1):
        if (names := (region.a.file, region.b.file)) not in facing:
            facing[names] = _side(a, region.a), _side(b, region.b)
        for side, span in zip(facing[names], (region.a, region.b), strict=True):
            side.regions.update(dict.fromkeys(range(span.lines[0], span.lines[1] + 1), number))
    return list(facing.values())


def _side(student: Student, span: Span) -> FacingFile:
    return FacingFile(span.file, dict(submission_of(student).files)[span.file], {})
