"""Look for the faulty lines of a class's failing programs, for as long as the teacher allows."""

import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from judge.classroom.gradebook.book import Suspects, suspects_key
from judge.classroom.gradebook.records import Work
from judge.engine.session import OnProgress, Session
from judge.errors import JudgeError, UsageError
from judge.explain.experiments import Experiments
from judge.explain.faulty_line import with_context
from judge.explain.new_cases import NewCases
from judge.explain.subject import Subject
from judge.inputs.attempts import Target
from judge.inputs.fresh import FreshCases
from judge.languages.registry import family_by_extension
from judge.model.problem import Group
from judge.model.result import Verdict

_LEAST_SECONDS, _MAX_SECONDS = 1.5, 10.0
"""For one program."""
_WORTH_AGAIN = 1.5
"""A search that ran out of time is made again only with this many times as much."""
_EDITABLE = (Verdict.WA, Verdict.PE, Verdict.RE)


def find_suspects(
    work: Iterable[tuple[str, Work]],
    sessions: Sequence[Session],
    fingerprints: Mapping[str, str],
    known: Mapping[str, Suspects],
    seconds: float,
    folder: Path,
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
    unknown = [key for key, old in found.items() if not old or old.has_failed]
    cut_short = [key for key, old in found.items() if old and old.cut_seconds]
    new_cases: dict[str, NewCases] = {}
    for keys in (unknown, cut_short):
        for done, key in enumerate(keys):
            if (left := end - time.monotonic()) <= 0:
                break
            on_progress(done, len(keys))
            # Most searches end early, so each may take more than its share.
            share = max(min(2 * left / (len(keys) - done), left, _MAX_SECONDS), _LEAST_SECONDS)
            if share < _WORTH_AGAIN * ((found[key] or Suspects()).cut_seconds or 0):
                continue
            try:
                found[key] = _suspects(*failing[key], share, new_cases, folder)
            except UsageError:  # it cannot be edited
                found[key] = Suspects()
            except (JudgeError, OSError):  # no grade depends on it
                found[key] = Suspects(has_failed=True)
    return found


def _suspects(
    session: Session, work: Work, seconds: float, new_cases: dict[str, NewCases], folder: Path
) -> Suspects:
    assert work.source and work.result and work.result.failure
    end = time.monotonic() + seconds
    program = session.harnessed(session.toolchains.program(work.source))
    case = work.result.case_named(work.result.failure.name)
    experiments = Experiments(session, Subject(program, session.problem.forbidden), lambda: None)
    # The gradebook keeps no data file of a hand-in, without which it may fail in another way.
    again = session.judge(program, [Group("", (case,))]).failure
    if not again or again.message != work.result.failure.message:
        return Suspects()
    if (name := session.problem.name) not in new_cases:
        (own := folder / str(len(new_cases))).mkdir()
        new_cases[name] = NewCases(FreshCases(session, Target.of(session, program), own))
    located = new_cases[name].locate(experiments, session.problem.cases, (case, again), end)
    lines = with_context(experiments.subject, located.suspects)
    return Suspects(lines, located.is_confident, None if located.is_complete else seconds)
