"""The files that a problem hands out for students' programs to use."""

from pathlib import Path

from judge.errors import UsageError, suggestion
from judge.formats.format import PROBLEM_FILE
from judge.formats.globs import is_covered
from judge.formats.own.secrets import files_of, holds_secrets
from judge.model.problem import Problem

_FOR_PEOPLE = (".pdf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".ipynb")


def listed_file(problem: Problem, name: str) -> Path:
    """The file or folder that an entry of `handout` names. Raises UsageError if it may not."""
    folder, path = problem.folder, problem.folder / name
    if not _may_be_listed(folder, name) or not path.exists():
        files = (p.name for p in sorted(folder.iterdir()) if not holds_secrets(folder, p))
        raise UsageError(
            f"{folder / PROBLEM_FILE}: `handout` lists '{name}', but takes only files "
            f"of that folder that hold no test data. {suggestion(name, files)}"
        )
    return path


def files_for_programs(problem: Problem) -> dict[str, Path]:
    """By their names in its folder. None is a secret, or one of the problem's own programs."""
    own, found = (*problem.judging_programs, *problem.authoring.generators), {}
    for entry in problem.handed_out:
        if not _may_be_listed(problem.folder, entry):  # `export students` says why
            continue
        for path in files_of(listed_file(problem, entry), problem.folder):
            name = path.relative_to(problem.folder).as_posix()
            is_left_out = path.suffix.lower() in _FOR_PEOPLE or is_covered(
                name, problem.authoring.unused
            )
            if not (is_left_out or any(map(path.is_relative_to, own))):
                found[name] = path
    return found


def _may_be_listed(folder: Path, name: str) -> bool:
    path = folder / name
    is_inside = path.is_relative_to(folder) and ".." not in Path(name).parts
    return is_inside and path != folder and not holds_secrets(folder, path)
