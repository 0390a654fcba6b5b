"""The task that tries edits on cases, many in each sandboxed process.

A trial is far cheaper than a run, but is not isolated from the trial before it. So trials guide a
search, and what is then claimed of an edit is confirmed by real runs.
"""

import io
import marshal
import time
from collections.abc import Iterator, Sequence
from enum import IntEnum

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.compare import compare
from judge.engine.rules import JudgingRules
from judge.engine.tasks.checking import check_output
from judge.engine.tasks.worker import ToolError, Worker
from judge.explain.edits.source import Edit
from judge.explain.guest import trials as guest
from judge.formats.cases import read_data
from judge.model.problem import Case
from judge.model.program import Program
from judge.model.result import Verdict
from judge.sandbox import AnonymousFile, Request

_SPARE_OUTPUT_BYTES = 1 << 14
_BOOT_SECONDS = 1.0

Watched = tuple[str, int, list[str], list[str], int]
"""(file, line, the names that it reads, those that it sets, the last line of its `for` or 0)"""


class Outcome(IntEnum):
    PASSED = 0
    WRONG = 1
    CRASHED = 2
    STOPPED = 3
    """It took too long, or took its process with it."""
    INVALID = 4
    """The edit does not compile."""


class TracedLine(Struct, frozen=True, array_like=True):
    file: str
    line: int
    count: int
    seconds: float
    visits: list[dict[str, str]]
    """The values on its first visits and its last. A name after `=` is as the line left it."""


class Trace(Struct, frozen=True):
    """Written in the sandbox, so none of it is to be trusted."""

    lines: list[TracedLine] = []
    kinds: dict[str, frozenset[str]] = {}


class Trial(Struct, frozen=True, array_like=True):
    outcome: Outcome
    seconds: float = 0.0
    trace: Trace | None = None


class TimedCase(Struct, frozen=True):
    case: Case
    seconds: float
    """After which a trial on it is stopped."""


class Setup(Struct, frozen=True):
    guest: Program
    entry: str
    sources: dict[str, tuple[bytes, list[int]]]
    rules: JudgingRules
    start: str | None = None
    """The file to run in the entry's place, which imports it."""


class TryEdits(Struct, frozen=True):
    setup: Setup
    edits: Sequence[Edit]
    cases: Sequence[TimedCase]
    seconds: float
    """Once these are over, no further edit is begun."""
    further_cases: Sequence[TimedCase] = ()
    """For the edits that pass one of the `cases`."""
    watched: list[Watched] | None = None
    """If not None, each trial is traced."""

    def run(self, worker: Worker) -> list[list[Trial]]:
        """For each of the first edits, its trials."""
        end = time.monotonic() + self.seconds
        rows = self._rows(worker, self.edits, self.cases, end)
        hopeful = [i for i, row in enumerate(rows) if any(not trial.outcome for trial in row)]
        if hopeful and self.further_cases:
            edits = [self.edits[index] for index in hopeful]
            more = self._rows(worker, edits, self.further_cases, end + self.seconds)
            for index, row in zip(hopeful, more, strict=False):
                rows[index] += row
            if len(more) < len(hopeful):
                del rows[hopeful[len(more)] :]
        return rows

    def _rows(
        self, worker: Worker, edits: Sequence[Edit], cases: Sequence[TimedCase], end: float
    ) -> list[list[Trial]]:
        checks, width = _Checks(worker, self.setup.rules, cases), len(cases)
        rows: list[list[Trial]] = []
        while len(rows) < len(edits) and (not rows or time.monotonic() < end):
            records = self._records(worker, edits[len(rows) :], checks, end - time.monotonic())
            trials = list(_trials(records, checks))
            has_died = not records.endswith(guest.FINISHED) or not trials
            if has_died and len(trials) < width * (len(edits) - len(rows)):
                trials += [Trial(Outcome.STOPPED)] * (width - len(trials) % width)
            whole = range(width, min(len(trials), width * (len(edits) - len(rows))) + 1, width)
            rows += [trials[stop - width : stop] for stop in whole] or [
                [Trial(Outcome.STOPPED)] * width
            ]
        return rows

    def _records(
        self, worker: Worker, edits: Sequence[Edit], checks: "_Checks", seconds: float
    ) -> bytes:
        setup, program = self.setup, self.setup.guest
        request = {
            "entry": setup.entry,
            "sources": setup.sources,
            "start": setup.start,
            "edits": [(edit.file, edit.start, edit.end, edit.new) for edit in edits],
            "inputs": [
                (text, timed.case.arguments, timed.seconds, 2 * len(answer) + _SPARE_OUTPUT_BYTES)
                for timed, (text, answer) in zip(checks.cases, checks.data, strict=True)
            ],
            "seconds": seconds,
            "watched": self.watched,
        }
        limits = replace(
            setup.rules.limits.for_language(program.language),
            cpu_seconds=max(seconds, 0) + sum(t.seconds for t in checks.cases) + _BOOT_SECONDS,
            output_mb=64,
            scratch_mb=128,
        )
        with (
            AnonymousFile.holding([marshal.dumps(request, 4)]) as given,
            AnonymousFile() as records,
        ):
            runner = worker.runner_for("trials", program)
            runner.run(
                Request(
                    worker.build_tool("trials", program), limits, given, records, prints_text=False
                )
            )
            return records.read()


class _Checks:
    def __init__(self, worker: Worker, rules: JudgingRules, cases: Sequence[TimedCase]) -> None:
        self._worker, self._rules, self.cases = worker, rules, cases
        self.data = [
            tuple(b"".join(read_data(path, raw=case.is_raw)) for path in (case.input, case.answer))
            for case in (timed.case for timed in cases)
        ]
        self._known = {(index, answer): True for index, (_, answer) in enumerate(self.data)}

    def passes(self, index: int, output: bytes) -> bool:
        if (index, output) not in self._known:
            self._known[index, output] = self._check(index, output)
        return self._known[index, output]

    def _check(self, index: int, output: bytes) -> bool:
        rules, case, (text, answer) = self._rules, self.cases[index].case, self.data[index]
        if not rules.checker:
            rule = case.comparison or rules.comparison
            return not compare(io.BytesIO(answer), io.BytesIO(output), rule)
        with AnonymousFile.holding([text]) as given, AnonymousFile.holding([output]) as got:
            try:
                return check_output(self._worker, rules, case, given, got).verdict is Verdict.AC
            except ToolError:  # an edit's output is stranger than most
                return False


def _trials(records: bytes, checks: _Checks) -> Iterator[Trial]:
    """Up to the first record that is cut short or damaged."""
    stream, index = io.BytesIO(records), 0
    others = {guest.CRASHED: Outcome.CRASHED, guest.INVALID: Outcome.INVALID}
    while True:
        try:
            ending, seconds, output_bytes, trace_bytes = stream.readline(80).decode().split()
            output, traced = stream.read(int(output_bytes)), stream.read(int(trace_bytes))
            trace = msgspec.json.decode(traced, type=Trace) if traced else None
            spent = min(checks.cases[index].seconds, abs(float(seconds)))
        except (ValueError, OverflowError, msgspec.MsgspecError):
            return
        if len(output) != int(output_bytes):
            return
        outcome = others.get(ending, Outcome.STOPPED)
        if ending == guest.ENDED:
            outcome = Outcome.PASSED if checks.passes(index, output) else Outcome.WRONG
        yield Trial(outcome, spent, trace)
        index = (index + 1) % len(checks.cases)
