"""Convert a formula's TeX to MathML that browsers show, and check that no part of it is lost."""

import re
import unicodedata
from collections import Counter
from html.parser import HTMLParser

from math_core import LatexError, LatexToMathML

from judge.authoring.statement.formula_tex import FormulaError, standard_tex, tokens_of
from judge.authoring.statement.tree import MAX_DEPTH, Element

STROKE = "\u0338"
"""The combining character that negates a sign."""
LEAVES = ("mi", "mn", "mo", "mtext")
_CHILDREN = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
    "mspace": 0,
}
_ROWS = ("math", "mrow", "msqrt", "mpadded", "mphantom", "menclose", "mtable", "mtr", "mtd")
_TEXT_STYLES = ("b", "i", "em", "s", "code", "span")
_ATTRIBUTES = frozenset(
    {"accent", "accentunder", "depth", "display", "displaystyle", "form", "height", "largeop"}
    | {"linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits"}
    | {"notation", "rspace", "scriptlevel", "stretchy", "style", "symmetric", "voffset", "width"}
)
# Commands that the library math-core lacks. The dots are here too, because math-core would show
# them as three full stops.
_MACROS = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    **dict.fromkeys(("dots", "ldots", "dotsc", "dotso"), r"\mathinner{…}"),
    **dict.fromkeys(("dotsb", "dotsi", "dotsm"), r"\cdots"),
    **dict.fromkeys(("smash", "mathclap", "mathnormal"), "{#1}"),
    "centerdot": r"\cdot",
    "smallsetminus": r"\setminus",
    "TeX": r"\text{TeX}",
    "LaTeX": r"\text{LaTeX}",
}
_INVISIBLE_OPERATORS = ("\u2061", "\u2062", "\u2063")
_SELECTORS = str.maketrans("", "", "\ufe00\ufe01")
_AS_TEXT = str.maketrans("ˆ˜", "^~")
_AS_TYPED = str.maketrans("”’‘", "\"'`")
_LINES = {"mover": "overline", "munder": "underline"}
_LINE, _VECTOR = "\u0332", "\u20d7"
# Some signs have one character in text and another in mathematics. Compare them as equal.
_ALIKE = str.maketrans("−∗∣∕∶∥", "-*|/:‖")
_SIGNS = "+-*/=<>|,;:!?()"


class FormulaConverter:
    """Converts the formulas of one statement, whose equations it numbers in order."""

    def __init__(self) -> None:
        self._library = LatexToMathML(
            macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True
        )
        self._signs: dict[str, str] = {}

    def to_mathml(self, tex: str, display: str) -> Element:
        """Return the `math` element, or raise FormulaError if it is malformed or incomplete."""
        standard = standard_tex(tex)
        try:
            markup = self._library.convert_with_global_state(
                _without_refused_limits(standard), displaystyle=display == "block"
            )
        except LatexError as error:
            raise FormulaError(_reason(error)) from None
        math = _tree(markup)
        check_structure(math)
        self.check_nothing_is_lost(tex, math)
        _set_for_browsers(math)
        return math

    def check_nothing_is_lost(self, tex: str, math: Element) -> None:
        """Raise FormulaError unless the MathML has every letter, digit and sign of the TeX."""
        left = Counter(_comparable(math.text))
        for token in tokens_of(tex):
            left.subtract(wanted := _comparable(self._sign(token)))
            if any(left[char] < 0 for char in wanted):
                raise FormulaError(f"its {token} would be left out")

    def _sign(self, token: str) -> str:
        """Return the text that a token stands for, which is empty if it only arranges others."""
        if token == r"\not":
            return STROKE
        if len(token) == 1:
            return token if token.isalnum() or token in _SIGNS or not token.isascii() else ""
        if token.startswith(r"\\"):  # the end of a line, with the height of its gap
            return ""
        if token not in self._signs:
            try:
                markup = self._library.convert_with_local_state(token, displaystyle=False)
                self._signs[token] = _tree(markup).text
            except LatexError:
                self._signs[token] = ""
        return self._signs[token]


def check_structure(node: Element) -> None:
    """Raise FormulaError unless browsers know each element, and each has enough children."""
    for child in node.elements:
        if node.tag in LEAVES or node.tag in _TEXT_STYLES:
            is_known = child.tag in _TEXT_STYLES
        else:
            is_known = child.tag in (*LEAVES, *_CHILDREN, *_ROWS)
        if not is_known:
            raise FormulaError(f"it needs the element {child.tag}, which the page does not take")
        check_structure(child)
    if len(node.elements) != _CHILDREN.get(node.tag, len(node.elements)):
        raise FormulaError("it is incomplete")
    if node.tag in ("mi", "mn", "mo") and re.search(r"\\[a-zA-Z]", node.text):
        raise FormulaError(f"{node.text} is not known")


def _comparable(text: str) -> str:
    """Return the text without fonts and spaces, and with each negation as its own character."""
    plain = unicodedata.normalize("NFKD", text).translate(_ALIKE).translate(_SELECTORS)
    return "".join(char for char in plain if char.isprintable() and not char.isspace())


def _without_refused_limits(tex: str) -> str:
    r"""Remove a `\limits` after `\mathop{...}`, which math-core refuses. The meaning stays."""
    return re.sub(r"(?<=\})\s*\\(?:no)?limits(?![a-zA-Z])", "", tex)


def _reason(error: LatexError) -> str:
    """Return the library's message without its offset, which refers to the rewritten TeX."""
    sentence = re.sub(r"^\d+: ", "", str(error)).removesuffix(".")
    return sentence[:1].lower() + sentence[1:]


def _tree(markup: str) -> Element:
    reader = _MathmlReader()
    reader.feed(markup)
    return reader.open[0].elements[0]


class _MathmlReader(HTMLParser):
    """Reads MathML as a browser would, with HTML's entities."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if len(self.open) > MAX_DEPTH:
            raise FormulaError(f"it is nested more than {MAX_DEPTH} deep")
        node = Element(tag, [], {name: value or "" for name, value in attrs if name in _ATTRIBUTES})
        self.open[-1].children.append(node)
        self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def _set_for_browsers(node: Element) -> None:
    """Replace the signs that only some fonts have with ones that the style sheet draws."""
    for child in node.elements:
        _set_for_browsers(child)
    for index, text in enumerate(node.children):
        if isinstance(text, str):
            node.children[index] = _leaf_text(node.tag, text)
    if node.tag in LEAVES:
        _set_sign(node)
    elif node.tag in _LINES and node.elements[-1].text == _LINE:
        node.attributes = {"class": _LINES[node.tag]}
        node.tag, node.children = "mrow", node.children[:1]
    elif node.tag == "msup" and _is_primes(node.elements[-1]):  # Primes are raised already.
        node.elements[-1].attributes |= {"lspace": "0", "rspace": "0"}
        node.tag = "mrow"
    elif node.tag == "mtable" and len(node.elements) > 1 and not node.elements[-1].text:
        _draw_last_line(node)


def _set_sign(leaf: Element) -> None:
    if leaf.tag == "mo" and leaf.text in _INVISIBLE_OPERATORS:
        width = leaf.attributes.get("lspace", "0")
        leaf.tag, leaf.children, leaf.attributes = "mspace", [], {"width": width}
    elif leaf.tag != "mtext" and leaf.text.endswith(STROKE):
        leaf.children = [leaf.text.removesuffix(STROKE)]
        leaf.attributes["class"] = "negated"
    # Chromium draws this arrow beside its letter, not above it.
    elif leaf.tag == "mo" and leaf.text == _VECTOR:
        leaf.children, leaf.attributes["class"] = ["→"], "vector"


def _draw_last_line(table: Element) -> None:
    r"""Fill the empty last row with cells, because their top border draws the last `\hline`."""
    *rows, last = table.elements
    missing = max(len(row.elements) for row in rows) - len(last.elements)
    last.children += last.elements[-1:] * missing
    last.attributes["class"] = "empty"


def _leaf_text(tag: str, text: str) -> str:
    text = text.translate(_SELECTORS)
    if tag == "mtext" or tag in _TEXT_STYLES:
        text = text.translate(_AS_TEXT)
    if tag == "code":  # a typewriter's font has straight quotes
        return text.translate(_AS_TYPED)
    return text.replace(f"|{STROKE}", "∤")


def _is_primes(node: Element) -> bool:
    return node.tag == "mo" and node.text in ("′", "″", "‴")
