"""The LaTeX of Polygon's statements, to Markdown. Mathematics stays as it is."""

import re
import textwrap
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from pylatexenc import latexwalker  # type: ignore[import-untyped]

from judge.authoring.statement.latex_syntax import (
    COLOURS,
    LAYOUT,
    SLIPS,
    STYLES,
    SWITCHES,
    WRAPPERS,
    Parser,
    formula_of,
    without_comments,
)
from judge.text import visible

_STYLES = {**STYLES, **SWITCHES, "t": "code"}
_ARGUMENTS = {
    **dict.fromkeys(("t", "Section"), "{"),
    **dict.fromkeys(("epigraph", "exmp", "exmpfile", "def"), "{{"),
}
_ENVIRONMENT_ARGUMENTS = {"problem": "{{{{{", "wrapfigure": "[{{", "minipage": "[{"}
_LAYOUT = LAYOUT | {"Example", "Examples", "exmp", "exmpfile"}
_PLAIN_ENVIRONMENTS = "problem center flushleft flushright figure table wrapfigure minipage example"
_DISPLAYS = {"equation": "", "displaymath": "", "align": "aligned", "gather": "gathered"}
_SYNONYMS = {"Notes": "Note", "Explanation": "Note", "Explanations": "Note"}
_SPACES = "\n\t\xa0\u3000\u2009\u200c\u200d\u202f"
_SIGNS = {"~": "\xa0", "--": "–", "---": "—", "``": "“", "''": "”", "&": "&"}
# Two noncharacters. One stands before a line that keeps its spaces. The other stands before a sign
# of prose that would pass for a heading, a quote or a list if it came to start a line.
_LITERAL, _PROSE = "\ufdd0", "\ufdd1"
_BLOCK_SIGN = r"(?m)(^[ \t]*+\d{0,9})(?=(?<=\d)[.)]\s|(?<!\d)[#>+=-])"


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_$<|]|~(?=~)|\](?=[(\[:])|&(?=#?\w+;)", r"\\\g<0>", text)


def fenced(text: str) -> str:
    fence = _longer_than_any_backticks(text, 3)
    return "\n".join((fence, visible(text.strip("\n"), keep=_SPACES), fence))


def _longer_than_any_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


class Converter:
    def __init__(self, headings: Mapping[str, str], place: Callable[[str], str | None]) -> None:
        """`headings` are by their commands. `place` gives a picture's address, if it has one."""
        self._headings, self._place = headings, place
        self.unknown: list[str] = []
        self.lost_pictures: list[str] = []
        self._parser = Parser(_ARGUMENTS, _ENVIRONMENT_ARGUMENTS)

    def convert(self, tex: str) -> str:
        """Raises TexError."""
        tex = re.sub(f"[{_LITERAL}{_PROSE}]", "", tex).replace("$$$", "$")
        with self._parser.parsed(tex) as nodes:
            text = self._all(nodes)
        return visible(_tidy(text).replace(_LITERAL, ""), keep=_SPACES)

    def _all(self, nodes: Sequence[Any]) -> str:
        pieces, rest = [], deque(filter(None, nodes))
        while rest:
            node = rest.popleft()
            if not _is_macro(node, *SWITCHES):
                piece = self._one(node)
            elif rest and isinstance(rest[0], latexwalker.LatexGroupNode):  # Polygon's `\bf{...}`
                piece = self._styled(SWITCHES[node.macroname], [rest.popleft()])
            else:
                piece = self._styled(SWITCHES[node.macroname], list(rest))
                rest.clear()
            pieces.append(piece)
        return _joined(pieces)

    def _one(self, node: Any) -> str:
        match type(node).__name__:
            case "LatexCharsNode":
                text = escaped(node.chars.replace("<<", "«").replace(">>", "»"))
                return re.sub(_BLOCK_SIGN, rf"\1{_PROSE}", text)
            case "LatexGroupNode":
                return self._all(node.nodelist)
            case "LatexMathNode":
                return _formula(formula_of(node), is_display=node.displaytype == "display")
            case "LatexSpecialsNode":
                return _SIGNS.get(node.specials_chars) or escaped(node.specials_chars)
            case "LatexMacroNode":
                try:
                    return self._macro(node)
                except SLIPS:
                    self.unknown.append(f"\\{node.macroname}")
                    return ""
            case "LatexEnvironmentNode":
                return self._environment(node)
        return "\n" if node.comment_post_space.count("\n") > 1 else ""

    def _macro(self, node: Any) -> str:
        name, arguments = node.macroname, _arguments(node)
        if heading := self._headings.get(_SYNONYMS.get(name, name)):
            return "" if name == "Examples" else f"\n\n## {heading}\n\n"
        if name in _STYLES:
            return self._styled(_STYLES[name], arguments)
        if name in _LAYOUT:
            return ""
        if name in COLOURS:
            self.unknown.append(f"\\{name}")
        if name in WRAPPERS:
            return self._all(arguments[-1:])
        match name:
            case "\\" | "newline" | "linebreak" | "par":
                return "\n\n"
            case "verb":
                return _code(node.nodeargd.verbatim_text)
            case "section" | "subsection" | "subsubsection" | "Section":
                return f"\n\n### {_line(self._all(arguments[-1:]))}\n\n"
            case "caption":
                return f"\n\n{self._styled('em', arguments[-1:])}\n\n"
            case "footnote":
                return f" ({_line(self._all(arguments[-1:]))})"
            case "epigraph":
                return _quoted("\n\n".join(self._all([one]) for one in arguments))
            case "href":
                address = re.sub(r"[\s<>\\]", "", arguments[0].chars)
                label = _line(self._all(arguments[1:]))
                return f"[{label}](<{address}>)" if re.match("https?://", address) else label
            case "includegraphics":
                if placed := self._place(picture := _source(arguments[-1]).strip()):
                    return f"![]({placed})"
                self.lost_pictures.append(picture)
                return ""
            case "def" | "newcommand" | "renewcommand" | "input" | "ref" | "color":
                self.unknown.append(f"\\{name}")
                return ""
        if (sign := self._parser.sign_of(node)) is not None:
            return escaped(sign)
        self.unknown.append(f"\\{name}")
        return self._all(arguments) if name.isalpha() else escaped(name)

    def _styled(self, style: str, nodes: Sequence[Any]) -> str:
        if style != "code":
            return "\n\n".join(_marked(style, text) for text in self._all(nodes).split("\n\n"))
        pieces = []
        for is_typed, run in groupby(_flat(nodes), self._is_typed):
            if is_typed:
                paragraphs = re.split(r"\n\s*\n", "".join(map(self._typed, run)))
                pieces.append("\n\n".join(map(_code, paragraphs)))
            else:
                pieces += map(self._one, run)
        return _joined(pieces)

    def _is_typed(self, node: Any) -> bool:
        """Whether it can stand within backticks, as a formula or a list cannot."""
        if not isinstance(node, latexwalker.LatexMacroNode):
            return not isinstance(
                node, latexwalker.LatexMathNode | latexwalker.LatexEnvironmentNode
            )
        if node.macroname in _STYLES:
            return all(map(self._is_typed, _flat(_arguments(node))))
        return node.macroname != "\\" and self._parser.sign_of(node) is not None

    def _typed(self, node: Any) -> str:
        """A typewriter's font joins no dashes or quotes."""
        if signs := getattr(node, "specials_chars", None):
            return str(signs).replace("~", " ")
        if not isinstance(node, latexwalker.LatexMacroNode):
            return str(getattr(node, "chars", ""))
        if node.macroname in _STYLES:
            return "".join(map(self._typed, _flat(_arguments(node))))
        return self._parser.sign_of(node) or ""

    def _environment(self, node: Any) -> str:
        name = node.environmentname.rstrip("*")
        if name == "verbatim":
            lines = fenced(node.nodeargd.verbatim_text).split("\n")
            return "\n\n" + "\n".join(_LITERAL + line for line in lines) + "\n\n"
        if name in _DISPLAYS:
            tex, inner = "".join(part.latex_verbatim() for part in node.nodelist), _DISPLAYS[name]
            return _formula(f"\\begin{{{inner}}}{tex}\\end{{{inner}}}" if inner else tex, True)
        if name in ("itemize", "enumerate", "description", "shortitems", "shortnums"):
            return self._list(node.nodelist, is_numbered=name in ("enumerate", "shortnums"))
        if name == "tabular":
            return self._table(node.nodelist)
        if name in ("quote", "quotation"):
            return _quoted(self._all(node.nodelist))
        if name not in _PLAIN_ENVIRONMENTS.split():
            self.unknown.append(f"\\begin{{{name}}}")
        return "" if name == "tikzpicture" else f"\n\n{self._all(node.nodelist)}\n\n"

    def _list(self, nodes: Sequence[Any], *, is_numbered: bool) -> str:
        before, *items = _split(nodes, lambda node: _is_macro(node, "item"))
        lines = []
        for number, (item, *rest) in enumerate(items, 1):
            mark = f"{number}. " if is_numbered else "- "
            label = self._styled("strong", _arguments(item))
            text = textwrap.indent(_tidy(f"{label} {self._all(rest)}"), _LITERAL + " " * len(mark))
            lines.append(mark + text[len(mark) + 1 :])
        return "\n\n".join((self._all(before), "\n".join(lines), ""))

    def _table(self, nodes: Sequence[Any]) -> str:
        rows = []
        for row in _split(nodes, lambda node: _is_macro(node, "\\")):
            cells = []
            for cell in _split(row, lambda node: getattr(node, "specials_chars", "") == "&"):
                inner = [n for n in cell if getattr(n, "specials_chars", "") != "&"]
                cells.append(re.sub(r"(?<!\\)\|", r"\\|", _line(self._all(inner))))
                for wide in (node for node in inner if _is_macro(node, "multicolumn")):
                    cells += [""] * (min(int(_source(wide.nodeargd.argnlist[0])), 20) - 1)
            rows += [cells] * any(cells)
        if not rows:
            return ""
        # Markdown fills up a short row, but for the first.
        width = max(map(len, rows))
        rows[:1] = rows[0] + [""] * (width - len(rows[0])), ["---"] * width
        return "\n\n" + "\n".join(f"| {' | '.join(cells)} |" for cells in rows) + "\n\n"


def _joined(pieces: Iterable[str]) -> str:
    """An empty element parts two styles whose marks would run together, or a word from a star."""
    parts = [""]
    for piece in filter(None, pieces):
        last = parts[-1][-1:]
        opens_in_word = last.isascii() and last.isalnum() and re.match(r"\*[^*]", piece)
        if opens_in_word or (last == piece[0] and last in "*`"):
            parts.append("<span></span>")
        parts.append(piece)
    return "".join(parts)


def _is_macro(node: Any, *names: str) -> bool:
    return getattr(node, "macroname", None) in names


def _arguments(macro: Any) -> list[Any]:
    return [one for one in getattr(macro.nodeargd, "argnlist", None) or () if one]


def _source(argument: Any) -> str:
    return str(argument.latex_verbatim()).strip("{}")


def _flat(nodes: Sequence[Any]) -> Iterator[Any]:
    for node in filter(None, nodes):
        yield from _flat(node.nodelist) if isinstance(node, latexwalker.LatexGroupNode) else [node]


def _split(nodes: Sequence[Any], starts_part: Callable[[Any], bool]) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for node in filter(None, nodes):
        parts += [[]] * starts_part(node)
        parts[-1].append(node)
    return parts


def _formula(tex: str, is_display: bool) -> str:
    tex = _line(without_comments(tex))
    return tex and (f"\n\n$${tex}$$\n\n" if is_display else f"${tex}$")


def _line(text: str) -> str:
    return " ".join(filter(None, re.split(f"[ \t\n{_LITERAL}]", text)))


def _code(text: str) -> str:
    text, ticks = text.replace("\n", " "), _longer_than_any_backticks(text, 1)
    space = " " * ("`" in text)
    return text and f"{ticks}{space}{text}{space}{ticks}"


def _marked(style: str, text: str) -> str:
    """Markdown's stars do not hold between a letter and punctuation, where HTML does."""
    if not (core := text.strip()) or core.startswith(("- ", "1. ", "|", "#", "$$", _LITERAL)):
        return text
    stars = {"strong": "**", "em": "*"}.get(style) if (core[0] + core[-1]).isalnum() else None
    return text.replace(core, f"{stars}{core}{stars}" if stars else f"<{style}>{core}</{style}>", 1)


def _quoted(text: str) -> str:
    return "\n\n" + textwrap.indent(_tidy(text), "> ", lambda _: True) + "\n\n"


def _tidy(text: str) -> str:
    lines = (line if line.startswith(_LITERAL) else line.strip(" \t") for line in text.split("\n"))
    text = re.sub(rf"(?m)^(\d*){_PROSE}", r"\1\\", "\n".join(lines)).replace(_PROSE, "")
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")
