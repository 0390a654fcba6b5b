"""Which of a class's results a person should look at."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Grade, Student, Work
from judge.model.diagnosis import Kind
from judge.model.program import Limits
from judge.model.result import CaseResult, Verdict

_NEAR = 0.85
_SUSPICIOUS_COUNT = 5


class Concern(Struct, frozen=True):
    student: Student | None
    kind: str
    text: str


def concerns(book: Gradebook, grades: Sequence[Grade]) -> list[Concern]:
    found = [
        Concern(None, "file", f"{note.path}: {note.reason}")
        for note in book.files
        if note.fate == "flagged" and not note.student
    ]
    for grade in grades:
        student = grade.student
        if grade.is_by_hand or all(part.is_by_hand for part in grade.parts.values()):
            continue  # a person has been here
        found += [Concern(student, "no grade", text) for text in grade.doubts]
        found += [Concern(student, "check", text) for text in student.checks]
        for name, work in student.work.items():
            if not grade.parts[name].is_by_hand:
                found += (Concern(student, kind, text) for kind, text in _of_work(name, work))
    found += _suspect_cases(book)
    order = ("JE", "test", "no grade", "file", "near a limit", "check")
    return sorted(found, key=lambda concern: order.index(concern.kind))


def _of_work(problem: str, work: Work) -> Iterator[tuple[str, str]]:
    if work.error:
        yield "JE", f"{problem}: {work.error}"
    yield from (("check", f"{problem}: {text}") for text in work.checks)
    if not (result := work.result) or work.doubts:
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
    starved = case.cause and case.cause.kind is Kind.STARVED
    if starved or _NEAR * limits.cpu_seconds <= case.cpu_seconds <= limits.stop_cpu_seconds:
        return (
            f"{case.name}: {case.verdict} with {case.cpu_seconds:.2f} s of {limits.cpu_seconds:g}"
        )
    finished = not (case.cause and case.cause.was_stopped)
    if finished and _NEAR <= case.memory_mb / limits.memory_mb <= 1 / _NEAR:
        return f"{case.name}: {case.verdict} with {case.memory_mb:.0f} MiB of {limits.memory_mb:g}"
    return None
