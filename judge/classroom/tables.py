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

from judge.decoding import IN_FILES, Encoding, encoding_of
from judge.errors import UsageError

_MAX_TITLE_ROWS = 20
_XLS_SIGNATURE, _XLSX_SIGNATURE = b"\xd0\xcf\x11\xe0", b"PK\3\4"
Rows = list[tuple[int, list[str]]]
"""Each row has the number of the line on which it starts, and its cells."""


class Table(Struct, frozen=True):
    path: Path
    header: list[str]
    rows: Rows
    """The rows below the header, each as wide as it. Blank rows are left out."""
    guessed_encoding: str | None = None

    def column(self, *names: str) -> int | None:
        """Return the column of the first of `names` in the header, compared by `heading_key`."""
        keys = list(map(heading_key, self.header))
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)


def heading_key(text: str) -> str:
    """Return only the letters and digits, in lower case, so that spellings can be compared."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


class _Sheet(Struct, frozen=True):
    """A sheet of a workbook, or a CSV file as it reads with one delimiter."""

    rows: Rows
    open_quote: int | None = None
    """The line on which a quote is left open, if there is one."""


class _Layout(Struct, frozen=True):
    """One way to read a table: a row that may be the header, and the rows below it."""

    header: list[str]
    rows: Rows
    open_quote: int | None


def read_table(
    path: Path,
    is_header: Callable[[list[str], Rows], bool],
    wanted: str,
    encoding: str | None = None,
) -> Table:
    """Read a table, and find its sheet, its delimiter and its header row.

    `is_header` gets a row's cells and the rows below. `wanted` names what it looks for, for an
    error message. `encoding` is that of a CSV file that is not Unicode.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}.") from None
    if content.startswith(_XLS_SIGNATURE):
        raise UsageError(f"{path} is in Excel's old format. Save it as .xlsx or .csv.")
    if content.startswith(_XLSX_SIGNATURE):
        sheets, saved_as = _workbook_sheets(path, content), None
    else:
        saved_as = encoding_of(content, IN_FILES, encoding)
        sheets = _csv_sheets(saved_as.read(content, str(path)))
    layouts = list(_layouts(sheets, is_header))
    if not layouts:
        raise UsageError(f"{path} has no header row with {wanted}. Add one.{_advice(saved_as)}")
    # Choose the header with the most cells. A title row such as "Students" can look like a header
    # too, and a wrong delimiter gives only one cell.
    best = max(layouts, key=lambda layout: sum(map(bool, layout.header)))
    return Table(path, best.header, _checked_rows(path, best), saved_as.guess if saved_as else None)


def _layouts(
    sheets: Iterator[_Sheet], is_header: Callable[[list[str], Rows], bool]
) -> Iterator[_Layout]:
    for sheet in sheets:
        filled = [(line, cells) for line, cells in sheet.rows if any(cells)]
        for index, (_, cells) in enumerate(filled[:_MAX_TITLE_ROWS]):
            below = filled[index + 1 :]
            if is_header(cells, below):
                yield _Layout(cells, below, sheet.open_quote)


def _advice(saved_as: Encoding | None) -> str:
    """Return a sentence to add to an error, if a wrong encoding may have hidden the header."""
    if saved_as and saved_as.is_wide:
        return f" It was read as {saved_as.codec.upper()}, for it holds NUL bytes."
    if saved_as and saved_as.guess:
        return f" It was read as {saved_as.guess}: if that is wrong, give --encoding."
    return ""


def _checked_rows(path: Path, layout: _Layout) -> Rows:
    """Return the rows, as wide as the header and without repeats of it. Refuse a malformed row."""
    if layout.open_quote:
        raise UsageError(f"{path}, line {layout.open_quote}: a quote is left open. Close it.")
    width, rows = len(layout.header), []
    for line, cells in layout.rows:
        if any(cells[width:]):
            raise UsageError(
                f"{path}, line {line}: more cells than the header has. "
                "Put quotes around text that holds a comma."
            )
        padded = (cells + [""] * width)[:width]
        if padded != layout.header:
            rows.append((line, padded))
    return rows


def number_in(text: str) -> float | None:
    """Read a number without a sign, such as `8.5`, `8,5`, `1,000.5` or `1.000,5`."""
    plain = unicodedata.normalize("NFKC", text).strip()
    plain = re.sub(r",(?=\d{3}\.\d)|\.(?=\d{3},\d)", "", plain)
    if not re.fullmatch(r"(\d{1,9}([.,]\d+)?|[.,]\d+)([eE][-+]?0?\d)?", plain):
        return None
    return float(plain.replace(",", "."))


def signed_number_in(text: str) -> float | None:
    """Read a number that may have a sign, even the minus sign of a word processor."""
    plain = unicodedata.normalize("NFKC", text).strip()
    is_negative = plain.startswith(("-", "−", "–"))
    number = number_in(plain[1:] if is_negative else plain.removeprefix("+"))
    return -number if number and is_negative else number


def _csv_sheets(text: str) -> Iterator[_Sheet]:
    """Yield the text as it reads with each of the usual delimiters."""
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
        yield _Sheet(rows, open_quote)


def _workbook_sheets(path: Path, content: bytes) -> Iterator[_Sheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            # Without read_only, one distant formatted cell makes openpyxl create all the empty
            # cells before it.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise UsageError(f"{path} is not a readable .xlsx. Save it again, or as .csv.") from None
    return map(_Sheet, sheets)


def _rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()
    rows = []
    for line, cells in enumerate(sheet.iter_rows(), 1):
        width = max((cell.column for cell in cells if cell.value is not None), default=0)
        if width:
            shown = (_shown(cell.value, cell.number_format) for cell in cells[:width])
            rows.append((line, list(map(_cell, shown))))
    return rows


def _shown(value: object, number_format: str) -> str:
    """Return a cell's value as a spreadsheet shows it."""
    if isinstance(value, int | float) and value == int(value):
        # The format 00000 is how a spreadsheet shows an ID's leading zeros.
        digits = len(number_format) if set(number_format) == {"0"} else 0
        return str(int(value)).zfill(digits)
    return "" if value is None else str(value)


def _cell(text: str) -> str:
    """Return a cell's text without invisible characters, and without marks that keep it as text."""
    tidy = (
        unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
        .replace("\xa0", " ")
        .strip()
    )
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", tidy)  # two ways to keep a cell as text
