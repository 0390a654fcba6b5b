"""Find and decode the files of one statement in a Polygon package: LaTeX, examples, pictures."""

import posixpath
from collections.abc import Iterator

from judge.decoding import IN_FILES, encoding_of
from judge.errors import UsageError
from judge.formats.polygon.files import PackageFiles
from judge.formats.polygon.package import PolygonStatement
from judge.model.program import MIB

MAX_TEXT_MB = 0.25
_SECTIONS = (
    ("legend", ""),
    ("input", "InputFile"),
    ("output", "OutputFile"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Note"),
)
"""Each section's file name, with the command of Polygon's olymp.sty that prints its heading."""


class StatementFiles:
    def __init__(self, files: PackageFiles, statement: PolygonStatement) -> None:
        self._files, self._statement = files, statement
        self._whole = statement.tex or f"statements/{statement.language}/problem.tex"
        self._sections_folder = f"statement-sections/{statement.language}"
        self._folders = self._sections_folder, posixpath.dirname(self._whole)

    def sections(self) -> Iterator[str]:
        """Yield the LaTeX of each section, with its heading, or else of the whole document."""
        found = []
        for name, command in _SECTIONS:
            if path := self._files.find(f"{self._sections_folder}/{name}.tex"):
                found.append((path, command))
        if not found and (whole := self._files.find(self._whole)):
            found.append((whole, ""))
        for path, command in found:
            text = self.text(path)
            if text.strip():
                yield f"\\{command}\n{text}" if command else text

    def example(self, index: int) -> tuple[str, str] | None:
        """Return the input and output that the statement shows for a sample, if it has them.

        They may differ from the files of the test.
        """
        given = self.find(f"example.{index:02}")
        answer = self.find(f"example.{index:02}.a")
        if not (given and answer):
            return None
        if max(self._files.size(given), self._files.size(answer)) > MAX_TEXT_MB * MIB:
            return None
        return self.text(given), self.text(answer)

    def find(self, name: str) -> str | None:
        """Return the path in the package of a file that the statement refers to by `name`."""
        paths = (posixpath.join(folder, name) for folder in self._folders)
        return next(filter(None, map(self._files.find, paths)), None)

    def text(self, path: str) -> str:
        content, charset = self._files.read(path, MAX_TEXT_MB), self._statement.charset or "UTF-8"
        stated = None if charset.upper() == "UTF-8" else charset
        try:
            return encoding_of(content, ("cp1251", *IN_FILES[:-1]), stated).read(content)
        except UsageError:
            raise self._files.error(f"{path} is not in {charset}. Save it as UTF-8.") from None
