"""Quote tokens and lines in a message, and point out the differences that are hard to see."""

import math
import unicodedata
from itertools import zip_longest

from judge.compare.scan import NUMBER
from judge.diagnose import lookalikes
from judge.model.problem import Comparison
from judge.text import escape, shorten, visible

LINE_WIDTH = 70
TOKEN_WIDTH = 30


def shown_token(token: bytes) -> str:
    return shorten(visible(token[: 4 * TOKEN_WIDTH]), TOKEN_WIDTH)


def shown_line(line: bytes | None) -> str | None:
    if line is None:
        return None
    return shorten(visible(b" ".join(line.split())[:300]), LINE_WIDTH)


def quoted_line(line: bytes) -> str:
    if not line.strip():
        return "a blank line"
    return f'"{shorten(visible(line.strip()[:200]), 50)}"'


def error_size_remark(expected: bytes, actual: bytes, rule: Comparison) -> str:
    if not (rule.tolerance and NUMBER.fullmatch(expected) and NUMBER.fullmatch(actual)):
        return ""
    error, size = abs(float(actual) - float(expected)), abs(float(expected))
    if not math.isfinite(error):
        return ""
    amount = _shown_above(error, rule.absolute_tolerance or 0)
    if rule.relative_tolerance and size:
        amount += f", or {_shown_above(error / size, rule.relative_tolerance)} relative"
    return f" (off by {amount}; the tolerance is {rule.tolerance})"


def _shown_above(error: float, tolerance: float) -> str:
    """Return the error with enough digits to show that it is above the tolerance."""
    spellings = (f"{error:.{digits}g}" for digits in range(3, 17))
    return next((text for text in spellings if float(text) > tolerance), repr(error))


def lookalike_remark(expected: bytes, actual: bytes) -> str:
    """Return a remark that names the first differing character, if it looks like the right one."""
    wanted, given = (token[:200].decode(errors="ignore") for token in (expected, actual))
    for want, got in zip_longest(wanted, given, fillvalue=""):
        if want == got:
            continue
        for char, other in ((got, want), (want, got)):
            if not char.isascii() and lookalikes.look_alike(char, other):
                return f" ({escape(char)} is {unicodedata.name(char, 'not ASCII')})"
        break
    return ""
