"""What each group promises of its inputs: `bounds` and `validator_arguments`."""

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
_PLAIN = r"(?:0|[1-9]\d{0,2}(?:[_' ]\d{3}){1,9}|[1-9][\d_]{0,99})(?:\.\d{1,99})?"
_NUMBER = (
    rf"(?a)(?P<sign>[-+]?)(?:(?P<plain>{_PLAIN}(?:[eE][-+]?\d\d?)?)|"
    rf"(?:(?P<factor>{_PLAIN}) ?[*x\u00d7\u00b7\u22c5] ?)?"
    r"(?P<base>10|2) ?(?:\^|\*\*) ?(?P<power>-?\d\d?))(?P<offset> ?[-+] ?\d{1,99})?"
)
_HOW = (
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
                f"{place}: '{name}' cannot be a name. Give the validator's, as in `N: 10`. {_HOW}"
            )
        yield _bound(name, words, f"{place}.{name}")


def _bound(name: str, words: Sequence[str], place: str) -> Bound:
    ends = [end.strip() for end in (words[0].split("..") if len(words) == 1 else words)]
    if len(ends) > 2 or all(end in _OPEN for end in ends):
        raise UsageError(f"{place} must have one or two ends. {_HOW}")
    low, high = (None if end in _OPEN else _number(end, place) for end in ["", *ends][-2:])
    if low is not None and high is not None and low > high:
        raise UsageError(f"{place}: {ends[0]} is above {ends[1]}. Put the lowest first.")
    return Bound(name, *("" if end is None else format(end, "f") for end in (low, high)))


def _number(text: str, place: str) -> Decimal:
    found = re.fullmatch(_NUMBER, text.replace("\u2212", "-"))
    # `1-10` is more likely a range than a difference.
    if not found or (found["offset"] and re.fullmatch(_PLAIN, found["plain"] or "")):
        raise UsageError(f"{place}: '{shorten(text, 40)}' is no number. {_HOW}")
    exact = Context(prec=500)
    plain, factor, offset = (
        Decimal(re.sub(r"[_' ]", "", found[part] or default))
        for part, default in (("plain", "1"), ("factor", "1"), ("offset", "0"))
    )
    power = exact.power(int(found["base"] or 1), int(found["power"] or 1))
    size = exact.multiply(exact.multiply(plain, factor), power)
    return exact.normalize(exact.add(exact.minus(size) if found["sign"] == "-" else size, offset))
