"""A course folder for students, which holds no secret."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from judge.authoring.swap import draft_of
from judge.errors import UsageError
from judge.formats.cases import SAMPLE
from judge.formats.registry import format_of
from judge.model.problem import Problem

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")


def export_for_students(problems: Sequence[Problem], out: Path) -> None:
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise UsageError(f"{out} is not empty. Name a new folder with --out.")
    with draft_of(out) as draft:
        (draft / "judge.yaml").write_bytes(b"version: 1\n")
        for problem in problems:
            _export(problem, draft / "problems" / problem.name)


def _export(problem: Problem, folder: Path) -> None:
    samples = [case for group in problem.groups if group.is_sample for case in group.cases]
    if not samples:
        raise UsageError(f"{problem.folder} has no samples to hand out. Add some in data/sample/.")
    for case in samples:
        stem = folder / "data" / SAMPLE / case.name.partition("/")[2]
        stem.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(case.input, f"{stem}.in")
        shutil.copyfile(case.answer, f"{stem}.ans")
    for name, content in format_of(problem).handout_files(problem).items():
        (folder / name).write_bytes(content)
    statements = sorted(problem.folder.glob("statement*.md"))
    text = b"".join(path.read_bytes() for path in statements)
    pictures = [path for path in problem.folder.iterdir() if path.suffix.lower() in _PICTURES]
    for path in statements + [path for path in pictures if path.name.encode() in text]:
        shutil.copyfile(path, folder / path.name)
