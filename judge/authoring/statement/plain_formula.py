"""Write a formula's MathML as one line of Unicode text for a terminal, such as 1 ≤ N ≤ 2·10⁵."""

import re
import unicodedata
from collections.abc import Iterator

from judge.authoring.statement.mathml import LEAVES, STROKE
from judge.authoring.statement.tree import Element

# These are the superscripts and subscripts that terminals' fonts tend to have.
_RAISED = dict(zip("0123456789+-=()nikmjxtT′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏᵐʲˣᵗᵀ′*", strict=True))
_LOWERED = dict(zip("0123456789+-=()ijkmnxt,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₘₙₓₜ,", strict=True))
_SIGNS = str.maketrans("−⋅∗∕⧵∖\xa0\u2009\u2006⩽⩾∣", "-·*/\\\\   ≤≥|")
_OPENERS, _CLOSERS = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
_TIGHT = _OPENERS | _CLOSERS | frozenset("|‖/∕·⋅.!′″‴…⋯∑∏∫¬∀∃√'?")
_ACCENTS = {
    **dict.fromkeys("ˆ\u0302", "\u0302"),
    **dict.fromkeys("˜~", "\u0303"),
    "→": "\u20d7",
    "¯": "\u0304",
    "˙": "\u0307",
    "¨": "\u0308",
    "ˇ": "\u030c",
}
_LINES = {"overline": "\u0305", "underline": "\u0332"}
_SCRIPTS = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_BRACES = ("⏞", "⏟")
_WIDE_SPACE = "\u2003"


def plain_formula(math: Element) -> str:
    text = re.sub(" +", " ", _text(math))
    text = re.sub(r"(?<=[(\[{]) | (?=[)\]},;])", "", text).replace(": =", " :=")
    return re.sub(f"[ {_WIDE_SPACE}]*{_WIDE_SPACE} ?", "  ", text).strip()


def raised(text: str) -> str:
    return "°" if text == "∘" else _script(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _script(text, _LOWERED, "_")


def _script(text: str, small: dict[str, str], sign: str) -> str:
    """Write the text in `small` characters if all of them exist, and else after `sign`."""
    tight = text.replace(" ", "")
    if all(char in small for char in tight):
        return "".join(map(small.__getitem__, tight))
    return sign + (tight if len(tight) == 1 else f"({text.strip()})")


def _text(node: Element) -> str:
    kind = node.attributes.get("class", "")
    if node.tag in LEAVES:
        text = "".join(map(_plain_letter, node.text.translate(_SIGNS)))
        return text + STROKE if kind == "negated" else text
    if node.tag in _SCRIPTS:
        return _scripted(node)
    match node.tag:
        case "mspace":
            return _space(node.attributes.get("width", ""))
        case "mphantom":
            return " "
        case "mfrac":
            return _fraction(node, "atop")
        case "msqrt":
            return "√" + _grouped(_row(node))
        case "mroot":
            base, degree = map(_text, node.elements)
            return f"{raised(degree)}√{_grouped(base)}"
        case "menclose" if "strike" in node.attributes.get("notation", ""):
            return f" cancel({_row(node)}) "
        case "mtable":
            return "; ".join(filter(None, map(_table_row, node.elements)))
        case "mrow" if kind in _LINES:
            return "".join(char + _LINES[kind] for char in _row(node))
        case "mrow" if _is_binomial(node):
            return f"({_fraction(node.elements[1], 'choose')})"
    return _row(node)


def _space(width: str) -> str:
    if re.match(r"[1-9][\d.]*em", width):
        return _WIDE_SPACE
    return " " if re.match(r"[\d.]*[1-9]", width) else ""


def _scripted(node: Element) -> str:
    """Return the text of an element with subscripts, superscripts, limits or an accent."""
    first, *scripts = node.elements
    base, marks = _text(first).rstrip(), [_text(script) for script in scripts]
    if "accent" in node.attributes and marks[0] in _ACCENTS:
        return "".join(char + _ACCENTS[marks[0]] for char in base)
    if marks[0] in _BRACES:
        return f"({base})"
    if first.tag in ("mover", "munder") and first.elements[-1].text in _BRACES:
        return f"{base} [{' '.join(marks)}] "  # This is a brace's label, not an exponent.
    if not "".join(marks).strip():
        return base
    if _is_open_ended(first) or first.tag == "msup":
        base = f"({base})"
    if node.tag in ("msup", "mover"):
        text = base + raised(marks[0])
    else:
        text = base + lowered(marks[0]) + "".join(map(raised, marks[1:]))
    is_big = base in ("∑", "∏", "∫", "⋃", "⋂", "⨁")
    return f"{text} " if is_big else text


def _fraction(node: Element, word: str) -> str:
    """Write a fraction with a slash, or with `word` between its parts if it has no line."""
    top, bottom = (_grouped(_text(part)) for part in node.elements)
    return f"{top}/{bottom}" if _has_line(node) else f"{top} {word} {bottom}"


def _has_line(fraction: Element) -> bool:
    return fraction.attributes.get("linethickness") != "0"


def _is_binomial(row: Element) -> bool:
    match row.elements:
        case [Element(children=["("]), Element(tag="mfrac") as inner, Element(children=[")"])]:
            return not _has_line(inner)
    return False


def _table_row(row: Element) -> str:
    """Join the cells with commas, except between the two sides of an aligned equation."""
    text = ""
    for cell in row.elements:
        if words := _row(cell).strip():
            goes_on = "padding-left: 0" in cell.attributes.get("style", "")
            needs_comma = text and not goes_on and not text.endswith((",", "，"))
            text += f", {words}" if needs_comma else f" {words}"
    return text.strip()


def _in_line(row: Element) -> Iterator[Element]:
    """Yield the row's elements. An inner row that only groups is replaced by its own elements."""
    for node in row.elements:
        only_groups = node.tag in ("mrow", "mpadded") and "class" not in node.attributes
        if only_groups and not _is_binomial(node):
            yield from _in_line(node)
        elif node.tag != "mspace" or _text(node):
            yield node


def _row(row: Element) -> str:
    """Write the elements side by side, with the spaces and brackets that keep them readable."""
    nodes = list(_in_line(row))
    parts = [_text(node) for node in nodes]
    befores, afters = [None, *nodes], [*nodes[1:], None]
    pieces, follows_operand = [], False
    for index, node in enumerate(nodes):
        part, before, after = parts[index], befores[index], afters[index]
        if node.tag == "mfrac" and _needs_brackets(before, after):
            part = f"({part})"
        elif node.tag == "mo" and part in (",", ";", ":"):
            if not (after and _is_within_number(before, parts[index + 1])):
                part += " "
        elif _is_spaced_operator(node, part, follows_operand):
            part = f" {part} "
        elif _is_operand(after, _OPENERS) and _would_run_on(node, part):
            part += " "
        pieces.append(part)
        if node.tag != "mspace":
            follows_operand = _ends_operand(node)
    return "".join(pieces)


def _is_within_number(before: Element | None, following: str) -> bool:
    """True if a comma between these two only groups digits, as in 100,000."""
    return bool(before and before.tag == "mn" and re.fullmatch(r"0\d\d", following))


def _is_spaced_operator(node: Element, text: str, follows_operand: bool) -> bool:
    """True for an operator that gets a space on each side, which the sign of -1 does not."""
    is_sign = text in "+-±" and not follows_operand
    return node.tag == "mo" and node.text not in _TIGHT and not is_sign


def _ends_operand(node: Element) -> bool:
    return node.tag != "mo" or node.text in _CLOSERS or node.text in "|!…⋯′″"


def _is_operand(node: Element | None, fences: frozenset[str]) -> bool:
    if not node or node.tag == "mspace":
        return False
    return node.tag != "mo" or node.text in fences


def _needs_brackets(before: Element | None, after: Element | None) -> bool:
    """True if a fraction between these two elements would be misread, as in 1/2n."""
    return _is_operand(before, _CLOSERS | {"/", "÷"}) or _is_operand(after, _OPENERS | {"!", "′"})


def _would_run_on(node: Element, text: str) -> bool:
    """True if the next element would seem to belong to this root or index, as in √xy or 2^ab."""
    if node.tag in ("msqrt", "mroot"):
        return not text.endswith(")")
    return node.tag in _SCRIPTS and text[-2:-1] in ("^", "_")


def _is_open_ended(node: Element) -> bool:
    """True if the element ends in a fraction or root, so it needs brackets before an exponent."""
    last = list(_in_line(Element("mrow", [node])))[-1:]
    return any(one.tag in ("mfrac", "msqrt", "mroot") for one in last)


def _grouped(text: str) -> str:
    """Put the text in brackets, unless it is one number, one symbol or in brackets already."""
    text = text.strip()
    is_one = re.fullmatch(r"[\d.]+|\w[ᵢⱼₖₘₙₓₜ₀-₉⁰¹²³⁴-⁹ⁿⁱ!]*|\([^()]*\)", text)
    return text if is_one else f"({text})"


def _plain_letter(char: str) -> str:
    """Replace a letter of the bold and italic alphabets, which few terminals have."""
    return unicodedata.normalize("NFKC", char) if "\U0001d400" <= char <= "\U0001d7ff" else char
