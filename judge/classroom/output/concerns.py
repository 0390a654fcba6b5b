"""Which of a class's results a person should look at."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.entries import Setting
from judge.classroom.gradebook.flags import Flag, FlagKind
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
    flag: Flag | None = None
    """The flag that `text` words, if a person can dismiss the concern."""


def _of_flag(student: Student | None, kind: str, flag: Flag) -> Concern:
    return Concern(student, kind, flag.sentence, flag=flag)


def not_dismissed(found: Iterable[Concern], keys: Collection[str]) -> list[Concern]:
    """Return the concerns without those whose flag has one of these keys."""
    return [concern for concern in found if not (concern.flag and concern.flag.key in keys)]


def concerns(scored: Scored) -> list[Concern]:
    """The gravest first."""
    found = [concern for grade in scored.grades for concern in of_student(grade)]
    found += not_dismissed(of_class(scored.book), scored.dismissed)
    found += of_strays(scored)
    return sorted(found, key=lambda concern: KINDS.index(concern.kind))


def of_student(grade: Grade) -> list[Concern]:
    student = grade.student
    found = [Concern(student, "no grade", flag.sentence) for flag in grade.flags]
    found += (_of_flag(student, "check", flag) for flag in _bonuses_from_rows(grade))
    unseen = [name for name, part in grade.parts.items() if not part.is_score_set_by_hand]
    if unseen and not grade.is_total_set_by_hand:  # else a person has been here
        found += (_of_flag(student, "check", flag) for flag in student.checks)
        for name in unseen:
            found += _of_work(student, name, student.work.get(name, Work()))
    return not_dismissed(found, {key for name, key in grade.overrides.dismissed if name is None})


def of_class(book: Gradebook) -> list[Concern]:
    nobodys = (note for note in book.files if note.fate == "flagged" and not note.student)
    flags = (Flag.of(FlagKind.FILE_WITHOUT_OWNER, file=n.path, message=n.reason) for n in nobodys)
    return [*(_of_flag(None, "file", flag) for flag in flags), *_suspect_cases(book)]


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


def _bonuses_from_rows(grade: Grade) -> Iterator[Flag]:
    """The page asks before it lets points pass the maximum. A row may just lack its minus sign."""
    for row in grade.overrides.adjustments:
        names = [row.problem] if row.problem else grade.parts
        results = (grade.result_of(name) for name in names)
        if row.points > 0 and all(result and result.has_full_score for result in results):
            yield Flag.of(FlagKind.POSSIBLE_MISSING_MINUS, points=row.points)


def _of_work(student: Student, problem: str, work: Work) -> Iterator[Concern]:
    if work.error:
        yield Concern(student, "JE", f"{problem}: {work.error}")
    for check in work.checks:
        yield _of_flag(student, "check", Flag.of(FlagKind.ON_PROBLEM, check, problem=problem))
    if not (result := work.result) or work.is_flagged:
        return
    if result.failure and result.score == result.max_score:
        flag = Flag.of(FlagKind.FULL_MARKS_WITH_FAILURE, problem=problem, case=result.failure.name)
        yield _of_flag(student, "test", flag)
    limits = result.problem.limits
    if near := next(filter(None, (_near(case, limits) for case in result.cases)), None):
        yield Concern(student, "near a limit", f"{problem}, {near}")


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
                flag = Flag.of(
                    FlagKind.SUSPECT_CASE,
                    problem=problem.name,
                    case=name,
                    count=count,
                    message=str(message),
                )
                yield _of_flag(None, "test", flag)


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
