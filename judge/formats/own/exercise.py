"""A problem's `driver.py`, and its `forbid`."""

import keyword
import os
import re
from collections.abc import Container, Iterable
from pathlib import Path

from judge.errors import UsageError

DRIVER_FILE = "driver.py"


def find_driver(folder: Path, unused: Container[str]) -> Path | None:
    """In any letter case, as on Windows and macOS."""
    names = sorted((n for n in os.listdir(folder) if n.lower() == DRIVER_FILE), reverse=True)
    paths = (folder / name for name in names if name not in unused)
    return next(filter(Path.is_file, paths), None)


def forbidden_names(entries: Iterable[str], path: Path) -> tuple[str, ...]:
    """`sorted()`, `.sort` and `<algorithm>` are how people write them too."""
    names = []
    for entry in (part.strip() for text in entries for part in text.split(",")):
        name = entry.removesuffix("()").strip("<>").lstrip(".")
        parts = re.split(r"\.|::", name)
        if not all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
            raise UsageError(
                f"{path}: `forbid` takes names of functions, methods and modules, such as sorted "
                f"or math.sqrt, and cannot check '{entry}'. Remove it."
            )
        names.append(name)
    return tuple(dict.fromkeys(names))
