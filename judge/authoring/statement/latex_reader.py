"""Read the LaTeX that problem statements commonly use into a tree. This is no TeX engine.

`LatexReader` knows the common commands. A subclass adds those of one dialect, and decides what to
do with unknown commands: `from_latex.py` for ICPC packages, `importing/polygon_latex.py` for
Polygon.
"""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from judge.authoring.statement.latex_syntax import (
    COLOURS,
    LAYOUT,
    STYLES,
    SWITCHES,
    WRAPPERS,
    LatexParser,
    arguments_of,
    formula_of,
    is_command,
    source_of_argument,
    without_comments,
)
from judge.authoring.statement.paragraphs import (
    compact,
    in_style,
    paragraph_break,
    paragraphs,
    set_apart,
    without_breaks,
)
from judge.authoring.statement.tree import Content, Element, formula

_STYLES = {**STYLES, "paragraph": "strong"}
_BLOCK_COMMANDS = {
    "section": "h2",
    "subsection": "h3",
    "subsubsection": "h4",
    "caption": "figcaption",
}
_LISTS = {
    **dict.fromkeys(("itemize", "description", "shortitems"), "ul"),
    **dict.fromkeys(("enumerate", "shortnums"), "ol"),
}
_CONTAINERS = {
    **dict.fromkeys(("center", "centering"), "center"),
    **dict.fromkeys(("figure", "wrapfigure", "subfigure"), "figure"),
    **dict.fromkeys(("quote", "quotation"), "blockquote"),
    **dict.fromkeys(("table", "flushleft", "flushright", "minipage"), "div"),
}
_DISPLAYS = ("equation", "equation*", "align", "align*", "gather", "gather*", "eqnarray*")
_MAX_COLUMN_SPAN = 20


class LatexReader(ABC):
    """Walks the nodes of pylatexenc, which have no type annotations, and returns their content."""

    def __init__(self, parser: LatexParser) -> None:
        self.parser = parser
        self.line = 1
        """The line of the node that is being read."""
        self._line_starts: list[int] = []

    def read(self, tex: str) -> Content:
        """Return the paragraphs and other blocks of `tex`, or raise TexError."""
        self._line_starts = [found.end() for found in re.finditer("\n", tex)]
        with self.parser.parsed(tex) as nodes:
            return paragraphs(self.content(nodes))

    @abstractmethod
    def unknown_command(self, node: Any) -> Content:
        """Report a command that is not known, and return what is shown in its place."""

    @abstractmethod
    def unknown_environment(self, node: Any) -> Content:
        """Report an environment that is not known, and return what is shown in its place."""

    @abstractmethod
    def report_colour(self, command: str) -> None:
        """Report that the colour which a command sets is not shown."""

    def content(self, nodes: Sequence[Any]) -> Content:
        """Return the content of neighbouring nodes, with a mark between its paragraphs."""
        content: Content = []
        rest = deque(filter(None, nodes))
        while rest:
            node = rest.popleft()
            line = self.line = bisect_right(self._line_starts, node.pos) + 1
            if is_command(node, *SWITCHES):
                parts = self.styled(SWITCHES[node.macroname], self.take_switched(rest))
            else:
                parts = self._node(node)
            for part in parts:
                if isinstance(part, Element) and not part.line:
                    part.line = line
            content += parts
        return content

    def take_switched(self, rest: deque[Any]) -> list[Any]:
        r"""Take from the rest of a group the nodes that a switch such as `\bf` applies to."""
        switched = list(rest)
        rest.clear()
        return switched

    def _node(self, node: Any) -> Content:
        match type(node).__name__:
            case "LatexCharsNode":
                return self.text(node.chars)
            case "LatexGroupNode":
                return self.content(node.nodelist)
            case "LatexMathNode":
                return self.formula(formula_of(node), is_display=node.displaytype == "display")
            case "LatexSpecialsNode":
                return [self.special_signs(node)]
            case "LatexMacroNode":
                return self.command(node)
            case "LatexEnvironmentNode":
                return self.environment(node)
            case "LatexCommentNode" if node.comment_post_space.count("\n") > 1:
                return [paragraph_break()]
        return []

    def text(self, chars: str) -> Content:
        first, *others = re.split(r"\n\s*\n", chars)
        content: Content = [first]
        for paragraph in others:
            content += [paragraph_break(), paragraph]
        return content

    def special_signs(self, node: Any) -> str:
        """Return the character that signs such as `~` or `--` stand for."""
        return self.parser.text_of(node)

    def formula(self, tex: str, *, is_display: bool) -> Content:
        return [formula(without_comments(tex), is_display=is_display)]

    def picture(self, name: str) -> Content:
        return [Element("img", [], {"src": name, "alt": ""})]

    def styled(self, tag: str, nodes: Sequence[Any]) -> Content:
        return in_style(tag, self.content(nodes))

    def one_line(self, nodes: Sequence[Any]) -> Content:
        """Return the content of nodes for a place that has no paragraphs, such as a heading."""
        return without_breaks(self.content(nodes))

    def command(self, node: Any) -> Content:
        name, text = node.macroname, arguments_of(node)[-1:]
        if name in _STYLES:
            return self.styled(_STYLES[name], text)
        if name in _BLOCK_COMMANDS:
            return [Element(_BLOCK_COMMANDS[name], self.one_line(text))]
        if name in COLOURS:
            self.report_colour(name)
        if name in WRAPPERS:
            return self.content(text)
        if name in LAYOUT or name in COLOURS:
            return []
        return self._other_command(node)

    def _other_command(self, node: Any) -> Content:
        arguments = arguments_of(node)
        match node.macroname:
            case "par":
                return [paragraph_break()]
            case "\\" | "newline" | "linebreak":
                return [Element("br")]
            case "verb":
                return [Element("code", [node.nodeargd.verbatim_text])]
            case "footnote":
                return [Element("small", [" (", *self.one_line(arguments[-1:]), ")"])]
            case "href":
                return [Element("a", self.one_line(arguments[1:]), {"href": arguments[0].chars})]
            case "includegraphics":
                return self.picture(source_of_argument(arguments[-1]))
            case "item":  # This \item is outside any known list environment.
                return [paragraph_break(), "• ", *self.content(arguments)]
        sign = self.parser.sign_of(node)
        return self.unknown_command(node) if sign is None else [sign]

    def environment(self, node: Any) -> Content:
        if node.environmentname in _DISPLAYS:
            return set_apart(self.formula(node.latex_verbatim(), is_display=True))
        name = node.environmentname.rstrip("*")
        if name == "displaymath":
            tex = "".join(part.latex_verbatim() for part in node.nodelist)
            return set_apart(self.formula(tex, is_display=True))
        if name == "verbatim":
            return [Element("pre", [node.nodeargd.verbatim_text.removeprefix("\n")], {"label": ""})]
        if name == "tabular":
            return [self._table(node.nodelist)]
        if name in _LISTS:
            return self._list(_LISTS[name], node.nodelist)
        if name in _CONTAINERS:
            return self.container(_CONTAINERS[name], node.nodelist)
        return self.unknown_environment(node)

    def container(self, tag: str, nodes: Sequence[Any]) -> Content:
        return [Element(tag, paragraphs(self.content(nodes)))]

    def _list(self, tag: str, nodes: Sequence[Any]) -> Content:
        before, *items = _split(nodes, lambda node: is_command(node, "item"))
        return [*self.content(before), Element(tag, [self._item(item) for item in items])]

    def _item(self, nodes: Sequence[Any]) -> Element:
        item, *rest = nodes
        label = self.styled("strong", arguments_of(item))
        if label:
            label.append(" ")
        return Element("li", compact(label + self.content(rest)))

    def _table(self, nodes: Sequence[Any]) -> Element:
        table = Element("table")
        for part in _split(nodes, _ends_row):
            row = Element("tr")
            for cell in _split(part, _ends_cell):
                row.children += self._cells(cell)
            if row.text.strip() or any(row.find("img")):  # The last `\\` starts no row.
                table.children.append(row)
        return table

    def _cells(self, nodes: Sequence[Any]) -> list[Element]:
        """Return one cell, and an empty one for each further column that it spans."""
        inner = [node for node in nodes if not _ends_cell(node) and not _ends_row(node)]
        cells = [Element("td", compact(self.content(inner)))]
        for node in inner:
            if is_command(node, "multicolumn"):
                span = min(int(source_of_argument(arguments_of(node)[0])), _MAX_COLUMN_SPAN)
                cells += [Element("td") for _ in range(span - 1)]
        return cells


def _ends_row(node: Any) -> bool:
    return is_command(node, "\\")


def _ends_cell(node: Any) -> bool:
    return getattr(node, "specials_chars", "") == "&"


def _split(nodes: Sequence[Any], is_separator: Callable[[Any], bool]) -> list[list[Any]]:
    """Split the nodes into parts. Each separator is the first node of its part."""
    parts: list[list[Any]] = [[]]
    for node in filter(None, nodes):
        if is_separator(node):
            parts.append([])
        parts[-1].append(node)
    return parts
