"""Records of what a run's stderr says about a crash. Their texts are not escaped for display."""

from msgspec import Struct

from judge.model.diagnosis import DriverFault, Place


class Frame(Struct, frozen=True):
    """One call in a traceback."""

    file: str
    line: int
    code: str
    is_top_level: bool = False
    """True if the line is at the top level of a module, and not in a function or a class."""


class Crash(Struct, frozen=True):
    """An uncaught exception."""

    exception: str
    """The name of the exception's type, with its package if it has one."""
    report: str
    """The runtime's line about the exception, such as `ValueError: ...`."""
    frames: tuple[Frame, ...] = ()
    """The calls that led to the exception, also those in libraries. The innermost is last."""
    place: Place | None = None
    """The innermost line in the program's own files."""
    missing: str | None = None
    """The module, name or file that was not found."""
    missing_from: str | None = None
    """The module in which the missing name was looked for."""
    miscalled: str | None = None
    """The function that was called with arguments that do not fit its parameters."""
    involves_none: bool = False
    """True if the report names the type of Python's None."""
    in_thread: bool = False
    explains_exit: bool = True
    """False if the program went on after the exception, and ended in another way."""
    driver_fault: DriverFault | None = None


class Ending(Struct, frozen=True):
    """What a run's stderr says about how the run ended."""

    stderr: str
    """The run's stderr, without the stack dump that judge's own signal caused."""
    crash: Crash | None = None
    running: Place | None = None
    """The line that the program was running when a signal ended it."""
