"""Load a problem's input validators, and work out their arguments for each case and group."""

import copy
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge.engine.setter_programs import SetterPrograms
from judge.engine.tasks.validation import GroupValidation, Validator, ValidatorCall
from judge.errors import JudgeError, UsageError
from judge.formats.cases import SAMPLE, group_name
from judge.formats.conventions import convention_of
from judge.formats.ignored_programs import complaints
from judge.formats.registry import format_of
from judge.formats.samples import is_for_python_2
from judge.model.problem import Case, GroupConstraints, Problem
from judge.model.program import Tool

_GRAMMARS = {".ctd": "Checktestdata", ".viva": "VIVA"}
_Arguments = tuple[tuple[str, ...], ...]
"""The arguments of each of the problem's validators."""


class Validators:
    def __init__(self, problem: Problem, programs: SetterPrograms) -> None:
        self._problem = problem
        self._by_group = {one.group: one for one in problem.authoring.constraints if not one.cases}
        self._by_case = {name: one for one in problem.authoring.constraints for name in one.cases}
        self.tools: dict[Path, Tool] = {}
        self.left_out: dict[Path, str] = {}
        """Each validator that cannot run on this machine, with the reason."""
        for path in problem.authoring.validators:
            try:
                self.tools[path] = self._load(path, programs)
            except (UsageError, JudgeError) as error:
                self.left_out[path] = str(error)
        ignored = complaints(one for one in problem.ignored_programs if one.role == "validator")
        self.has_ignored_file = bool(ignored)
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
        self, constraints: GroupConstraints, arguments: Sequence[str] = ()
    ) -> Validator:
        return self._validator([GroupValidation(self._calls(constraints, arguments))])

    def for_new_inputs(self) -> Validator:
        """Return a validator that accepts an input which could be a sample, or be in any group."""
        by_arguments: dict[_Arguments, GroupValidation] = {}
        without_bounds: dict[_Arguments, _Arguments] = {}
        for (constraints, words), case in self._one_case_of_each_kind().items():
            calls = self._calls(constraints, words)
            group = GroupValidation(calls, case.arguments, constraints.group)
            by_arguments.setdefault(_arguments_of(calls), group)
            unbounded = self._calls(replace(constraints, bounds=()), words)
            without_bounds[_arguments_of(calls)] = _arguments_of(unbounded)
        # Bounds can only refuse more inputs. So a call with bounds is needless if the same call is
        # also made without them.
        for arguments, wider in without_bounds.items():
            if arguments != wider and wider in by_arguments:
                del by_arguments[arguments]
        return self._validator(by_arguments.values())

    def _one_case_of_each_kind(self) -> dict[tuple[GroupConstraints, tuple[str, ...]], Case]:
        """Cases are of one kind if they have the same constraints and validator arguments."""
        problem = self._problem
        cases = list(problem.cases)
        if not cases:
            cases = [Case(recipe.name, Path(), Path()) for recipe in problem.authoring.plan]
        if format_of(problem).is_strict:  # a handout has no case of its hidden groups
            groups = (SAMPLE, *(group.name for group in problem.hidden_groups))
            cases[:0] = [Case(f"{name}/", Path(), Path()) for name in groups]
        return {
            (replace(self.constraints_of(case.name), cases=()), case.validator_arguments): case
            for case in reversed(cases)
        }

    def _validator(self, groups: Iterable[GroupValidation]) -> Validator:
        return Validator(tuple(groups) if self.tools else (), self.refusal)

    def _calls(
        self, constraints: GroupConstraints, more: Sequence[str]
    ) -> tuple[ValidatorCall, ...]:
        named, calls = dict(constraints.by_validator), []
        for path, tool in self.tools.items():
            own = named.get(path.name, named.get(path.stem, ()))
            words = (*convention_of(tool).validator_arguments(constraints), *own, *more)
            label = path.name if self._problem.authoring.other_validators else ""
            calls.append(ValidatorCall(tool, words, constraints.bounds, label))
        return tuple(calls)


def _arguments_of(calls: Iterable[ValidatorCall]) -> _Arguments:
    return tuple(call.arguments for call in calls)
