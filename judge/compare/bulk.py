"""These are the fast paths of comparing: they run no Python code for each single token."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from operator import le, mul, ne, sub

from msgspec import DecodeError, json

from judge.model.problem import Comparison

_BLANKS_TO_SPACES = bytes.maketrans(b"\t\r\f\v", b"    ")
_GAPS_TO_COMMAS = bytes.maketrans(b" \n", b",,")
# A text of only these bytes is accepted by `float` exactly if `scan.NUMBER` matches it.
_IN_NUMBERS = b"0123456789+-.eE"


def words_and_line_ends(text: bytes) -> list[bytes]:
    """Split the text into words, with each line feed as a token of its own."""
    spaced = text.translate(_BLANKS_TO_SPACES).replace(b"\n", b" \n ")
    return list(filter(None, spaced.split(b" ")))


def all_within_tolerance(
    expected: Sequence[bytes], actual: Sequence[bytes], rule: Comparison
) -> bool:
    """True if each pair is equal, or is two close numbers.

    False only means that the caller must compare the tokens one by one.
    """
    if not rule.tolerance:
        return False
    differs = list(map(ne, expected, actual))
    left, right = list(compress(expected, differs)), list(compress(actual, differs))
    try:
        return _are_close(_numbers(left), _numbers(right), rule)
    except ValueError:
        return False


def are_close_tables(expected: Iterable[bytes], actual: Iterable[bytes], rule: Comparison) -> bool:
    """True if both outputs hold only numbers, which are close and laid out alike.

    False only means that the caller must compare the tokens. Each output comes in pieces that cut
    no token. This is fast because it makes no `bytes` object for a token.
    """
    rest, gaps = iter(actual), b""
    numbers: list[float] = []
    try:
        for wanted, wanted_gaps in map(_numbers_and_gaps, expected):
            count = len(wanted)
            while len(numbers) < count:
                more, more_gaps = _numbers_and_gaps(next(rest))
                numbers, gaps = numbers + more, gaps + more_gaps
            if gaps[:count] != wanted_gaps or not _are_close(wanted, numbers[:count], rule):
                return False
            numbers, gaps = numbers[count:], gaps[count:]
    except (ValueError, DecodeError, StopIteration):
        return False
    return not numbers and next(rest, None) is None


def _numbers_and_gaps(piece: bytes) -> tuple[list[float], bytes]:
    """Return the piece's numbers, and the one space or line end that follows each.

    Raise ValueError or DecodeError if the piece holds anything else.
    """
    text = piece if piece[-1:].isspace() else piece + b"\n"
    gaps = text.translate(None, _IN_NUMBERS)
    if gaps.strip(b" \n") or text.isspace():
        raise ValueError("not numbers")
    return _parse_as_json(text[:-1].translate(_GAPS_TO_COMMAS)), gaps


def _are_close(wanted: Sequence[float], given: Sequence[float], rule: Comparison) -> bool:
    errors = list(map(abs, map(sub, given, wanted)))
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
    try:
        return _parse_as_json(b",".join(tokens))
    except DecodeError:  # JSON has no +1, 01, .5 or 1.
        return list(map(float, tokens))


def _parse_as_json(with_commas: bytes) -> list[float]:
    """Parse numbers as a JSON list. That is much quicker than `float`, with the same values."""
    return json.decode(b"[%b]" % with_commas, type=list[float])
