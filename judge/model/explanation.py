"""The results of `judge explain` (a program's suspect lines) and of `judge verify --mutants`."""

from enum import StrEnum

from msgspec import Struct

from judge.model.result import RunResult


class Change(Struct, frozen=True):
    """An edit of a source as it is shown to a user.

    To apply it, find the first `before` from the start of `line` on, and replace it by `after`.
    """

    file: str
    line: int
    before: str
    after: str


class Evidence(StrEnum):
    """The reason why a line is a suspect."""

    FULL_FIX = "repairs"
    """With an edit of this line, the program passes every case."""
    PARTIAL_FIX = "mends"
    """With an edit of this line, the program passes some of the cases that it failed."""
    CRASHES = "crashes"
    SYNTAX = "syntax"
    SLOW = "slow"


class Visit(Struct, frozen=True):
    """The values of a line's variables during one execution of that line."""

    number: int
    """Which execution of the line this was, counted from 1."""
    values: tuple[tuple[str, str], ...]
    """Each name that the line reads, with its value before the line ran."""
    results: tuple[tuple[str, str], ...]
    """Each name that the line sets, with its value afterwards."""


class Suspect(Struct, frozen=True):
    """A line that may be at fault."""

    file: str
    line: int
    kind: Evidence
    evidence: str
    """The reason as a sentence. It quotes no input, so it gives away no secret case."""
    context: tuple[tuple[int, str], ...] = ()
    """This line and those around it, each with its number."""
    times_run: int | None = None
    """How often the line ran on the smallest failing input. The `visits` are from that run too."""
    visits: tuple[Visit, ...] = ()


class Timing(Struct, frozen=True):
    """The time that a program took on one case, and the size of that case's input."""

    case: str
    size: int
    seconds: float
    was_stopped: bool


class Growth(Struct, frozen=True):
    """How a program's time grows with its input."""

    measure: str
    """What the sizes count, such as "values in the input"."""
    timings: tuple[Timing, ...]
    exponent: float | None
    """The time is about the size to this power. It is None if no power fits the timings."""


class Explanation(Struct, frozen=True, kw_only=True):
    """All that `judge explain` has found out about a program."""

    result: RunResult
    """The program's result on the smallest failing input."""
    suspects: tuple[Suspect, ...] = ()
    is_confident: bool = False
    fix: Change | None = None
    growth: Growth | None = None
    remarks: tuple[str, ...] = ()
    edits: int = 0
    """How many edits were tried."""
    is_complete: bool = True
    """False if time ran out before the search was over."""
    runs: int = 0


class Survivor(Struct, frozen=True):
    """A mutant (a right solution with a planted mistake) that passes every case."""

    change: Change
    input: str | None
    """The path of a new input that the mutant fails, if one was found. Its answer is beside it."""


class UnrunLine(Struct, frozen=True):
    """A line of a right solution that no case runs."""

    file: str
    line: int
    code: str


class Strength(Struct, frozen=True, kw_only=True):
    """How well a problem's cases catch the mutants of its right solutions.

    `verify --json` prints these fields under their names. Their text is not escaped for a terminal.
    """

    solutions: tuple[str, ...] = ()
    mutants: int = 0
    undecided: int = 0
    """The number of mutants that got no verdict, mostly for lack of time."""
    new_inputs: int = 0
    survivors: tuple[Survivor, ...] = ()
    unrun: tuple[UnrunLine, ...] = ()
    disputes: tuple[tuple[str, str], ...] = ()
    """Each solution that disagrees with the reference on a new input, with that input's path."""
    errors: tuple[str, ...] = ()
    """Messages about mutants that got `JE`, as when the checker crashes on their output."""
    skipped: tuple[str, ...] = ()
