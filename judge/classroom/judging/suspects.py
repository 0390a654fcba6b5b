"""Look for the faulty lines of a class's failing programs, for as long as the teacher allows."""

import contextlib
import time
from collections.abc import Iterable, Mapping, Sequence

from judge.classroom.gradebook.book import Suspects, suspects_key
from judge.classroom.gradebook.records import Work
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError, UsageError
from judge.languages.registry import family_by_extension
from judge.model.problem import Group
from judge.model.result import Verdict
from judge.mutation.experiments import Experiments
from judge.mutation.faulty_line import locate, with_context
from judge.mutation.subject import Subject

_LEAST_SECONDS, _MAX_SECONDS = 1.5, 10.0
"""For one program."""
_EDITABLE = (Verdict.WA, Verdict.PE, Verdict.RE)


def find_suspects(
    work: Iterable[tuple[str, Work]],
    sessions: Sequence[Session],
    fingerprints: Mapping[str, str],
    known: Mapping[str, Suspects],
    seconds: float,
    on_progress: OnProgress,
) -> dict[str, Suspects | None]:
    """By `suspects_key`; None where there was no time. What is `known` is not sought again."""
    by_name, end = {s.problem.name: s for s in sessions}, time.monotonic() + seconds
    failing = {
        suspects_key(fingerprints[name], one.source): (by_name[name], one)
        for name, one in work
        if one.source
        and one.result
        and one.result.verdict in _EDITABLE
        and family_by_extension(one.source.entry).name == "python"
    }
    found: dict[str, Suspects | None] = {key: known.get(key) for key in failing}
    unknown = [key for key in failing if key not in known]
    for done, key in enumerate(unknown):
        if (left := end - time.monotonic()) <= 0:
            break
        on_progress(done, len(unknown))
        # Most searches end early, so each may take more than its share.
        share = min(max(2 * left / (len(unknown) - done), _LEAST_SECONDS), _MAX_SECONDS)
        found[key] = Suspects()
        with contextlib.suppress(JudgeError, UsageError):  # no grade depends on it
            found[key] = _suspects(*failing[key], min(share, max(left, _LEAST_SECONDS)))
    return found


def _suspects(session: Session, work: Work, seconds: float) -> Suspects:
    assert work.source and work.result and work.result.failure
    end, program = time.monotonic() + seconds, session.toolchains.program(work.source)
    case = work.result.case_named(work.result.failure.name)
    experiments = Experiments(session, Subject(program), lambda: None)
    # The gradebook keeps no data file of a hand-in, without which it may fail in another way.
    again = session.judge(program, [Group("", (case,))]).failure
    if not again or again.message != work.result.failure.message:
        return Suspects()
    located = locate(experiments, session.problem.cases, (case, again), end)
    return Suspects(with_context(experiments.subject, located.suspects), located.is_confident)
