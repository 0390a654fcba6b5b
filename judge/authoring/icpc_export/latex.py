"""A statement's tree as the LaTeX that Kattis takes."""

import re
from collections.abc import Iterator, Mapping

from judge.authoring.statement.formula_tex import standard_tex
from judge.authoring.statement.tree import BLOCKS, Node

_SPECIALS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"}
    | {"−": "$-$"}
    | {"[": "{[}", "]": "{]}"}  # or one after \item or \\ would be taken for its option
    | dict.fromkeys(map(chr, (*range(9), *range(11, 32), 127)), " ")
)
# The usual fonts have none of these, and LaTeX leaves out in silence what its font lacks.
_SYMBOLS = """≤le ≥ge ≠ne ≈approx ×times ⋅cdot ∞infty →to ←leftarrow ↔leftrightarrow ∈in ∑sum
    √surd ⊕oplus ≡equiv ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil πpi αalpha βbeta εvarepsilon θtheta"""
_BEYOND_LATIN = "[^\x00-\u017f\u2010-\u2026€]"
_COMMANDS = {
    **dict.fromkeys(("b", "strong", "dt", "summary", "th"), "textbf"),
    **dict.fromkeys(("i", "em", "var", "caption", "figcaption"), "emph"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "texttt"),
    **dict.fromkeys(("s", "del"), "sout"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("h1", "h2"), "section*"),
    **dict.fromkeys(("h3", "h4", "h5", "h6"), "subsection*"),
    "sup": "textsuperscript",
    "sub": "textsubscript",
}
_ENVIRONMENTS = {"blockquote": "quote", "center": "center", "figure": "center"}
_LISTS = {"ul": "itemize", "ol": "enumerate"}
_MAX_NESTED_LISTS = 4
_DISPLAYS = tuple(
    rf"\begin{{{name}" for name in ("align}", "align*", "equation", "gather}", "gather*")
)
# Commands that the page can show, and that Kattis' LaTeX has no package for.
_ALIASES = {
    "lt": "<",
    "gt": ">",
    "coloneqq": ":=",
    "bold": r"\mathbf",
    "lang": r"\langle",
    "rang": r"\rangle",
    **{letter: rf"\mathbb{{{letter}}}" for letter in "NRZ"},
    "mathscr": r"\mathcal",
}


def escaped(text: str) -> str:
    text = re.sub(r"-(?=-)", "-{}", text.translate(_SPECIALS))
    return text.translate({ord(word[0]): f"$\\{word[1:]}$" for word in _SYMBOLS.split()})


def doubts_about(tex: str) -> Iterator[str]:
    """What the page shows and Kattis' PDF may not."""
    if foreign := re.findall(_BEYOND_LATIN, tex):
        some = "".join(list(dict.fromkeys(foreign))[:5])
        yield f"LaTeX leaves out what its font lacks, so look for {some} in Kattis' PDF"
    if found := re.search(r"\\[bx]?cancel(?![a-zA-Z])", tex):
        yield f"Kattis' LaTeX has no package for {found[0]}, so it will not make the PDF"


class LatexWriter:
    def __init__(self, pictures: Mapping[str, str]) -> None:
        """`pictures` has the file for each `src` that can be shown."""
        self._pictures = pictures

    def write(self, node: Node | str, lists: int = 0, is_boxed: bool = False) -> str:
        """What `is_boxed`, in a cell or a command's argument, can have no paragraphs."""
        if isinstance(node, str):
            return escaped(re.sub(r"\s*\n\s*", "\n", node))
        match node.tag:
            case "formula":
                return _formula(node.text, node.attributes["display"] == "block" and not is_boxed)
            case "img":
                return self._picture(node, is_boxed)
            case "br":
                return " " if is_boxed else "\\mbox{}\\newline\n"
            case "pre":
                return _verbatim(node.text, is_boxed)
            case "table":
                return self._table(node, is_boxed)
        command = _COMMANDS.get(node.tag)
        inner = "".join(
            self.write(child, lists + (node.tag in _LISTS), is_boxed or bool(command))
            for child in node.children
        )
        if command:
            inner = f"\\{command}{{{inner.strip() if node.tag in BLOCKS else inner}}}"
        if (link := node.attributes.get("href", "")) and link[0] != "#" and link != node.text:
            inner += f" (\\texttt{{{escaped(link)}}})"
        if is_boxed or node.tag not in BLOCKS:
            return inner + " " * (node.tag in BLOCKS)
        if node.tag == "li" and 0 < lists <= _MAX_NESTED_LISTS:
            return f"\\item {inner.strip()}\n"
        is_list = lists < _MAX_NESTED_LISTS and inner.lstrip().startswith("\\item")
        if name := _LISTS.get(node.tag) if is_list else _ENVIRONMENTS.get(node.tag):
            start = node.attributes.get("start", "")
            if name == "enumerate" and not lists and re.fullmatch("[0-9]{1,9}", start):
                inner = f"\\setcounter{{enumi}}{{{int(start) - 1}}}\n{inner}"
            inner = f"\\begin{{{name}}}\n{inner.strip()}\n\\end{{{name}}}"
        return f"\n\n{inner.strip()}\n\n"

    def _picture(self, node: Node, is_boxed: bool) -> str:
        if not (name := self._pictures.get(node.attributes.get("src", ""))):
            return f"\\emph{{{escaped(node.attributes.get('alt', ''))}}}"
        width = node.attributes.get("width", "")
        share = 0.2 if is_boxed else 0.5
        if found := re.fullmatch("([0-9]{1,5})(%|px|)", width):
            share = min(int(found[1]) / (100 if found[2] == "%" else 700), 1)
        return f"\\includegraphics[width={share:.2f}\\textwidth]{{{name}}}"

    def _table(self, table: Node, is_boxed: bool) -> str:
        rows = [
            [cell for each in row.elements for cell in self._cells(each)]
            for row in table.find("tr")
        ]
        columns = max(map(len, rows), default=0) or 1
        body = "".join(
            " & ".join(row + [""] * (columns - len(row))) + " \\\\ \\hline\n" for row in rows
        )
        tabular = f"\\begin{{tabular}}{{|{'l|' * columns}}}\n\\hline\n{body}\\end{{tabular}}"
        captions = "".join(self.write(node) for node in table.elements if node.tag == "caption")
        if is_boxed:
            return tabular
        return f"{captions}\n\n\\begin{{center}}\n{tabular}\n\\end{{center}}\n\n"

    def _cells(self, cell: Node) -> list[str]:
        span = cell.attributes.get("colspan", "")
        more = int(span) - 1 if re.fullmatch("[0-9]{1,2}", span) else 0
        return [self.write(cell, is_boxed=True).strip(), *[""] * more]


def _formula(tex: str, is_display: bool) -> str:
    tex = " ".join(standard_tex(tex).replace("−", "-").split())
    tex = re.sub(r"\\([A-Za-z]+|.)", lambda found: _ALIASES.get(found[1], found[0]), tex)
    tex = tex.translate({ord(word[0]): f"\\{word[1:]} " for word in _SYMBOLS.split()})
    if tex.startswith(_DISPLAYS):
        return f"\n{tex}\n"
    return f"\n\\[ {tex} \\]\n" if is_display else f"${tex or ' '}$"


def _verbatim(text: str, is_boxed: bool) -> str:
    if is_boxed or "\\end{verbatim}" in text:
        lines = (f"\\texttt{{{escaped(line).replace(' ', '~')}}}" for line in text.splitlines())
        return (" " if is_boxed else "\\newline\n").join(lines) + "\n\n" * (not is_boxed)
    return f"\n\n\\begin{{verbatim}}\n{text.rstrip().expandtabs(4)}\n\\end{{verbatim}}\n\n"
