"""Rewrite a formula, as setters write it for KaTeX or MathJax, into the TeX that amsmath takes."""

import re
from collections.abc import Iterator

from judge.authoring.statement.markdown_syntax import MAX_FORMULA_CHARS
from judge.authoring.statement.tree import MAX_DEPTH

_LENGTH = r"[-+]?\s*[\d.]+\s*[a-z]{2}"
_ARGUMENT = r"\s*(?:\{[^{}]*\}|\\[a-zA-Z]+|\\.|[^\s{}\\])"
# A command and its arguments form one token if the arguments are settings, which are not shown.
_TOKEN = re.compile(
    rf"""\\begin\s*\{{(?:sub|d)?array\}}\s*\{{[^{{}}]*\}}
    |\\(?:begin|end|label|[hm]space\*?|(?:text)?color\s*(?:\[\w+\])?)\s*\{{[^{{}}]*\}}
    |\\m?(?:kern|skip)\s*{_LENGTH}|\\hskip\s*{_LENGTH}|\\\\\[{_LENGTH}\]
    |\\genfrac(?:{_ARGUMENT}){{4}}|\\(?:left|right|middle|[bB]igg?[lmr]?)\s*[<>]
    |\\(?:operatorname|tag)\*|\\[a-zA-Z]+|\\.|.""",
    re.VERBOSE | re.DOTALL,
)
_TEXT_COMMAND = re.compile(r"\\(?:text(?:bf|it|md|normal|rm|sf|tt|up)?|[hm]box|emph)")
_PLAIN_TEXT = (r"\textmd", r"\textnormal", r"\textup", r"\hbox", r"\mbox")
# A few lines of macros can expand to gigabytes.
_DEFINITION = re.compile(r"\\(?:g?def|let|(?:new|renew|provide)command|newenvironment)")
_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
_IN_MATHEMATICS = {
    "%": r"\%",  # Setters mostly mean a remainder or a percentage, not a comment.
    "#": r"\#",
    "\\\n": "\\ ",
    r"\cr": r"\\",
    r"\newline": r"\\",
    r"\hdots": r"\ldots",
    r"\bm": r"\boldsymbol",
    r"\pmb": r"\boldsymbol",
    r"\begin{split}": r"\begin{aligned}",
    r"\end{split}": r"\end{aligned}",
    r"\begin{eqnarray*}": r"\begin{array}{rcl}",
    r"\end{eqnarray*}": r"\end{array}",
    r"\begin{smallmatrix}": r"\begin{matrix}",
    r"\end{smallmatrix}": r"\end{matrix}",
    **{f"\\{size}": "" for size in _SIZES.split()},
}
_IN_TEXT = {
    **{sign: f"\\{sign}" for sign in "%#&_"},
    "^": r"\textasciicircum{}",
    "\\\n": "\\ ",
}
_BARE_ACCENTS = {r"\^": r"\textasciicircum", r"\~": r"\textasciitilde"}
_NUMBERED = re.compile(r"\\begin\{(?:align|gather|equation|multline)\*?\}")

Part = str | list["Part"]
"""A part of a formula is a token, or the list of parts within a pair of braces."""


class FormulaError(Exception):
    """A formula cannot be shown. The message is the reason."""


def tokens_of(tex: str) -> list[str]:
    return _TOKEN.findall(tex)


def standard_tex(tex: str) -> str:
    """Return the same formula in plain amsmath, or raise FormulaError."""
    if len(tex) > MAX_FORMULA_CHARS:
        raise FormulaError(f"it has more than {MAX_FORMULA_CHARS:,} characters")
    parts = _grouped(tokens_of(tex))
    if _NUMBERED.search(tex):
        return _mathematics(parts).strip()
    parts, tag = _without_tag(parts)
    body = _mathematics(parts).strip()
    if _breaks_lines(parts):
        body = rf"\begin{{gathered}}{body}\end{{gathered}}"
    return body + tag


def _grouped(tokens: list[str]) -> list[Part]:
    """Nest the tokens by their braces."""
    groups: list[list[Part]] = [[]]
    for token in tokens:
        if _DEFINITION.fullmatch(token):
            raise FormulaError(f"{token} is not supported, so write the macro out")
        if token == "{":
            groups.append([])
            groups[-2].append(groups[-1])
        elif token == "}":
            groups.pop()
        else:
            groups[-1].append(token)
        if not groups:
            raise FormulaError("a } has no {")
        if len(groups) > MAX_DEPTH:
            raise FormulaError(f"it is nested more than {MAX_DEPTH} deep")
    if len(groups) > 1:
        raise FormulaError("a { has no }")
    return groups[0]


def _without_tag(parts: list[Part]) -> tuple[list[Part], str]:
    r"""Return the parts without their `\tag`, and the TeX that shows the tag after them."""
    places = [index for index, part in enumerate(parts) if part in (r"\tag", r"\tag*")]
    if not places:
        return parts, ""
    if len(places) > 1:
        raise FormulaError(r"it has more than one \tag, so use \begin{align}")
    before, (command, *after) = parts[: places[0]], parts[places[0] :]
    rest = iter(after)
    label = _argument(rest)
    shown = ["(", *label, ")"] if command == r"\tag" else label
    return [*before, *rest], r"\qquad" + _text(r"\text", shown)


def _breaks_lines(parts: list[Part]) -> bool:
    """True if the formula has a line break outside any environment, which TeX would ignore."""
    depth = 0
    for part in parts:
        if isinstance(part, str):
            depth += part.startswith(r"\begin") - part.startswith(r"\end")
            if not depth and _IN_MATHEMATICS.get(part, part).startswith(r"\\"):
                return True
    return False


def _argument(rest: Iterator[Part]) -> list[Part]:
    """Take the next argument of a command from `rest`."""
    for part in rest:
        if isinstance(part, list):
            return part
        if not part.isspace():
            return [part]
    raise FormulaError("it is incomplete")


def _mathematics(parts: list[Part]) -> str:
    """Return the standard TeX of parts that are in mathematics mode."""
    pieces, rest = [], iter(parts)
    for part in rest:
        if isinstance(part, list):
            piece = f"{{{_mathematics(part)}}}"
        elif _TEXT_COMMAND.fullmatch(part):
            piece = _text(part, _argument(rest))
        elif part.startswith(r"\\"):  # Drop an option such as [2pt], which would be shown as text.
            piece = r"\\ "
        elif part.startswith("\\") and part[1:2].isalpha() and part[-1] in "<>":
            piece = part[:-1] + (r"\langle" if part[-1] == "<" else r"\rangle")
        else:
            piece = _IN_MATHEMATICS.get(part, part)
        if piece:
            pieces.append(piece)
    return _joined(pieces)


def _joined(pieces: list[str]) -> str:
    """Join the pieces, with a space where a letter or star would run into a command's name."""
    spaced = []
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        ends_in_name = piece.startswith("\\") and piece[-1].isalpha()
        needs_space = ends_in_name and (following[:1].isalpha() or following == "*")
        spaced.append(f"{piece} " if needs_space else piece)
    return "".join(spaced)


def _text(command: str, parts: list[Part]) -> str:
    r"""Return the TeX of a text command. The command is split around each formula within it.

    For example, `\text{if $x$ is odd}` becomes `{\text{if }{x}\text{ is odd}}`.
    """
    command = r"\text" if command in _PLAIN_TEXT else command
    runs: list[list[Part]] = [[]]
    for part in parts:
        if part in ("$", r"\(", r"\)"):
            runs.append([])
        else:
            runs[-1].append(part)
    if len(runs) == 1:
        return f"{command}{{{_words(parts)}}}"
    if len(runs) % 2 == 0:
        raise FormulaError(f"a $ within {command} has no partner")
    pieces = []
    for index, run in enumerate(runs):
        is_formula = index % 2 == 1
        if run and is_formula:
            pieces.append(f"{{{_mathematics(run)}}}")
        elif run:
            pieces.append(f"{command}{{{_words(run)}}}")
    return f"{{{''.join(pieces)}}}"


def _words(parts: list[Part]) -> str:
    """Return the standard TeX of parts that are in text mode."""
    pieces = []
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        if isinstance(part, list):
            pieces.append(f"{{{_words(part)}}}")
        elif part in _BARE_ACCENTS and following == []:
            pieces.append(_BARE_ACCENTS[part])
        else:
            pieces.append(_IN_TEXT.get(part, part))
    return "".join(pieces)
