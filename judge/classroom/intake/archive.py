"""List the files of a class's folder or zip, and of each student's zips, within limits.

A file that can be no part of a submission, such as a link or `.DS_Store`, is listed as skipped.
"""

import io
import os
import posixpath
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import IN_FILES, DecodedName, decode_names
from judge.errors import UsageError
from judge.languages import MAX_SOURCE_MB
from judge.languages.file_trees import is_clutter
from judge.model.program import MIB
from judge.zips import (
    ZIP_ERRORS,
    TooLarge,
    TooManyFiles,
    is_plain_path,
    list_members,
    member_count_bound,
    within_limits,
)

MAX_FILES, MAX_MB = 100_000, 4096  # for the whole class
MAX_INNER_FILES, MAX_INNER_MB, MAX_NESTING = 2000, 64, 3  # for one zip of a student
MAX_STUDENT_MEMBERS, MAX_STUDENT_MB = 100_000, 256  # for all the zips of a student
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2")

_ENVIRONMENT_PARTS = frozenset({"bin", "scripts", "lib", "lib64", "include", "share", "etc"})
# Beginners often save their work in these folders of a .venv.
_OWN_FOLDERS = ("", "Scripts/", "Lib/", "bin/")


class Skip(StrEnum):
    """The reason that a file is no part of any submission, in the words that a person sees."""

    CLUTTER = "system clutter"
    LINK = "a link, which is never followed"
    UNSAFE = "an unsafe path"
    OPENED_ZIP = "a zip, whose files are listed"


CLUTTER, LINK, UNSAFE = Skip.CLUTTER, Skip.LINK, Skip.UNSAFE


class Unreadable(Exception):
    """A file cannot be read. The message continues a sentence that starts with the file's name."""


class Item(Struct, frozen=True):
    """A file in the download, or a whole folder of clutter. Its content is read when needed."""

    path: str
    """The path in the download."""
    name: str
    """The path among its student's files, once the student is known."""
    size: int
    load: Callable[[], bytes]
    skip: Skip | None = None
    """The reason to skip the file, if its name or kind gives one."""
    attempt: int = 0
    """This number is higher for a later upload, if the site tells the order."""
    version_of: str | None = None
    """The name without its number, if the site numbered repeated uploads of the same name."""
    submitted_at: datetime | None = None
    """The time of the upload. A time without a zone is in the course's time zone."""
    is_late: bool = False
    holds: tuple[str, ...] = ()
    """The names in a skipped folder and in its `_OWN_FOLDERS`, which may be a student's work."""
    guessed_encoding: str | None = None
    """The encoding in which the path was read, if that encoding is a guess."""

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def read(self, most_mb: int = MAX_SOURCE_MB) -> bytes:
        if self.size > most_mb * MIB:
            raise Unreadable(f"is too large: over {most_mb} MiB")
        try:
            return self.load()
        except (OSError, *ZIP_ERRORS) as error:
            raise Unreadable(f"is corrupt, encrypted or unreadable ({error})") from None


class ZipAllowance:
    """How many more bytes and files one student's zips may have. Open zips stay in memory."""

    def __init__(self) -> None:
        self._bytes, self._members = MAX_STUDENT_MB * MIB, MAX_STUDENT_MEMBERS

    def read(self, item: Item) -> bytes:
        """Return the zip's content, and take its bytes and members from the allowance."""
        if self._bytes < item.size <= MAX_INNER_MB * MIB:
            raise Unreadable(f"is not read: one student's zips may take {MAX_STUDENT_MB} MiB")
        content = item.read(MAX_INNER_MB)
        self._bytes -= len(content)
        members = member_count_bound(content)
        if members > self._members:
            raise Unreadable(
                f"is not read: one student's zips may list {MAX_STUDENT_MEMBERS:,} files"
            )
        self._members -= members
        return content


def list_source(source: Path, stack: ExitStack, encoding: str | None = None) -> list[Item]:
    """Return the files of a class's folder or zip. They can be read until `stack` closes.

    Names that are not Unicode are read in `encoding`, or else in an encoding that is guessed.
    """
    try:
        if source.is_dir():
            items = _limited(_walk(source, encoding), MAX_FILES, None)
        elif source.exists():
            items = _limited(_open_zip(source, "", stack, encoding), MAX_FILES, MAX_MB)
        else:
            raise UsageError(f"{source}: no such folder or zip. Check the path.")
    except Unreadable as error:
        raise UsageError(
            f"{source} {error}. Download it again, or unpack it and name the folder."
        ) from None
    return sorted(items, key=lambda item: item.path)


def unpack(
    item: Item, stack: ExitStack, encoding: str | None = None, allowance: ZipAllowance | None = None
) -> list[Item]:
    """Return the files in a student's zip and in the zips inside it, under one set of limits.

    `encoding` is for this zip's own names only: the zips inside may come from other machines.
    """
    read = (allowance or ZipAllowance()).read

    def contents(outer: Item, depth: int, encoding: str | None = None) -> Iterator[Item]:
        if depth > MAX_NESTING:
            raise Unreadable(f"nests zips more than {MAX_NESTING} deep")
        file = io.BytesIO(read(outer))
        for inner in _open_zip(file, f"{outer.path}/", stack, encoding):
            named = replace(
                inner,
                name=f"{outer.name[: -len('.zip')].rstrip('.')}/{inner.name}",
                attempt=item.attempt,
                submitted_at=item.submitted_at,
                is_late=item.is_late,
                guessed_encoding=inner.guessed_encoding or outer.guessed_encoding,
            )
            if named.is_zip and not named.skip:
                yield replace(named, skip=Skip.OPENED_ZIP)
                yield from contents(named, depth + 1)
            else:
                yield named

    items = _limited(contents(item, 1, encoding), MAX_INNER_FILES, MAX_INNER_MB)
    if not items:
        raise Unreadable("is an empty zip")
    return items


def _limited(items: Iterator[Item], max_files: int, max_mb: int | None) -> list[Item]:
    try:
        return list(within_limits(items, max_files=max_files, max_mb=max_mb))
    except TooManyFiles:
        raise Unreadable(f"holds more than {max_files:,} files") from None
    except TooLarge:
        raise Unreadable(f"is too large: it unpacks to more than {max_mb:,} MiB") from None


def _walk(root: Path, encoding: str | None) -> Iterator[Item]:
    """Yield the files under a folder. No link is followed, and a skipped folder is one item."""
    pending: list[tuple[Path, str, str | None]] = [(root, "", None)]
    environments = set[str]()
    while pending:
        folder, prefix, guessed_above = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise Unreadable(f"has an unreadable folder, {folder} ({error.strerror})") from None
        decoded = _decode_folder_names([entry.name for entry in entries], encoding, str(folder))
        names = [prefix + _composed(name.text) for name in decoded]
        environments.update(_environments(names))
        for entry, name, own_name in zip(entries, names, decoded, strict=True):
            guessed = own_name.guessed_encoding or guessed_above
            skip = _listed_as(name, environments).skip
            is_folder = entry.is_dir(follow_symlinks=False)
            if is_folder and not skip:
                pending.append((Path(entry.path), f"{name}/", guessed))
                continue
            if not skip and not entry.is_file(follow_symlinks=False):
                skip = Skip.LINK
            size = entry.stat(follow_symlinks=False).st_size
            holds = tuple(_names_in_skipped_folder(entry.path)) if is_folder else ()
            load = Path(entry.path).read_bytes
            yield Item(name, name, size, load, skip, holds=holds, guessed_encoding=guessed)


def _names_in_skipped_folder(folder: str) -> Iterator[str]:
    for inner in _OWN_FOLDERS:
        try:
            names = sorted(os.listdir(f"{folder}/{inner}"))
        except OSError:
            continue
        for name in _decode_folder_names(names, None, ""):
            yield inner + _composed(name.text)


def _decode_folder_names(
    names: Sequence[str], encoding: str | None, origin: str
) -> list[DecodedName]:
    """Decode again each name in which Python left surrogates for bytes that it could not read."""
    stored: list[str | bytes] = []
    for name in names:
        has_surrogates = name.encode(errors="ignore").decode() != name
        stored.append(os.fsencode(name) if has_surrogates else name)
    return decode_names(stored, IN_FILES, encoding, origin)


def _composed(name: str) -> str:
    """Join each accent to its letter. macOS stores them apart."""
    return unicodedata.normalize("NFC", name)


def _open_zip(
    file: Path | io.BytesIO, prefix: str, stack: ExitStack, encoding: str | None
) -> Iterator[Item]:
    """Yield the files of one zip, with `prefix` before each path. A skipped folder is one item."""
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
    except (OSError, *ZIP_ERRORS):
        raise Unreadable("is corrupt, or is not a zip") from None
    members = list_members(archive, prefix.rstrip("/") or str(file), encoding)
    paths = [_without_dot_folders(_composed(member.path)) for member in members]
    environments, skipped = _environments(paths), set[str]()
    children = defaultdict(list)
    for folder, base in map(posixpath.split, paths):
        children[f"{folder}/"].append(base)
    for member, path in zip(members, paths, strict=True):
        if not path or path.endswith("/"):
            continue
        listed = _listed_as(path, environments)
        name, skip = listed.name, listed.skip
        if name in skipped:
            continue
        if not skip and member.is_link:
            skip = Skip.LINK
        size, holds = member.size, list[str]()
        if skip:
            skipped.add(name)
            size = 0
            for inner in _OWN_FOLDERS:
                holds += (inner + child for child in children.get(f"{name}/{inner}", ()))
        yield Item(
            prefix + name,
            name,
            size,
            member.read,
            skip,
            holds=tuple(holds),
            guessed_encoding=member.guessed_encoding,
        )


def _without_dot_folders(path: str) -> str:
    """Turn `./a/./b` into `a/b`."""
    return re.sub(r"(?<![^/])\./", "", path)


def _environments(names: Sequence[str]) -> set[str]:
    """Return the folders that are Python virtual environments."""
    return {posixpath.dirname(name) for name in names if posixpath.basename(name) == "pyvenv.cfg"}


class _Listed(Struct, frozen=True):
    name: str
    skip: Skip | None = None


def _listed_as(path: str, environments: Container[str]) -> _Listed:
    """Return how a path is listed. A path within clutter is cut off after the part that is clutter.

    Only the usual folders of a virtual environment are clutter: students put files beside them.
    """
    if not is_plain_path(path):
        return _Listed(path, Skip.UNSAFE)
    parts = path.split("/")
    for depth, part in enumerate(parts):
        is_of_environment = (
            depth > 0
            and part.lower() in _ENVIRONMENT_PARTS
            and (parts[depth - 1] == "venv" or "/".join(parts[:depth]) in environments)
        )
        if is_clutter(part) or is_of_environment:
            return _Listed("/".join(parts[: depth + 1]), Skip.CLUTTER)
    return _Listed(path)
