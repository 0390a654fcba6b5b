"""Have an input validated, and answered."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.tasks.worker import TOOL_LIMITS, ToolError, Worker
from judge.errors import UsageError
from judge.formats.conventions import convention_of
from judge.formats.conventions.convention import Range
from judge.model.problem import Bound, Case
from judge.model.program import Limits, Program, Tool
from judge.sandbox import AnonymousFile
from judge.text import last_line, shorten

_WHOSE = " (the group's bound)"


class Validation(Struct, frozen=True):
    complaint: str | None = None
    puzzle_starts: tuple[int, ...] = ()
    """The line where each puzzle starts, if the validator marks them."""
    ranges: dict[str, Range] = {}


class Call(Struct, frozen=True):
    """One validator, as it is run on an input."""

    tool: Tool
    arguments: tuple[str, ...] = ()
    bounds: tuple[Bound, ...] = ()
    label: str = ""
    """Its name, where there are several."""

    def check(self, worker: Worker, text: bytes) -> Validation:
        convention, program = convention_of(self.tool), self.tool.program
        role, ends = f"validator {self.label}".strip(), convention.validator_exit_codes
        with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
            outcome = worker.run_tool("validator", program, given, stdout, self.arguments, (), ends)
            said = stdout.read()
        starts = tuple(map(int, re.findall(rb"^puzzle (\d+)$", said, re.M)))
        if outcome.exit_code in convention.valid_exit_codes:
            ranges = convention.read_ranges(said) if self.bounds else {}
            return Validation(next(self._breaches(ranges), None), starts, ranges)
        if outcome.exit_code == 0:
            advice = convention.advice_on_exit(program.source)
            return Validation(f"the {role} exited with 0. {advice}", starts)
        complaint = shorten(last_line(outcome.stderr), 300).removeprefix("FAIL ")
        if complaint and self.label:
            complaint = f"{self.label}: {complaint}"
        return Validation(complaint or f"the {role} refused it", starts)

    def _breaches(self, ranges: dict[str, Range]) -> Iterator[str]:
        """A validator may report a value without holding it to the group's bound."""
        for bound in (bound for bound in self.bounds if bound.name in ranges):
            seen = ranges[bound.name]
            if bound.high and seen.most and Decimal(seen.most) > Decimal(bound.high):
                yield f"{bound.name} is {seen.most}, but must be at most {bound.high}{_WHOSE}"
            if bound.low and seen.least and Decimal(seen.least) < Decimal(bound.low):
                yield f"{bound.name} is {seen.least}, but must be at least {bound.low}{_WHOSE}"


class GroupValidation(Struct, frozen=True):
    """What a group asks of an input: that each call accepts it."""

    calls: tuple[Call, ...]
    case_arguments: tuple[str, ...] = ()
    """Those that the submission gets with such an input."""
    group: str = ""

    def check(self, worker: Worker, text: bytes) -> Validation:
        found = Validation()
        for call in self.calls:
            new = call.check(worker, text)
            found = replace(new, puzzle_starts=found.puzzle_starts or new.puzzle_starts)
            if found.complaint:
                break
        return found


class Validator(Struct, frozen=True):
    """An input is valid if it meets one of the demands, or there is none."""

    demands: tuple[GroupValidation, ...] = ()
    refusal: str = ""
    """Why not even that can be assumed."""

    def check(self, worker: Worker, text: bytes, like: Case | None = None) -> Validation:
        """`like` is the case with whose arguments a submission would get the input."""
        if not self.demands:
            if self.refusal:
                raise UsageError(self.refusal)
            return Validation()
        fitting = [one for one in self.demands if like and one.case_arguments == like.arguments]
        demands = fitting or self.demands
        refusals, failures = [], []
        for demand in demands:
            try:
                found = demand.check(worker, text)
            except ToolError as error:  # such as on a group's name that it does not know
                failures.append(error)
                continue
            if not found.complaint or len(demands) == 1:
                return found
            said = (
                f"{found.complaint} (as a case of {demand.group}; no other group takes it either)"
            )
            refusals.append(replace(found, complaint=said))
        if not refusals:
            raise failures[0]
        failed = f". For another group, {failures[0]}" if failures else ""
        return replace(refusals[0], complaint=f"{refusals[0].complaint}{failed}")


class Solver(Struct, frozen=True):
    program: Program | None
    refusal: str = ""
    """Why there is none. That is an error only once an answer is needed."""
    is_absent: bool = False
    """There is simply none, as in a handout."""
    role: str = "reference"
    limits: Limits = TOOL_LIMITS

    def answer(self, worker: Worker, text: bytes, arguments: Sequence[str] = ()) -> bytes:
        """`arguments` are those that a submission gets with this input."""
        if not self.program:
            raise UsageError(self.refusal)
        with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
            worker.run_tool(self.role, self.program, given, stdout, arguments, limits=self.limits)
            return stdout.read()


class Validate(Struct, frozen=True):
    validator: Validator
    text: bytes
    like: Case | None = None

    def run(self, worker: Worker) -> Validation:
        return self.validator.check(worker, self.text, self.like)


class Solve(Struct, frozen=True):
    solver: Solver
    text: bytes
    arguments: tuple[str, ...] = ()

    def run(self, worker: Worker) -> bytes:
        return self.solver.answer(worker, self.text, self.arguments)
