"""Read the errors and warnings of gcc, javac and other tools that use the same format."""

import re
from collections.abc import Iterator

from judge.languages.places import escaped, place_in
from judge.model.diagnosis import Cause, CompileError, Kind, Notice, Place
from judge.model.program import Source
from judge.text import shorten, visible

_MESSAGE = re.compile(
    r"(?P<file>\S.*?):(?P<line>\d{1,9}):(?:\d+:)? +"
    r"(?:(?:fatal |runtime )?(?P<level>error|warning|note): )?(?P<text>.*)"
)
_OPTION = re.compile(r" \[-W([\w+-]+)=?\d*\]$")
_LINK_ERROR = re.compile(r"(?:undefined reference to|multiple definition of) [`'‘](.+?)['’]")
_APPLE_LINK_ERROR = re.compile(r' +"_?(.+)", referenced from:')
_MISSING_NAME = (
    r"undefined reference to `(?:\w+::)*(?!main')(\w+)|fatal error: (.+): No such file"
    r"|symbol: +(?:class|variable) ([A-Z]\w*)|error: package (\S+) does not exist"
)
_MAX_MESSAGES = 500
_MAX_MISSING_NAMES = 20
_DETAIL_LINES = 20


def compile_error_in(messages: bytes, source: Source) -> CompileError | None:
    """Describe a failed build by its first error. Return None if the compiler printed nothing."""
    text = messages.decode(errors="replace")
    lines = [re.sub(r"(^|\s)\./", r"\1", line) for line in text.splitlines()]
    if not lines:
        return None
    from_error = lines[_index_of_first_error(lines) :]
    headline, *details = (
        shorten(visible(line[:999].expandtabs(4)), 200) for line in from_error[: _DETAIL_LINES + 1]
    )
    if len(from_error) > _DETAIL_LINES + 1:
        details.append("...")
    detail_text = "\n".join(details)
    cause = cause_in(lines, source)
    if cause and cause.kind is Kind.LINK and (place := cause.place):
        where = f"The name first stands in {place.file}, line {place.line}: {place.code}"
        detail_text = f"{where}\n{detail_text}".rstrip()
    return CompileError(headline, detail_text, missing=_missing_names(lines), cause=cause)


def _missing_names(lines: list[str]) -> tuple[str, ...]:
    """Return the functions, headers, classes and packages that the compiler could not find."""
    found = re.findall(_MISSING_NAME, "\n".join(lines))
    names = dict.fromkeys(visible("".join(groups)[:200]) for groups in found)
    return tuple(names)[:_MAX_MISSING_NAMES]


def _index_of_first_error(lines: list[str]) -> int:
    """Find the first error by its form, as an earlier warning may quote the word `error`."""
    for index, line in enumerate(lines):
        message = _MESSAGE.match(line)
        if message and message["level"] == "error":
            return index
        if not message and _LINK_ERROR.search(line):
            return index
    return next((i for i, line in enumerate(lines) if re.search("error|undefined", line, re.I)), 0)


def cause_in(lines: list[str], source: Source) -> Cause | None:
    """Return the cause of a failed build, from the lines that the compiler printed."""
    first = _index_of_first_error(lines)
    if (message := _MESSAGE.match(lines[first])) and message["level"] == "error":
        # For an error inside a library's template, an earlier message has the program's own line.
        nearest = (*lines[first::-1], *lines[first:])[:_MAX_MESSAGES]
        places = (_place(found, source) for found in map(_MESSAGE.match, nearest) if found)
        detail = _tidy(message["text"])
        return Cause(Kind.SYNTAX, "", detail, escaped(next(filter(None, places), None)))
    if link := _LINK_ERROR.search("\n".join(lines)):
        name = link[1].partition("(")[0].rpartition("::")[2]
        return Cause(Kind.LINK, "", _tidy(link[0]), escaped(_first_mention(name, source)))
    return None


def errors_in(messages: bytes) -> Iterator[tuple[str, str]]:
    """Yield the place and the text of each error. The place of a linker's error is empty."""
    for line in messages.decode(errors="replace").splitlines():
        if (message := _MESSAGE.match(line)) and message["level"] == "error":
            yield f"{message['file']}:{message['line']}", _tidy(message["text"])
        elif link := _LINK_ERROR.search(line):
            yield "", _tidy(link[0])
        elif link := _APPLE_LINK_ERROR.match(line):
            yield "", _tidy(f"undefined reference to '{link[1]}'")


def notices_in(messages: bytes, level: str, source: Source) -> Iterator[Notice]:
    """Yield the messages of one level, such as `warning`, about the program's own lines."""
    found = map(_MESSAGE.match, messages.decode(errors="replace").splitlines())
    for message in [m for m in found if m and m["level"] == level][:_MAX_MESSAGES]:
        if place := escaped(_place(message, source)):
            option = _OPTION.search(message["text"])
            yield Notice(option[1] if option else "", _tidy(message["text"]), place)


def _place(message: re.Match[str], source: Source) -> Place | None:
    return place_in(source, message["file"], int(message["line"]))


def _tidy(text: str) -> str:
    """Shorten a message, and unify its quotation marks, which depend on the locale."""
    return visible(shorten(re.sub("[‘’`]", "'", _OPTION.sub("", text)), 200))


def _first_mention(name: str, source: Source) -> Place | None:
    """Find the first line that holds the name, because a linker reports no line."""
    from judge.syntax.statements import line_of_name

    for file in dict.fromkeys((source.entry, *source.units)):
        if line := line_of_name(name, dict(source.files)[file]):
            return place_in(source, file, line)
    return None
