"""Run a problem's input validators on an input."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.execution.tool_call import ToolCall
from judge.execution.worker import ToolError, Worker
from judge.formats.conventions import convention_of
from judge.formats.conventions.convention import Range
from judge.model.problem import Bound, Case
from judge.model.program import Tool
from judge.sandbox import AnonymousFile
from judge.text import last_line, shorten


class Validation(Struct, frozen=True):
    """What the validators found out about one input."""

    complaint: str | None = None
    """The reason that the input is not valid, or None if it is valid."""
    puzzle_starts: tuple[int, ...] = ()
    """The line where each puzzle starts, if the validator marks them."""
    ranges: dict[str, Range] = {}
    """The lowest and highest value in the input, for each name that the validator reports."""


class ValidatorCall(Struct, frozen=True):
    """One validator, with its arguments and the bounds within which an input's values must lie."""

    tool: Tool
    arguments: tuple[str, ...] = ()
    bounds: tuple[Bound, ...] = ()
    label: str = ""
    """The validator's name in messages. It is empty if the problem has only one."""

    def check(self, worker: Worker, text: bytes) -> Validation:
        convention, program = convention_of(self.tool), self.tool.program
        exit_codes = convention.validator_exit_codes
        call = ToolCall("validator", program, self.arguments, exit_codes=exit_codes)
        with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
            outcome = call.execute(worker, given, stdout)
            printed = stdout.read()
        starts = tuple(map(int, re.findall(rb"^puzzle (\d+)$", printed, re.M)))
        if outcome.exit_code in convention.valid_exit_codes:
            ranges = convention.read_ranges(printed) if self.bounds else {}
            return Validation(next(self._broken_bounds(ranges), None), starts, ranges)
        role = f"validator {self.label}".strip()
        if outcome.exit_code == 0:
            advice = convention.advice_on_exit(program.source)
            return Validation(f"the {role} exited with 0. {advice}", starts)
        complaint = shorten(last_line(outcome.stderr), 300).removeprefix("FAIL ")
        if complaint and self.label:
            complaint = f"{self.label}: {complaint}"
        return Validation(complaint or f"the {role} refused it", starts)

    def _broken_bounds(self, ranges: dict[str, Range]) -> Iterator[str]:
        """Check the bounds here too, because a validator may report a value and not check it."""
        whose = "(the group's bound)"
        for bound in self.bounds:
            seen = ranges.get(bound.name, Range())
            if bound.high and seen.most and Decimal(seen.most) > Decimal(bound.high):
                yield f"{bound.name} is {seen.most}, but must be at most {bound.high} {whose}"
            if bound.low and seen.least and Decimal(seen.least) < Decimal(bound.low):
                yield f"{bound.name} is {seen.least}, but must be at least {bound.low} {whose}"


class GroupValidation(Struct, frozen=True):
    """The validator calls that must all accept an input for it to be a case of one group."""

    calls: tuple[ValidatorCall, ...]
    case_arguments: tuple[str, ...] = ()
    """The arguments that a submission gets with the cases of this group."""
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
    """An input is valid if one of the groups accepts it. Without groups, every input is valid."""

    groups: tuple[GroupValidation, ...] = ()
    refusal: str = ""
    """Why a validator cannot run. `check` raises it as a UsageError if there are no `groups`."""

    def check(self, worker: Worker, text: bytes, like: Case | None = None) -> Validation:
        """Validate an input that a submission would get with the arguments of the case `like`."""
        if not self.groups:
            if self.refusal:
                raise UsageError(self.refusal)
            return Validation()
        fitting = [one for one in self.groups if like and one.case_arguments == like.arguments]
        groups = fitting or self.groups
        refusals, failures = [], []
        for group in groups:
            try:
                found = group.check(worker, text)
            except ToolError as error:
                # For example, the validator does not know this group's name.
                failures.append(error)
                continue
            if not found.complaint or len(groups) == 1:
                return found
            scope = f"as a case of {group.group}; no other group takes it either"
            refusals.append(replace(found, complaint=f"{found.complaint} ({scope})"))
        if not refusals:
            raise failures[0]
        failed = f". For another group, {failures[0]}" if failures else ""
        return replace(refusals[0], complaint=f"{refusals[0].complaint}{failed}")


class Validate(Struct, frozen=True):
    """The task that validates one input."""

    validator: Validator
    text: bytes
    like: Case | None = None

    def run(self, worker: Worker) -> Validation:
        return self.validator.check(worker, self.text, self.like)
