"""What a class's results have in common, and which of them a person should look at."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from judge.classroom.records import Gradebook, Student, Work
from judge.model import CaseResult, Limits, RunResult, Source, Verdict
from judge.report.terminal import verdict_name

_NEAR = 0.85
_SUSPICIOUS_COUNT = 5
_STRING = rb"""\"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_PYTHON_NOISE = re.compile(
    rb"""(?ms)^[ \t]*(?:\"\"\".*?\"\"\"|'''.*?''')|#[^\n]*|(""" + _STRING + rb"|\w+|\S)"
)
_C_NOISE = re.compile(rb"(?s)/\*.*?\*/|//[^\n]*|(" + _STRING + rb"|\w+|\S)")


class Concern(Struct, frozen=True):
    student: Student | None
    kind: str
    text: str


class Cluster(Struct, frozen=True):
    problem: str
    label: str
    students: list[Student]
    advice: str = ""


def concerns(book: Gradebook) -> list[Concern]:
    found = [
        Concern(None, "file", f"{note.path}: {note.reason}")
        for note in book.files
        if note.fate == "flagged" and not note.student
    ]
    for grade in book.grades:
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
        results = (grade.student.results.get(problem.name) for grade in book.grades)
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
    starved = (
        case.verdict is Verdict.TLE and case.cpu_seconds < limits.cpu_seconds and not case.hint
    )
    if starved or _NEAR * limits.cpu_seconds <= case.cpu_seconds <= limits.stop_cpu_seconds:
        return (
            f"{case.name}: {case.verdict} with {case.cpu_seconds:.2f} s of {limits.cpu_seconds:g}"
        )
    finished = not str(case.message).startswith("stopped")
    if finished and _NEAR <= case.memory_mb / limits.memory_mb <= 1 / _NEAR:
        return f"{case.name}: {case.verdict} with {case.memory_mb:.0f} MiB of {limits.memory_mb:g}"
    return None


def failure_clusters(book: Gradebook) -> list[Cluster]:
    """Students who fail the same way, the largest group first."""
    groups = defaultdict(list)
    for grade in book.grades:
        for name, result in grade.student.results.items():
            if result.verdict not in (Verdict.AC, Verdict.JE):
                groups[name, *_symptom(result)].append(grade.student)
    clusters = (Cluster(name, label, who, advice) for (name, label, advice), who in groups.items())
    return _largest_first(clusters)


def _symptom(result: RunResult) -> tuple[str, str]:
    cause, failure = result.compile_error or result.failure, result.failure
    if cause and cause.hint:
        return cause.hint.label, cause.hint.text
    if not failure:
        return verdict_name(result.verdict), ""
    if result.verdict in (Verdict.WA, Verdict.PE):
        return f"{failure.name}: {failure.message}", ""
    if result.verdict is Verdict.RE:
        return f"{re.split('[:,]', str(failure.message))[0]} on {failure.name}", ""
    return f"{verdict_name(result.verdict)} on {failure.name}", ""


def twin_sources(book: Gradebook) -> list[Cluster]:
    """Sources that are identical but for comments and spacing."""
    groups = defaultdict(list)
    for grade in book.grades:
        for name, work in grade.student.work.items():
            if work.source:
                groups[name, _essence(work.source)].append(grade.student)
    return _largest_first(
        Cluster(name, "the same source", who) for (name, _), who in groups.items()
    )


def _essence(source: Source) -> bytes:
    pattern = _PYTHON_NOISE if source.entry.lower().endswith(".py") else _C_NOISE
    texts = [content for name, content in source.files if name != source.entry]
    tokens = pattern.findall(b"\n".join([source.main_text.removeprefix(b"\xef\xbb\xbf"), *texts]))
    return b" ".join(filter(None, tokens))


def _largest_first(clusters: Iterator[Cluster]) -> list[Cluster]:
    """What only one student or one team has is no cluster."""
    shared = (c for c in clusters if len({student.team or student for student in c.students}) > 1)
    return sorted(shared, key=lambda cluster: -len(cluster.students))
