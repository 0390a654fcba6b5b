"""List the files of a folder or zip, and of the zips inside it, within limits."""

import io
import os
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.intake.stored_names import names_in_folder, names_in_zip
from judge.errors import UsageError
from judge.formats.zip_members import ZIP_ERRORS, inflates_in_pieces, is_link
from judge.languages import MAX_SOURCE_MB
from judge.languages.file_trees import is_clutter
from judge.model.program import MIB

MAX_FILES, MAX_MB = 100_000, 4096
MAX_INNER_FILES, MAX_INNER_MB, MAX_NESTING = 2000, 64, 3
MAX_STUDENT_MEMBERS, MAX_STUDENT_MB = 100_000, 256
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2")
CLUTTER, LINK, UNSAFE = "system clutter", "a link, which is never followed", "an unsafe path"

_MEMBER_SIGNATURE = b"PK\x01\x02"  # it starts each entry in a zip's directory
_ENVIRONMENT_PARTS = frozenset({"bin", "scripts", "lib", "lib64", "include", "share", "etc"})
_OWN_FOLDERS = ("", "Scripts/", "Lib/", "bin/")  # where a beginner's files end up in a .venv


class Unreadable(Exception):
    """Says why, as the end of a sentence about the file."""


class Item(Struct, frozen=True):
    path: str
    """Where it is in the source."""
    name: str
    """Where it is among its student's files, once that is known."""
    size: int
    load: Callable[[], bytes]
    skip: str | None = None
    """Why it is no part of any submission, if that is clear from its name or kind."""
    attempt: int = 0
    """Higher for a later upload, where the site tells."""
    version_of: str | None = None
    """The name of an earlier upload, which made the site number this one."""
    submitted_at: datetime | None = None
    """Without a zone, it is on the course's own clock."""
    is_late: bool = False
    holds: tuple[str, ...] = ()
    """For a folder of clutter, the names in it and in its `_OWN_FOLDERS`."""
    guessed_encoding: str | None = None
    """In which its path was read, if that is a guess."""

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
    """Open zips stay in memory. This is what is left for those of one student, however nested."""

    def __init__(self) -> None:
        self._bytes, self._members = MAX_STUDENT_MB * MIB, MAX_STUDENT_MEMBERS

    def read(self, item: Item) -> bytes:
        """The zip's content. Its members are counted before a list of them takes any memory."""
        if self._bytes < item.size <= MAX_INNER_MB * MIB:
            raise Unreadable(f"is not read: one student's zips may take {MAX_STUDENT_MB} MiB")
        content = item.read(MAX_INNER_MB)
        self._bytes -= len(content)
        if (members := content.count(_MEMBER_SIGNATURE)) > self._members:
            raise Unreadable(
                f"is not read: one student's zips may list {MAX_STUDENT_MEMBERS:,} files"
            )
        self._members -= members
        return content


def list_source(source: Path, stack: ExitStack, encoding: str | None = None) -> list[Item]:
    """The items can be read until `stack` closes. A folder of clutter is one item.

    `encoding` is that of the names that are not Unicode.
    """
    if source.is_dir():
        items = _within_limits(_walk(source, encoding), MAX_FILES, None)
    elif not source.exists():
        raise UsageError(f"{source}: no such folder or zip. Check the path.")
    else:
        items = _within_limits(_open_zip(source, "", stack, encoding), MAX_FILES, MAX_MB)
    try:
        return sorted(items, key=lambda item: item.path)
    except Unreadable as error:
        raise UsageError(
            f"{source} {error}. Download it again, or unpack it and name the folder."
        ) from None


def unpack(
    item: Item, stack: ExitStack, encoding: str | None = None, allowance: ZipAllowance | None = None
) -> list[Item]:
    """The files in a student's zip, and in the zips inside that, under one set of limits.

    `encoding` is for this zip's own names only: those inside may come from other machines.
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
                yield replace(named, skip="a zip, whose files are listed")
                yield from contents(named, depth + 1)
            else:
                yield named

    if items := list(_within_limits(contents(item, 1, encoding), MAX_INNER_FILES, MAX_INNER_MB)):
        return items
    raise Unreadable("is an empty zip")


def _within_limits(items: Iterator[Item], most_files: int, most_mb: int | None) -> Iterator[Item]:
    size = 0
    for count, item in enumerate(items, 1):
        size += item.size
        if count > most_files:
            raise Unreadable(f"holds more than {most_files:,} files")
        if most_mb and size > most_mb * MIB:
            raise Unreadable(f"is too large: it unpacks to more than {most_mb:,} MiB")
        yield item


def _walk(root: Path, encoding: str | None) -> Iterator[Item]:
    pending: list[tuple[Path, str, str | None]] = [(root, "", None)]
    environments = set[str]()
    while pending:
        folder, prefix, guessed_above = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise Unreadable(f"has an unreadable folder, {folder} ({error.strerror})") from None
        decoded = names_in_folder([e.name for e in entries], encoding, str(folder))
        names = [prefix + name.text for name in decoded]
        environments.update(_environments(names))
        for entry, name, read in zip(entries, names, decoded, strict=True):
            guessed = read.guessed_encoding or guessed_above
            skip = _skipped(name, environments)[1]
            if entry.is_dir(follow_symlinks=False) and not skip:
                pending.append((Path(entry.path), f"{name}/", guessed))
                continue
            skip = skip or (None if entry.is_file(follow_symlinks=False) else LINK)
            size = entry.stat(follow_symlinks=False).st_size
            inner = _OWN_FOLDERS if entry.is_dir(follow_symlinks=False) else ()
            holds = tuple(part + n for part in inner for n in _listing(f"{entry.path}/{part}"))
            load = Path(entry.path).read_bytes
            yield Item(name, name, size, load, skip, holds=holds, guessed_encoding=guessed)


def _listing(folder: str) -> tuple[str, ...]:
    try:
        return tuple(name.text for name in names_in_folder(sorted(os.listdir(folder)), None, ""))
    except OSError:
        return ()


def _open_zip(
    file: Path | io.BytesIO, prefix: str, stack: ExitStack, encoding: str | None
) -> Iterator[Item]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
    except (OSError, *ZIP_ERRORS):
        raise Unreadable("is corrupt, or is not a zip") from None
    members = archive.infolist()
    decoded = names_in_zip(members, encoding, prefix.rstrip("/") or str(file))
    names = [re.sub(r"(?<![^/])\./", "", name.text.replace("\\", "/")) for name in decoded]
    environments, skipped = _environments(names), set[str]()
    children = defaultdict(list)
    for folder, base in map(posixpath.split, names):
        children[f"{folder}/"].append(base)
    for info, whole, read in zip(members, names, decoded, strict=True):
        if not whole or whole.endswith("/"):
            continue
        name, skip = _skipped(whole, environments)
        skip = skip or (LINK if is_link(info) else None)
        if name not in skipped:
            size = 0 if skip else info.file_size
            load = partial(_member, archive, info)
            inner = _OWN_FOLDERS if skip else ()
            holds = tuple(p + n for p in inner for n in children.get(f"{name}/{p}", ()))
            guessed = read.guessed_encoding
            yield Item(prefix + name, name, size, load, skip, holds=holds, guessed_encoding=guessed)
        skipped.update([name] if skip else ())


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if not inflates_in_pieces(info):
        raise ValueError("only stored and deflated files are read")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)  # only a sized read is bounded


def _environments(names: Sequence[str]) -> set[str]:
    """Python's virtual environments. Students do put their own files in the top of one."""
    return {posixpath.dirname(name) for name in names if posixpath.basename(name) == "pyvenv.cfg"}


def _skipped(name: str, environments: Container[str]) -> tuple[str, str | None]:
    """(the name, up to the part that is clutter if one is; why it is skipped)"""
    parts = name.split("/")
    if ".." in parts or "" in parts or any(len(part.encode()) > 240 for part in parts):
        return name, UNSAFE
    if len(parts) > 40 or len(name.encode()) > 2000:
        return name, UNSAFE
    for depth, part in enumerate(parts):
        if is_clutter(part) or (
            part.lower() in _ENVIRONMENT_PARTS
            and depth
            and (parts[depth - 1] == "venv" or "/".join(parts[:depth]) in environments)
        ):
            return "/".join(parts[: depth + 1]), CLUTTER
    return name, None
