"""Write the tree of an imported statement as Markdown. Formulas keep their TeX."""

import re
import textwrap
from collections.abc import Iterable
from itertools import groupby

from judge.authoring.statement.paragraphs import paragraphs
from judge.authoring.statement.tree import BLOCKS, HEADINGS, Content, Element, merged
from judge.text import visible

_KEPT_SPACES = "\n\t\xa0\u3000\u2009\u200c\u200d\u202f"
_STYLES = ("strong", "em", "u", "del", "sup", "sub")
_STARS = {"strong": "**", "em": "*"}
_BEFORE_BLOCK_SIGN = re.compile(r"(?m)^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=-]))")
"""Matches the text before a sign that would turn a line into a heading, a quote or a list item."""


def markdown_of(blocks: Content) -> str:
    return visible(_blocks(blocks), keep=_KEPT_SPACES)


def _blocks(content: Content) -> str:
    texts = (_block(block) for block in paragraphs(content) if isinstance(block, Element))
    return "\n\n".join(filter(None, texts))


def _block(node: Element) -> str:
    match node.tag:
        case "pre":
            fence = _backticks_around(node.text, least=3)
            return "\n".join((fence, node.text.strip("\n"), fence))
        case "blockquote":
            lines = _blocks(node.children).split("\n")
            return "\n".join(f"> {line}" if line else ">" for line in lines)
        case "ul" | "ol":
            return _list(node)
        case "table":
            return _table(node)
        case "figcaption":
            return _paragraph([Element("em", node.children)])
        case tag if tag in HEADINGS:
            return f"{'#' * int(tag[1])} {_one_line(_inline(node.children))}"
    return _paragraph(node.children)


def _paragraph(content: Content) -> str:
    lines = (line.strip(" \t") for line in _inline(content).split("\n"))
    return _BEFORE_BLOCK_SIGN.sub(r"\g<0>\\", "\n".join(filter(None, lines)))


def _list(node: Element) -> str:
    items = []
    for number, item in enumerate(node.elements, 1):
        mark = f"{number}. " if node.tag == "ol" else "- "
        indented = textwrap.indent(_blocks(item.children), " " * len(mark))
        items.append(mark + indented[len(mark) :])
    return "\n".join(items)


def _table(table: Element) -> str:
    rows = [[_cell(cell) for cell in row.elements] for row in table.elements]
    if not rows:
        return ""
    head, *body = rows
    width = max(map(len, rows))
    head += [""] * (width - len(head))  # Markdown fills up each short row except the first.
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * width, *body))


def _cell(cell: Element) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", _one_line(_inline(cell.children)))


def _inline(content: Content) -> str:
    return _joined(map(_inline_part, merged(content)))


def _inline_part(node: Element | str) -> str:
    if isinstance(node, str):
        return re.sub(r"[\\`*_$<|]|~(?=~)|\](?=[(\[:])|&(?=#?\w+;)", r"\\\g<0>", node)
    match node.tag:
        case "formula":
            return _formula(node)
        case "img":
            return f"![]({node.attributes['src']})"
        case "a":
            address = re.sub(r"[\s<>\\]", "", node.attributes["href"])
            label = _one_line(_inline(node.children))
            return f"[{label}](<{address}>)" if re.match("https?://", address) else label
        case "code" | "pre":
            return _code(node.children)
        case tag if tag in _STYLES:
            return _styled(tag, _inline(node.children))
        case tag if tag in BLOCKS:  # Markdown allows no block here, as in a table's cell.
            return f" {_inline(node.children)} "
    return _inline(node.children)


def _formula(node: Element) -> str:
    tex = _one_line(node.text)
    if not tex:
        return ""
    return f"$${tex}$$" if node.attributes["display"] == "block" else f"${tex}$"


def _styled(tag: str, text: str) -> str:
    """Mark a style with stars, or with HTML where stars would fail: next to punctuation."""
    core = text.strip()
    if not core:
        return text
    if tag in _STARS and core[0].isalnum() and core[-1].isalnum():
        return text.replace(core, f"{_STARS[tag]}{core}{_STARS[tag]}", 1)
    return text.replace(core, f"<{tag}>{core}</{tag}>", 1)


def _code(content: Content) -> str:
    """Put the text in backticks. Formulas, pictures and links work only outside them."""
    pieces = []
    for is_text, run in groupby(content, _is_only_text):
        if is_text:
            pieces.append(_code_span(Element("code", list(run)).text))
        else:
            pieces += map(_inline_part, run)
    return _joined(pieces)


def _is_only_text(node: Element | str) -> bool:
    if isinstance(node, str):
        return True
    return node.tag in (*_STYLES, "code") and all(map(_is_only_text, node.children))


def _code_span(text: str) -> str:
    if not text:
        return ""
    text, ticks = text.replace("\n", " "), _backticks_around(text, least=1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"{ticks}{text}{ticks}"


def _backticks_around(text: str, least: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _joined(pieces: Iterable[str]) -> str:
    """Join the pieces, with an empty `span` where a star or backtick would be misread."""
    parts = [""]
    for piece in filter(None, pieces):
        last = parts[-1][-1:]
        opens_in_word = last.isascii() and last.isalnum() and re.match(r"\*[^*]", piece)
        if opens_in_word or (last == piece[0] and last in "*`"):
            parts.append("<span></span>")
        parts.append(piece)
    return "".join(parts)


def _one_line(text: str) -> str:
    return " ".join(filter(None, re.split("[ \t\n]", text)))
