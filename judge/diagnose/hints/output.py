"""Hints for a wrong output. Each is given only if following it would mend the difference shown."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, takewhile
from types import MappingProxyType
from typing import BinaryIO

from judge.diagnose import lookalikes
from judge.diagnose.hints import values
from judge.diagnose.puzzles import header_of
from judge.formats.headers import Header
from judge.model.diagnosis import Hint, Mismatch
from judge.model.problem import Comparison

HEADER_CASE = Hint(
    "header in the wrong letter case", "The header's capital letters count: copy the sample's."
)
HEADER_SPACING = Hint(
    "header spaced wrongly", "The spaces in the header count: put them where the sample has them."
)
HEADER_FORM = Hint(
    "header misspelt", "The header is not written as in the sample. Copy it sign for sign."
)
HEADER_ENDS_LINE = Hint("header not on its own line", "The header stands on a line of its own.")
FROM_ZERO = Hint("puzzles counted from 0", "Puzzles are counted from 1, not from 0.")
SAME_NUMBER = Hint("puzzle number never changes", "Every header has the same number: count up.")
NO_HEADER = Hint("no header", "Print the numbered header before each answer, as the sample does.")
NO_HEADER_AND_MORE = Hint(
    "no header, and other differences",
    f"{NO_HEADER.text} Something else differs too.",
    is_symptom=True,
)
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
ECHO = Hint("input printed back", "The output repeats the input. Print only the answer.")
DEBUG_LINES = Hint(
    "extra lines among the right ones",
    "The right lines are there, with others among them. Print only the answer.",
)
BLANK_LINES = Hint(
    "blank lines among the right ones", "Only blank lines are in the way: drop them."
)
ONLY_FIRST = Hint(
    "only the first puzzle answered",
    "Only the first puzzle is answered. Read how many there are, and loop over them.",
)
KEPT_STATE = Hint(
    "only the first puzzle right",
    "Only the first puzzle is right. Is state kept between puzzles? Reset it for each one.",
    is_symptom=True,
)
LETTER_CASE = Hint("wrong letter case", "Only the letter case differs, and it counts.")
LOOKALIKE = Hint(
    "invisible or full-width characters",
    "The line looks right but has an invisible or full-width character. Retype it in plain ASCII.",
)
ASCII_FOR_LOOKALIKE = Hint(
    "ASCII in place of full-width characters",
    "The line looks right, but the answer has full-width or other non-ASCII characters where the "
    "output has similar ones. Copy them from the statement, with the spaces that it has.",
)
ESCAPE_CODES = Hint("terminal escape codes", "The output has terminal escape codes: drop colours.")
PAUSE = Hint("pauses at its end", 'Remove system("pause"): on Windows it prints a line of its own.')
NOT_UTF_8 = Hint(
    "output is not UTF-8", "The output has bytes that are not UTF-8 text.", is_symptom=True
)

_HEAD_BYTES = 1 << 20
_WHOLE_BYTES = 1 << 16
_TRUTH_DIGITS = MappingProxyType({b"True": b"1", b"False": b"0"})
_Lines = list[list[bytes]]


def recognise(
    given_input: BinaryIO, expected: BinaryIO, actual: BinaryIO, at: Mismatch, rule: Comparison
) -> Hint | None:
    wanted, given = _head(expected), _head(actual)
    if not given:
        return None
    by_line = rule.mode in ("lines", "puzzle")
    index = at.line - 1
    header = header_of(expected, rule) if at.puzzle_count else Header()
    texts = _text(expected), _text(actual)
    want = wanted[index] if by_line and index < len(wanted) else []
    got = given[index] if index < len(given) else []
    is_header = _number(want, header) is not None and not header.shares_line
    hints = chain(
        _characters(got, texts[0]),
        _lookalikes([want] if by_line else wanted, [got] if by_line else given),
        values.strange_content(*texts),
        _echo(_head(given_input), wanted, given, header),
        _extra_lines(wanted, given, header) if by_line else (),
        _header(wanted, given, index, header) if at.puzzle_count else (),
        () if is_header else _row(want, got, at.column),
        _grid(wanted, given, index - (at.row or at.line) + 1, header) if by_line else (),
        _across_puzzles(wanted, given, at, header),
        values.near_misses(*texts, rule) if max(map(len, texts)) < _WHOLE_BYTES else (),
    )
    return next(hints, None)


def pause_in(source: bytes, actual: BinaryIO) -> Hint | None:
    """Its prompt ends in dots, in every language of Windows."""
    actual.seek(max(actual.seek(0, 2) - 16, 0))
    has_prompt = b"".join(actual.read().split()).endswith(b"...")
    return PAUSE if has_prompt and (b'"pause"' in source.lower() or b"'pause'" in source) else None


def _text(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(_WHOLE_BYTES)


def _head(file: BinaryIO) -> _Lines:
    file.seek(0)
    text = file.read(_HEAD_BYTES).rstrip()
    return [line.split() for line in text.split(b"\n")] if text else []


def _number(line: list[bytes], header: Header) -> int | None:
    return header.number_in(b" ".join(line))


def _numbers(lines: _Lines, header: Header) -> list[int]:
    return [number for line in lines if (number := _number(line, header)) is not None]


def _block(lines: _Lines, start: int, header: Header) -> _Lines:
    return list(takewhile(lambda line: _number(line, header) is None, lines[start:]))


def _characters(got: list[bytes], expected: bytes) -> Iterator[Hint]:
    actual = b" ".join(got)
    if b"\x1b[" in actual and b"\x1b[" not in expected:
        yield ESCAPE_CODES
    is_answer_text = "\ufffd" not in expected.decode(errors="replace")[:-1]  # its end may be cut
    if is_answer_text and "\ufffd" in actual.decode(errors="replace"):
        yield NOT_UTF_8


def _lookalikes(wanted: _Lines, given: _Lines) -> Iterator[Hint]:
    expected, actual = (
        b" ".join(chain(*lines))[:_WHOLE_BYTES].decode(errors="replace")
        for lines in (wanted, given)
    )
    if (expected + actual).isascii() or not lookalikes.look_alike(expected, actual):
        return
    missing = Counter(expected) - Counter(actual)
    yield LOOKALIKE if "".join(missing).isascii() else ASCII_FOR_LOOKALIKE


def _echo(given_input: _Lines, wanted: _Lines, given: _Lines, header: Header) -> Iterator[Hint]:
    rows = [line for line in given if line and _number(line, header) is None]
    source = [line for line in given_input if line]
    answer = [line for line in wanted if line and _number(line, header) is None]
    # A few values, or all zeros, may equal the input by chance. Its first line may be left out.
    cells = list(chain(*rows))
    if len(cells) > 4 and len(set(cells)) > 1 and rows != answer and rows in (source, source[1:]):
        yield ECHO


def _extra_lines(wanted: _Lines, given: _Lines, header: Header) -> Iterator[Hint]:
    matched, extra = 0, []
    for line in given:
        if matched < len(wanted) and line == wanted[matched]:
            matched += 1
        else:
            extra.append(line)
    if not wanted or matched < len(wanted) or not extra or _numbers(extra, header):
        return
    if not any(extra):
        yield BLANK_LINES
    # Extra lines that are shaped like answers may be just that: answers too many.
    elif not set(map(_shape, extra)) <= set(map(_shape, wanted)):
        yield DEBUG_LINES


def _shape(line: list[bytes]) -> bytes:
    return re.sub(rb"-?\d+", b"0", b" ".join(line))


def _header(wanted: _Lines, given: _Lines, index: int, header: Header) -> Iterator[Hint]:
    if index >= min(len(wanted), len(given)) or (number := _number(wanted[index], header)) is None:
        return
    if _number(given[index], header) is not None:
        numbers, right = _numbers(given, header), _numbers(wanted, header)
        if numbers == right:
            return
        if right[0] == 1 and numbers == list(range(len(numbers))):
            yield FROM_ZERO
        elif len(numbers) == len(right) > 1 and len(set(numbers)) == 1:
            yield SAME_NUMBER
        return
    words, actual = header.text(number).split(), b" ".join(given[index])
    if given[index][: len(words)] == words:
        if given[index][len(words)].isalnum():
            yield HEADER_ENDS_LINE
        else:
            yield HEADER_FORM
        return
    name = re.sub(rb"\W", b"", header.before).lower()
    packed, right_packed = b"".join(given[index]), b"".join(words)
    has_rest = len(wanted[index]) > len(words)
    start = packed[: len(right_packed)] if has_rest else packed
    if start.lower() == right_packed.lower():
        yield HEADER_SPACING if start == right_packed else HEADER_CASE
    elif re.fullmatch(rb"\W*(%s|puz+le|case|test)\W*\d+\b.*" % name, actual, re.I) or (
        not has_rest and re.fullmatch(rb"\W*\d+\W*", actual) and not actual.isdigit()
    ):
        yield HEADER_FORM
    elif index == 0 and not any(name in b"".join(line).lower() for line in given):
        bare = [
            word
            for line in wanted
            for word in (line if _number(line, header) is None else line[len(words) :])
        ]
        printed = list(chain(*given))
        if printed == bare:
            yield NO_HEADER
        elif _shape(printed[:1]) in {_shape([word]) for word in set(bare)}:  # not a mere stub
            yield NO_HEADER_AND_MORE


def _row(want: list[bytes], got: list[bytes], column: int | None) -> Iterator[Hint]:
    """`column` counts the line's words up to the first that differs."""
    if not want or not got or want == got:
        return
    expected, actual = b" ".join(want), b" ".join(got)

    def fixes(words: list[bytes]) -> bool:
        return words[:column] == want[:column]

    is_list = actual[:1] in b"[(" and actual[-1:] in b"])" and (b"," in actual or len(want) == 1)
    if is_list and fixes(re.sub(rb"[][(),'\"]", b" ", actual).split()):
        yield AS_LIST
    apart = actual.replace(b",", b" ").split()
    if b"," in actual and b"," not in expected and 1 < len(want) == len(apart) and fixes(apart):
        yield COMMAS
    as_digits = [_TRUTH_DIGITS.get(word, word) for word in got]
    if as_digits != got and set(want) <= {b"0", b"1"} and fixes(as_digits):
        yield BOOLEANS
    joined = b"".join(want)
    one_digit_each = len(joined) == len(want) == len(actual) > 3 and (joined + actual).isdigit()
    if len(got) == 1 < len(want) and (
        actual == joined or (one_digit_each and actual[0] == joined[0])
    ):
        yield NO_SPACES
    if [token.removesuffix(b".0") for token in got] == want:
        yield FLOATS
    if len({text.decode(errors="surrogateescape").lower() for text in (actual, expected)}) == 1:
        yield LETTER_CASE


def _grid(wanted: _Lines, given: _Lines, start: int, header: Header) -> Iterator[Hint]:
    want, got = _block(wanted, start, header), _block(given, start, header)
    if not want or not got:
        return
    cells, given_cells = list(chain(*want)), list(chain(*got))
    starts_right = given_cells[: len(want[0])] == want[0]
    same_cells = cells == given_cells or (len(cells) == len(given_cells) > 8 and starts_right)
    is_rectangle = len(set(map(len, want))) == 1
    if len(want) > 1 and is_rectangle and got == list(map(list, zip(*want, strict=True))):
        yield TRANSPOSED if len(got) > 1 else ONE_LINE
    if len(want) > 1 and (got[0][: len(cells)] == cells or (len(got) == 1 and same_cells)):
        yield ONE_LINE
    if len(got) == len(cells) > len(want) and same_cells:
        yield ONE_PER_LINE
    has_other_shape = len(want) != len(got) > 2 and {len(row) for row in got} == {len(want)}
    if has_other_shape and [row[0] for row in got] == want[0]:
        yield TRANSPOSED


def _across_puzzles(wanted: _Lines, given: _Lines, at: Mismatch, header: Header) -> Iterator[Hint]:
    if at.puzzle_index != 1 or at.puzzles_right != 1:
        return
    headers = len(_numbers(given, header))
    if headers == 1 and at.line > len(given):
        yield ONLY_FIRST
    # A first answer that is all one value is what a program that does nothing gets right too.
    elif headers > 1 and at.row and len(set(chain(*_block(wanted, 1, header)))) > 1:
        yield KEPT_STATE
