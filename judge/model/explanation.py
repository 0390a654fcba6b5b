"""What edits of a program show: where its fault may be, and how strong its cases are."""

from enum import StrEnum

from msgspec import Struct

from judge.model.result import RunResult


class Change(Struct, frozen=True):
    """Replace the first `before`, from the start of that line on, with `after`."""

    file: str
    line: int
    before: str
    after: str


class Evidence(StrEnum):
    FULL_FIX = "repairs"
    """An edit there passes every case."""
    PARTIAL_FIX = "mends"
    """An edit there passes some of the failing cases."""
    CRASHES = "crashes"
    SYNTAX = "syntax"
    SLOW = "slow"


class Visit(Struct, frozen=True):
    """One time that a line ran."""

    number: int
    values: tuple[tuple[str, str], ...]
    results: tuple[tuple[str, str], ...]
    """What it set."""


class Suspect(Struct, frozen=True):
    file: str
    line: int
    kind: Evidence
    evidence: str
    """A sentence with nothing in it of any input."""
    context: tuple[tuple[int, str], ...] = ()
    """The lines around it, by number."""
    times_run: int | None = None
    """On the smallest failing input, as are the visits."""
    visits: tuple[Visit, ...] = ()


class Timing(Struct, frozen=True):
    case: str
    size: int
    seconds: float
    was_stopped: bool


class Growth(Struct, frozen=True):
    """How a program's time grows with its input."""

    measure: str
    """What the sizes are."""
    timings: tuple[Timing, ...]
    exponent: float | None
    """Of the power of the size that fits them, if one does."""


class Explanation(Struct, frozen=True, kw_only=True):
    result: RunResult
    """On the smallest failing input."""
    suspects: tuple[Suspect, ...] = ()
    is_confident: bool = False
    fix: Change | None = None
    growth: Growth | None = None
    remarks: tuple[str, ...] = ()
    edits: int = 0
    is_complete: bool = True
    runs: int = 0


class Survivor(Struct, frozen=True):
    """A mutant that passes every case."""

    change: Change
    input: str | None
    """The path of a new one that it fails, with the answer beside it."""


class UnrunLine(Struct, frozen=True):
    file: str
    line: int
    code: str


class Strength(Struct, frozen=True, kw_only=True):
    """Of a problem's cases. `verify --json` prints it under these names. It is not escaped."""

    solutions: tuple[str, ...] = ()
    mutants: int = 0
    undecided: int = 0
    new_inputs: int = 0
    survivors: tuple[Survivor, ...] = ()
    unrun: tuple[UnrunLine, ...] = ()
    disputes: tuple[tuple[str, str], ...] = ()
    """(solution, the path of a new input on which it disagrees with the reference)"""
    errors: tuple[str, ...] = ()
    """Each tells of a mutant that got `JE`, as when the checker crashes on its output."""
    skipped: tuple[str, ...] = ()
