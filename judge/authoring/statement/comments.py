"""Remove the comments from a Markdown statement, because they are the setter's private notes."""

import re
from collections.abc import Iterator

from markdown_it.token import Token
from msgspec import Struct

from judge.authoring.statement.markdown_syntax import parser

# A link's title may run over several lines, up to a blank one.
_NOTE = r"""(?:\((?:[^()\n]|\n(?![ \t]*\n))*\)|"(?:[^"\n]|\n(?![ \t]*\n))*"|[("']).*"""
# HTML's comment, and the definition of a link that leads nowhere: `[//]: # (note)`.
_OPENER = re.compile(r"(?<!\\)<!--|^ {0,3}\[[^\[\]\n]{0,40}\]: *(?:#|<>) +" + _NOTE, re.MULTILINE)
_OPENER_OR_CLOSER = re.compile(f"{_OPENER.pattern}|-->", re.MULTILINE)
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")
_MARK = "\ufdd0"  # a noncharacter, which Unicode keeps for such use


class Uncommented(Struct, frozen=True):
    """A statement's text without its comments."""

    text: str
    lines: list[int]
    """The original number of each line of `text`."""
    unclosed_line: int = 0
    """The line on which a comment starts that is never closed, or 0."""
    doubtful_lines: list[int] = []
    """The lines with a further `-->` after a comment, up to which the comment was extended."""


def without_comments(text: str) -> Uncommented:
    """Remove every comment that is not within code.

    Unlike CommonMark, this also hides a comment that starts within a paragraph and spans blank
    lines.
    """
    in_code = _marks_in_code(text)
    kept, lines, line, done, unclosed, doubtful = [], [1], 1, 0, 0, []
    for opener in (*_OPENER.finditer(text), None):
        start = opener.start() if opener else len(text)
        if start < done or start in in_code:
            continue
        kept.append(text[done:start])
        lines += range(line + 1, line + 1 + kept[-1].count("\n"))
        line += kept[-1].count("\n")
        if not opener:
            break
        done = opener.end()
        if opener[0] == "<!--":
            closer = text.find("-->", start + 2)
            done, unclosed = (len(text), line) if closer < 0 else (closer + 3, 0)
            if later := _later_end(text, done, in_code):
                done = later
                doubtful.append(line + text.count("\n", start, done))
        line += text.count("\n", start, done)
        # An empty line in place of the comment would end a table or a paragraph.
        if text[start - 1 : start] in ("", "\n") and text[done : done + 1] == "\n":
            done, line = done + 1, line + 1
            lines[-1] = line
    return Uncommented("".join(kept), lines, unclosed, doubtful)


def _later_end(text: str, end: int, in_code: set[int]) -> int | None:
    """Return the end of the last `-->` before the next comment, or None if there is none.

    A `-->` is ignored if it is clearly an arrow: more text follows it on its line, and no text
    follows the comment on the comment's last line.
    """
    later, ends_line = None, _LINE_END.match(text, end)
    for mark in _OPENER_OR_CLOSER.finditer(text, end):
        if mark.start() in in_code:
            continue
        if mark[0] != "-->":
            break
        if not ends_line or _LINE_END.match(text, mark.end()):
            later = mark.end()
    return later


def _marks_in_code(text: str) -> set[int]:
    """Return the offsets of the comment marks that stand within code, and so are only text.

    Markdown's tokens have no offsets, so each mark's offset is written into the text before
    the text is parsed.
    """
    if not _OPENER.search(text):
        return set()
    marked = _OPENER_OR_CLOSER.sub(lambda at: _marked(at[0], at.start()), text.replace(_MARK, " "))
    code = "".join(_code(parser().parse(marked)))
    return set(map(int, re.findall(f"{_MARK}([0-9]+){_MARK}", code)))


def _marked(mark: str, offset: int) -> str:
    return f"{mark}{_MARK}{offset}{_MARK}"


def _code(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("fence", "code_inline"):
            yield token.content
        yield from _code(token.children or [])
