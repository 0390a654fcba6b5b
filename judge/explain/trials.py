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
from judge.execution.rules import JudgingRules
from judge.execution.worker import ToolError, Worker
from judge.explain.edits import Edit
from judge.explain.guest import trials as guest
from judge.formats.cases import read_data
from judge.graders.checking import check_output
from judge.model.problem import Case
from judge.model.program import Program
from judge.model.result import Verdict
from judge.sandbox import AnonymousFile, Request

_SPARE_OUTPUT_BYTES = 1 << 14
_BOOT_SECONDS = 1.0

Watched = tuple[str, int, list[str], list[str], int]
"""A line whose variables are traced.

It is the file, the line's number, the names that it reads, the names that it sets, and the last
line of its loop if it starts a `for`, or else 0.
"""


class Outcome(IntEnum):
    PASSED = 0
    WRONG = 1
    CRASHED = 2
    STOPPED = 3
    """The trial took too long, or ended the whole process."""
    INVALID = 4
    """The edit does not compile."""


class TracedLine(Struct, frozen=True, array_like=True):
    file: str
    line: int
    count: int
    seconds: float
    visits: list[dict[str, str]]
    """The variables on the line's first visits and its last. `=x` is `x` after the line ran."""


class Trace(Struct, frozen=True):
    """The lines that a trial ran. It is written in the sandbox, and so is not to be trusted."""

    lines: list[TracedLine] = []
    kinds: dict[str, frozenset[str]] = {}


class Trial(Struct, frozen=True, array_like=True):
    outcome: Outcome
    seconds: float = 0.0
    trace: Trace | None = None


class TimedCase(Struct, frozen=True):
    case: Case
    seconds: float
    """A trial on the case is stopped after this long."""


class Setup(Struct, frozen=True):
    """The program to edit, and the rules for its trials."""

    guest: Program
    """The student's files, with the code that applies and runs edits in the sandbox."""
    entry: str
    sources: dict[str, tuple[bytes, list[int]]]
    rules: JudgingRules
    start: str | None = None
    """A file that is run in place of the entry, and imports it."""


class TryEdits(Struct, frozen=True):
    setup: Setup
    edits: Sequence[Edit]
    cases: Sequence[TimedCase]
    seconds: float
    """After this long, no further edit is begun."""
    further_cases: Sequence[TimedCase] = ()
    """These are tried only with the edits that pass at least one of the `cases`."""
    watched: list[Watched] | None = None
    """Each trial is traced, unless this is None."""

    def run(self, worker: Worker) -> list[list[Trial]]:
        """Return a row of trials, one for each case, for as many edits as there was time for."""
        end = time.monotonic() + self.seconds
        rows = self._rows(worker, self.edits, self.cases, end)
        hopeful = [index for index, row in enumerate(rows) if _passes_any(row)]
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
            wanted = width * (len(edits) - len(rows))
            has_died = not records.endswith(guest.FINISHED) or not trials
            if has_died and len(trials) < wanted:  # the edit that killed the guest fails the rest
                trials += [Trial(Outcome.STOPPED)] * (width - len(trials) % width)
            row_ends = range(width, min(len(trials), wanted) + 1, width)
            if row_ends:
                rows += [trials[stop - width : stop] for stop in row_ends]
            else:
                rows.append([Trial(Outcome.STOPPED)] * width)
        return rows

    def _records(
        self, worker: Worker, edits: Sequence[Edit], checks: "_Checks", seconds: float
    ) -> bytes:
        """Run the guest once on these edits, and return the records that it prints."""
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


def _passes_any(row: Sequence[Trial]) -> bool:
    return any(trial.outcome is Outcome.PASSED for trial in row)


class _Checks:
    """Checks each different output of a case only once."""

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
    """Parse the guest's records, up to the first one that is cut short or damaged."""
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
