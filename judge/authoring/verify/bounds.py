"""Whether the validator checks each stated bound, and some case reaches it."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec.structs import replace

from judge.authoring.verify.remarks import Remark
from judge.engine.session import Session
from judge.engine.tasks.validation import Validate, Validation
from judge.errors import suggestion
from judge.execution.worker import ToolError
from judge.formats.cases import read_whole
from judge.formats.conventions import convention_of
from judge.formats.conventions.convention import Range
from judge.formats.own.requirements import all_required
from judge.model.problem import Bound, Case, GroupConstraints

_MAX_PROBES = 5
_FAR = "2000000000"  # it fits the `int` that a validator may read it into


class BoundChecks:
    def __init__(self, session: Session, found: Mapping[str, Validation]) -> None:
        self._session, self._found = session, found
        self._groups = {group.name: group for group in session.problem.groups}
        self._convention = convention_of(next(iter(session.validators.tools.values())))
        self._names = {name for one in found.values() for name in one.ranges}

    def findings(self) -> Iterator[str]:
        unchecked: dict[str, list[str]] = {}
        for promise in (
            promise for promise in self._session.problem.authoring.constraints if promise.bounds
        ):
            cases = self._groups[promise.group].cases
            valid = [case for case in cases if not self._found[case.name].complaint]
            missed: list[str] = []
            for bound in promise.bounds if valid else ():
                if not self._is_checked(promise, bound, valid):
                    unchecked.setdefault(bound.name, []).append(promise.group)
                elif len(valid) == len(cases):
                    missed += self._missed_ends(promise.group, bound)
            if missed:
                yield Remark(f"no case of {promise.group} reaches {', '.join(missed)}")
        for name, groups in unchecked.items():
            is_misnamed = self._names and name not in self._names
            advice = (
                suggestion(name, sorted(self._names))
                if is_misnamed
                else self._convention.advice_on_bounds
            )
            where = ", ".join(groups)
            yield f"the validator does not check the bound on {name} in {where}. {advice}"

    def _is_checked(self, promise: GroupConstraints, bound: Bound, cases: Sequence[Case]) -> bool:
        if self._convention.narrows_by_itself and bound.name in self._names:
            return True
        ranges = self._ranges(bound.name, cases)
        if ranges and all(_is_within(one, bound) for one in ranges):
            return True
        # One that reports nothing shows it by refusing a valid input under a bound that none keeps.
        impossible = Bound(bound.name, bound.low and _FAR, bound.high and f"-{_FAR}")
        bounds = tuple(impossible if one == bound else one for one in promise.bounds)
        validator = self._session.validators.for_constraints(replace(promise, bounds=bounds))
        calls = tuple(replace(call, bounds=()) for call in validator.groups[0].calls)
        validator = replace(validator, groups=(replace(validator.groups[0], calls=calls),))
        largest = sorted(cases, key=lambda case: -case.input.stat().st_size)[:_MAX_PROBES]
        run = self._session.executor.run
        try:
            return any(run(Validate(validator, read_whole(c.input))).complaint for c in largest)
        except ToolError:
            return True

    def _ranges(self, name: str, cases: Sequence[Case]) -> list[Range]:
        reports = (self._found[case.name].ranges for case in cases)
        return [ranges[name] for ranges in reports if name in ranges]

    def _missed_ends(self, group: str, bound: Bound) -> Iterator[str]:
        """The cases of the groups that it requires count, as its points need them too."""
        own = self._groups[group]
        groups = (own, *all_required(own, self._session.problem.groups))
        ranges = self._ranges(bound.name, [case for one in groups for case in one.cases])
        if all(one == Range() for one in ranges):
            return
        for end, values in (
            (bound.low, [one.least for one in ranges if one.least]),
            (bound.high, [one.most for one in ranges if one.most]),
        ):
            if not end or Decimal(end) in map(Decimal, values):
                continue
            nearest = min(values, key=lambda value: abs(Decimal(value) - Decimal(end)), default="")
            is_exact = nearest and self._convention.narrows_by_itself
            yield f"{bound.name} = {end}" + (f" (the nearest is {nearest})" if is_exact else "")


def _is_within(held: Range, bound: Bound) -> bool:
    is_low_held = not bound.low or (held.low and Decimal(held.low) >= Decimal(bound.low))
    is_high_held = not bound.high or (held.high and Decimal(held.high) <= Decimal(bound.high))
    return bool(is_low_held and is_high_held)
