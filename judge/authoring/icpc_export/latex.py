"""Write a statement's tree as the LaTeX that Kattis takes."""

import re
from collections.abc import Iterator, Mapping

from judge.authoring.statement.formula_tex import standard_tex
from judge.authoring.statement.tree import BLOCKS, Element

_SPECIALS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"}
    | {"−": "$-$"}
    | {"[": "{[}", "]": "{]}"}  # After \item or \\, a bare [ would start an option.
    | dict.fromkeys(map(chr, (*range(9), *range(11, 32), 127)), " ")
)
# Each word is a sign and its command. The usual fonts lack these signs, and LaTeX would drop them.
_SYMBOLS = """≤le ≥ge ≠ne ≈approx ×times ⋅cdot ∞infty →to ←leftarrow ↔leftrightarrow ∈in ∑sum
    √surd ⊕oplus ≡equiv ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil πpi αalpha βbeta εvarepsilon θtheta"""
_SYMBOL_COMMANDS = {ord(word[0]): f"\\{word[1:]}" for word in _SYMBOLS.split()}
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
# Replacements for commands that judge's HTML page can show, but Kattis' LaTeX cannot.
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
    return text.translate({sign: f"${command}$" for sign, command in _SYMBOL_COMMANDS.items()})


def pdf_warnings(tex: str) -> Iterator[str]:
    """Yield a warning for each thing that the HTML page shows, but Kattis' PDF may lack."""
    if foreign := re.findall(_BEYOND_LATIN, tex):
        some = "".join(list(dict.fromkeys(foreign))[:5])
        yield f"LaTeX leaves out what its font lacks, so look for {some} in Kattis' PDF"
    if found := re.search(r"\\[bx]?cancel(?![a-zA-Z])", tex):
        yield f"Kattis' LaTeX has no package for {found[0]}, so it will not make the PDF"


class LatexWriter:
    def __init__(self, pictures: Mapping[str, str]) -> None:
        """`pictures` maps the `src` of each picture that LaTeX can show to its new file name."""
        self._pictures = pictures

    def write(self, node: Element | str, lists: int = 0, is_boxed: bool = False) -> str:
        """Return the LaTeX of a node. `lists` is the number of lists that contain the node.

        `is_boxed` is True within a cell or a command's argument, where no paragraph may start.
        """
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
        inner = self._content(node, lists, is_boxed)
        if node.tag not in BLOCKS:
            return inner
        return f"{inner} " if is_boxed else _block(node, inner, lists)

    def _content(self, node: Element, lists: int, is_boxed: bool) -> str:
        """Return the LaTeX of the node's children, in its style and with its link's address."""
        command = _COMMANDS.get(node.tag)
        if node.tag in _LISTS:
            lists += 1
        is_boxed = is_boxed or bool(command)
        inner = "".join(self.write(child, lists, is_boxed) for child in node.children)
        if command:
            inner = f"\\{command}{{{inner.strip() if node.tag in BLOCKS else inner}}}"
        link = node.attributes.get("href", "")
        if link and link[0] != "#" and link != node.text:
            inner += f" (\\texttt{{{escaped(link)}}})"
        return inner

    def _picture(self, node: Element, is_boxed: bool) -> str:
        if not (name := self._pictures.get(node.attributes.get("src", ""))):
            return f"\\emph{{{escaped(node.attributes.get('alt', ''))}}}"
        width = node.attributes.get("width", "")
        share = 0.2 if is_boxed else 0.5
        if found := re.fullmatch("([0-9]{1,5})(%|px|)", width):
            full_width = 100 if found[2] == "%" else 700
            share = min(int(found[1]) / full_width, 1)
        return f"\\includegraphics[width={share:.2f}\\textwidth]{{{name}}}"

    def _table(self, table: Element, is_boxed: bool) -> str:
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

    def _cells(self, cell: Element) -> list[str]:
        """Return the cell's LaTeX, and an empty cell for each further column that it spans."""
        span = cell.attributes.get("colspan", "")
        more = int(span) - 1 if re.fullmatch("[0-9]{1,2}", span) else 0
        return [self.write(cell, is_boxed=True).strip(), *[""] * more]


def _block(node: Element, inner: str, lists: int) -> str:
    """Wrap the LaTeX of a block as a list item, an environment or a paragraph."""
    if node.tag == "li" and 0 < lists <= _MAX_NESTED_LISTS:
        return f"\\item {inner.strip()}\n"
    is_list = lists < _MAX_NESTED_LISTS and inner.lstrip().startswith("\\item")
    environment = _LISTS.get(node.tag) if is_list else _ENVIRONMENTS.get(node.tag)
    if environment:
        start = node.attributes.get("start", "")
        if environment == "enumerate" and not lists and re.fullmatch("[0-9]{1,9}", start):
            inner = f"\\setcounter{{enumi}}{{{int(start) - 1}}}\n{inner}"
        inner = f"\\begin{{{environment}}}\n{inner.strip()}\n\\end{{{environment}}}"
    return f"\n\n{inner.strip()}\n\n"


def _formula(tex: str, is_display: bool) -> str:
    tex = " ".join(standard_tex(tex).replace("−", "-").split())
    tex = re.sub(r"\\([A-Za-z]+|.)", lambda found: _ALIASES.get(found[1], found[0]), tex)
    tex = tex.translate({sign: f"{command} " for sign, command in _SYMBOL_COMMANDS.items()})
    if tex.startswith(_DISPLAYS):
        return f"\n{tex}\n"
    return f"\n\\[ {tex} \\]\n" if is_display else f"${tex or ' '}$"


def _verbatim(text: str, is_boxed: bool) -> str:
    if is_boxed or "\\end{verbatim}" in text:
        lines = (f"\\texttt{{{escaped(line).replace(' ', '~')}}}" for line in text.splitlines())
        return " ".join(lines) if is_boxed else "\\newline\n".join(lines) + "\n\n"
    return f"\n\n\\begin{{verbatim}}\n{text.rstrip().expandtabs(4)}\n\\end{{verbatim}}\n\n"
