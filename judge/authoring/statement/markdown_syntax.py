"""The parser of statements in Markdown: CommonMark with tables, footnotes and formulas.

It adds rules to markdown-it for the ways in which setters write formulas, pictures and styles on
the common judging sites.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.footnote import footnote_plugin

from judge.authoring.statement.tree import MAX_DEPTH

MAX_FORMULA_CHARS = 4000
_MAX_FORMULA_LINES = 100
# Codeforces triples TeX's dollars.
_CLOSERS = {"$" * 6: "$" * 6, "$$$": "$$$", "$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
_DISPLAYS = ("$" * 6, "$$", r"\[")
_TEX_PIECE = re.compile(r"\\.|[${}]", re.DOTALL)
_TEX_SIGN = re.compile(r"[\\^_=]")
_WORD = re.compile(r"(?:^|\s)[^\W\d_]{2,}[\s,.]|[\u3000-\u9fff\uff00-\uffef]")
# Chinese, Japanese and Korean put no space after bold or struck text.
_WITHOUT_SPACES = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
_LOOSE_PICTURE = re.compile(
    r"""!\[([^\[\]\n]{0,500})\]
        (?:\(\ *+((?:[^()\n]|\([^()\n]{0,99}\)){1,300}?)
               (?:\ =(\d*)x\d*)?(?:\ "[^"\n]{0,200}")?\ ?\)
          |\[([^\[\]\n]{0,200})\])""",
    re.VERBOSE,
)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Accept every link here. `links.py` refuses the unsafe ones later, with a reason."""
        return True

    def normalizeLink(self, url: str) -> str:
        return url


def parser() -> MarkdownIt:
    # markdown-it silently drops text deeper than `maxNesting`, so our limit must be reached first.
    markdown = _Markdown("commonmark", {"maxNesting": MAX_DEPTH + 10})
    markdown.enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, inline=False).use(attrs_plugin, after=("image",))
    markdown.inline.ruler.before("escape", "formula", _inline_formula)
    markdown.inline.ruler.after("image", "loose_picture", _loose_picture)
    markdown.inline.ruler.before("strikethrough", "style_marks", _style_marks)
    markdown.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    markdown.block.ruler.before("table", "formula", _display, {"alt": ["paragraph", "blockquote"]})
    markdown.core.ruler.after("block", "markdown_in_html", _markdown_in_html)
    return markdown


def formula_at(text: str, start: int, end: int) -> tuple[str, str] | None:
    """Return the opening delimiter and the TeX of the formula at `start`, if there is one."""
    opener = next((known for known in _CLOSERS if text.startswith(known, start, end)), None)
    if not opener:
        return None
    first = start + len(opener)
    last = _closer(text, _CLOSERS[opener], first, min(end, first + 2 * MAX_FORMULA_CHARS))
    if last is None or not (tex := text[first:last]).strip("$ \n"):
        return None
    before, after = text[start - 1 : start], text[last + len(opener) :][:1]
    if opener == "$" and not _is_mathematics(before, tex, after):
        return None
    # These are also Markdown's escaped brackets, as in a\[i\].
    if opener == r"\[" and (before.isalnum() or not (_TEX_SIGN.search(tex) or tex[0].isspace())):
        return None
    return opener, tex


def _closer(text: str, closer: str, start: int, end: int) -> int | None:
    r"""Return the offset of the delimiter that closes a formula.

    A delimiter within braces, as in `\text{if $x$ is odd}`, counts only if those braces never
    close.
    """
    if text.find(closer, start, end) < 0:
        return None
    depth, within = 0, None
    for piece in _TEX_PIECE.finditer(text, start, end):
        if text.startswith(closer, piece.start(), end):
            if depth <= 0:
                return piece.start()
            within = within or piece.start()
            if r"\text" not in text[start:within] and "box" not in text[start:within]:
                break
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
    return within


def _is_mathematics(before: str, tex: str, after: str) -> bool:
    """True if the text between two `$` is a formula, and not, say, the text between two prices."""
    if "`" in tex and not tex[0] == tex[-1] == "`":
        return False
    if after.isdigit() and (tex[0].isdigit() or tex[-1].isspace()):
        return False
    if _TEX_SIGN.search(tex) and not tex[-1].isspace():
        return True
    if before.isdigit() or (tex[0] in "'\"”’)" and tex[-1] in "'\"“‘("):
        return False
    if tex != tex.strip() or tex[0].isdigit():
        return "\\" in tex or not _WORD.search(tex)
    return True


def _inline_formula(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    if not (found := formula_at(state.src, state.pos, state.posMax)):
        return False
    opener, tex = found
    if not silent:
        token = state.push("formula", "", 0)
        token.content, token.meta = tex.strip("`"), {"is_display": opener in _DISPLAYS}
    state.pos += len(tex) + 2 * len(opener)
    return True


def _display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Read a display formula of several lines, so that none of them becomes a list or heading."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()

    opener = line(first)[:2]
    if opener not in _DISPLAYS or _CLOSERS[opener] in line(first)[1:]:
        return False
    for last in range(first + 1, min(end, first + _MAX_FORMULA_LINES)):
        if _CLOSERS[opener] in line(last):
            break
        if not line(last) and line(first) != opener:
            return False
    else:
        return False
    tex = "\n".join(map(line, range(first, last + 1)))[2:]
    # A `$$` alone on its line might instead close a formula that the paragraph above opened.
    above = "\n".join(map(line, range(max(state.line, first - _MAX_FORMULA_LINES), first)))
    if not tex.endswith(_CLOSERS[opener]) or (silent and above.count("$$") % 2):
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content, token.meta, token.map = tex[:-2], {"is_display": True}, [first, last + 1]
        state.line = last + 1
    return True


def _table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Read a table, and mark each row with more cells than the head, as Markdown drops those."""
    known = len(state.tokens)
    if not table(state, first, end, silent):
        return False
    columns = sum(token.type == "th_open" for token in state.tokens[known:])
    for token in state.tokens[known:]:
        if token.type == "tr_open" and token.map:
            cells = escapedSplit(getLine(state, token.map[0]).strip().removeprefix("|"))
            if any(cell.strip() for cell in cells[columns:]):
                token.meta = {"has_extra_cells": True}
    return True


def _loose_picture(state: StateInline, silent: bool) -> bool:
    """Read a picture that CommonMark would leave as text.

    Such a picture has a name with spaces, a size, or an undefined label.
    """
    if not (found := _LOOSE_PICTURE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.content, token.attrs = found[1], {"src": found[2] or "", "width": found[3] or ""}
        if found[4] is not None:
            token.meta = {"undefined": found[4] or found[1]}
    state.pos = found.end()
    return True


def _markdown_in_html(state: StateCore) -> None:
    """Have HTML blocks such as `<center>` read as Markdown, so that formulas work in them."""
    for token in state.tokens:
        is_raw = re.match(r"(?i)\s*<(pre|script|style)\b", token.content)
        if token.type == "html_block" and not is_raw:
            token.type, token.children = "inline", []


def with_bars_escaped(row: str) -> str:
    """Escape the bars in a row's formulas, or the table would be cut into cells at `$|S|$`."""
    pieces, done = [], 0
    for dollar in re.finditer(r"(?<!\\)\$", row):
        if dollar.start() >= done and (found := formula_at(row, dollar.start(), len(row))):
            opener, tex = found
            first = dollar.start() + len(opener)
            bars = re.sub(r"(?<!\\)\|", r"\\|", tex) if tex == tex.strip() else tex
            pieces += [row[done:first], bars, opener]
            done = first + len(tex) + len(opener)
    return "".join(pieces) + row[done:]


def _style_marks(state: StateInline, silent: bool) -> bool:
    """Apply CommonMark's rules to a run of stars or tildes, with two changes.

    `**注意。**答案` is bold, though its closing stars stand between punctuation and a letter. And
    one star within a word or number opens nothing, so that `n*m*2` keeps its stars.
    """
    start, known = state.pos, len(state.delimiters)
    if not (emphasis.tokenize(state, silent) or strikethrough.tokenize(state, silent)):
        return False
    marks = state.src[start : state.pos]
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    neighbours = before + after
    for delimiter in state.delimiters[known:]:
        if marks.startswith(("**", "~~")) and _WITHOUT_SPACES.search(neighbours):
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        elif marks == "*" and neighbours.isascii() and neighbours.isalnum():
            delimiter.open = False
    return True
