"""Apply the ICPC format's rule for file names. A file whose name breaks the rule is ignored."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.model.program import Source
from judge.text import counted

_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
_CLUTTER = (".git", ".DS_Store", "._", "__MACOSX", "__pycache__")
_NOT_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".o", ".pyc", ".yaml", ".pdf")
_MAX_NAMED = 5


def is_kept(name: str) -> bool:
    """True if the format allows this name, and it is not a file that a tool leaves behind."""
    return bool(_NAME.fullmatch(name)) and not name.startswith(_CLUTTER)


def is_misnamed(name: str) -> bool:
    """True if the format forbids this name, though a person may have meant the file to count."""
    return not _NAME.fullmatch(name) and not name.startswith(_CLUTTER)


def misnamed_below(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        yield from (Path(root, name) for name in (*folders, *files) if is_misnamed(name))
        folders[:] = filter(is_kept, folders)


def describe_misnamed(paths: list[Path], package: Path) -> str:
    names = sorted(f"'{path.relative_to(package)}'" for path in paths)
    listed = ", ".join(names[:_MAX_NAMED])
    if len(names) > _MAX_NAMED:
        listed += ", ..."
    return (
        f"{package}: {counted(len(names), 'name')} ignored: {listed}. The format allows only "
        "letters a to z, digits, _, . and - in a name, with no . or - first"
    )


def could_be_program(path: Path) -> bool:
    is_note = path.name.lower().startswith(("readme", "makefile", "licen"))
    return not is_note and path.suffix not in _NOT_PROGRAMS


def programs_in(folder: Path) -> list[Path]:
    return [p for p in sorted(folder.glob("*")) if is_kept(p.name) and could_be_program(p)]


def names_of(programs: list[Path]) -> frozenset[str]:
    """Return the names by which a package's settings may refer to these programs."""
    return frozenset(name for program in programs for name in (program.name, program.stem))


def without_misnamed(source: Source) -> Source:
    """Return the source without its misnamed files.

    Otherwise `check copy.cpp` would be compiled together with `check.cpp`.
    """
    files = tuple((name, text) for name, text in source.files if all(map(is_kept, name.split("/"))))
    ending = Path(source.entry).suffix
    entries = [name for name, _ in files if name.endswith(ending) and "/" not in name]
    if not entries:
        return source
    return replace(
        source, files=files, entry=source.entry if source.entry in entries else entries[0]
    )
