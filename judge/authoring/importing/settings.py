"""Write the `problem.yaml` of an imported problem."""

import math
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge.authoring.importing.context import ImportContext
from judge.authoring.importing.data import DataLayout
from judge.authoring.importing.groups import ImportedGroup
from judge.authoring.importing.inputs import Inputs, validator_arguments
from judge.authoring.importing.programs import Programs, generator_called
from judge.authoring.importing.statement import title_of
from judge.formats.cases import SAMPLE
from judge.formats.format import PROBLEM_FILE
from judge.formats.polygon.package import Command
from judge.formats.problem import load_problem, unaccounted_files
from judge.formats.yaml_text import as_yaml
from judge.model.program import MIB, TESTLIB_HEADER

_LEAST_OUTPUT_MB = 64  # A Polygon package has no output limit.
_MAX_STRESS_COMMANDS = 5
_STRESS_GROWTH = 4
"""Each `judge stress` command's input is over this many times as large as the one before."""


class SettingsWriter(Struct, frozen=True):
    context: ImportContext
    programs: Programs
    groups: Sequence[ImportedGroup]
    inputs: Inputs
    data: DataLayout

    def write(self) -> None:
        settings = self._settings()
        self._save(settings)
        # Polygon states which programs judge the problem, so any other file is unused.
        course = self.context.course
        problem = load_problem(self.context.folder, course, with_cases=False)
        if unused := sorted(map(self._name, unaccounted_files(problem, course))):
            self._save(settings | {"unused": unused})

    def _save(self, settings: Mapping[str, object]) -> None:
        (self.context.folder / PROBLEM_FILE).write_bytes(as_yaml(_without_empty(settings)))

    def _settings(self) -> dict[str, object]:
        package, stress_commands = self.context.package, self._stress_commands()
        return {
            "version": 1,
            "name": title_of(package, "english") or self.context.folder.name,
            "type": "interactive" if package.interactor else None,
            "limits": self._limits(),
            "input_file": package.input_file,
            "output_file": package.output_file,
            **self.programs.comparison,
            "checker_points": 100 if package.gives_percent else None,
            "programs": self._conventions(stress_commands),
            "handout": self._handout(),
            "stress": list(map(shlex.join, stress_commands)),
            "groups": _without_empty({group.name: self._group(group) for group in self.groups}),
        }

    def _limits(self) -> dict[str, float]:
        testset = self.context.package.testset
        answer_sizes = (path.stat().st_size for path in self.data.folder.rglob("*.ans"))
        return {
            "time_limit": _int_if_whole(testset.seconds),
            "memory": _int_if_whole(testset.memory_mb),
            "output": max(_LEAST_OUTPUT_MB, math.ceil(2 * max(answer_sizes, default=0) / MIB)),
        }

    def _conventions(self, stress_commands: Sequence[Command]) -> dict[str, object]:
        """State testlib's convention for each program in use where judge would guess another."""
        planned = [self.inputs.recipes[number] for number in self.data.planned]
        generators = [self.context.folder / words[0] for words in (*stress_commands, *planned)]
        return {
            self._name(path): {"convention": "testlib"}
            for path in dict.fromkeys((*self.programs.roles.values(), *generators))
            if self.context.programs.tool(path).convention != "testlib"
        }

    def _handout(self) -> list[str]:
        roles = self.programs.roles.values()
        shared = {file for path in roles for file in self.context.programs.shared_files(path)}
        headers = [path for path in shared if path.name == TESTLIB_HEADER]
        drivers = self.context.problem.compiled_drivers
        headers += (self.context.folder / name for one in drivers for name, _ in one.files[1:])
        return list(dict.fromkeys(map(self._name, (*headers, *self.programs.attachments))))

    def _group(self, group: ImportedGroup) -> dict[str, object]:
        settings: dict[str, object] = {}
        if group.name != SAMPLE:
            settings["points"] = _int_if_whole(group.points)
        if group.is_by_cases:
            settings["scoring"] = "cases"
        if group.requires:
            settings["requires"] = list(group.requires)
        testset = self.context.package.testset.name
        is_renamed = group.origin != group.name or testset != "tests"
        if is_renamed and "validator" in self.programs.roles:
            settings["validator_arguments"] = shlex.join(validator_arguments(testset, group.origin))
        if planned := [test for test in group.tests if test.number in self.data.planned]:
            settings["generate"] = {
                self.data.name_of(test): shlex.join(self.inputs.recipes[test.number])
                for test in planned
            }
        return settings

    def _stress_commands(self) -> list[Command]:
        """Choose generator commands for `judge stress`, smallest first, if there is no plan."""
        if self.data.planned or self.context.package.interactor:
            return []
        sizes = self._input_sizes()
        chosen: list[Command] = []
        for command in sorted(sizes, key=sizes.__getitem__):
            if not chosen or sizes[command] > _STRESS_GROWTH * sizes[chosen[-1]]:
                chosen.append(command)
        return chosen[:_MAX_STRESS_COMMANDS]

    def _input_sizes(self) -> dict[Command, int]:
        """Return the size of the input that each generator command without a pipe printed."""
        sizes: dict[Command, int] = {}
        for test in self.context.package.testset.tests:
            if test.input and len(test.pipeline) == 1 and not test.from_file:
                generator, *arguments = test.pipeline[0]
                path = generator_called(self.programs, generator)
                if isinstance(path, Path) and not self.context.load_failure(path):
                    sizes[self._name(path), *arguments] = self.context.files.size(test.input)
        return sizes

    def _name(self, path: Path) -> str:
        return path.relative_to(self.context.folder).as_posix()


def _without_empty(settings: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in settings.items() if value}


def _int_if_whole(number: float) -> float:
    return int(number) if number == int(number) else number
