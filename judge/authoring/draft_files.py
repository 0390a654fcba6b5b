"""Write generated cases into a draft of the data folder, without touching hand-written files."""

import os
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct, field

from judge.errors import UsageError
from judge.formats.cases import EXPECTED_FOLDER, file_digest
from judge.formats.own.manifest import GeneratedFile
from judge.hashing import digest
from judge.line_ends import clean


class DraftFiles(Struct):
    """The files of the draft, with their entries in the old manifest and in the new one.

    The manifest lists the generated files. A file may be replaced or deleted only while its content
    matches the old manifest, which shows that no person has edited it.
    """

    folder: Path
    """The data folder that the draft will replace."""
    draft: Path
    old: dict[str, GeneratedFile]
    new: dict[str, GeneratedFile] = field(default_factory=dict)
    has_changed: bool = False
    found: dict[str, str | None] = field(default_factory=dict)
    """The digest that each file had when it was first looked at, or None if it was absent."""
    unchecked: set[str] = field(default_factory=set)
    """The names of the files that the reference solver wrote, and that no case expects."""

    def only(self, *names: str) -> "DraftFiles":
        """Return a view of just these files, which is small enough to send to a worker."""
        return DraftFiles(self.folder, self.draft, {n: self.old[n] for n in names if n in self.old})

    def is_ours(self, name: str) -> bool:
        return name in self.old and self._found(name) == self.old[name].content

    def is_by_hand(self, name: str) -> bool:
        """True if the file exists, and a person wrote or edited it."""
        return os.path.lexists(self.draft / name) and not self.is_ours(name)

    def keep(self, names: Collection[str], origin: str) -> bool:
        """Keep the files if all are unedited and were made from `origin`. Return True if so."""
        if not all(self.is_ours(name) and self.old[name].made_from == origin for name in names):
            return False
        self.new |= {name: self.old[name] for name in names}
        return True

    def put(self, name: str, content: bytes, origin: str) -> None:
        """Write a file. `origin` is the digest of what the file was made from.

        Raise UsageError if that would replace a file that a person wrote or edited.
        """
        path, self.new[name] = self.draft / name, GeneratedFile(origin, digest([clean(content)]))
        if self._found(name) == self.new[name].content:
            return
        if self.is_by_hand(name):
            raise UsageError(
                f"{self.folder / name} was written or edited by hand, and the plan would replace "
                "it. Rename it to keep it, or delete it. No data was changed."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        self.has_changed = True

    def remove_unplanned(self) -> int:
        """Delete the generated cases that are no longer planned, and return their number.

        If a person has edited one file of a case, the whole case stays.
        """
        gone = {name for name in self.old if name not in self.new}
        gone = {name for name in gone if ".." not in name.split("/") and not name.startswith("/")}
        kept_stems = {case_stem(name) for name in gone if self.is_by_hand(name)}
        removed = 0
        for name in gone:
            if case_stem(name) not in kept_stems:
                (self.draft / name).unlink(missing_ok=True)
                removed += name == f"{case_stem(name)}.in"
        return removed

    def _found(self, name: str) -> str | None:
        if name not in self.found:
            path = self.draft / name
            self.found[name] = file_digest(path) if path.is_file() else None
        return self.found[name]


def case_stem(name: str) -> str:
    """Return the path, without an ending, of the case that a generated file belongs to."""
    stem, folder, _ = name.partition(f"{EXPECTED_FOLDER}/")
    return stem if folder else name.rpartition(".")[0]
