"""Check that the validator enforces each bound of a group, and that some case reaches it."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec.structs import replace

from judge.authoring.verify.findings import Advisory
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
_FAR = "2000000000"  # This still fits into the `int` of a validator in C.


class BoundChecks:
    def __init__(self, session: Session, found: Mapping[str, Validation]) -> None:
        """`found` has what the validator reported for each case, by the case's name."""
        self._session, self._found = session, found
        self._groups = {group.name: group for group in session.problem.groups}
        self._convention = convention_of(next(iter(session.validators.tools.values())))
        self._names = {name for one in found.values() for name in one.ranges}

    def findings(self) -> Iterator[str]:
        unchecked: dict[str, list[str]] = {}
        for constraints in self._session.problem.authoring.constraints:
            if not constraints.bounds:
                continue
            cases = self._groups[constraints.group].cases
            valid = [case for case in cases if not self._found[case.name].complaint]
            if not valid:
                continue
            missed: list[str] = []
            for bound in constraints.bounds:
                if not self._is_checked(constraints, bound, valid):
                    unchecked.setdefault(bound.name, []).append(constraints.group)
                elif len(valid) == len(cases):
                    missed += self._missed_ends(constraints.group, bound)
            if missed:
                yield Advisory(f"no case of {constraints.group} reaches {', '.join(missed)}")
        for name, groups in unchecked.items():
            where, advice = ", ".join(groups), self._advice(name)
            yield f"the validator does not check the bound on {name} in {where}. {advice}"

    def _advice(self, name: str) -> str:
        is_misnamed = self._names and name not in self._names
        if is_misnamed:
            return suggestion(name, sorted(self._names))
        return self._convention.advice_on_bounds

    def _is_checked(
        self, constraints: GroupConstraints, bound: Bound, cases: Sequence[Case]
    ) -> bool:
        if self._convention.narrows_by_itself and bound.name in self._names:
            return True
        ranges = self._ranges(bound.name, cases)
        if ranges and all(_is_within(one, bound) for one in ranges):
            return True
        return self._refuses_impossible(constraints, bound, cases)

    def _refuses_impossible(
        self, constraints: GroupConstraints, bound: Bound, cases: Sequence[Case]
    ) -> bool:
        """True if the validator refuses a valid input when given a bound that no value meets.

        This shows that a validator checks the bound even if it reports no values.
        """
        impossible = Bound(bound.name, bound.low and _FAR, bound.high and f"-{_FAR}")
        bounds = tuple(impossible if one == bound else one for one in constraints.bounds)
        validator = self._session.validators.for_constraints(replace(constraints, bounds=bounds))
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
        """Yield each end of the bound that no case of the group reaches.

        The cases of the required groups count too, because this group's points depend on them.
        """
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
            if nearest and self._convention.narrows_by_itself:
                yield f"{bound.name} = {end} (the nearest is {nearest})"
            else:
                yield f"{bound.name} = {end}"


def _is_within(held: Range, bound: Bound) -> bool:
    """True if the range that the validator allows lies within the bound."""
    is_low_held = not bound.low or (held.low and Decimal(held.low) >= Decimal(bound.low))
    is_high_held = not bound.high or (held.high and Decimal(held.high) <= Decimal(bound.high))
    return bool(is_low_held and is_high_held)
