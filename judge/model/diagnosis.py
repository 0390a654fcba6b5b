"""Why a program failed."""

from enum import StrEnum

from msgspec import Struct

SHOWN_LINES = 14
"""Of what a program printed, unless the user has chosen one case to look at."""
PUZZLE_TITLE = "PUZZLE #"
"""What stands before a puzzle's number, unless the answers have another header."""


class Hint(Struct, frozen=True, omit_defaults=True):
    """Fixed text, so that it gives away nothing of a secret case."""

    label: str
    text: str
    is_symptom: bool = False
    """It says what went wrong, for which there are many reasons."""


class Kind(StrEnum):
    CPU = "cpu"
    IDLE = "idle"
    """The clock ran out while it waited."""
    STARVED = "starved"
    """Only in results that 0.2 stored. A run that gets no core is now the machine's failure."""
    MEMORY = "memory"
    ALLOCATION = "allocation"
    """It was refused memory that it had not used yet."""
    OUTPUT = "output"
    THREADS = "threads"
    SCRATCH = "scratch"
    EXCEPTION = "exception"
    EXIT = "exit"
    SIGNAL = "signal"
    SYNTAX = "syntax"
    ENCODING = "encoding"
    """Its source is in none that the interpreter reads."""
    LINK = "link"


class DriverFault(StrEnum):
    """Why a problem's driver could not test a solution."""

    DRIVER = "driver"
    """The driver is broken, whatever the solution."""
    LACKS_NAME = "lacks-name"
    PARAMETERS = "parameters"
    NO_RESULT = "no-result"
    FAILS_ON_IMPORT = "fails-on-import"
    READS_ON_IMPORT = "reads-on-import"
    UNKNOWN = "unknown"


class Uncaught(Struct, frozen=True, omit_defaults=True):
    """An exception that ended a program or one of its threads. Its texts are escaped."""

    exception: str
    report: str
    """The runtime's own line about it."""
    driver_fault: DriverFault | None = None


class Place(Struct, frozen=True):
    file: str
    line: int
    code: str


class Cause(Struct, frozen=True, omit_defaults=True):
    """How a run, or a compilation, failed. Its texts are escaped."""

    kind: Kind
    name: str = ""
    """Of the exception's type, the signal or the stream; or the exit code."""
    detail: str = ""
    """The line in which the interpreter or runtime reports it, or what the signal means."""
    place: Place | None = None
    """In the program's own files."""
    was_running: bool = False
    """The place is where it had got to, rather than where it raised an exception."""
    was_stopped: bool = False
    """The judge ended it."""


class Notice(Struct, frozen=True):
    """What a compiler, or a run with checks, says of a line. Its texts are escaped."""

    name: str
    """Of the warning or the check, if it has one."""
    text: str
    place: Place


class Diagnosis(Struct, frozen=True):
    cause: Cause | None
    """None where only the output is at fault."""
    hint: Hint | None
    stderr: str
    missing: str | None
    uncaught: Uncaught | None = None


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
    title: str = PUZZLE_TITLE
    is_stray_line: bool = False
    """It is a line too many before a header, so it belongs to no puzzle."""


class Puzzle(Struct, frozen=True):
    number: int
    index: int
    """Its place among the puzzles, from 0."""
    title: str = PUZZLE_TITLE

    @property
    def name(self) -> str:
        return f"{self.title}{self.number}"


class Printed(Struct, frozen=True, omit_defaults=True):
    """A program's standard output, where no difference shows it. Its texts are escaped."""

    text: str
    is_whole: bool = True
    """Or else the program was killed, and what it had buffered is lost."""
    answer: str = ""
    """The problem's own, beside an output that a checker refused."""
    puzzle: Puzzle | None = None
    """The one that the checker refused, or that a crash came in."""
    puzzle_count: int = 0
    puzzles_printed: int = 0
    was_isolated: bool = False
    """The puzzle was found by running on less of the input, not from the output."""
    title: str = PUZZLE_TITLE


class CompileError(Struct, frozen=True):
    message: str
    details: str = ""
    hint: Hint | None = None
    missing: tuple[str, ...] = ()
    """The symbols, classes and headers that the compiler says it could not find."""
    cause: Cause | None = None
