"""Which of a class's results a person should look at."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Setting
from judge.classroom.gradebook.records import Grade, Student, Work
from judge.classroom.gradebook.scores import Scored
from judge.model.diagnosis import Kind
from judge.model.program import Limits
from judge.model.result import CaseResult, Verdict

KINDS = ("JE", "test", "no grade", "unused", "file", "check", "near a limit")
WITHOUT_GRADE = ("JE", "no grade")
"""The kinds that need a person. The others are about a grade that stands."""
_NEAR = 0.85
_SUSPICIOUS_COUNT = 5


class Concern(Struct, frozen=True):
    student: Student | None
    kind: str
    text: str
    subject: str = ""
    """Of the decision that it is about."""


def concerns(scored: Scored) -> list[Concern]:
    """The gravest first."""
    found = [concern for grade in scored.grades for concern in of_student(grade)]
    found += (concern for concern in of_class(scored.book) if concern.text not in scored.settled)
    found += of_strays(scored)
    return sorted(found, key=lambda concern: KINDS.index(concern.kind))


def of_student(grade: Grade) -> list[Concern]:
    student = grade.student
    found = [("no grade", text) for text in grade.doubts]
    found += (("check", text) for text in _bonuses_from_rows(grade))
    unseen = [name for name, part in grade.parts.items() if not part.is_by_hand]
    if unseen and not grade.is_by_hand:  # else a person has been here
        found += (("check", text) for text in student.checks)
        for name in unseen:
            found += _of_work(name, student.work.get(name, Work()))
    settled = grade.rulings.settled
    return [Concern(student, kind, text) for kind, text in found if (None, text) not in settled]


def of_class(book: Gradebook) -> list[Concern]:
    nobodys = (note for note in book.files if note.fate == "flagged" and not note.student)
    files = (Concern(None, "file", f"{note.path}: {note.reason}") for note in nobodys)
    return [*files, *_suspect_cases(book)]


def of_strays(scored: Scored) -> Iterator[Concern]:
    keys = {student.key for student in scored.book.students}
    for entry in scored.strays:
        what = f"{entry.kind} = {entry.value}" if isinstance(entry, Setting) else "a comment"
        whose = " on ".join(filter(None, (entry.student, entry.problem)))
        why = "which is no longer graded here"
        if entry.student in keys and entry.problem in scored.book.maxima:
            why = "but about a hand-in that is no longer theirs, so it is not sent"
        text = f"{what} was decided for {whose}, {why}"
        yield Concern(None, "unused", text, "" if entry.row else entry.subject)


def _bonuses_from_rows(grade: Grade) -> Iterator[str]:
    """The page asks before it lets points pass the maximum. A row may just lack its minus sign."""
    for row in grade.rulings.adjustments:
        names = [row.problem] if row.problem else grade.parts
        results = (grade.result_of(name) for name in names)
        if row.points > 0 and all(result and result.has_full_score for result in results):
            yield f"overrides.csv adds {row.points:g} to full marks: is its minus missing?"


def _of_work(problem: str, work: Work) -> Iterator[tuple[str, str]]:
    if work.error:
        yield "JE", f"{problem}: {work.error}"
    yield from (("check", f"{problem}: {text}") for text in work.checks)
    if not (result := work.result) or work.is_in_doubt:
        return
    if result.failure and result.score == result.max_score:
        yield (
            "test",
            (
                f"{problem}: fails {result.failure.name} yet earns full marks, so the secret tests "
                "miss something. The score stands"
            ),
        )
    limits = result.problem.limits
    if near := next(filter(None, (_near(case, limits) for case in result.cases)), None):
        yield "near a limit", f"{problem}, {near}"


def _suspect_cases(book: Gradebook) -> Iterator[Concern]:
    """A case on which many students print the same wrong thing, and nobody the right one."""
    for problem in book.problems:
        results = (student.results.get(problem.name) for student in book.students)
        passed, wrong = set(), Counter[tuple[str, str | None]]()
        for case in (case for result in results if result for case in result.cases):
            if case.verdict is Verdict.AC:
                passed.add(case.name)
            elif case.verdict is Verdict.WA and not case.hint:
                wrong[case.name, case.message] += 1
        for (name, message), count in wrong.items():
            if name not in passed and count >= _SUSPICIOUS_COUNT:
                text = f"{problem.name}: is {name} right? None pass it; {count} get: {message}"
                yield Concern(None, "test", text)


def _near(case: CaseResult, limits: Limits) -> str | None:
    if case.cause and case.cause.kind is Kind.STARVED:
        return f"{case.name}: {case.verdict} on a busy machine, before it had used its time"
    if _NEAR * limits.cpu_seconds <= case.cpu_seconds <= limits.stop_cpu_seconds:
        return (
            f"{case.name}: {case.verdict} with {case.cpu_seconds:.2f} s of {limits.cpu_seconds:g}"
        )
    finished = not (case.cause and case.cause.was_stopped)
    if finished and _NEAR <= case.memory_mb / limits.memory_mb <= 1 / _NEAR:
        return f"{case.name}: {case.verdict} with {case.memory_mb:.0f} MiB of {limits.memory_mb:g}"
    return None
