"""A problem that comes as a zip is unpacked into the cache, once for each content and name."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from judge.cache import cache_folder, forget_unused, is_intact, seal
from judge.errors import UsageError
from judge.formats.zip_members import ZIP_ERRORS, inflates_in_pieces, is_link

_MAX_FILES, _MAX_BYTES = 200_000, 16 << 30


def unpacked(path: Path) -> Path:
    """The problem's folder."""
    try:
        with path.open("rb") as file:
            key = hashlib.file_digest(file, "sha256")
        key.update(os.fsencode(path.stem))  # it names the folder, and so the problem
        home = cache_folder("packages") / key.hexdigest()[:32]
        folder = home / path.stem
        if not is_intact(folder):
            home.parent.mkdir(0o700, parents=True, exist_ok=True)
            forget_unused(home.parent)
            with (
                tempfile.TemporaryDirectory(dir=home.parent) as draft,
                zipfile.ZipFile(path) as archive,
            ):
                _extract(archive, Path(draft, "all", path.stem))
                seal(Path(draft, "all", path.stem))
                if not is_intact(folder):  # another judge may have been faster
                    with contextlib.suppress(FileNotFoundError):
                        home.rename(Path(draft, "damaged"))
                    Path(draft, "all").rename(home)
        os.utime(home)
    except OSError as error:
        raise UsageError(
            f"cannot unpack {path} into {cache_folder('packages')}: {error.strerror or error}. "
            "Unpack it yourself, and name the folder."
        ) from None
    except ZIP_ERRORS as error:
        raise UsageError(
            f"cannot unpack {path}: {error}. Unpack it, and name the folder."
        ) from None
    while (
        len(inside := list(folder.glob("[!.]*"))) == 1
        and inside[0].is_dir()
        and inside[0].name != "data"
    ):
        folder = inside[0]
    return folder


def _extract(archive: zipfile.ZipFile, root: Path) -> None:
    members = [
        m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX/")
    ]
    if len(members) > _MAX_FILES or sum(member.file_size for member in members) > _MAX_BYTES:
        raise ValueError("it is too large")
    if not all(map(inflates_in_pieces, members)):
        raise ValueError("it is not packed by deflate")
    root.mkdir(parents=True)
    links = []
    for member in members:
        target = Path(os.path.normpath(root / member.filename.replace("\\", "/")))
        if not target.is_relative_to(root):
            raise ValueError(f"{member.filename} lies outside it")
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as source:
            if is_link(member):
                links.append((target, os.fsdecode(source.read(4096))))
                continue
            with target.open("wb") as file:
                shutil.copyfileobj(source, file)
    for link, destination in links:  # last, so that nothing is written through one
        link.symlink_to(destination)
    for link, _ in links:
        if not link.resolve().is_relative_to(root.resolve()):
            raise ValueError(f"the link {link.relative_to(root)} leads outside it")
