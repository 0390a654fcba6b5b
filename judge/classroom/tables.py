"""Read a CSV or xlsx table as people save it."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.decoding import IN_FILES, encoding_of
from judge.errors import UsageError

_MAX_TITLE_ROWS = 20
Rows = list[tuple[int, list[str]]]


class Table(Struct, frozen=True):
    path: Path
    header: list[str]
    rows: Rows
    """(its first line, cells), as wide as the header, without blank rows."""
    guessed_encoding: str | None = None

    def column(self, *names: str) -> int | None:
        """The first of `names` that heads a column, whatever its case and punctuation."""
        keys = list(map(heading_key, self.header))
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)


def heading_key(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def read_table(
    path: Path,
    is_header: Callable[[list[str], Rows], bool],
    wanted: str,
    encoding: str | None = None,
) -> Table:
    """`is_header` gets a row's cells and the rows below; `wanted` says what it looks for.

    `encoding` is that of a CSV file that is not Unicode.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}.") from None
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UsageError(f"{path} is in Excel's old format. Save it as .xlsx or .csv.")
    found = []
    saved_as = None if content.startswith(b"PK\3\4") else encoding_of(content, IN_FILES, encoding)
    guessed = saved_as.guess if saved_as else None
    sheets = _readings(saved_as.read(content, str(path))) if saved_as else _sheets(path, content)
    for rows, open_quote in sheets:
        filled = [(line, cells) for line, cells in rows if any(cells)]
        for index, (_, cells) in enumerate(filled[:_MAX_TITLE_ROWS]):
            if is_header(cells, below := filled[index + 1 :]):
                found.append((cells, below, open_quote))
    if not found:
        doubt = f" It was read as {guessed}: if that is wrong, give --encoding." if guessed else ""
        if saved_as and saved_as.is_wide:
            doubt = f" It was read as {saved_as.codec.upper()}, for it holds NUL bytes."
        raise UsageError(f"{path} has no header row with {wanted}. Add one.{doubt}")
    # A title may be a word such as "Students" too, and a wrong delimiter leaves one wide cell.
    header, rows, open_quote = max(found, key=lambda reading: sum(map(bool, reading[0])))
    if open_quote:
        raise UsageError(f"{path}, line {open_quote}: a quote is left open. Close it.")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: more cells than the header has. "
                "Put quotes around text that holds a comma."
            )
    padded = [(line, (cells + [""] * len(header))[: len(header)]) for line, cells in rows]
    return Table(path, header, [row for row in padded if row[1] != header], guessed)


def number_in(text: str) -> float | None:
    """`8.5` or `8,5`; `1,000.5` or `1.000,5`."""
    plain = unicodedata.normalize("NFKC", text).strip()
    plain = re.sub(r",(?=\d{3}\.\d)|\.(?=\d{3},\d)", "", plain)
    return (
        float(plain.replace(",", "."))
        if re.fullmatch(r"(\d{1,9}([.,]\d+)?|[.,]\d+)([eE][-+]?0?\d)?", plain)
        else None
    )


def signed_number_in(text: str) -> float | None:
    """Word processors, and some keyboards, have their own minus signs."""
    plain = unicodedata.normalize("NFKC", text).strip()
    is_negative = plain.startswith(("-", "−", "–"))
    number = number_in(plain[1:] if is_negative else plain.removeprefix("+"))
    return -number if number and is_negative else number


def _readings(text: str) -> Iterator[tuple[Rows, int | None]]:
    """With each delimiter: (the rows, the line on which a quote is left open)"""
    lines = io.StringIO(text + "\n").readlines()
    for delimiter in ",;\t|":
        parse = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
        rows: Rows = []
        reader, start, open_quote = parse(lines), 0, None
        try:
            for cells in reader:
                if any("\n" in cell for cell in cells):  # a stray quote within a line does no harm
                    list(parse(lines[start : reader.line_num], strict=True))
                rows.append((start + 1, list(map(_cell, cells))))
                start = reader.line_num
        except csv.Error:
            open_quote = start + 1
        yield rows, open_quote


def _sheets(path: Path, content: bytes) -> Iterator[tuple[Rows, None]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            # Only a read-only sheet makes no cells for the gaps before a far, formatted one.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise UsageError(f"{path} is not a readable .xlsx. Save it again, or as .csv.") from None
    return ((rows, None) for rows in sheets)


def _rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()
    rows = []
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if cells and (width := max(0 if c.value is None else c.column for c in cells)):
            shown = (_shown(cell.value, cell.number_format) for cell in cells[:width])
            rows.append((line, list(map(_cell, shown))))
    return rows


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, int | float) and value == int(value):
        # The format 00000 is how a spreadsheet shows an ID's leading zeros.
        return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    return "" if value is None else str(value)


def _cell(text: str) -> str:
    tidy = (
        unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
        .replace("\xa0", " ")
        .strip()
    )
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", tidy)  # two ways to keep a cell as text
