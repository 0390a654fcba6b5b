"""Read a problem folder, in whichever format it is."""

from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.formats.format import PROBLEM_FILE, Format
from judge.formats.inventory import foreign_settings, take_inventory
from judge.formats.registry import FORMATS, format_of
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.model.problem import Problem


def load_problem(folder: Path, workspace: Workspace, *, with_cases: bool = True) -> Problem:
    """Without cases it may have no groups, and its data may be missing or incomplete."""
    try:
        settings = YamlFile(folder / PROBLEM_FILE)
        known = _format(folder, settings)
        problem = known.read(folder, settings, workspace, with_cases=with_cases)
        return take_inventory(problem, known.accounted_files(problem, workspace)).added_to(problem)
    except UsageError as error:
        if foreign := foreign_settings(folder):
            raise UsageError(f"{error}\n{foreign}") from None
        raise
    except OSError as error:
        raise UsageError(f"{error.filename}: cannot read it: {error.strerror}.") from None
    except JudgeError as error:
        raise UsageError(f"{error}.") from None


def unaccounted_files(problem: Problem, workspace: Workspace) -> set[Path]:
    """The files that `load_problem` would name, in a warning or as a reason to stop."""
    accounted = format_of(problem).accounted_files(problem, workspace)
    return take_inventory(problem, accounted).named_files()


def _format(folder: Path, settings: YamlFile) -> Format:
    if not (stated := settings.keys().get("format")):
        return next(known for known in FORMATS if known.detects(folder, settings))
    by_name = {known.name: known for known in reversed(FORMATS)}
    if found := by_name.get(str(stated.value).lower()):
        return found
    line = stated.start_mark.line + 1
    raise UsageError(f"{settings.path}, line {line}: format must be {' or '.join(by_name)}.")
