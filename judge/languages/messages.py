"""Read the messages of gcc, javac and the tools that write as they do."""

import re
from collections.abc import Iterator

from judge.languages.places import escaped, place_in
from judge.model.diagnosis import Cause, Kind, Notice, Place
from judge.model.program import Source
from judge.text import shorten, visible

_MESSAGE = re.compile(
    r"(?P<file>\S.*?):(?P<line>\d{1,9}):(?:\d+:)? +"
    r"(?:(?:fatal |runtime )?(?P<level>error|warning|note): )?(?P<text>.*)"
)
_OPTION = re.compile(r" \[-W([\w+-]+)=?\d*\]$")
_LINK_ERROR = re.compile(r"(?:undefined reference to|multiple definition of) [`'‘](.+?)['’]")
_APPLE_LINK_ERROR = re.compile(r' +"_?(.+)", referenced from:')
_MAX_MESSAGES = 500


def index_of_first_error(lines: list[str]) -> int:
    """A warning before it may quote code that has the word in it."""
    for index, line in enumerate(lines):
        message = _MESSAGE.match(line)
        if message["level"] == "error" if message else _LINK_ERROR.search(line):
            return index
    return next((i for i, line in enumerate(lines) if re.search("error|undefined", line, re.I)), 0)


def cause_in(lines: list[str], source: Source) -> Cause | None:
    """Of a compilation that failed."""
    first = index_of_first_error(lines)
    if (message := _MESSAGE.match(lines[first])) and message["level"] == "error":
        # An error inside a library's template comes after the line that asked for it.
        nearest = (*lines[first::-1], *lines[first:])[:_MAX_MESSAGES]
        places = (_place(found, source) for found in map(_MESSAGE.match, nearest) if found)
        detail = _tidy(message["text"])
        return Cause(Kind.SYNTAX, "", detail, escaped(next(filter(None, places), None)))
    if link := _LINK_ERROR.search("\n".join(lines)):
        name = link[1].partition("(")[0].rpartition("::")[2]
        return Cause(Kind.LINK, "", _tidy(link[0]), escaped(_first_mention(name, source)))
    return None


def errors_in(said: bytes) -> Iterator[tuple[str, str]]:
    """(place, text) of each error of a compiler or a linker. A linker's have no place."""
    for line in said.decode(errors="replace").splitlines():
        if (message := _MESSAGE.match(line)) and message["level"] == "error":
            yield f"{message['file']}:{message['line']}", _tidy(message["text"])
        elif link := _LINK_ERROR.search(line):
            yield "", _tidy(link[0])
        elif link := _APPLE_LINK_ERROR.match(line):
            yield "", _tidy(f"undefined reference to '{link[1]}'")


def notices_in(said: bytes, level: str, source: Source) -> Iterator[Notice]:
    """The messages of that level about the program's own lines."""
    found = map(_MESSAGE.match, said.decode(errors="replace").splitlines())
    for message in [m for m in found if m and m["level"] == level][:_MAX_MESSAGES]:
        if place := escaped(_place(message, source)):
            option = _OPTION.search(message["text"])
            yield Notice(option[1] if option else "", _tidy(message["text"]), place)


def _place(message: re.Match[str], source: Source) -> Place | None:
    return place_in(source, message["file"], int(message["line"]))


def _tidy(text: str) -> str:
    """gcc's quotation marks depend on the locale."""
    return visible(shorten(re.sub("[‘’`]", "'", _OPTION.sub("", text)), 200))


def _first_mention(name: str, source: Source) -> Place | None:
    """A linker knows no lines."""
    from judge.syntax.statements import line_of_name

    for file in dict.fromkeys((source.entry, *source.units)):
        if line := line_of_name(name, dict(source.files)[file]):
            return place_in(source, file, line)
    return None
