"""Read a CSV or xlsx table as people save it."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.text import clean, decode_leniently

_MOST_TITLE_ROWS = 20
Rows = list[tuple[int, list[str]]]


class Table(Struct, frozen=True):
    path: Path
    header: list[str]
    rows: Rows
    """(line number, cells), as wide as the header, without blank rows."""

    def column(self, *names: str) -> int | None:
        """The first of `names` that heads a column, whatever its case and punctuation."""
        keys = list(map(heading_key, self.header))
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)


def heading_key(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def read_table(path: Path, is_header: Callable[[set[str]], bool], wanted: str) -> Table:
    """`is_header` gets a row's heading keys; `wanted` says what it looks for."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}.") from None
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UsageError(f"{path} is in Excel's old format. Save it as .xlsx or .csv.")
    found = []
    for rows in _sheets(path, content) if content.startswith(b"PK\3\4") else _readings(content):
        filled = [(line, cells) for line, cells in rows if any(cells)]
        for index, (_, cells) in enumerate(filled[:_MOST_TITLE_ROWS]):
            if is_header(set(map(heading_key, cells))):
                found.append((cells, filled[index + 1 :]))
    if not found:
        raise UsageError(f"{path} has no header row with {wanted}. Add one.")
    # A title may be a word such as "Students" too, and a wrong delimiter leaves one wide cell.
    header, rows = max(found, key=lambda reading: sum(map(bool, reading[0])))
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: more cells than the header has. "
                "Put quotes around text that holds a comma."
            )
    padded = [(line, (cells + [""] * len(header))[: len(header)]) for line, cells in rows]
    return Table(path, header, [row for row in padded if row[1] != header])


def number_in(text: str) -> float | None:
    """`8.5` or `8,5`."""
    plain = unicodedata.normalize("NFKC", text).strip()
    return (
        float(plain.replace(",", "."))
        if re.fullmatch(r"\d{1,9}([.,]\d+)?([eE][-+]?0?\d)?", plain)
        else None
    )


def _readings(content: bytes) -> Iterator[Rows]:
    text = decode_leniently(clean(content))
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=False
        )
        try:
            yield [(reader.line_num, list(map(_cell, cells))) for cells in reader]
        except csv.Error:
            continue


def _sheets(path: Path, content: bytes) -> list[Rows]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise UsageError(f"{path} is not a readable .xlsx. Save it again, or as .csv.") from None
    return [
        [
            (line, [_cell(_shown(cell.value, cell.number_format)) for cell in cells])
            for line, cells in enumerate(sheet.iter_rows(), 1)
        ]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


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
