"""Read a problem folder, in whichever format it is."""

from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.formats.cases import read_whole
from judge.formats.format import SETTINGS_FILE
from judge.formats.registry import FORMATS, format_of
from judge.formats.workspace import Workspace
from judge.formats.yaml_file import YamlFile
from judge.model.problem import Problem


def load_problem(folder: Path, workspace: Workspace, *, with_cases: bool = True) -> Problem:
    """Without cases it may have no groups, and its data may be missing or incomplete."""
    try:
        settings = YamlFile(folder / SETTINGS_FILE)
        found = next(known for known in FORMATS if known.detects(folder, settings))
        return found.read(folder, settings, workspace, with_cases=with_cases)
    except OSError as error:
        raise UsageError(f"{error.filename}: cannot read it: {error.strerror}.") from None
    except JudgeError as error:
        raise UsageError(f"{error}.") from None


def read_statement(problem: Problem, language: str | None) -> str | None:
    path = format_of(problem).find_statement(problem, language)
    return read_whole(path).decode(errors="replace") if path else None
