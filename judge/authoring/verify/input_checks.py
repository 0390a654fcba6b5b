"""Checks of a problem's inputs: that they are valid, and how they stand to the groups' bounds."""

from collections.abc import Iterator

from judge.authoring.verify.bounds import BoundChecks
from judge.authoring.verify.remarks import Remark
from judge.authoring.verify.tasks import Build
from judge.engine.session import Session
from judge.engine.tasks.validation import Validate, Validation
from judge.formats.cases import read_data, read_whole
from judge.model.problem import Case
from judge.text import counted


class InputChecks:
    def __init__(self, session: Session) -> None:
        self._session, self._problem = session, session.problem
        self._found: dict[str, Validation] = {}

    def inputs(self) -> Iterator[str]:
        validators, cases = self._session.validators, self._problem.cases
        yield from self._line_ends()
        if validators.refusal and not validators.tools:
            is_said = validators.refusal in self._problem.warnings  # under `data`
            yield from [validators.refusal] * (not is_said)
            return
        builds = (Build("validator", tool.program) for tool in validators.tools.values())
        built = zip(validators.tools, self._session.executor.map(builds), strict=True)
        broken = {path: fault for path, fault in built if fault}
        yield from broken.values()
        for path, why in validators.left_out.items():
            yield Remark(f"the validator {path.name} was not run: {why.removeprefix(f'{path}: ')}")
        if not validators.tools:
            yield Remark("there is no validator that can run here, so inputs were not checked")
        if len(broken) == len(validators.tools):
            return
        validators = validators.without(broken)
        checked = self._session.executor.map(
            Validate(validators.for_case(c.name, c.validator_arguments), read_whole(c.input))
            for c in cases
        )
        self._found = {case.name: found for case, found in zip(cases, checked, strict=True)}
        refused: dict[str, list[str]] = {}
        for name, found in self._found.items():
            if found.complaint:
                refused.setdefault(found.complaint, []).append(name)
        for complaint, names in refused.items():
            yield f"{_some(names)} {'are' if names[1:] else 'is'} not valid: {complaint}"

    def bounds(self) -> Iterator[str]:
        """After `inputs`."""
        problem = self._problem
        if self._found:
            yield from BoundChecks(self._session, self._found).findings()
        elif not problem.authoring.validator and any(
            promise.bounds for promise in problem.authoring.constraints
        ):
            yield "problem.yaml states bounds, but no validator checks them. Add a validator.py"

    def _line_ends(self) -> Iterator[str]:
        last_bytes = ((case, _last_byte(case)) for case in self._problem.cases)
        if names := [case.name for case, last in last_bytes if last not in (b"", b"\n")]:
            yield Remark(
                f"there is no final newline in {_some(names)}, so a program that reads up to "
                "a line's end may never find it. Add one"
            )


def _some(names: list[str]) -> str:
    return names[0] + f" and {counted(len(names) - 1, 'other input')}" * (len(names) > 1)


def _last_byte(case: Case) -> bytes:
    last = b""
    for chunk in read_data(case.input, raw=case.is_raw):
        last = chunk[-1:] or last
    return last
