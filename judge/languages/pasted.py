"""Make variants of a program without the marks that pasting from a web page or a chat leaves.

Those marks are Markdown's code fences, and characters that only look like a space.
"""

import unicodedata
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from judge.languages.examination import Variant
from judge.languages.sources import HEADERS, make_program
from judge.model.blame import Obstacle
from judge.model.program import Program
from judge.syntax.limits import MAX_PARSED_BYTES

_FENCES = ("```", "~~~")


def unpasted(program: Program, *, may_be_wrapped: bool) -> Iterator[Variant]:
    """Yield the program without each kind of mark that it has.

    `may_be_wrapped` is False for a source that compiles: there a fence is in a string or a comment.
    """
    if may_be_wrapped:
        yield from edited(program, Obstacle.WRAPPED_CODE, _longest_fenced_block)
        yield from edited(program, Obstacle.WRAPPED_CODE, _without_fence_lines)
    yield from edited(program, Obstacle.LOOK_ALIKE_SPACES, _with_plain_spaces)
    yield from edited(program, Obstacle.LOOK_ALIKE_SPACES, _with_plain_indentation)


def edited(program: Program, obstacle: Obstacle, edit: Callable[[str], str]) -> Iterator[Variant]:
    """Yield the program with `edit` applied to each of its sources, if that changes any."""
    source = program.source
    units = set(source.units_ending(".py", *program.language.extensions))
    files = dict(source.files)
    for name, content in source.files:
        if (name in units or name.endswith(HEADERS)) and len(content) <= MAX_PARSED_BYTES:
            text = content.decode("utf-8-sig", "surrogateescape")
            if (new := edit(text)) != text:
                files[name] = new.encode(errors="surrogateescape")
    if files != dict(source.files):
        changed = replace(source, files=tuple(files.items()))
        yield Variant(obstacle, make_program(changed, program.language))


def _longest_fenced_block(text: str) -> str:
    if not any(fence in text for fence in _FENCES):
        return text
    from markdown_it import MarkdownIt

    blocks = (token.content for token in MarkdownIt().parse(text) if token.type == "fence")
    return max(filter(str.strip, blocks), key=len, default=text)


def _without_fence_lines(text: str) -> str:
    lines = text.split("\n")
    return "\n".join("" if line.lstrip().startswith(_FENCES) else line for line in lines)


def _with_plain_spaces(text: str) -> str:
    if text.isascii():
        return text
    return "".join(map(_plain, text))


def _with_plain_indentation(text: str) -> str:
    """Replace odd spaces only in the indentation. A wide space in a string may be intended."""
    lines = []
    for line in text.split("\n"):
        depth = 0
        while depth < len(line) and not _plain(line[depth]).strip(" \t"):
            depth += 1
        lines.append(_with_plain_spaces(line[:depth]) + line[depth:])
    return "\n".join(lines)


def _plain(character: str) -> str:
    """Return a plain space for any kind of space, and nothing for an invisible character."""
    match unicodedata.category(character):
        case "Zs":
            return " "
        case "Cf":
            return ""
    return character
