"""Read a submission, a file or a folder, into memory."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.model import MIB, Files, Language, Program, Source

MOST_SOURCE_MB = 16
MOST_SOURCE_FILES = 500
_FOLDER_ENTRY = "main.py"
_CLUTTER = frozenset({"__pycache__", "__MACOSX", "node_modules"})


def read_source(path: Path) -> Source:
    try:
        if path.is_dir():
            return Source(str(path), _read_folder(path), _FOLDER_ENTRY, is_folder=True)
        return Source(str(path), ((path.name, _read(path, MOST_SOURCE_MB * MIB)),), path.name)
    except FileNotFoundError:
        siblings = sorted(os.listdir(path.parent)) if path.parent.is_dir() else []
        advice = suggestion(path.name, siblings) if siblings else "Check the path."
        raise UsageError(f"{path}: no such file. {advice}") from None
    except OSError as error:
        raise UsageError(f"{error.filename or path}: cannot read it: {error.strerror}.") from None


def _read_folder(folder: Path) -> Files:
    if not (folder / _FOLDER_ENTRY).is_file() or (folder / _FOLDER_ENTRY).is_symlink():
        raise UsageError(
            f"{folder}: a folder runs its {_FOLDER_ENTRY}, and this one has none. "
            "Add it, or name the solution's file instead."
        )
    files, room = [], MOST_SOURCE_MB * MIB
    for path in _walk(folder):
        content = _read(path, room)
        room -= len(content)
        files.append((path.relative_to(folder).as_posix(), content))
        if len(files) > MOST_SOURCE_FILES:
            raise UsageError(
                f"{folder}: more than {MOST_SOURCE_FILES} files. Keep only the solution in it."
            )
    return tuple(files)


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        # A link could lead to an answer, and the judge would carry it into the sandbox.
        if path.is_symlink() or path.name.startswith(".") or path.name in _CLUTTER:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            yield from _walk(path)


def _read(path: Path, room: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(room + 1)
    if len(content) > room:
        raise UsageError(
            f"{path}: a submission may hold {MOST_SOURCE_MB} MiB at most. Keep only source code."
        )
    return content


def with_kit(source: Source) -> Source:
    """A setter's program with those modules of `judge.kit` that it names, and no more of us."""
    kit = Path(__file__).parents[1] / "kit"
    text = b"".join(content for _, content in source.files)
    if b"judge.kit" not in text:
        return source
    modules = [
        (f"judge/kit/{path.name}", path.read_bytes())
        for path in sorted(kit.glob("*.py"))
        if path.stem == "__init__" or path.stem.encode() in text
    ]
    return replace(source, files=(*source.files, ("judge/__init__.py", b""), *modules))


def make_program(source: Source, language: Language) -> Program:
    digest = hashlib.sha256(repr((language.name, language.version, source.entry)).encode())
    digest.update(b"folder" if source.is_folder else b"file")
    for name, content in source.files:
        digest.update(repr((name, len(content))).encode() + content)
    return Program(source, language, digest.hexdigest())
