"""Students whose failures or sources are alike."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.records import Student
from judge.model.result import RunResult, Verdict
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
