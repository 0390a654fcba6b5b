"""Turn a program's files into numbered lines for a page, with the comments at their lines."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from judge.classroom.gradebook.records import Comment
from judge.decoding import as_text, is_text
from judge.languages.file_trees import without_txt
from judge.model.diagnosis import Place
from judge.model.program import Source
from judge.text import visible

MAX_FILES = 20
_MAX_CHARACTERS = 200_000
_CONTEXT_LINES = 2


class Text(Struct, frozen=True):
    """The lines of a file. `is_cut` is true if the file is longer."""

    lines: Sequence[str]
    is_cut: bool


ReadText = Callable[[str, bytes], Text]
"""This function makes the lines to show from a file's name and content."""


class Listing(Struct, frozen=True):
    file: str
    text: Text
    comments: dict[int, list[Comment]]
    """The comments by line number."""

    @property
    def commented_lines(self) -> list[int]:
        """The numbers of the lines that have comments, and of a few lines around each."""
        near = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
        numbers = {line + step for line in self.comments for step in near}
        return sorted(number for number in numbers if 0 < number <= len(self.text.lines))


def plain_text(content: bytes, max_characters: int) -> Text:
    text = as_text(content).rstrip()
    lines = text[:max_characters].expandtabs(4).split("\n")
    return Text(list(map(visible, lines)), len(text) > max_characters)


def whole_text(_name: str, content: bytes) -> Text:
    """Return all the lines on which a person can comment."""
    return plain_text(content, _MAX_CHARACTERS)


def listings(source: Source | None, comments: Iterable[Comment], read: ReadText) -> list[Listing]:
    """Return a listing of each text file of the program, with its entry file first."""
    if not source:
        return []
    others = ((n, text) for n, text in source.files if n != source.entry and is_text(text))
    files = [(source.entry, source.main_text), *others][:MAX_FILES]
    found = {name: Listing(name, read(name, content), {}) for name, content in files}
    for comment in comments:
        place = None if comment.is_outdated else comment.place
        if place and place.file in found and place.line <= len(found[place.file].text.lines):
            found[place.file].comments.setdefault(place.line, []).append(comment)
    return list(found.values())


def file_at(place: Place | None, source: Source | None) -> str | None:
    """Return the name of the source file that an error's `place` means, if only one fits.

    The names can differ, because a program is run without its outer folders and an added `.txt`.
    """
    if not (place and source):
        return None
    shown = {name: visible(without_txt(name)) for name, _ in source.files}
    found = [name for name, text in shown.items() if text == place.file] or [
        name for name, text in shown.items() if text.endswith(f"/{place.file}")
    ]
    return found[0] if len(found) == 1 else None


def unplaced(comments: Iterable[Comment], shown: Iterable[Listing]) -> list[Comment]:
    """Return the comments that are shown at no line of these listings."""
    placed = [c for listing in shown for at_line in listing.comments.values() for c in at_line]
    return [comment for comment in comments if comment not in placed]
