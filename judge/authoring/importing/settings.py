"""Write the new problem's `problem.yaml`."""

import math
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.authoring.importing.context import ImportContext
from judge.authoring.importing.data import Data
from judge.authoring.importing.groups import Group
from judge.authoring.importing.inputs import Inputs, validator_arguments
from judge.authoring.importing.programs import Programs, generator_called
from judge.authoring.importing.statement import title_of
from judge.formats.cases import SAMPLE
from judge.formats.format import PROBLEM_FILE
from judge.formats.polygon.package import Command
from judge.formats.problem import load_problem, unaccounted_files
from judge.formats.yaml_text import as_yaml
from judge.model.program import MIB, TESTLIB_HEADER

_LEAST_OUTPUT_MB = 64  # a package states no such limit
_RUNGS, _RUNG_FACTOR = 5, 4


def write_settings(
    bench: ImportContext, programs: Programs, groups: Sequence[Group], inputs: Inputs, data: Data
) -> None:
    package, folder = bench.package, bench.folder
    answer_bytes = max((path.stat().st_size for path in data.folder.rglob("*.ans")), default=0)
    ladder = _ladder(bench, programs, data)
    commands = (*ladder, *(inputs.recipes[number] for number in data.planned))
    used = dict.fromkeys((*programs.roles.values(), *(folder / words[0] for words in commands)))
    shared = {f for path in programs.roles.values() for f in bench.programs.shared_files(path)}
    handout = [*(path for path in shared if path.name == TESTLIB_HEADER), *programs.attachments]
    settings = {
        "version": 1,
        "name": title_of(package, "english") or folder.name,
        "type": "interactive" if package.interactor else None,
        "limits": {
            "time_limit": _plain(package.testset.seconds),
            "memory": _plain(package.testset.memory_mb),
            "output": max(_LEAST_OUTPUT_MB, math.ceil(2 * answer_bytes / MIB)),
        },
        **programs.comparison,
        "checker_points": 100 if package.gives_percent else None,
        "programs": {
            _name(bench, path): {"convention": "testlib"}
            for path in used
            if bench.programs.tool(path).convention != "testlib"
        },
        "handout": [_name(bench, path) for path in handout],
        "stress": list(map(shlex.join, ladder)),
        "groups": {
            group.name: stated
            for group in groups
            if (stated := _group(bench, programs, group, inputs, data))
        },
    }
    _write(bench, settings)
    # Polygon has said what judges the problem, so no other file of the package does.
    problem = load_problem(folder, bench.course, with_cases=False)
    if unused := sorted(_name(bench, path) for path in unaccounted_files(problem, bench.course)):
        _write(bench, settings | {"unused": unused})


def _write(bench: ImportContext, settings: Mapping[str, object]) -> None:
    stated = {key: value for key, value in settings.items() if value}
    (bench.folder / PROBLEM_FILE).write_bytes(as_yaml(stated))


def _group(
    bench: ImportContext, programs: Programs, group: Group, inputs: Inputs, data: Data
) -> dict[str, object]:
    testset = bench.package.testset.name
    is_renamed = group.origin != group.name or testset != "tests"
    settings = {
        "scoring": "cases" if group.is_by_cases else None,
        "requires": list(group.requires),
        "validator_arguments": shlex.join(validator_arguments(testset, group.origin))
        * (is_renamed and "validator" in programs.roles),
        "generate": {
            data.name_of(test): shlex.join(inputs.recipes[test.number])
            for test in group.tests
            if test.number in data.planned
        },
    }
    points: dict[str, object] = {} if group.name == SAMPLE else {"points": _plain(group.points)}
    return points | {key: value for key, value in settings.items() if value}


def _ladder(bench: ImportContext, programs: Programs, data: Data) -> list[Command]:
    """Where there is no plan for `judge stress` to go by: some commands, smallest first."""
    sizes: dict[Command, int] = {}
    for test in () if data.planned or bench.package.interactor else bench.package.testset.tests:
        if test.input and len(test.pipeline) == 1 and not test.from_file:
            path = generator_called(programs, test.pipeline[0][0])
            if isinstance(path, Path) and not bench.load_failure(path):
                sizes[_name(bench, path), *test.pipeline[0][1:]] = bench.files.size(test.input)
    ladder: list[Command] = []
    for command in sorted(sizes, key=sizes.__getitem__):
        if not ladder or sizes[command] > _RUNG_FACTOR * sizes[ladder[-1]]:
            ladder.append(command)
    return ladder[:_RUNGS]


def _name(bench: ImportContext, path: Path) -> str:
    return path.relative_to(bench.folder).as_posix()


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number
