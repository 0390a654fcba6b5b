"""The LaTeX that ICPC packages' statements commonly use, to a tree. It is no TeX engine."""

import re
from bisect import bisect_right
from typing import Any

from judge.authoring.statement.latex_syntax import (
    COLOURS,
    LAYOUT,
    STYLES,
    SWITCHES,
    WRAPPERS,
    Parser,
    TexError,
    formula_of,
    without_comments,
)
from judge.authoring.statement.tree import BLOCKS, Node, TreeBuilder, formula

_MACRO_TAGS = {
    **STYLES,
    "problemname": "h1",
    "section": "h2",
    "subsection": "h3",
    "subsubsection": "h4",
    "paragraph": "strong",
    "caption": "figcaption",
    "footnote": "small",
}
_ENVIRONMENT_TAGS = {
    "itemize": "ul",
    "description": "ul",
    "enumerate": "ol",
    "center": "center",
    "figure": "figure",
    "quote": "blockquote",
    "tabular": "table",
    **dict.fromkeys(("table", "flushleft", "flushright", "minipage"), "div"),
    **dict.fromkeys(("wrapfigure", "subfigure"), "figure"),
    "centering": "center",
}
_DISPLAYS = ("equation", "equation*", "align", "align*", "gather", "gather*", "eqnarray*")
_ARGUMENTS = {"problemname": "{", "illustration": "{{{", "paragraph": "*{"}


def read_latex(source: str, tree: TreeBuilder) -> None:
    parser = Parser(_ARGUMENTS, {"wrapfigure": "[{{", "minipage": "[{", "subfigure": "[{"})
    try:
        with parser.parsed(source) as nodes:
            _Reader(source, tree, parser).read(nodes, is_top=True)
        for table in tree.root.find("table"):  # the last \\ of one starts no row
            table.children = [
                row for row in table.elements if row.text.strip() or any(row.find("img"))
            ]
    except TexError:
        tree.complain("judge cannot follow this LaTeX, so it shows the source", is_fault=False)
        tree.root.children = [Node("pre", [without_comments(source)], {"label": "tex"})]


class _Reader:
    def __init__(self, source: str, tree: TreeBuilder, parser: Parser) -> None:
        self._tree, self._parser = tree, parser
        self._line_ends = [found.end() for found in re.finditer("\n", source)]
        self._is_top, self._in_paragraph, self._in_table = True, False, False

    def read(self, nodes: list[Any], *, is_top: bool = False) -> None:
        outer, self._is_top = self._is_top, is_top
        switched = []
        for node in filter(None, nodes):
            self._tree.line = bisect_right(self._line_ends, node.pos) + 1
            match type(node).__name__:
                case "LatexCharsNode":
                    self._chars(node.chars)
                case "LatexGroupNode":
                    self._inline("")
                    self.read(node.nodelist)
                case "LatexMathNode":
                    self._formula(formula_of(node), is_display=node.displaytype == "display")
                case "LatexMacroNode" if node.macroname in SWITCHES:
                    self._inline("")
                    switched.append(SWITCHES[node.macroname])
                    self._tree.start(switched[-1])
                case "LatexMacroNode":
                    self._macro(node)
                case "LatexEnvironmentNode":
                    self._environment(node)
                case "LatexSpecialsNode" if self._in_table and node.specials_chars == "&":
                    self._tree.start("td")
                case "LatexSpecialsNode":
                    self._inline(self._parser.text_of(node))
                case "LatexCommentNode" if node.comment_post_space.count("\n") > 1:
                    self._end_paragraph()
        for tag in reversed(switched):
            self._tree.end(tag)
        self._is_top = outer

    def _chars(self, text: str) -> None:
        for index, part in enumerate(re.split(r"\n\s*\n", text)):
            if index:
                self._end_paragraph()
            if part.strip() or self._in_paragraph or not self._is_top:
                self._inline(part)

    def _inline(self, child: Node | str) -> None:
        if self._is_top and not self._in_paragraph:
            self._tree.start("p")
            self._in_paragraph = True
        self._tree.add(child)

    def _end_paragraph(self) -> None:
        self._tree.end("p")
        self._in_paragraph = False

    def _formula(self, tex: str, *, is_display: bool) -> None:
        self._inline(formula(without_comments(tex), is_display=is_display))

    def _macro(self, node: Any) -> None:
        name, tree = node.macroname, self._tree
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        if tag := _MACRO_TAGS.get(name):
            if tag in BLOCKS:
                self._end_paragraph()
            else:
                self._inline("")
            tree.start(tag)
            tree.add(" (" * (name == "footnote"))
            self.read(arguments[-1:])
            tree.add(")" * (name == "footnote"))
            tree.end(tag)
        elif name in ("includegraphics", "illustration"):
            is_captioned = name == "illustration"
            source = arguments[1 if is_captioned else -1].latex_verbatim()[1:-1].strip()
            alt = self._parser.text_of(*arguments[2:3]) if is_captioned else ""
            self._inline(Node("img", [], {"src": source, "alt": alt}))
        elif name in ("nextsample", "remainingsamples"):
            self._end_paragraph()
            tree.add(Node("p", [f"{{{{{name}}}}}"]))
        elif name == "item":
            tree.start("li")
            self.read(arguments)
        elif name == "\\" and self._in_table:
            tree.start("tr")
            tree.start("td")
        elif name == "par":
            self._end_paragraph()
        elif name in ("\\", "newline", "linebreak"):
            self._inline(Node("br"))
        elif name == "verb":
            self._inline(Node("code", [node.nodeargd.verbatim_text]))
        elif name == "href":
            self._inline("")
            tree.start("a", {"href": arguments[0].chars})
            self.read(arguments[1:])
            tree.end("a")
        elif name in WRAPPERS or name in COLOURS:
            self._wrapped(name, arguments)
        elif name in LAYOUT:
            return
        elif (sign := self._parser.sign_of(node)) is not None:
            self._inline(sign)
        else:
            tree.complain(f"\\{name} is not known, so it is shown as it is", is_fault=False)
            self._inline(node.latex_verbatim())

    def _wrapped(self, name: str, arguments: list[Any]) -> None:
        if name in COLOURS:
            self._tree.complain(f"the colour of \\{name} is not shown", is_fault=False)
        if name in WRAPPERS:
            self.read(arguments[-1:])
        if name == "multicolumn" and self._in_table:
            for _ in range(min(int(self._parser.text_of(arguments[0])), 20) - 1):
                self._tree.start("td")

    def _environment(self, node: Any) -> None:
        name, tree = node.environmentname, self._tree
        self._end_paragraph()
        if name in _DISPLAYS:
            self._formula(node.latex_verbatim(), is_display=True)
        elif name == "verbatim":
            tree.add(Node("pre", [node.nodeargd.verbatim_text.removeprefix("\n")], {"label": ""}))
        elif name in ("Input", "Output", "Interaction"):
            tree.add(Node("h2", [name]))
            self.read(node.nodelist, is_top=True)
        elif name != "comment":
            if name not in _ENVIRONMENT_TAGS:
                said = f"the environment {name} is not known, so only its text is shown"
                tree.complain(said, is_fault=False)
            tag = _ENVIRONMENT_TAGS.get(name, "div")
            outer, self._in_table = self._in_table, tag == "table"
            for opened in (tag, "tr", "td") if self._in_table else (tag,):
                tree.start(opened)
            self.read(node.nodelist, is_top=tag not in ("table", "ul", "ol"))
            tree.end(tag)
            self._in_table = outer
        self._end_paragraph()
