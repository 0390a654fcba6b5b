"""A problem's input validators, with what each is told about an input."""

import copy
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge.engine.setter_programs import SetterPrograms
from judge.engine.tasks.tools import Call, GroupValidation, Validator
from judge.errors import JudgeError, UsageError
from judge.formats.cases import SAMPLE, group_name
from judge.formats.conventions import convention_of
from judge.formats.ignored_programs import complaints
from judge.formats.registry import format_of
from judge.formats.samples import is_for_python_2
from judge.model.problem import Case, GroupConstraints, Problem
from judge.model.program import Tool

_GRAMMARS = {".ctd": "Checktestdata", ".viva": "VIVA"}


class Validators:
    def __init__(self, problem: Problem, programs: SetterPrograms) -> None:
        self._problem = problem
        self._by_group = {one.group: one for one in problem.authoring.constraints if not one.cases}
        self._by_case = {name: one for one in problem.authoring.constraints for name in one.cases}
        self.tools: dict[Path, Tool] = {}
        self.left_out: dict[Path, str] = {}
        """Why each of the others cannot run here."""
        for path in problem.authoring.validators:
            try:
                self.tools[path] = self._load(path, programs)
            except (UsageError, JudgeError) as error:
                self.left_out[path] = str(error)
        ignored = complaints(one for one in problem.ignored_programs if one.role == "validator")
        is_strict = format_of(problem).is_strict
        self.refusal = ignored or (" ".join(self.left_out.values()) if is_strict else "")

    def _load(self, path: Path, programs: SetterPrograms) -> Tool:
        if path.suffix in _GRAMMARS:
            raise UsageError(f"judge does not read {_GRAMMARS[path.suffix]}")
        if not format_of(self._problem).is_strict and any(
            (path / script).is_file() for script in ("build", "run")
        ):
            raise UsageError("it has a `build` or `run` script")
        tool = programs.tool(path)
        if is_for_python_2(tool.program.source):
            raise UsageError(f"{path.name} is for Python 2")
        return tool

    def without(self, paths: Container[Path]) -> Self:
        rest = copy.copy(self)
        rest.tools = {path: tool for path, tool in self.tools.items() if path not in paths}
        return rest

    def constraints_of(self, case_name: str) -> GroupConstraints:
        group = group_name(case_name)
        return self._by_case.get(case_name) or self._by_group.get(group) or GroupConstraints(group)

    def for_case(self, name: str, arguments: Sequence[str] = ()) -> Validator:
        return self.for_constraints(self.constraints_of(name), arguments)

    def for_constraints(
        self, promise: GroupConstraints, arguments: Sequence[str] = ()
    ) -> Validator:
        return self._validator([GroupValidation(self._calls(promise, arguments))])

    def for_new_inputs(self) -> Validator:
        """An input that is in no group is valid if it could be in one, or be a sample."""
        problem, demands = self._problem, dict[object, GroupValidation]()
        cases = problem.cases or [
            Case(recipe.name, Path(), Path()) for recipe in problem.authoring.plan
        ]
        unseen = (SAMPLE, *(group.name for group in problem.hidden_groups))
        others = [Case(f"{name}/", Path(), Path()) for name in unseen]
        kinds = {
            (replace(self.constraints_of(case.name), cases=()), case.validator_arguments): case
            for case in reversed([*others * format_of(problem).is_strict, *cases])
        }
        keys = []
        for (promise, words), case in kinds.items():
            whole, bare = (self._calls(p, words) for p in (promise, replace(promise, bounds=())))
            keys.append([tuple(call.arguments for call in calls) for calls in (whole, bare)])
            demands.setdefault(keys[-1][0], GroupValidation(whole, case.arguments, promise.group))
        for key, bare_key in keys:  # bounds only narrow, so the same call without them says all
            if key != bare_key and bare_key in demands:
                demands.pop(key, None)
        return self._validator(demands.values())

    def _validator(self, demands: Iterable[GroupValidation]) -> Validator:
        return Validator(tuple(demands) if self.tools else (), self.refusal)

    def _calls(self, promise: GroupConstraints, more: Sequence[str]) -> tuple[Call, ...]:
        named, calls = dict(promise.by_validator), []
        for path, tool in self.tools.items():
            own = named.get(path.name, named.get(path.stem, ()))
            words = (*convention_of(tool).validator_arguments(promise), *own, *more)
            label = path.name if self._problem.authoring.other_validators else ""
            calls.append(Call(tool, words, promise.bounds, label))
        return tuple(calls)
