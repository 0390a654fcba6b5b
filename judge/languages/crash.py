"""What a language reads out of a run's stderr. The texts here are not escaped."""

from msgspec import Struct

from judge.model.diagnosis import DriverFault, Place


class Crash(Struct, frozen=True):
    """An uncaught exception."""

    exception: str
    """Its type, with any package."""
    report: str
    """The line that names it, such as `ValueError: ...`."""
    frames: tuple[Place, ...] = ()
    """The innermost last, libraries included."""
    place: Place | None = None
    """The innermost in the program's own files."""
    missing: str | None = None
    """The module, name or file that was not there."""
    in_thread: bool = False
    explains_exit: bool = True
    """Or else the program went on, and ended in another way."""
    driver_fault: DriverFault | None = None


class Ending(Struct, frozen=True):
    stderr: str
    """Without what only the judge's signal made it write."""
    crash: Crash | None = None
    running: Place | None = None
    """Where a signal found it."""
