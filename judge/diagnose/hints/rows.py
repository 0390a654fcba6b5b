"""The hints for rows of values that are printed in the wrong form, or as a grid of the wrong shape.

`want` is always a part of the answer, and `got` is the same part of the program's output.
"""

import re
from collections.abc import Iterator
from itertools import chain
from types import MappingProxyType

from judge.model.diagnosis import Hint

ONE_LINE = Hint("grid on one line", "The rows are all on one line: end the line after each row.")
ONE_PER_LINE = Hint(
    "one value on each line", "Each value has its own line. A row's values belong on one line."
)
AS_LIST = Hint(
    "rows printed as lists", "A row is printed as a list, in brackets. Print only its values."
)
COMMAS = Hint("values separated by commas", "Separate the values with spaces, not commas.")
NO_SPACES = Hint("rows printed without spaces", "Put a space between the values.")
BOOLEANS = Hint("True and False for 1 and 0", "Print 1 and 0, not True and False.")
FLOATS = Hint("floats for whole numbers", "Whole numbers are printed with a decimal point.")
TRANSPOSED = Hint("grid transposed", "The grid is transposed: rows and columns are swapped.")
LETTER_CASE = Hint("wrong letter case", "Only the letter case differs, and it counts.")

_TRUTH_DIGITS = MappingProxyType({b"True": b"1", b"False": b"0"})
Lines = list[list[bytes]]
"""An output is read as a list of lines, and each line as a list of words."""


def row_hints(want: list[bytes], got: list[bytes], column: int | None) -> Iterator[Hint]:
    """Yield the hints for one wrong line. Its first wrong word is number `column`, from 1."""
    if not want or not got or want == got:
        return
    for hint, corrected in _corrected_rows(want, got):
        if corrected[:column] == want[:column]:
            yield hint
    if _lacks_spaces(want, got):
        yield NO_SPACES
    if [token.removesuffix(b".0") for token in got] == want:
        yield FLOATS
    if _in_lower_case(want) == _in_lower_case(got):
        yield LETTER_CASE


def _corrected_rows(want: list[bytes], got: list[bytes]) -> Iterator[tuple[Hint, list[bytes]]]:
    """Yield each hint that may apply, with the words that following it would give."""
    expected, actual = b" ".join(want), b" ".join(got)
    is_in_brackets = actual[:1] in b"[(" and actual[-1:] in b"])"
    if is_in_brackets and (b"," in actual or len(want) == 1):
        yield AS_LIST, re.sub(rb"[][(),'\"]", b" ", actual).split()
    apart = actual.replace(b",", b" ").split()
    if b"," in actual and b"," not in expected and 1 < len(want) == len(apart):
        yield COMMAS, apart
    as_digits = [_TRUTH_DIGITS.get(word, word) for word in got]
    if as_digits != got and set(want) <= {b"0", b"1"}:
        yield BOOLEANS, as_digits


def _lacks_spaces(want: list[bytes], got: list[bytes]) -> bool:
    """True if the values are joined, or the row is the right number of digits and starts right."""
    if len(got) != 1 or len(want) == 1:
        return False
    joined, actual = b"".join(want), got[0]
    one_digit_each = len(joined) == len(want) == len(actual) > 3 and (joined + actual).isdigit()
    return actual == joined or (one_digit_each and actual[0] == joined[0])


def _in_lower_case(line: list[bytes]) -> str:
    return b" ".join(line).decode(errors="surrogateescape").lower()


def grid_hints(want: Lines, got: Lines) -> Iterator[Hint]:
    if not want or not got:
        return
    cells, same_cells = list(chain(*want)), _has_same_cells(want, got)
    if len(want) > 1:
        if _is_transposed(want, got):
            yield TRANSPOSED if len(got) > 1 else ONE_LINE
        if got[0][: len(cells)] == cells or (len(got) == 1 and same_cells):
            yield ONE_LINE
    if len(got) == len(cells) > len(want) and same_cells:
        yield ONE_PER_LINE
    if _starts_transposed(want, got):
        yield TRANSPOSED


def _has_same_cells(want: Lines, got: Lines) -> bool:
    """True if the cells are equal, or if there are equally many, over 8, and the first row fits."""
    cells, given_cells = list(chain(*want)), list(chain(*got))
    starts_right = given_cells[: len(want[0])] == want[0]
    return cells == given_cells or (len(cells) == len(given_cells) > 8 and starts_right)


def _is_transposed(want: Lines, got: Lines) -> bool:
    is_rectangle = len(set(map(len, want))) == 1
    return is_rectangle and got == list(map(list, zip(*want, strict=True)))


def _starts_transposed(want: Lines, got: Lines) -> bool:
    """True if the output has the transposed shape, and the answer's first row as a column."""
    has_other_shape = len(want) != len(got) > 2 and {len(row) for row in got} == {len(want)}
    return has_other_shape and [row[0] for row in got] == want[0]
