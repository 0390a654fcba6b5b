"""Students whose failures or sources are alike."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Student
from judge.model.result import RunResult, Verdict
from judge.report.causes import summary_of
from judge.report.terminal import verdict_name
from judge.similarity import content_key


class Cluster(Struct, frozen=True):
    problem: str
    label: str
    students: list[Student]
    advice: str = ""


def failure_clusters(book: Gradebook) -> list[Cluster]:
    """Students who fail the same way, the largest group first."""
    groups = defaultdict(list)
    for student in book.students:
        for name, result in student.results.items():
            if result.verdict not in (Verdict.AC, Verdict.JE):
                groups[name, *_symptom(result)].append(student)
    clusters = (Cluster(name, label, who, advice) for (name, label, advice), who in groups.items())
    return _largest_first(clusters)


def _symptom(result: RunResult) -> tuple[str, str]:
    failure = result.failure
    if (first := result.compile_error or failure) and first.hint:
        return first.hint.label, first.hint.text
    if not failure:
        return verdict_name(result.verdict), ""
    if result.verdict in (Verdict.WA, Verdict.PE):
        return f"{failure.name}: {failure.message}", ""
    if result.verdict is Verdict.RE and failure.cause:
        return f"{summary_of(failure.cause)} on {failure.name}", ""
    return f"{verdict_name(result.verdict)} on {failure.name}", ""


def twin_sources(book: Gradebook) -> list[Cluster]:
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
