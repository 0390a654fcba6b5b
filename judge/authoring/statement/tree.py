"""The tree of HTML elements that a statement is read into, and helpers for its text.

The page, the text for a terminal and the exported LaTeX are all written from such a tree.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.text import visible

MAX_DEPTH = 40
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    {*HEADINGS, "p", "div", "center", "blockquote", "pre", "hr", "ul", "ol", "li", "dl", "dt", "dd"}
    | {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
    | {"figure", "figcaption", "details", "summary"}
)
INLINES = frozenset(
    {"a", "b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "span"}
    | {"code", "tt", "kbd", "samp", "var", "font", "br", "img"}
)
EMPTY = frozenset({"br", "hr", "img"})
# HTML lets some end tags be left out. These are the open elements that each start tag ends.
_ENDS = {
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "tbody": ("td", "th", "tr", "thead"),
}

# These spaces, joiners and emoji selectors are escaped in a program's output, but not in prose.
_KEPT_IN_PROSE = "\n\t\xa0\xad\u200b\u200c\u200d\u202f\u205f\u3000\ufe0e\ufe0f" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_CHINESE = "[\u3000-\u9fff\uff00-\uffef]"


class StatementError(UsageError):
    """A statement cannot be read at all. `cause` is the text that follows the file's name."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}{self.cause}"


class Element(Struct):
    """An element of HTML or MathML, or a `formula` that still holds its TeX."""

    tag: str
    children: "list[Element | str]" = []
    attributes: dict[str, str] = {}
    line: int = 0

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    @property
    def elements(self) -> "list[Element]":
        return [child for child in self.children if isinstance(child, Element)]

    def find(self, *tags: str) -> "Iterator[Element]":
        for child in self.elements:
            if child.tag in tags:
                yield child
            yield from child.find(*tags)


Content = list[Element | str]


class Flaw(Struct, frozen=True, order=True):
    """A mistake in a statement. It is a fault, which fails `verify`, or else only a warning."""

    line: int
    """The line of the statement's file, or 0 if the flaw has none."""
    message: str
    is_fault: bool = True


class TreeBuilder:
    """Builds a well nested tree, even if tags are left open or are closed in the wrong order."""

    def __init__(self, path: Path) -> None:
        self.root = Element("div")
        self.flaws: list[Flaw] = []
        self.line = 1
        self._path, self._open = path, [self.root]

    def add(self, child: Element | str) -> None:
        siblings = self._open[-1].children
        if isinstance(child, Element):
            child.line = self.line
        siblings.append(child)

    def start(self, tag: str, attributes: dict[str, str] | None = None) -> None:
        if tag in BLOCKS:
            self.end("p")
        while self._open[-1].tag in _ENDS.get(tag, ()):
            self._open.pop()
        self.add(node := Element(tag, [], attributes or {}))
        if tag not in EMPTY:
            self._open.append(node)
        if len(self._open) > MAX_DEPTH:
            raise self._too_deep()

    def add_finished(self, content: Content) -> None:
        """Add elements that are well nested already, and that know their own lines."""
        level = [node for node in content if isinstance(node, Element)]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in node.elements]
        if level:
            self.line = level[0].line or self.line
            raise self._too_deep()
        self._open[-1].children += content

    def _too_deep(self) -> StatementError:
        return StatementError(
            self._path,
            f", line {self.line}: lists, quotes and tags are nested more than {MAX_DEPTH} deep. "
            "Close those that are left open.",
        )

    def end(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                return

    def complain(self, message: str, *, is_fault: bool = True) -> None:
        self.flaws.append(Flaw(self.line, message, is_fault))


def formula(tex: str, *, is_display: bool) -> Element:
    return Element("formula", [tex], {"display": "block" if is_display else "inline"})


def shown(text: str) -> str:
    """Return prose with its control characters escaped."""
    return visible(text, keep=_KEPT_IN_PROSE)


def without_chinese_breaks(text: str) -> str:
    """Remove the line breaks between Chinese characters, which would be shown as spaces."""
    return re.sub(f"(?<={_CHINESE})\n(?={_CHINESE})", "", text)


def merged(children: Content) -> Content:
    """Return the children with each run of neighbouring texts joined into one."""
    whole: Content = []
    for is_text, run in groupby(children, lambda child: isinstance(child, str)):
        if is_text:
            whole.append("".join(map(str, run)))
        else:
            whole += run
    return whole
