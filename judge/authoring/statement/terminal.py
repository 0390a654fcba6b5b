"""Write a statement as text: wrapped and styled for a terminal, or like Markdown for a pipe.

rich only wraps and colours the lines. Its own Markdown and tables are not used: they would wrap and
pad the samples, which people copy, and would cut long numbers short.
"""

import io
import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from rich.console import Console
from rich.text import Text
from tabulate import tabulate

from judge.authoring.statement.document import ProblemStatement
from judge.authoring.statement.plain_formula import lowered, plain_formula, raised
from judge.authoring.statement.tree import (
    BLOCKS,
    HEADINGS,
    Element,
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
_BREAK = "\u2028"  # A forced line break. `shown` escapes this character in the text.
_GLUE = "\ufdd1"  # a space at which no line is wrapped


def statement_text(
    statement: ProblemStatement, columns: int | None, *, has_colour: bool, encoding: str = "utf-8"
) -> str:
    """Return the statement as text. `columns` is None for a pipe, which gets no wrapping."""
    writer = _TextWriter(statement, columns, has_colour, encoding)
    return writer.blocks(statement.root, 0).replace(_GLUE, " ")


def _is_block(child: Element | str) -> bool:
    return isinstance(child, Element) and (
        child.tag in BLOCKS or child.attributes.get("display") == "block"
    )


class _TextWriter:
    def __init__(
        self, statement: ProblemStatement, columns: int | None, has_colour: bool, encoding: str
    ) -> None:
        self._encoding = encoding
        self._statement, self._wording = statement, wording_in(statement.language)
        self._columns = min(columns, _MAX_COLUMNS) if columns else None
        self._has_colour = has_colour
        self._console = Console(
            file=io.StringIO(), force_terminal=True, color_system="standard", legacy_windows=False
        )

    def blocks(self, node: Element, indent: int, gap: str = "\n\n") -> str:
        pieces: list[str] = []
        for is_block, run in groupby(node.children, _is_block):
            if is_block:
                pieces += (
                    self._block(child, indent) for child in run if isinstance(child, Element)
                )
            else:
                pieces.append(self._paragraph(self._inline(Element("span", list(run))), indent))
        return gap.join(filter(None, pieces))

    def _block(self, node: Element, indent: int) -> str:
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

    def _code(self, node: Element) -> str:
        """Write a sample or code. It is never wrapped or padded, so that it can be copied."""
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
        legend = f"{caption}\n" if label == "interaction" else ""
        return f"{legend}{fence}{shown(label)}\n{text}\n{fence}"

    def _items(self, node: Element, indent: int) -> Iterator[str]:
        start = node.attributes.get("start", "")
        first = int(start) if re.fullmatch("[0-9]{1,9}", start) else 1
        items = (c for c in node.children if isinstance(c, Element) or c.strip())
        for number, item in enumerate(items, first):
            mark = f"{number}. " if node.tag == "ol" else "- "
            content = item.children if isinstance(item, Element) and item.tag == "li" else [item]
            text = self.blocks(Element("li", content), indent + len(mark), "\n")
            yield mark + textwrap.indent(text, " " * len(mark)).removeprefix(" " * len(mark))

    def _table(self, node: Element) -> str:
        rows = [row.elements for row in node.find("tr")]
        cells = [[self._cell(cell) for cell in row] for row in rows]
        if not any(cells) or any(node.find("table")):
            return self.blocks(node, 0)
        width = max(map(len, cells))
        cells = [row + [""] * (width - len(row)) for row in cells]
        has_head = len(rows) > 1 and all(cell.tag == "th" for cell in rows[0])
        head = cells.pop(0) if has_head else []
        table = tabulate(cells, head, disable_numparse=True)
        return "\n".join([*(self._cell(caption) for caption in node.find("caption")), table])

    def _cell(self, cell: Element) -> str:
        text = self._inline(cell)
        text.plain = text.plain.replace("\n", " ").replace(_GLUE, " ")
        return "\n".join(map(self._painted, text.split(_BREAK))).strip()

    def _inline(self, node: Element | str) -> Text:
        if isinstance(node, str):
            text = without_chinese_breaks(node) if self._columns else node
            return Text(re.sub(r"\n\s*", "\n", shown(text)))
        match node.tag:
            case "math":
                return Text(self._formula(node))
            case "br":
                return Text(_BREAK)
            case "img":
                return Text(shown(self._picture(node)))
        inner = Text().join(map(self._inline, merged(node.children)))
        if node.tag in ("sub", "sup") and not inner.plain.startswith("["):
            as_script = raised if node.tag == "sup" else lowered
            return Text(as_script(inner.plain.replace(_GLUE, " ")))
        if (target := node.attributes.get("href", "")) and target != node.text:
            return inner + shown(f" ({target})")
        style, mark = _STYLES.get(node.tag, ("", ""))
        inner.stylize(style)
        return inner if self._has_colour else Text.assemble(mark, inner, mark)

    def _formula(self, math: Element) -> str:
        """Write a formula in Unicode, or in TeX if the output's encoding lacks one of its signs."""
        text = shown(plain_formula(math))
        if text.encode(self._encoding, "ignore").decode(self._encoding) != text:
            text = shown(f"${math.attributes['alttext']}$")  # as in a pipe on Windows
        return text.replace(" ", _GLUE) if len(text) <= _MIN_COLUMNS else text

    def _picture(self, node: Element) -> str:
        source, alt = node.attributes["src"], node.attributes.get("alt")
        if found := self._statement.pictures.get(source):
            where = str(found.path or "see it with --html")
        else:
            where = shorten(source, 200)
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
        """Return the text with the terminal's codes for its styles, if colour is on."""
        if not self._has_colour:
            return text.plain
        with self._console.capture() as capture:
            self._console.print(text, end="", soft_wrap=True)
        return capture.get()
