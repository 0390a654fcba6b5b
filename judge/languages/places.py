"""Quote a line of a program from its source.

A tool or a run may give the line's number, but its text never comes from their output.
"""

import posixpath

from judge.decoding import as_utf8
from judge.model.diagnosis import Place
from judge.model.program import Source
from judge.text import shorten, visible


def place_in(source: Source, file: str, line: int) -> Place | None:
    """Return the line with its unescaped text, or None if the program has no such line."""
    name = posixpath.normpath(file.replace("\\", "/"))
    lines = as_utf8(dict(source.files).get(name, b"")).splitlines()
    if not 0 < line <= len(lines):
        return None
    return Place(name, line, lines[line - 1].decode(errors="replace").expandtabs(1).strip())


def escaped(place: Place | None) -> Place | None:
    """Return the place with its line shortened and its control characters made visible."""
    return place and Place(visible(place.file), place.line, visible(shorten(place.code, 80)))
