"""Why a program failed."""

from msgspec import Struct


class Hint(Struct, frozen=True):
    """Fixed text, so that it gives away nothing of a secret case."""

    label: str
    text: str


class DiffRow(Struct, frozen=True):
    """One line of each side, escaped; None where a side has no such line."""

    label: str
    expected: str | None
    actual: str | None
    differs: bool = False
    wrong_columns: tuple[int, ...] = ()


class Mismatch(Struct, frozen=True):
    line: int
    puzzle: int | None = None
    row: int | None = None
    column: int | None = None
    puzzle_index: int | None = None
    """Its place among the puzzles, from 0, whatever number its header has."""
    puzzles_right: int = 0
    puzzle_count: int = 0
    rows: tuple[DiffRow, ...] = ()


class CompileError(Struct, frozen=True):
    message: str
    details: str = ""
    hint: Hint | None = None
    missing: tuple[str, ...] = ()
    """The symbols, classes and headers that the compiler says it could not find."""
