"""Make the numbers for `Random.real` from integers, so that they are equal on every platform."""

from __future__ import annotations


class _Decimal(float):
    """A float that prints with a fixed number of decimals: 0.000010, not 1e-05."""

    text: str

    def __repr__(self) -> str:
        return self.text


class Grid:
    """The numbers from `lowest` to `highest` that have `decimals` digits after the point.

    Each is represented by an integer from `first` to `last`: the number times `10**decimals`.
    """

    def __init__(self, lowest: float, highest: float, decimals: int) -> None:
        self._decimals = decimals
        self.first, self.last = -_floor(-lowest, decimals), _floor(highest, decimals)
        if self.first > self.last:
            raise ValueError(f"no number with {decimals} decimal(s) from {lowest} to {highest}")

    def point(self, units: int) -> float:
        """Return `units / 10**decimals`."""
        text = str(abs(units)).zfill(self._decimals + 1)
        if self._decimals:
            text = f"{text[: -self._decimals]}.{text[-self._decimals :]}"
        if units < 0:
            text = "-" + text
        number = _Decimal(text)
        number.text = text
        return number


def _floor(number: float, decimals: int) -> int:
    """Return the floor of `number * 10**decimals`. The number counts as written: 0.3 is 3/10."""
    if number - number != 0:  # it is infinite or NaN
        raise ValueError("the bounds of a real number must be finite")
    digits, _, exponent = str(number).lower().partition("e")
    whole, _, fraction = digits.partition(".")
    shift = decimals + int(exponent or 0) - len(fraction)
    units: int = int(whole + fraction) * 10 ** max(shift, 0) // 10 ** max(-shift, 0)
    return units
