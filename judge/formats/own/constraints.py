"""Read a group's constraints on its inputs: the keys `bounds` and `validator_arguments`."""

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from pathlib import Path

from judge.errors import UsageError
from judge.formats.own.plan import split_arguments
from judge.formats.settings import GroupSettings
from judge.model.problem import Bound, GroupConstraints
from judge.text import shorten

_OPEN = ("", "~", "null")
"""The ways to write that a bound has no lower or no upper end."""
_PLAIN = r"(?:0|[1-9]\d{0,2}(?:[_' ]\d{3}){1,9}|[1-9][\d_]{0,99})(?:\.\d{1,99})?"
_NUMBER = (
    rf"(?a)(?P<sign>[-+]?)(?:(?P<plain>{_PLAIN}(?:[eE][-+]?\d\d?)?)|"
    rf"(?:(?P<factor>{_PLAIN}) ?[*x\u00d7\u00b7\u22c5] ?)?"
    r"(?P<base>10|2) ?(?:\^|\*\*) ?(?P<power>-?\d\d?))(?P<offset> ?[-+] ?\d{1,99})?"
)
_ADVICE = (
    "Write the highest value, or [LOWEST, HIGHEST], with numbers such as 200000, 2e5 or 2*10^5 "
    "and no commas in them."
)


def read_constraints(group: str, settings: GroupSettings, path: Path) -> GroupConstraints:
    stated = settings.validator_arguments
    return GroupConstraints(
        group,
        tuple(_bounds(settings, f"{path}: groups.{group}.bounds")),
        None if stated is None else split_arguments(stated, path),
    )


def _bounds(settings: GroupSettings, place: str) -> Iterator[Bound]:
    for name, words in settings.bounds.items():
        if not re.fullmatch(r"[^\s\d=<>-][^\s=<>]*", name):  # `{N: 1,000}` has the key 000
            raise UsageError(
                f"{place}: '{name}' cannot be a name. Give the validator's, as in `N: 10`. "
                f"{_ADVICE}"
            )
        yield _bound(name, words, f"{place}.{name}")


def _bound(name: str, words: Sequence[str], place: str) -> Bound:
    """Read `HIGH`, `LOW..HIGH` or `[LOW, HIGH]`. `place` names the key in an error."""
    if len(words) == 1:
        words = words[0].split("..")
    ends = [word.strip() for word in words]
    if len(ends) > 2 or all(end in _OPEN for end in ends):
        raise UsageError(f"{place} must have one or two ends. {_ADVICE}")
    low = _end(ends[0], place) if len(ends) == 2 else ""
    high = _end(ends[-1], place)
    if low and high and Decimal(low) > Decimal(high):
        raise UsageError(f"{place}: {ends[0]} is above {ends[1]}. Put the lowest first.")
    return Bound(name, low, high)


def _end(text: str, place: str) -> str:
    """Return one end of a bound in plain decimal digits, or "" if it is open."""
    return "" if text in _OPEN else format(_number(text, place), "f")


def _number(text: str, place: str) -> Decimal:
    """Read a number as a statement may write it, such as `200_000`, `2*10^5` or `2^31-1`."""
    found = re.fullmatch(_NUMBER, text.replace("\u2212", "-"))
    # `1-10` is more likely a range than a difference.
    if not found or (found["offset"] and re.fullmatch(_PLAIN, found["plain"] or "")):
        raise UsageError(f"{place}: '{shorten(text, 40)}' is no number. {_ADVICE}")
    exact = Context(prec=500)
    plain = _decimal(found["plain"] or "1")
    factor = _decimal(found["factor"] or "1")
    offset = _decimal(found["offset"] or "0")
    power = exact.power(int(found["base"] or 1), int(found["power"] or 1))
    size = exact.multiply(exact.multiply(plain, factor), power)
    if found["sign"] == "-":
        size = exact.minus(size)
    return exact.normalize(exact.add(size, offset))


def _decimal(digits: str) -> Decimal:
    return Decimal(re.sub(r"[_' ]", "", digits))
