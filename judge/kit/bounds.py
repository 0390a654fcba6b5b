"""Check a validator's named values against its own bounds and the group's constraints.

The least and greatest value of each name are kept, so that judge can tell which bounds are reached.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from decimal import Decimal
    from typing import Optional, Tuple, Union

    Number = Union[float, Decimal]
    Bound = Tuple[Optional[Number], Optional[Number]]

_ENDLESS = float("inf")
OPEN = (None, None)


class Quantity:
    """The bound of one name in an input, and the range of the values seen under that name."""

    def __init__(self, name: str, group: Bound) -> None:
        self.name, self._group = name, _closed(group)
        self.stated: object = None
        """The bound as the validator last gave it."""
        self.low: Number = -_ENDLESS
        self.high: Number = _ENDLESS
        self.least: Number = _ENDLESS
        self.most: Number = -_ENDLESS
        self._own = _closed(OPEN)
        self._low_varies = self._high_varies = False

    def bind(self, bound: Bound) -> None:
        """Put this bound in force for the values that follow."""
        self._own = low, high = _closed(bound)
        low, high = max(low, self._group[0]), min(high, self._group[1])
        if self.least <= self.most:
            self._low_varies |= low != self.low
            self._high_varies |= high != self.high
        self.stated, self.low, self.high = tuple(bound), low, high

    def admits(self, value: Number) -> bool:
        """True if the value is within the bound. It then counts as seen."""
        if not self.low <= value <= self.high:
            return False
        if value < self.least:
            self.least = value
        if value > self.most:
            self.most = value
        return True

    def demand(self, value: Number) -> str:
        """Return the phrase, such as `must be at most 9`, for a value that was not admitted."""
        is_groups = self.low != self._own[0] if value < self.low else self.high != self._own[1]
        low, high = map(_text, self._group if is_groups else self._own)
        if low == "-":
            span = f"at most {high}"
        elif high == "-":
            span = f"at least {low}"
        else:
            span = f"from {low} to {high}"
        return f"must be {span}" + (" (the group's bound)" if is_groups else "")

    def report(self) -> str:
        """Return the line `range NAME SEEN_MIN SEEN_MAX LOW HIGH`, with `-` for a missing value."""
        low = "-" if self._low_varies else _text(self.low)
        high = "-" if self._high_varies else _text(self.high)
        name = "_".join(self.name.split())
        return f"range {name} {_text(self.least)} {_text(self.most)} {low} {high}\n"


def read_arguments(arguments: Sequence[str]) -> tuple[dict[str, Bound], list[str]]:
    """Split the arguments into the bounds, which are `NAME=LOW..HIGH`, and the others."""
    bounds, others = {}, []
    for argument in arguments:
        name, _, span = argument.rpartition("=")
        low, dots, high = span.partition("..")
        try:
            if name and dots and not name.startswith("-"):
                bounds[name] = (_number(low), _number(high))
                continue
        except (ValueError, ArithmeticError):
            pass
        others.append(argument)
    return bounds, others


def exact(number: Number) -> Number:
    """Return a float as the decimal that was written, so that 0.1 is exactly one tenth."""
    if not isinstance(number, float) or abs(number) == _ENDLESS:
        return number
    # Above this, a float may differ from the integer that was written.
    if number.is_integer() and abs(number) < 1e22:
        return int(number)
    from decimal import Decimal

    return Decimal(str(number))


def _closed(bound: Bound) -> tuple[Number, Number]:
    """Return the bound with exact numbers, and with infinity for an open end."""
    low, high = bound
    return -_ENDLESS if low is None else exact(low), _ENDLESS if high is None else exact(high)


def _number(text: str) -> Number | None:
    if text.strip("0123456789+-.eE"):
        raise ValueError(text)
    if text.lstrip("-").isdigit():
        return int(text)
    if not text:
        return None
    from decimal import Decimal

    return Decimal(text)


def _text(number: Number) -> str:
    if isinstance(number, int):
        return str(int(number))  # `int` turns True into 1.
    if abs(number) == _ENDLESS:
        return "-"
    return format(number, "f") if hasattr(number, "as_tuple") else str(number)
