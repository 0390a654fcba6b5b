"""Check that a problem's inputs are valid, and that they fit the bounds of their groups."""

from collections.abc import Iterator

from judge.authoring.verify.bounds import BoundChecks
from judge.authoring.verify.findings import Advisory
from judge.authoring.verify.tasks import CheckBuild
from judge.engine.session import Session
from judge.engine.session.validators import Validators
from judge.engine.tasks.validation import Validate, Validation
from judge.formats.cases import read_data, read_whole, without_unit_tests
from judge.model.problem import Case
from judge.text import counted


class InputChecks:
    def __init__(self, session: Session) -> None:
        self._session, self._problem = session, session.problem
        self._found: dict[str, Validation] = {}

    def inputs(self) -> Iterator[str]:
        if self._problem.has_only_tests:
            return
        validators = self._session.validators
        yield from self._line_ends()
        if validators.refusal and not validators.tools:
            if not validators.has_ignored_file:  # The check `data` reports such a file.
                yield validators.refusal
            return
        builds = (CheckBuild("validator", tool.program) for tool in validators.tools.values())
        built = zip(validators.tools, self._session.executor.map(builds), strict=True)
        broken = {path: fault for path, fault in built if fault}
        yield from broken.values()
        for path, why in validators.left_out.items():
            yield Advisory(f"the validator {path.name} was not run: {why}")
        if not validators.tools:
            yield Advisory("there is no validator that can run here, so inputs were not checked")
        if len(broken) < len(validators.tools):
            yield from self._invalid_inputs(validators.without(broken))

    def _invalid_inputs(self, validators: Validators) -> Iterator[str]:
        cases = without_unit_tests(self._problem.cases)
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
            verb = "are" if len(names) > 1 else "is"
            yield f"{_some(names)} {verb} not valid: {complaint}"

    def bounds(self) -> Iterator[str]:
        """Check the groups' bounds. This needs the results of `inputs`, which must run first."""
        problem = self._problem
        if self._found:
            yield from BoundChecks(self._session, self._found).findings()
        elif not problem.authoring.validator and any(
            constraints.bounds for constraints in problem.authoring.constraints
        ):
            yield "problem.yaml states bounds, but no validator checks them. Add a validator.py"

    def _line_ends(self) -> Iterator[str]:
        last_bytes = ((case, _last_byte(case)) for case in without_unit_tests(self._problem.cases))
        if names := [case.name for case, last in last_bytes if last not in (b"", b"\n")]:
            yield Advisory(
                f"there is no final newline in {_some(names)}, so a program that reads up to "
                "a line's end may never find it. Add one"
            )


def _some(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    return f"{names[0]} and {counted(len(names) - 1, 'other input')}"


def _last_byte(case: Case) -> bytes:
    last = b""
    for chunk in read_data(case.input, raw=case.is_raw):
        last = chunk[-1:] or last
    return last
