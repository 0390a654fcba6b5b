"""Judge a class's hand-ins, on this machine or on a cluster."""

import contextlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from msgspec import Struct

from judge.classroom.gradebook.book import Suspects
from judge.classroom.gradebook.saved import Reusable
from judge.classroom.gradebook.store import Store
from judge.classroom.judging.duplicates import token_digests
from judge.classroom.judging.marking import Marked, Marker, OwnedHandIn
from judge.classroom.judging.stored import StoredJudging
from judge.engine.executors import JobExecutor
from judge.engine.executors.local import LocalExecutor, default_slots
from judge.engine.opening import prepare_session
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.sandbox import Sandbox


class GradeOptions(Struct, frozen=True, kw_only=True):
    """How to run. Unlike the assignment, this is not remembered."""

    jobs: int | None = None
    scheduler: str | None = None
    rejudge: bool = False
    no_sandbox: bool = False


class Judged(Struct, frozen=True):
    marked: list[Marked]
    """One for each hand-in, in their order."""
    problems: tuple[Problem, ...]
    """With any time limit that had to be derived."""
    fingerprints: dict[str, str]
    """For each problem, a hash of its tests, limits and points."""
    installations: str
    """Hashes of the toolchains that were used, with their packages."""
    executed: int
    reused: int
    token_digests: dict[str, str]
    suspects: dict[str, Suspects | None]


def judge_class(
    hand_ins: Sequence[OwnedHandIn],
    problems: Sequence[Problem],
    marker: Marker,
    store: Store,
    known: Reusable,
    sandbox: Sandbox,
    options: GradeOptions,
    on_progress: OnProgress,
    on_notice: Callable[[str], None],
    *,
    explain_seconds: float | None = None,
) -> Judged:
    slots = 1 if options.scheduler else options.jobs or default_slots()
    with LocalExecutor(slots, sandbox) as local:
        sessions = [
            prepare_session(problem, marker.toolchains, local, on_progress) for problem in problems
        ]
        with _executor(options.scheduler, local, sessions, marker, hand_ins, on_notice) as executor:
            judging = StoredJudging(sessions, store, executor, rejudge=options.rejudge)
            marked = list(marker.mark(hand_ins, judging, local, on_progress))
        sources = (work.source for one in marked for work in one.work.values() if work.source)
        digests = token_digests(sources, known.token_digests, local)
        fingerprints = {name: keys.fingerprint for name, keys in judging.keys.items()}
        suspects = {}
        if explain_seconds is not None:  # with 0, those that are known are kept
            from judge.classroom.judging.suspects import find_suspects

            every = (pair for one in marked for pair in one.work.items())
            with sandbox.temporary_folder() as folder:
                suspects = find_suspects(
                    every,
                    sessions,
                    fingerprints,
                    known.suspects,
                    explain_seconds,
                    folder,
                    on_progress,
                )
    return Judged(
        marked,
        tuple(session.problem for session in sessions),
        fingerprints,
        " ".join(sorted(judging.installations.values())),
        judging.executed,
        judging.reused,
        digests,
        suspects,
    )


def _executor(
    scheduler: str | None,
    local: LocalExecutor,
    sessions: Sequence[Session],
    marker: Marker,
    hand_ins: Sequence[OwnedHandIn],
    on_notice: Callable[[str], None],
) -> AbstractContextManager[JobExecutor]:
    if not scheduler:
        return nullcontext(local)
    try:
        from judge.engine.executors.cluster.executor import connect
    except ModuleNotFoundError:
        raise UsageError(
            "--scheduler needs Dask. In a clone of judge, run: pip install '.[dask]'"
        ) from None
    from judge.engine.executors.cluster.catalog import SharedData

    toolchains, languages = marker.toolchains, []
    for name in {name for owned in hand_ins for name in marker.preview(owned).languages}:
        with contextlib.suppress(JudgeError, UsageError):  # its students' rows will say so
            languages.append(toolchains.language(name))
    rules = (session.rules for session in sessions)
    digests = {case: s.digests_of(case) for s in sessions for case in s.problem.cases}
    shared = SharedData(rules, digests, toolchains, languages, confined=local.sandbox.is_full)
    return connect(scheduler, shared, local, on_notice)
