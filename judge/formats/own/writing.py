"""Write the files that make a folder of cases judge as a problem does."""

import secrets
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from judge.errors import UsageError
from judge.formats.cases import SAMPLE, group_name
from judge.formats.format import PROBLEM_FILE
from judge.formats.globs import is_covered
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.own.handed_out import files_for_programs, listed_file
from judge.formats.own.plan import seed_for
from judge.formats.own.secrets import files_of
from judge.formats.yaml_text import as_yaml
from judge.model.problem import HiddenGroup, Problem


def handout_files(problem: Problem) -> dict[str, bytes]:
    withheld = [g for g in problem.groups if not g.is_sample]
    hidden = [
        *problem.hidden_groups,
        *(HiddenGroup(g.name, len(g.cases), g.points, g.requires) for g in withheld),
    ]
    paths = [listed_file(problem, name) for name in problem.handed_out]
    for path in problem.judging_programs:
        if path not in paths and len(files := files_of(path, problem.folder)) > 1:
            names = ", ".join(file.name for file in files[:20])
            raise UsageError(
                f"{path} holds {names}, and students would get it all. If that gives no solution "
                f"away, add {path.name} to `handout` in {PROBLEM_FILE}."
            )
    generators = [
        one for one in problem.authoring.generators if any(map(one.is_relative_to, paths))
    ]
    if generators:
        _require_unguessable(problem)
    ladder = [
        words
        for words in problem.authoring.stress_ladder
        if problem.generator_of(words) in generators
    ]
    told = {
        one.group: {"validator_arguments": shlex.join(one.arguments)}
        for one in problem.authoring.constraints
        if one.arguments is not None
    }
    shown = {
        g.name: ({"hint": g.hint} if g.hint else {}) | told.get(g.name, {})
        for g in problem.groups
        if g.is_sample
    }
    handed = [_name(problem, file) for path in paths for file in files_of(path, problem.folder)]
    more = {
        "groups": {name: keys for name, keys in shown.items() if keys},
        "handout": list(problem.handed_out),
        "unused": [name for name in handed if is_covered(name, problem.authoring.unused)],
        "stress": list(map(shlex.join, ladder)),
        "hidden_groups": {
            g.name: {"cases": g.cases, "points": g.points, **told.get(g.name, {})}
            | ({"requires": list(g.requires)} if g.requires else {})
            for g in hidden
        },
    }
    stated = {key: value for key, value in more.items() if value}
    return judging_files(problem, stated, paths)


def _require_unguessable(problem: Problem) -> None:
    made = [recipe for recipe in problem.authoring.plan if group_name(recipe.name) != SAMPLE]
    if any(recipe.seed == seed_for(recipe.name) for recipe in made):
        raise UsageError(
            f"{problem.folder / PROBLEM_FILE}: with the generator, students could make the secret "
            f"inputs from their names. Add `seed: s{secrets.token_hex(8)}`, which stays with you, "
            f"and run: judge generate {problem.name}"
        )


def judging_files(
    problem: Problem, more_settings: Mapping[str, object], more_files: Sequence[Path] = ()
) -> dict[str, bytes]:
    refuse_ignored(problem.ignored_judges)  # the copy would judge without them, and not say so
    limits, rule = problem.limits, problem.comparison
    given = files_for_programs(problem)
    paths = (*more_files, *given.values(), *problem.judging_programs)
    programs = {
        _name(problem, path): {
            key: value for key, value in msgspec.to_builtins(one).items() if value
        }
        for path, one in problem.program_settings
        if path in paths
    }
    settings = {
        "version": 1,
        "name": problem.title,
        "type": "interactive" if problem.interactive else None,
        "limits": {
            "time_limit": limits.cpu_seconds,
            "memory": limits.memory_mb,
            "output": limits.output_mb,
        },
        "compare": rule.mode,
        "float_absolute_tolerance": rule.absolute_tolerance,
        "float_relative_tolerance": rule.relative_tolerance,
        "checker_points": problem.checker_points,
        "programs": programs or None,
        "forbid": list(problem.forbidden) or None,
        "prompts": "ignore" if problem.ignores_prompts else None,
        "handout": list(given) or None,
        **more_settings,
    }
    stated = {key: value for key, value in settings.items() if value is not None}
    files = {PROBLEM_FILE: as_yaml(stated)}
    copied = (file for path in paths for file in files_of(path, problem.folder))
    return files | {_name(problem, file): file.read_bytes() for file in copied}


def _name(problem: Problem, path: Path) -> str:
    return path.relative_to(problem.folder).as_posix()
