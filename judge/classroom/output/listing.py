"""A program's files as numbered lines, each with the comments on it."""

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
    lines: Sequence[str]
    is_cut: bool


ReadText = Callable[[str, bytes], Text]
"""From a file's name and content."""


class Listing(Struct, frozen=True):
    file: str
    text: Text
    comments: dict[int, list[Comment]]
    """By line."""

    @property
    def commented_lines(self) -> list[int]:
        """With a few around each."""
        near = range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
        numbers = {line + step for line in self.comments for step in near}
        return sorted(number for number in numbers if 0 < number <= len(self.text.lines))


def plain_text(content: bytes, max_characters: int) -> Text:
    text = as_text(content).rstrip()
    lines = text[:max_characters].expandtabs(4).split("\n")
    return Text(list(map(visible, lines)), len(text) > max_characters)


def whole_text(_name: str, content: bytes) -> Text:
    """All the lines that can be commented on."""
    return plain_text(content, _MAX_CHARACTERS)


def listings(source: Source | None, comments: Iterable[Comment], read: ReadText) -> list[Listing]:
    """The entry first."""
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
    """A program is run without the folders that it lay in, and without a needless `.txt`."""
    if not (place and source):
        return None
    shown = {name: visible(without_txt(name)) for name, _ in source.files}
    found = [name for name, text in shown.items() if text == place.file] or [
        name for name, text in shown.items() if text.endswith(f"/{place.file}")
    ]
    return found[0] if len(found) == 1 else None


def unplaced(comments: Iterable[Comment], shown: Iterable[Listing]) -> list[Comment]:
    """Those that stand at no line of these listings."""
    placed = [c for listing in shown for at_line in listing.comments.values() for c in at_line]
    return [comment for comment in comments if comment not in placed]
