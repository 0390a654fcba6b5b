"""Write the files that make a folder of cases judge as a problem does."""

import yaml

from judge.formats.ignored_programs import refuse_ignored
from judge.model.problem import Problem


def judging_files(problem: Problem) -> dict[str, bytes]:
    refuse_ignored(problem.ignored_judges)  # the copy would judge without them, and not say so
    limits, rule = problem.limits, problem.comparison
    settings = {
        "version": 1,
        "name": problem.title,
        "limits": {
            "time_limit": limits.cpu_seconds,
            "memory": limits.memory_mb,
            "output": limits.output_mb,
        },
        "compare": rule.mode,
        "float_absolute_tolerance": rule.absolute_tolerance,
        "float_relative_tolerance": rule.relative_tolerance,
    }
    stated = {key: value for key, value in settings.items() if value is not None}
    files = {"problem.yaml": yaml.safe_dump(stated, sort_keys=False, allow_unicode=True).encode()}
    return files | {
        path.name: path.read_bytes() for path in (problem.checker, problem.validator) if path
    }
