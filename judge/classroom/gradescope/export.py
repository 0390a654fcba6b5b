"""Write an autograder zip that carries judge itself and the problems."""

import contextlib
import importlib.metadata
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.ignored_programs import refuse_ignored
from judge.formats.own.handed_out import files_for_programs
from judge.formats.own.manifest import require_current_answers
from judge.formats.problem import unaccounted_files
from judge.formats.workspace import Workspace
from judge.model.problem import Problem

PLAN_FILE = "autograder.json"
_EXECUTABLE = 0o100755


class Plan(msgspec.Struct, frozen=True):
    problems: list[str]
    no_sandbox: bool = False


def export_autograder(
    workspace: Workspace, problems: Sequence[Problem], out: Path, *, no_sandbox: bool
) -> None:
    if out.exists():
        raise UsageError(f"{out} exists already. Delete it, or name another file with --out.")
    for problem in problems:
        refuse_ignored(problem.ignored_judges)
        require_current_answers(problem)
        files_for_programs(problem)  # it refuses a handed-out file that is missing
    here, package = Path(__file__).parent, Path(__file__).parents[2]
    settings = msgspec.to_builtins(workspace.settings)
    portable = {key: value for key, value in settings.items() if key not in ("folders", "python")}
    draft = out.with_name(f".{out.name}.draft")  # an interrupted export must not pass for whole
    try:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in ("setup.sh", "run_autograder"):
                script = zipfile.ZipInfo(name)
                script.external_attr = _EXECUTABLE << 16
                archive.writestr(script, (here / name).read_bytes())
            archive.writestr("requirements.txt", "".join(_pins()))
            archive.writestr("judge.yaml", json.dumps(portable, indent=1, ensure_ascii=False))
            plan = Plan([problem.name for problem in problems], no_sandbox)
            archive.writestr(PLAN_FILE, msgspec.json.encode(plan))
            for path in _files(package):
                if path.relative_to(package).parts[0] != "bundled":
                    archive.write(path, Path("judge", path.relative_to(package)))
            for problem in problems:
                for path in _files_of_problem(problem, workspace):
                    archive.write(
                        path, Path("problems", problem.name, path.relative_to(problem.folder))
                    )
        draft.replace(out)
    except OSError as error:
        raise UsageError(f"cannot write {out}: {error.strerror}. Choose another --out.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _pins() -> Iterator[str]:
    """All that judge always needs, in the versions that it is used with here."""
    for requirement in importlib.metadata.requires("judge") or ():
        if ";" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            yield f"{name}=={importlib.metadata.version(name)}\n"


def _files_of_problem(problem: Problem, workspace: Workspace) -> Iterator[Path]:
    """The solvers stay behind, and so does a file that would count as unused without them."""
    left_out = unaccounted_files(replace(problem, references=()), workspace)
    return (path for path in _files(problem.folder) if path not in left_out)


def _files(folder: Path) -> Iterator[Path]:
    paths = sorted(folder.rglob("*"))
    return (path for path in paths if path.is_file() and path.suffix not in (".pyc", ".draft"))
