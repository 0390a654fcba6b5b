"""Checks of a problem's files: inputs, generated data, statements and checker."""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.authoring.generator import Generator
from judge.authoring.verify.remarks import Remark, fault_if_ours
from judge.engine.answer_size import require_printable_answer
from judge.engine.checking import check_output
from judge.engine.session import Session
from judge.engine.worker import Worker
from judge.errors import JudgeError
from judge.formats.cases import read_data
from judge.formats.manifest import file_digest, staleness
from judge.model.problem import Case, Recipe
from judge.model.result import Verdict
from judge.sandbox import AnonymousFile

_GARBAGE = (
    ("an empty output", b""),
    ("garbage text", b"?! garbage ][ -1 nan\n"),
    ("garbage bytes", b"\xff\xfe\x00\x80\n"),
)


class DataChecks:
    def __init__(self, session: Session) -> None:
        self._session, self._problem = session, session.problem
        self._generator = Generator(session)

    def inputs(self) -> Iterator[str]:
        if not self._session.can_validate:
            yield Remark("there is no one validator that can run here, so inputs were not checked")
            return
        cases = self._problem.cases
        checked = self._session.executor.map(
            lambda worker, case: self._session.validate(
                worker, _text(case.input), case.validator_arguments
            ),
            cases,
        )
        for case, validation in zip(cases, checked, strict=True):
            if validation.complaint:
                yield f"{case.name} is not valid: {validation.complaint}"

    def answers(self) -> Iterator[str]:
        def fault(worker: Worker, case: Case) -> str | None:
            try:
                require_printable_answer(worker, self._session.rules, case)
            except JudgeError as error:
                return str(error)
            return None

        yield from filter(None, self._session.executor.map(fault, self._problem.cases))

    def duplicates(self) -> Iterator[str]:
        first: dict[str, Case] = {}
        for case in self._problem.cases:
            twin = first.setdefault(file_digest(case.input), case)
            # A link is how a setter puts one case in two groups on purpose.
            if twin is not case and not twin.input.samefile(case.input):
                said = f"{case.name} has the same input as {twin.name}"
                yield fault_if_ours(self._problem, said)

    def data(self) -> Iterator[str]:
        yield from (fault_if_ours(self._problem, said) for said in self._problem.warnings)
        cases = {case.name: case for case in self._problem.cases}
        is_known_stale = bool(staleness(self._problem))

        def remake(worker: Worker, recipe: Recipe) -> str | None:
            made = [self._generator.make_input(worker, recipe) for _ in range(2)]
            if made[0] != made[1]:
                return (
                    f"the generator is not deterministic: {recipe.name} came out differently on a "
                    "second run. Take all randomness from its seed"
                )
            is_fresh = recipe.name in cases and _text(cases[recipe.name].input) == made[0]
            if not is_fresh and not is_known_stale:  # a warning has said it once for all
                return f"{recipe.name} is stale: it is not what the plan makes. Run judge generate"
            return None

        yield from filter(None, self._session.executor.map(remake, self._problem.plan))

    def statement(self) -> Iterator[str]:
        if self._problem.format != "judge":
            return
        statements = sorted(self._problem.folder.glob("statement*.md"))
        if not statements:
            yield Remark("there is no statement.md")
        samples = [
            case for group in self._problem.groups if group.is_sample for case in group.cases
        ]
        files = {
            "input": [case.input for case in samples],
            "output": [case.answer for case in samples],
        }
        for path in statements:
            blocks = re.findall(rb"(?ms)^```[ \t]*(\w*)[^\n]*\n(.*?)^```", _text(path))
            shown = [_tidy(text) for _, text in blocks]
            for kind, paths in files.items():
                wanted = [_tidy(_text(file)) for file in paths]
                for file, text in zip(paths, wanted, strict=True):
                    if text not in shown:
                        yield f"{path.name} has no ``` block equal to the sample {file.name}"
                for label, text in blocks:
                    if label.decode() == kind and _tidy(text) not in wanted:
                        yield f"{path.name} shows an {kind} that no sample file has"

    def checker(self) -> Iterator[str]:
        rules = self._session.rules

        def attempt(worker: Worker, item: tuple[Case, str, bytes]) -> str | None:
            case, what, output = item
            with (
                AnonymousFile.holding(read_data(case.input)) as given,
                AnonymousFile.holding([output]) as got,
            ):
                try:
                    verdict = check_output(worker, rules, case, given, got).verdict
                except JudgeError as error:
                    return f"on {what} for {case.name}, {error}"
            right = output.split() == _text(case.answer).split()
            return (
                f"it accepts {what} for {case.name}"
                if verdict is Verdict.AC and not right
                else None
            )

        if rules.checker and not rules.interactive:
            trials = [(group.cases[0], *bad) for group in self._problem.groups for bad in _GARBAGE]
            yield from filter(None, self._session.executor.map(attempt, trials))


def _text(path: Path) -> bytes:
    return b"".join(read_data(path))


def _tidy(text: bytes) -> list[list[bytes]]:
    return [line.split() for line in text.strip().splitlines()]
