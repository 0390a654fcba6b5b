"""A statement as text: wrapped and styled for a terminal, and like plain Markdown for a pipe."""

import io
import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from rich.console import Console
from rich.text import Text
from tabulate import tabulate

from judge.authoring.statement.document import Statement
from judge.authoring.statement.plain_formula import lowered, plain_formula, raised
from judge.authoring.statement.tree import (
    BLOCKS,
    HEADINGS,
    Node,
    merged,
    shown,
    without_chinese_breaks,
)
from judge.authoring.statement.wording import wording_in
from judge.text import shorten

_MAX_COLUMNS, _MIN_COLUMNS = 100, 20
# The terminal's style, and the mark that stands for it in plain text.
_STYLES = {
    **dict.fromkeys(("b", "strong"), ("bold", "**")),
    **dict.fromkeys(("i", "em"), ("italic", "*")),
    **dict.fromkeys(("s", "del"), ("strike", "~~")),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), ("cyan", "`")),
}
_BREAK = "\u2028"  # one that wrapping keeps; `shown` leaves none in the text
_GLUE = "\ufdd1"  # a space at which it does not wrap


def statement_text(
    statement: Statement, columns: int | None, *, has_colour: bool, encoding: str = "utf-8"
) -> str:
    """`columns` is None for a pipe, where lines stay as the setter broke them."""
    writer = _Writer(statement, columns, has_colour, encoding)
    return writer.blocks(statement.root, 0).replace(_GLUE, " ")


def _is_block(child: Node | str) -> bool:
    return isinstance(child, Node) and (
        child.tag in BLOCKS or child.attributes.get("display") == "block"
    )


class _Writer:
    def __init__(
        self, statement: Statement, columns: int | None, has_colour: bool, encoding: str
    ) -> None:
        self._encoding = encoding
        self._statement, self._wording = statement, wording_in(statement.language)
        self._columns, self._has_colour = columns and min(columns, _MAX_COLUMNS), has_colour
        self._console = Console(
            file=io.StringIO(), force_terminal=True, color_system="standard", legacy_windows=False
        )

    def blocks(self, node: Node, indent: int, gap: str = "\n\n") -> str:
        pieces: list[str] = []
        for is_block, run in groupby(node.children, _is_block):
            if is_block:
                pieces += (self._block(child, indent) for child in run if isinstance(child, Node))
            else:
                pieces.append(self._paragraph(self._inline(Node("span", list(run))), indent))
        return gap.join(filter(None, pieces))

    def _block(self, node: Node, indent: int) -> str:
        match node.tag:
            case "pre":
                return self._code(node)
            case "math" | "formula":
                return textwrap.indent(self._paragraph(self._inline(node), indent + 4), "    ")
            case "hr":
                return "---"
            case "blockquote":
                return textwrap.indent(self.blocks(node, indent + 2), "> ", lambda _: True)
            case "ul" | "ol":
                return "\n".join(self._items(node, indent))
            case "table":
                return self._table(node)
            case tag if tag in HEADINGS:
                title = self._inline(node)
                title.stylize("bold underline" if tag == "h1" else "bold")
                marks = "" if self._has_colour else "#" * int(tag[1]) + " "
                return self._paragraph(Text(marks) + title, indent)
        return self.blocks(node, indent)

    def _code(self, node: Node) -> str:
        """Never wrapped or padded, so that it can be copied."""
        label, text = node.attributes.get("label", ""), shown(node.text).removesuffix("\n")
        caption = {
            "input": self._wording.input,
            "output": self._wording.output,
            "interaction": f"< {self._wording.judge_says}   > {self._wording.you_say}",
        }.get(label)
        if self._has_colour:
            rule = self._painted(Text(f"── {caption} ──" if caption else "──", "dim"))
            return f"{rule}\n{text}"
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        legend = f"{caption}\n" * (label == "interaction")
        return f"{legend}{fence}{shown(label)}\n{text}\n{fence}"

    def _items(self, node: Node, indent: int) -> Iterator[str]:
        start = node.attributes.get("start", "")
        first = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
        items = (c for c in node.children if isinstance(c, Node) or c.strip())
        for number, item in enumerate(items, first):
            mark = f"{number}. " if node.tag == "ol" else "- "
            text = self.blocks(
                item if isinstance(item, Node) and item.tag == "li" else Node("li", [item]),
                indent + len(mark),
                "\n",
            )
            yield mark + textwrap.indent(text, " " * len(mark)).removeprefix(" " * len(mark))

    def _table(self, node: Node) -> str:
        rows = [row.elements for row in node.find("tr")]
        cells = [[self._cell(cell) for cell in row] for row in rows]
        if not any(cells) or any(node.find("table")):
            return self.blocks(node, 0)
        width = max(map(len, cells))
        cells = [row + [""] * (width - len(row)) for row in cells]
        has_head = len(rows) > 1 and all(cell.tag == "th" for cell in rows[0])
        table = tabulate(cells[has_head:], cells[0] if has_head else (), disable_numparse=True)
        return "\n".join([*(self._cell(caption) for caption in node.find("caption")), table])

    def _cell(self, cell: Node) -> str:
        text = self._inline(cell)
        text.plain = text.plain.replace("\n", " ").replace(_GLUE, " ")
        return "\n".join(map(self._painted, text.split(_BREAK))).strip()

    def _inline(self, node: Node | str) -> Text:
        if isinstance(node, str):
            text = without_chinese_breaks(node) if self._columns else node
            return Text(re.sub(r"\n\s*", "\n", shown(text)))
        match node.tag:
            case "math":
                text = shown(plain_formula(node))
                if text.encode(self._encoding, "ignore").decode(self._encoding) != text:
                    text = shown(f"${node.attributes['alttext']}$")  # a pipe on Windows
                return Text(text.replace(" ", _GLUE) if len(text) <= _MIN_COLUMNS else text)
            case "br":
                return Text(_BREAK)
            case "img":
                return Text(shown(self._picture(node)))
        inner = Text().join(map(self._inline, merged(node.children)))
        if node.tag in ("sub", "sup") and not inner.plain.startswith("["):
            return Text((raised if node.tag == "sup" else lowered)(inner.plain.replace(_GLUE, " ")))
        if (target := node.attributes.get("href", "")) and target != node.text:
            return inner + shown(f" ({target})")
        style, mark = _STYLES.get(node.tag, ("", ""))
        inner.stylize(style)
        return inner if self._has_colour else Text.assemble(mark, inner, mark)

    def _picture(self, node: Node) -> str:
        source, alt = node.attributes["src"], node.attributes.get("alt")
        found = self._statement.pictures.get(source)
        where = found.path or "see it with --html" if found else shorten(source, 200)
        return f"[picture: {alt}, {where}]" if alt else f"[picture: {where}]"

    def _paragraph(self, text: Text, indent: int) -> str:
        lines: list[Text] = []
        for part in text.split(_BREAK):
            line = part[len(part.plain) - len(part.plain.lstrip(" \n")) :]
            line.rstrip()
            if self._columns:
                line.plain = line.plain.replace("\n", " ")
                lines += line.wrap(self._console, max(self._columns - indent, _MIN_COLUMNS))
            else:
                lines.append(line)
        for line in lines:
            line.rstrip()
        return "\n".join(map(self._painted, lines)).strip("\n")

    def _painted(self, text: Text) -> str:
        if not self._has_colour:
            return text.plain
        with self._console.capture() as capture:
            self._console.print(text, end="", soft_wrap=True)
        return capture.get()
