"""Collect the files of an ICPC package and the notes for its setter, and save it as a zip."""

import shutil
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from judge.formats.yaml_text import as_yaml


class PackageDraft:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.notes: list[str] = []
        self._names: list[str] = []

    def add(self, name: str, content: bytes | Iterable[bytes]) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        self._names.append(name)

    def add_all(self, folder: str, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            self.add(f"{folder}/{name}", content)

    def add_yaml(self, name: str, values: Mapping[str, object]) -> None:
        self.add(name, as_yaml(values))

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def save(self, path: Path) -> None:
        """Write the zip as DOMjudge needs it: with no top folder, and an entry for each folder."""
        with zipfile.ZipFile(path, "w") as archive:
            folders: set[PurePosixPath] = set()
            for name in self._names:
                for folder in reversed(PurePosixPath(name).parents[:-1]):
                    if folder not in folders:
                        folders.add(folder)
                        archive.writestr(_entry(f"{folder}/", 0o040755), b"")
                entry = _entry(name, 0o100644)
                entry.compress_type = zipfile.ZIP_DEFLATED
                entry.file_size = (self.folder / name).stat().st_size
                with (self.folder / name).open("rb") as file, archive.open(entry, "w") as member:
                    shutil.copyfileobj(file, member)


def _entry(name: str, mode: int) -> zipfile.ZipInfo:
    """Return a zip entry that is the same on every system and every day."""
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = 3, mode << 16
    return entry
