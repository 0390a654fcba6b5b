"""Put a difference into words, and into rows to show side by side."""

import math
import unicodedata
from collections import Counter
from itertools import zip_longest
from typing import BinaryIO

from msgspec.structs import replace

from judge.compare import Difference
from judge.compare.scan import NUMBER, first_different_byte, pieces, tokens_match
from judge.diagnose import lookalikes, puzzles
from judge.diagnose.lines import Position, line_range, position_of
from judge.model.diagnosis import DiffRow, Mismatch
from judge.model.problem import Comparison
from judge.model.result import Check, Verdict
from judge.text import counted, escape, shorten, visible

_CONTEXT_LINES = 2
_MAX_PUZZLE_ROWS = 12
_LINE_WIDTH = 70
_TOKEN_WIDTH = 30
_WINDOW_BYTES = 24
_NO_OUTPUT = "the program printed nothing"


def describe_difference(
    expected: BinaryIO, actual: BinaryIO, found: Difference, rule: Comparison
) -> Check:
    if found.only_spacing:
        return _spacing(expected, actual, found.offsets, found.verdict)
    diff = _Wording(expected, actual, found.offsets, rule)
    message, mismatch = (rule.mode == "puzzle" and diff.by_puzzle()) or diff.by_line()
    if diff.given.nothing_follows and position_of(actual, 0).nothing_follows:
        message = _NO_OUTPUT
    return Check(found.verdict, message, mismatch)


def _spacing(
    expected: BinaryIO, actual: BinaryIO, offsets: tuple[int, int], verdict: Verdict
) -> Check:
    sides = []
    for file, offset in zip((expected, actual), offsets, strict=True):
        place = position_of(file, offset)
        file.seek(max(place.line_start, offset - _WINDOW_BYTES))
        sides.append(f'"{visible(file.readline(2 * _WINDOW_BYTES))}"')
    message = f"line {place.line}: only the spacing differs: expected {sides[0]}, got {sides[1]}"
    return Check(verdict, message, Mismatch(place.line))


class _Wording:
    def __init__(
        self, expected: BinaryIO, actual: BinaryIO, offsets: tuple[int, int], rule: Comparison
    ) -> None:
        self._expected, self._actual, self._rule = expected, actual, rule
        self._header = puzzles.header_of(expected, rule)
        self._title = puzzles.title_of(self._header)
        self.wanted, self.given = position_of(expected, offsets[0]), position_of(actual, offsets[1])
        # Where one side is over, the difference is the other's next text, not its line end.
        if self.wanted.nothing_follows and not self.given.token:
            self.given = _next_text(actual, self.given)
            self.wanted = replace(self.wanted, line=self.given.line, column=1)
        elif self.given.nothing_follows and not self.wanted.token:
            self.wanted = _next_text(expected, self.wanted)
            self.given = replace(self.given, line=self.wanted.line, column=1)

    def by_line(self) -> tuple[str, Mismatch]:
        wanted, given = self.wanted, self.given
        if given.nothing_follows and (given.column == 1 or self._rule.mode == "tokens"):
            message = f"the output ends too early: expected {_show(wanted.token)} next"
        elif wanted.nothing_follows and wanted.column == 1:
            message = f"line {given.line}: extra output after the answer: {_show(given.token)}"
        else:
            message = f"line {given.line}, column {given.column}: {self._tokens()}"
        before = min(_CONTEXT_LINES, wanted.line - 1, given.line - 1)
        rows = self._rows(before, before + 1 + _CONTEXT_LINES, "line", given.line - before)
        return message, Mismatch(given.line, column=given.column, rows=rows)

    def by_puzzle(self) -> tuple[str, Mismatch] | None:
        line, previous, block, index = self.wanted.line, None, None, -1
        for candidate in puzzles.blocks(self._expected, self._header):
            if candidate.header_line > line:
                break
            previous, block, index = block, candidate, index + 1
        if not block:
            return None
        right, total = puzzles.count_right(self._expected, self._actual, self._rule)
        text = b"".join(line_range(self._actual, line, 1))
        found = self._header.number_in(text)
        is_for_header = line == block.header_line and found is None
        if is_for_header and previous and _looks_like_row(text, previous):
            block, index = previous, index - 1
        row = line - block.header_line
        message, column = self._puzzle_message(block, row, text, (index, total))
        # Small puzzles are shown whole; large ones from just above the difference.
        first = 0 if max(row, len(block.rows)) < _MAX_PUZZLE_ROWS else max(row - _CONTEXT_LINES, 0)
        count = min(max(row, len(block.rows)) + 1 - first, _MAX_PUZZLE_ROWS)
        is_extra = row > len(block.rows) and found is not None
        rows = self._rows(row - first, count, "row", first)
        if strays := self._stray_lines(block) if not row and found is None else []:
            extra = (self._row("", None, stray, is_first_difference=True) for stray in strays)
            rows = (
                *extra,
                self._row("", *[self._header_line(block)] * 2, is_first_difference=False),
            )
        return message, Mismatch(
            line=line,
            puzzle=found if is_extra else block.number,
            row=row if row and not is_extra else None,
            column=column,
            puzzle_index=None if is_extra else index,
            puzzles_right=right,
            puzzle_count=total,
            rows=rows,
            title=self._title,
            is_stray_line=bool(strays),
        )

    def _header_line(self, block: puzzles.Block) -> bytes:
        return b"".join(line_range(self._expected, block.header_line, 1))

    def _stray_lines(self, block: puzzles.Block) -> list[bytes]:
        """Those that stand where its header should, if that follows them."""
        lines = line_range(self._actual, block.header_line, _MAX_PUZZLE_ROWS)
        words, wanted = [line.split() for line in lines], self._header_line(block).split()
        return lines[: words.index(wanted)] if wanted in words else []

    def _puzzle_message(
        self, block: puzzles.Block, row: int, text: bytes, position: tuple[int, int]
    ) -> tuple[str, int | None]:
        index, total = position
        name, found = f"{self._title}{block.number}", self._header.number_in(text)
        ended = self.given.nothing_follows and not text.strip()
        got = _quote(text) if text.strip() else "a blank line"
        if row == 0:
            if ended:
                return f"{name} is missing: the output ends after {index} of {total}", None
            if found is None:
                return (
                    f"{name}: expected the line {_quote(self._header_line(block))}, got {got}",
                    None,
                )
            if found == block.number:
                return f"{name}: {self._tokens()}", self.given.column
            printed = Counter(
                other.number == block.number for other in puzzles.blocks(self._actual, self._header)
            )
            if found > block.number and printed.total() < total and not printed[True]:
                return f"{name} is missing: {self._title}{found} comes in its place", None
            return f"{name} is misnumbered as {self._title}{found}", None
        if row > len(block.rows):
            if found is not None and index + 1 == total:
                puzzle_count = counted(total, "puzzle")
                return f"{self._title}{found} is extra: the input has {puzzle_count}", None
            if not block.rows:
                return f"{name} has an extra line after it: {got}", None
            return (
                f"{name} has an extra line after its {counted(len(block.rows), 'row')}: {got}",
                None,
            )
        if ended or found is not None:
            rows = counted(len(block.rows), "row")
            return f"{name}, row {row} is missing: expected {rows}, got {row - 1}", None
        column = self.given.column
        return f"{name}, row {row}, column {column}: {self._tokens()}", column

    def _tokens(self) -> str:
        wanted, given = self.wanted, self.given
        skip = self._shared_start() if wanted.token and given.token else 0
        sides = []
        for file, place in ((self._expected, wanted), (self._actual, given)):
            if not place.token:
                sides.append("a blank line" if place.column == 1 else "the end of the line")
            elif skip:
                file.seek(place.offset + skip)
                sides.append("..." + _show(file.read(4 * _TOKEN_WIDTH).split()[0]))
            else:
                sides.append(_show(place.token))
        tokens = wanted.token, given.token
        remark = _lookalike(*tokens) or _error_size(*tokens, self._rule)
        return f"expected {sides[0]}, got {sides[1]}{remark}"

    def _shared_start(self) -> int:
        """How much of two long tokens to leave out, so that their difference is in view."""
        starts = self.wanted.offset, self.given.offset
        equal = first_different_byte(self._expected, self._actual, starts) or 0
        return equal - _TOKEN_WIDTH // 2 if equal > _TOKEN_WIDTH - 5 else 0

    def _rows(self, before: int, count: int, unit: str, first: int) -> tuple[DiffRow, ...]:
        left = line_range(self._expected, self.wanted.line - before, count)
        right = line_range(self._actual, self.given.line - before, count)
        rows = []
        for index, (expected, actual) in enumerate(zip_longest(left, right)):
            label = f"{unit} {first + index}" if first + index else ""
            if index == before and max(len(expected or b""), len(actual or b"")) > _LINE_WIDTH:
                rows.append(self._window_row(label, expected is not None, actual is not None))
            else:
                rows.append(self._row(label, expected, actual, is_first_difference=index == before))
        return tuple(rows)

    def _row(
        self, label: str, expected: bytes | None, actual: bytes | None, *, is_first_difference: bool
    ) -> DiffRow:
        wanted, given = (expected or b"").split(), (actual or b"").split()
        # Under `tokens`, lines may break anywhere: only the first difference is known to be one.
        by_line = self._rule.mode in ("lines", "puzzle")
        wrong: tuple[int, ...] = ()
        if len(wanted) == len(given) and (by_line or is_first_difference):
            pairs = enumerate(zip(wanted, given, strict=True))
            wrong = tuple(i for i, pair in pairs if not tokens_match(*pair, self._rule))
        differs = is_first_difference or bool(wrong) or (by_line and len(wanted) != len(given))
        left, right = (
            None if line is None else shorten(visible(b" ".join(line.split())[:300]), _LINE_WIDTH)
            for line in (expected, actual)
        )
        return DiffRow(label, left, right, differs, wrong)

    def _window_row(self, label: str, has_expected: bool, has_actual: bool) -> DiffRow:
        skip = self._shared_start() if self.wanted.token and self.given.token else 0
        left = _window(self._expected, self.wanted, skip) if has_expected else None
        right = _window(self._actual, self.given, skip) if has_actual else None
        return DiffRow(label, left, right, differs=True)


def _next_text(file: BinaryIO, place: Position) -> Position:
    start, piece = next(pair for pair in pieces(file, place.offset) if pair[1].strip())
    return position_of(file, start + len(piece) - len(piece.lstrip()))


def _window(file: BinaryIO, place: Position, skip: int) -> str:
    start = file.seek(max(place.line_start, place.offset + skip - _WINDOW_BYTES // 2))
    text = file.readline(2 * _WINDOW_BYTES)
    more = len(text) == 2 * _WINDOW_BYTES and not text.endswith(b"\n")
    shown = shorten(visible(text.rstrip()), _LINE_WIDTH)
    return ("..." if start > place.line_start else "") + shown + ("..." if more else "")


def _looks_like_row(text: bytes, block: puzzles.Block) -> bool:
    """Whether a line that stands where a header should is more likely one row too many."""
    alphabet = set(b"".join(block.rows))
    return bool(text.strip()) and set(text.strip()) <= alphabet


def _show(token: bytes) -> str:
    return shorten(visible(token[: 4 * _TOKEN_WIDTH]), _TOKEN_WIDTH)


def _quote(line: bytes) -> str:
    return f'"{shorten(visible(line.strip()[:200]), 50)}"'


def _error_size(expected: bytes, actual: bytes, rule: Comparison) -> str:
    if not (rule.tolerance and NUMBER.fullmatch(expected) and NUMBER.fullmatch(actual)):
        return ""
    error, size = abs(float(actual) - float(expected)), abs(float(expected))
    if not math.isfinite(error):
        return ""
    said = _shown_above(error, rule.absolute_tolerance or 0)
    if rule.relative_tolerance and size:
        said += f", or {_shown_above(error / size, rule.relative_tolerance)} relative"
    return f" (off by {said}; the tolerance is {rule.tolerance})"


def _shown_above(error: float, tolerance: float) -> str:
    """With enough digits that it does not look allowed."""
    spellings = (f"{error:.{digits}g}" for digits in range(3, 17))
    return next((text for text in spellings if float(text) > tolerance), repr(error))


def _lookalike(expected: bytes, actual: bytes) -> str:
    """Names a character that only looks like the other side's, where the two first differ."""
    wanted, given = (token[:200].decode(errors="ignore") for token in (expected, actual))
    for want, got in zip_longest(wanted, given, fillvalue=""):
        if want == got:
            continue
        for char, other in ((got, want), (want, got)):
            if not char.isascii() and lookalikes.look_alike(char, other):
                return f" ({escape(char)} is {unicodedata.name(char, 'not ASCII')})"
        break
    return ""
