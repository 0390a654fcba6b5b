"""Tell which files of a problem's folder are secret: no program or student may be given them."""

import os
from pathlib import Path

from judge.formats.cases import CASE_FOLDERS, MANIFEST_FILE, data_folder
from judge.formats.format import PROBLEM_FILE

_DATA_ENDINGS = (".in", ".ans", ".out", MANIFEST_FILE)


def holds_secrets(folder: Path, path: Path) -> bool:
    """True if `path` is test data of the problem in `folder`, or a link to that.

    `problem.yaml` counts too, because with its plan a generator would make the secret cases.
    """
    data = data_folder(folder)
    real = Path(os.path.realpath(path))
    if data != folder:
        for above in (real, *real.parents):
            if above.exists() and os.path.samefile(data, above):
                return True
    if any(map(_is_part_of_case, (real, *real.parents))):
        return True
    names = (path.name.lower(), real.name.lower())
    return any(name == PROBLEM_FILE or name.endswith(_DATA_ENDINGS) for name in names)


def _is_part_of_case(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", *CASE_FOLDERS) and path.with_suffix(".in").exists()


def files_of(program: Path, folder: Path) -> list[Path]:
    """Return the files of a program of the problem in `folder`.

    If the program is a folder, its hidden and secret files are left out.
    """
    if not program.is_dir():
        return [program]
    files = []
    for path in sorted(program.rglob("*")):
        names = path.relative_to(program).parts
        is_hidden = any(name.startswith((".", "__pycache__")) for name in names)
        if not is_hidden and path.is_file() and not holds_secrets(folder, path):
            files.append(path)
    return files
