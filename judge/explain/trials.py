"""The task that tries edits on cases, many in each sandboxed process.

A trial is far cheaper than a run, but is not isolated from the trial before it. So trials guide a
search, and real runs confirm what it finds. A trial gets what a real run of its case would get,
and the problem's grader decides whether it has passed.
"""

import io
import marshal
import time
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import cycle
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.engine.tasks.job import Job
from judge.errors import JudgeError
from judge.execution.case_execution import BuiltSolution, CaseExecution
from judge.execution.rules import JudgingRules
from judge.execution.worker import Worker
from judge.explain.edits.source import Edit
from judge.explain.guest import trials as guest
from judge.formats.cases import answer_of
from judge.graders.checking import uses_checker
from judge.graders.registry import grader_of
from judge.languages.sources import with_file
from judge.model.diagnosis import CompileError
from judge.model.problem import Case
from judge.model.program import Files, Program
from judge.model.result import RunOutcome, Verdict
from judge.sandbox import AnonymousFile, MachineError, Request, Stream

_SPARE_OUTPUT_BYTES = 1 << 14
_MAX_HEAD_BYTES = 1 << 14
_BOOT_SECONDS = 1.0
_START_SECONDS = 0.05
"""A real run gets this much more time than a trial, to start in."""
_ROLE = "trials"


class WatchedLine(NamedTuple):
    """A line whose variables are traced."""

    file: str
    line: int
    read: list[str]
    written: list[str]
    loop_end: int
    """The last line of the loop if this line starts a `for`, and otherwise 0."""


class Outcome(IntEnum):
    PASSED = 0
    WRONG = 1
    CRASHED = 2
    STOPPED = 3
    """The trial took too long, or ended the whole process."""
    INVALID = 4
    """The edit does not compile."""


class TracedVisit(Struct, frozen=True):
    """The values that a line read and set during one of its executions."""

    read: dict[str, str]
    written: dict[str, str]


class TracedLine(Struct, frozen=True, array_like=True):
    file: str
    line: int
    count: int
    seconds: float
    visits: list[TracedVisit]
    """The first two visits and the last one, if the line is watched."""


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


class TrialSetup(Struct, frozen=True):
    """The program to edit, and the rules for its trials."""

    guest: Program
    """The student's files, with the code that applies and runs edits in the sandbox."""
    entry: str
    sources: dict[str, tuple[bytes, list[int]]]
    rules: JudgingRules
    start: str | None = None
    """A file that is run in place of the entry, and imports it."""
    program: Program | None = None
    """The program itself. If it is given, each trial is a real run, as a unit test must be."""


class TryEdits(Struct, frozen=True):
    setup: TrialSetup
    edits: Sequence[Edit]
    cases: Sequence[TimedCase]
    seconds: float
    """After this long, no further edit is begun."""
    further_cases: Sequence[TimedCase] = ()
    """These are tried only with the edits that pass at least one of the `cases`."""
    watched: list[WatchedLine] | None = None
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
        if not self.setup.program:
            runnable = worker.build_tool(_ROLE, self.setup.guest)
            solution = BuiltSolution(worker, self.setup.guest, runnable, self.setup.rules, _ROLE)
            return self._guest_rows(solution, edits, cases, end)
        rows: list[list[Trial]] = []
        for edit in edits:
            if rows and time.monotonic() > end:
                break
            text = self.setup.sources[edit.file][0]
            text = text[: edit.start] + edit.new + text[edit.end :]
            edited = with_file(self.setup.program, edit.file, text)
            rows.append([self._real_trial(worker, edited, timed) for timed in cases])
        return rows

    def _real_trial(self, worker: Worker, program: Program, timed: TimedCase) -> Trial:
        rules = self.setup.rules.within(timed.seconds + _START_SECONDS)
        solution = Job(program, rules, ()).build(worker)
        if isinstance(solution, CompileError):
            return Trial(Outcome.INVALID)
        with solution.on_case(timed.case) as execution:
            try:
                quick = replace(execution, needs_reasons=False)
                judgement = grader_of(rules, timed.case).decide(quick)
            except MachineError:
                raise
            except JudgeError:
                return Trial(Outcome.WRONG)
        return Trial(_outcome_of(judgement.verdict), judgement.outcome.cpu_seconds)

    def _guest_rows(
        self, solution: BuiltSolution, edits: Sequence[Edit], cases: Sequence[TimedCase], end: float
    ) -> list[list[Trial]]:
        """Try the edits in order until `end`. If the guest dies, a new one tries the rest."""
        prepared, width = [_PreparedCase(solution, timed) for timed in cases], len(cases)
        rows: list[list[Trial]] = []
        while len(rows) < len(edits) and (not rows or time.monotonic() < end):
            rest = edits[len(rows) :]
            records = self._records(solution, rest, prepared, end - time.monotonic())
            trials = list(_trials(records, prepared))
            has_died = not records.endswith(guest.FINISHED) or len(trials) < width
            if has_died:  # the edit that killed the guest fails its other cases too
                trials += [Trial(Outcome.STOPPED)] * (width - len(trials) % width)
            row_count = min(len(trials) // width, len(rest))
            rows += [trials[row * width : (row + 1) * width] for row in range(row_count)]
        return rows

    def _records(
        self,
        solution: BuiltSolution,
        edits: Sequence[Edit],
        cases: Sequence["_PreparedCase"],
        seconds: float,
    ) -> bytes:
        """Run the guest once on these edits, and return the records that it prints."""
        batch: dict[str, Any] = {
            "entry": self.setup.entry,
            "sources": self.setup.sources,
            "start": self.setup.start,
            "edits": [(edit.file, edit.start, edit.end, edit.new) for edit in edits],
            "inputs": [case.for_guest for case in cases],
            "seconds": seconds,
            "watched": self.watched and [tuple(line) for line in self.watched],
        }
        cpu_seconds = max(seconds, 0) + sum(case.seconds for case in cases) + _BOOT_SECONDS
        limits = replace(cases[0].limits, cpu_seconds=cpu_seconds, output_mb=64, scratch_mb=128)
        with AnonymousFile.holding([marshal.dumps(batch, 4)]) as given, AnonymousFile() as records:
            request = Request(solution.runnable, limits, given, records, prints_text=False)
            solution.runner.run(request)
            return records.read()


def _passes_any(row: Sequence[Trial]) -> bool:
    return any(trial.outcome is Outcome.PASSED for trial in row)


class _FinishedExecution(CaseExecution, frozen=True, kw_only=True):
    """A trial that is over, in the form in which a grader can decide it."""

    outcome: RunOutcome
    printed: bytes

    def start(self, stdin: Stream, stdout: Stream) -> RunOutcome:
        assert isinstance(stdout, AnonymousFile)
        stdout.append(self.printed)
        return self.outcome


class _Ending(Struct, frozen=True):
    """All that a grader looks at of a trial that has ended."""

    exit_code: int
    output: bytes
    files: Files = ()


class _PreparedCase:
    """Holds what a case gives to its trials, and has each different result graded only once."""

    def __init__(self, solution: BuiltSolution, timed: TimedCase) -> None:
        self._solution, self._case, self.seconds = solution, timed.case, timed.seconds
        with solution.on_case(timed.case) as execution:
            request = execution.request(execution.given, execution.output)
            self._input, self.expected_names = execution.given.read(), execution.expected_names
        self.limits, rules, answer = request.limits, solution.rules, answer_of(timed.case)
        longest = max(map(len, (answer.output, *dict(answer.files).values())))
        self.for_guest = (
            b"" if rules.input_file else self._input,
            request.arguments,
            self.seconds,
            2 * longest + _SPARE_OUTPUT_BYTES,
            request.working_files.given if request.working_files else (),
            self.expected_names,
        )
        self._known: dict[_Ending, Outcome] = {}
        if timed.case.is_plain and uses_checker(rules, timed.case) and not rules.output_file:
            # An output that equals the answer passes without the checker, which would be slow.
            self._known[_Ending(0, answer.output)] = Outcome.PASSED

    def outcome_of(self, ending: _Ending) -> Outcome:
        if ending not in self._known:
            self._known[ending] = self._graded(ending)
        return self._known[ending]

    def _graded(self, ending: _Ending) -> Outcome:
        ended = RunOutcome(ending.exit_code, 0, 0, 0, len(ending.output), left_files=ending.files)
        with AnonymousFile.holding([self._input]) as given, AnonymousFile() as got:
            execution = _FinishedExecution(
                self._solution,
                self._case,
                given,
                got,
                needs_reasons=False,
                outcome=ended,
                printed=ending.output,
            )
            try:
                verdict = grader_of(execution.rules).decide(execution).verdict
            except MachineError:
                raise
            except JudgeError:  # an edit's output can be so strange that a checker fails on it
                return Outcome.WRONG
        return _outcome_of(verdict)


def _outcome_of(verdict: Verdict) -> Outcome:
    match verdict:
        case Verdict.AC:
            return Outcome.PASSED
        case Verdict.RE:
            return Outcome.CRASHED
        case Verdict.TLE:
            return Outcome.STOPPED
    return Outcome.WRONG


def _trials(records: bytes, cases: Sequence[_PreparedCase]) -> Iterator[Trial]:
    """Parse the guest's records, up to the first one that is cut short or damaged."""
    stream = io.BytesIO(records)
    for case in cycle(cases):
        try:
            ending, seconds, *numbers = stream.readline(_MAX_HEAD_BYTES).decode().split()
            exit_code, output_bytes, trace_bytes, *sizes = map(int, numbers)
            output, traced = stream.read(output_bytes), stream.read(trace_bytes)
            named = zip(case.expected_names, sizes, strict=False)
            files = tuple((name, stream.read(size)) for name, size in named if size >= 0)
            trace = msgspec.json.decode(traced, type=Trace) if traced else None
            spent = min(case.seconds, abs(float(seconds)))
        except (ValueError, OverflowError, msgspec.MsgspecError):
            return
        if len(output) != output_bytes:
            return
        outcome = Outcome.INVALID if ending == guest.INVALID else Outcome.STOPPED
        if ending == guest.ENDED:
            outcome = case.outcome_of(_Ending(exit_code, output, files))
        yield Trial(outcome, spent, trace)
