"""Save a new input in a folder of the user's, and tell whether it becomes a case there."""

from pathlib import Path

from judge.errors import UsageError
from judge.formats.cases import data_folder, is_hidden, is_saved_counterexample
from judge.formats.globs import is_covered
from judge.model.problem import Problem


def joins_cases(path: Path, problem: Problem) -> bool:
    """True if an input that is saved at `path` will be read as one of the problem's cases."""
    path, folder = path.resolve(), problem.folder.resolve()
    if not path.is_relative_to(data_folder(folder)):
        return False
    name = path.relative_to(folder).as_posix()
    is_left_out = is_saved_counterexample(name) or is_covered(name, problem.authoring.unused)
    return not (is_left_out or any(map(is_hidden, name.split("/"))))


def save_file(path: Path, content: bytes) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UsageError(
            f"cannot write to {path.parent}: {error.strerror}. Choose another --out."
        ) from None
    return path
