"""The records that say why a program failed: its cause, its hint, and how its output differs.

A text that is called escaped is safe to print: control characters in it are made visible.
"""

from enum import StrEnum

from msgspec import Struct

SHOWN_LINES = 14
"""The number of a program's output lines to show, unless the user has chosen one case."""
PUZZLE_TITLE = "PUZZLE #"
"""The text before a puzzle's number, unless the answers have another header."""


class Hint(Struct, frozen=True, omit_defaults=True):
    """Advice about a usual mistake. Its text is fixed, so it reveals nothing of a secret case."""

    label: str
    text: str
    is_symptom: bool = False
    """True if the hint only describes what went wrong, which can have many causes."""


class Kind(StrEnum):
    """The way in which a run or a compilation failed."""

    CPU = "cpu"
    IDLE = "idle"
    """The time ran out while the program was waiting."""
    STARVED = "starved"
    """A busy machine gave the run no CPU time. Only results stored by release 0.2 have this."""
    MEMORY = "memory"
    ALLOCATION = "allocation"
    """The program asked for more memory than the limit, and the request was refused."""
    OUTPUT = "output"
    THREADS = "threads"
    SCRATCH = "scratch"
    EXCEPTION = "exception"
    EXIT = "exit"
    SIGNAL = "signal"
    SYNTAX = "syntax"
    ENCODING = "encoding"
    """The source is in an encoding that the interpreter does not read."""
    LINK = "link"
    ASSERTION = "assertion"
    """A unit test ran, and did not pass the solution."""


class DriverFault(StrEnum):
    """The reason that a problem's driver could not test a solution."""

    DRIVER = "driver"
    """The driver is broken, whatever the solution."""
    LACKS_NAME = "lacks-name"
    """The solution does not define a name that the driver uses."""
    PARAMETERS = "parameters"
    """A function's parameters do not fit the driver's call."""
    NO_RESULT = "no-result"
    """A function returned None to the driver."""
    FAILS_ON_IMPORT = "fails-on-import"
    READS_ON_IMPORT = "reads-on-import"
    UNKNOWN = "unknown"
    """The driver crashed, and the fault may be its own or the solution's."""


class Uncaught(Struct, frozen=True, omit_defaults=True):
    """An exception that ended a program or one of its threads. Its texts are escaped."""

    exception: str
    report: str
    """The runtime's own line about the exception."""
    driver_fault: DriverFault | None = None


class Place(Struct, frozen=True):
    """A line of a source file."""

    file: str
    line: int
    code: str


class Trick(StrEnum):
    """A way in which a solution could work against the unit tests that share its process."""

    RUNNER = "runner"
    FRAMES = "frames"
    TEST_SOURCE = "test-source"
    EQUALS_EVERYTHING = "equals-everything"

    @property
    def wording(self) -> str:
        return {
            Trick.RUNNER: "reaches for the test runner",
            Trick.FRAMES: "looks at stack frames or into memory",
            Trick.TEST_SOURCE: "reaches for the tests' source",
            Trick.EQUALS_EVERYTHING: "makes an object that equals everything",
        }[self]


class Suspicion(Struct, frozen=True):
    """A sign of a trick, for a person to look at."""

    trick: Trick
    place: Place | None = None
    """The line in the solution, escaped."""


class Cause(Struct, frozen=True, omit_defaults=True):
    """The facts about how a run or a compilation failed. Its texts are escaped."""

    kind: Kind
    name: str = ""
    """The name of the exception's type, the signal or the stream; or the exit code."""
    detail: str = ""
    """The line in which the compiler or runtime reports the failure, or the signal's meaning."""
    place: Place | None = None
    """The line of the failure in the program's own files."""
    was_running: bool = False
    """True if the place is where the program was stopped, not where it raised an exception."""
    was_stopped: bool = False
    """True if judge ended the program."""


class Notice(Struct, frozen=True):
    """A message about one line, from a compiler or its run-time checks. Its texts are escaped."""

    name: str
    """The name of the warning or of the run-time check, if it has one."""
    text: str
    place: Place


class Diagnosis(Struct, frozen=True):
    """All that is known about why one run failed."""

    cause: Cause | None
    """The cause of the failure, or None if only the output is wrong."""
    hint: Hint | None
    stderr: str
    missing: str | None
    """The module, name or file that the program did not find."""
    uncaught: Uncaught | None = None


class DiffRow(Struct, frozen=True):
    """A line of the answer beside a line of the output, escaped. A missing line is None."""

    label: str
    expected: str | None
    actual: str | None
    differs: bool = False
    wrong_columns: tuple[int, ...] = ()


class Mismatch(Struct, frozen=True):
    """The first place where an output differs from the answer, with the lines around it."""

    line: int
    puzzle: int | None = None
    row: int | None = None
    column: int | None = None
    puzzle_index: int | None = None
    """The puzzle's position, counted from 0. It does not depend on the number in its header."""
    puzzles_right: int = 0
    puzzle_count: int = 0
    rows: tuple[DiffRow, ...] = ()
    title: str = PUZZLE_TITLE
    is_stray_line: bool = False
    """True if the difference is an extra line before a header, which belongs to no puzzle."""


class Puzzle(Struct, frozen=True):
    """One part of an answer that stands under a numbered header, such as `Case #2`."""

    number: int
    index: int
    """The puzzle's position among the puzzles, from 0."""
    title: str = PUZZLE_TITLE

    @property
    def name(self) -> str:
        return f"{self.title}{self.number}"


class Printed(Struct, frozen=True, omit_defaults=True):
    """A program's standard output, for a failure that has no `Mismatch`. Its texts are escaped."""

    text: str
    is_whole: bool = True
    """False if the program was killed, so that the output in its buffer was lost."""
    answer: str = ""
    """The problem's answer, to show beside an output that a checker refused."""
    puzzle: Puzzle | None = None
    """The puzzle that the checker refused, or in which the program crashed."""
    puzzle_count: int = 0
    puzzles_printed: int = 0
    was_isolated: bool = False
    """True if the puzzle was found by runs on parts of the input, and not from the output."""
    title: str = PUZZLE_TITLE


class CompileError(Struct, frozen=True):
    message: str
    details: str = ""
    hint: Hint | None = None
    missing: tuple[str, ...] = ()
    """The symbols, classes and headers that the compiler says it could not find."""
    cause: Cause | None = None
    driver_fault: DriverFault | None = None
    """Why the solution and the problem's driver do not fit together, if that is the error."""
