"""Students whose failures or sources are alike."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Student
from judge.model.diagnosis import Kind
from judge.model.result import RunResult, Verdict
from judge.report.causes import summary_of
from judge.report.terminal import verdict_name
from judge.similarity import content_key
from judge.text import visible

_NAMED_CASES = 2


class Cluster(Struct, frozen=True):
    problem: str
    label: str
    students: list[Student]
    advice: str = ""
    is_symptom: bool = False
    """They fail alike, but nothing shows that it is for one reason."""
    cases: tuple[str, ...] = ()


class _Failing(Struct, frozen=True):
    diagnosis: str
    advice: str
    is_symptom: bool
    cases: tuple[str, ...]
    """A group that stops at its first failure has only that one here."""


def failure_clusters(book: Gradebook) -> list[Cluster]:
    """Students with one diagnosis who fail the same cases, the largest group first."""
    groups = defaultdict(list)
    for student in book.students:
        for name, result in student.results.items():
            if result.verdict not in (Verdict.AC, Verdict.JE):
                groups[name, _failing(result)].append(student)
    return _largest_first(_cluster(name, failing, who) for (name, failing), who in groups.items())


def _cluster(problem: str, failing: _Failing, students: list[Student]) -> Cluster:
    """One hint covers many compile errors, which are one mistake only if the messages agree."""
    messages = {_syntax_error(student.results[problem]) for student in students}
    is_symptom = failing.is_symptom or len(messages) > 1
    return Cluster(problem, _label(failing), students, failing.advice, is_symptom, failing.cases)


def _syntax_error(result: RunResult) -> str | None:
    """What the compiler or linker said, without the place."""
    cause = result.compile_error.cause if result.compile_error else None
    return cause.detail if cause and cause.kind in (Kind.SYNTAX, Kind.LINK) else None


def _failing(result: RunResult) -> _Failing:
    first = result.compile_error or result.failure
    cases = tuple(c.name for c in result.cases if c.verdict not in (Verdict.AC, Verdict.SKIPPED))
    hint, cause = (first.hint, first.cause) if first else (None, None)
    if hint:
        # The hint for a crash or a limit mostly says what happened, and not why.
        is_cause = result.verdict in (Verdict.WA, Verdict.PE, Verdict.CE) or bool(result.missing)
        return _Failing(hint.label, hint.text, hint.is_symptom or not is_cause, cases)
    said = summary_of(cause) if cause and result.verdict is Verdict.RE else None
    return _Failing(said or verdict_name(result.verdict), "", True, cases)


def _label(failing: _Failing) -> str:
    if not failing.cases:
        return failing.diagnosis
    more = f" and {len(failing.cases) - _NAMED_CASES} more" * (len(failing.cases) > _NAMED_CASES)
    return f"{failing.diagnosis}, on {visible(', '.join(failing.cases[:_NAMED_CASES]))}{more}"


def duplicate_sources(book: Gradebook) -> list[Cluster]:
    """Sources that are identical but for comments and spacing."""
    groups = defaultdict(list)
    for student in book.students:
        for name, work in student.work.items():
            if work.source:
                groups[name, book.token_digests[content_key(work.source)]].append(student)
    return _largest_first(
        Cluster(name, "the same source", who) for (name, _), who in groups.items()
    )


def _largest_first(clusters: Iterator[Cluster]) -> list[Cluster]:
    """What only one student or one team has is no cluster."""
    shared = (c for c in clusters if len({s.team or (s.key,) for s in c.students}) > 1)
    return sorted(shared, key=lambda cluster: -len(cluster.students))
