"""Work on thousands of tokens at once, with no Python code run for each."""

import math
from collections.abc import Sequence
from itertools import compress, repeat
from operator import le, mul, ne, sub

from msgspec import DecodeError, json

from judge.model.problem import Comparison

_BLANKS_TO_SPACES = bytes.maketrans(b"\t\r\f\v", b"    ")
_IN_NUMBERS = b"0123456789+-.eE"  # of these alone, `float` takes just what is a number to us


def words_and_line_ends(text: bytes) -> list[bytes]:
    spaced = text.translate(_BLANKS_TO_SPACES).replace(b"\n", b" \n ")
    return list(filter(None, spaced.split(b" ")))


def all_within_tolerance(
    expected: Sequence[bytes], actual: Sequence[bytes], rule: Comparison
) -> bool:
    """Whether each pair is equal, or two close numbers. On False, look at them one by one."""
    if not rule.tolerance:
        return False
    differs = list(map(ne, expected, actual))
    left, right = list(compress(expected, differs)), list(compress(actual, differs))
    try:
        wanted = _numbers(left)
        errors = list(map(abs, map(sub, _numbers(right), wanted)))
    except ValueError:
        return False
    if not math.isfinite(sum(errors)):
        return False
    absolute, relative = rule.absolute_tolerance or 0.0, rule.relative_tolerance or 0.0
    if max(errors, default=0.0) <= absolute:
        return True
    bounds = map(max, repeat(absolute), map(mul, repeat(relative), map(abs, wanted)))
    return all(map(le, errors, bounds))


def _numbers(tokens: Sequence[bytes]) -> list[float]:
    if b"".join(tokens).translate(None, _IN_NUMBERS):
        raise ValueError("not numbers")
    try:  # several times quicker than `float`, and rounds alike
        return json.decode(b"[%b]" % b",".join(tokens), type=list[float])
    except DecodeError:  # JSON has no +1, 01, .5 or 1.
        return list(map(float, tokens))
