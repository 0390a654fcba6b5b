"""Spread the trials of one program over the workers, within a time."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future

from msgspec.structs import replace

from judge.engine.executors.waiting import result_of
from judge.engine.session import Session
from judge.engine.tasks.job import Job
from judge.explain.edits import Edit
from judge.explain.subject import Subject
from judge.explain.trials import Outcome, Setup, TimedCase, Trial, TryEdits, Watched
from judge.model.problem import Case
from judge.model.program import START_PATH, Limits
from judge.model.result import Verdict

_BATCH_EDITS = 300
_BATCH_SECONDS = 0.25
_BATCH_CASES = 32
_BATCH_BYTES = 1 << 20
_REAL_CASES = 4


class Experiments:
    """Each `end` is a time of `time.monotonic`."""

    def __init__(
        self,
        session: Session,
        subject: Subject,
        on_step: Callable[[], None],
        limits: Limits | None = None,
    ) -> None:
        self.session, self.subject, self._on_step = session, subject, on_step
        self.rules = replace(session.rules, limits=limits or session.rules.limits)
        sources = {name: (file.text, file.cuts()) for name, file in subject.files.items()}
        source = subject.program.source
        start = START_PATH if source.harness else None
        self._setup = Setup(subject.guest(), source.entry, sources, self.rules, start)
        self.runs = 0
        self.judge_errors: dict[Edit, tuple[Case, str]] = {}
        """An edit's output is stranger than most, and a checker may crash on it."""

    def observe(
        self, cases: Sequence[TimedCase], end: float, watched: list[Watched] | None = None
    ) -> dict[Case, Trial]:
        """The program as it is, on the first case and on as many more as there is time for."""
        unedited = Edit(self._setup.entry, 0, 0, b"")
        seen: dict[Case, Trial] = {}
        pending = deque(cases)
        while pending and (not seen or time.monotonic() < end):
            batch = list(_first_batch(pending, max(end - time.monotonic(), 0)))
            task = TryEdits(self._setup, [unedited], batch, 0.0, watched=watched)
            for trial in self.session.executor.run(task)[0]:
                seen[pending.popleft().case] = trial
                self.runs += 1
                if trial.outcome is Outcome.STOPPED:  # the rest of its row was not run
                    break
            self._on_step()
        return seen

    def try_edits(
        self,
        edits: Iterable[Edit],
        cases: Sequence[TimedCase],
        end: float,
        further_cases: Sequence[TimedCase] = (),
    ) -> Iterator[tuple[Edit, list[Trial]]]:
        """In about their order, until time is up."""
        executor, pending = self.session.executor, deque(edits)
        under_way: deque[tuple[list[Edit], Future[list[list[Trial]]]]] = deque()
        while under_way or (pending and time.monotonic() < end):
            while pending and len(under_way) <= executor.slots and time.monotonic() < end:
                size = min(_BATCH_EDITS, -(-len(pending) // executor.slots))
                batch = [pending.popleft() for _ in range(size)]
                seconds = min(_BATCH_SECONDS, (end - time.monotonic()) / 2)
                task = TryEdits(self._setup, batch, cases, seconds, further_cases)
                under_way.append((batch, executor.submit(task)))
            if under_way:
                batch, future = under_way.popleft()
                rows = result_of(future)
                pending.extendleft(reversed(batch[len(rows) :]))
                self.runs += sum(trial.seconds > 0 for row in rows for trial in row)
                self._on_step()
                yield from zip(batch, rows, strict=False)

    def first_failure(self, edit: Edit, cases: Sequence[Case], end: float) -> Case | None:
        """By real runs under its limits. Raises TimeoutError if there is no time."""
        program, rules, pending = self.subject.edited(edit), self.rules, deque(cases)

        def jobs() -> Iterator[Job]:
            while pending:
                if time.monotonic() > end:
                    raise TimeoutError
                size = min(_REAL_CASES, -(-len(pending) // (4 * self.session.executor.slots)))
                some = tuple(pending.popleft() for _ in range(size))
                sent.append(some)
                yield Job(program, rules, some, is_repeat=True)

        sent: deque[tuple[Case, ...]] = deque()
        while pending:
            for done in self.session.executor.map(jobs(), may_stop_early=True):
                some = sent.popleft()
                self.runs += len(done.cases)
                self._on_step()
                if done.compile_error:
                    return some[0]
                for case, result in zip(some, done.cases, strict=False):
                    if result.verdict is Verdict.JE:
                        self.judge_errors[edit] = case, result.message or ""
                    if result.verdict is not Verdict.AC:
                        return case
                pending.extend(some[len(done.cases) :])
        return None


def _first_batch(cases: Iterable[TimedCase], seconds: float) -> Iterator[TimedCase]:
    """Even if all but the last just keep to their limits, they are not much over `seconds`."""
    room = _BATCH_BYTES
    for _, timed in zip(range(_BATCH_CASES), cases, strict=False):
        yield timed
        room, seconds = room - timed.case.input.stat().st_size, seconds - timed.seconds / 4
        if room < 0 or seconds < 0:
            return
