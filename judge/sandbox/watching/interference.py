"""Tell when the machine, rather than the program, may have decided how a run ended."""

import os

from msgspec import Struct

from judge.model.program import MIB, Limits
from judge.model.result import RunOutcome, Stop
from judge.sandbox.system import files
from judge.sandbox.temporary import NO_ROOM, has_room

_FULL_BYTES = 64 << 10
_SHORT_BYTES = 32 * MIB


class Interference(Struct, frozen=True):
    """A fault of the machine, which is a reason to repeat a run.

    If the fault comes again, or the run cannot be repeated, the verdict is `JE`.
    """

    message: str
    is_mere_suspicion: bool = False
    """If this is True, the verdict is never `JE`: the outcome of the last try counts."""


def pause_in(
    outcome: RunOutcome, limits: Limits, paused_seconds: float, frozen_seconds: float
) -> Interference | None:
    """Check whether a pause may have changed the outcome.

    The judge was paused for `paused_seconds`, and the whole machine for `frozen_seconds`.
    """
    if not paused_seconds:
        return None
    # A virtual machine may charge the whole of a pause to whatever had the core.
    if frozen_seconds and outcome.cpu_seconds > limits.cpu_seconds:
        return Interference(
            "the machine stood still during the run, so its time is unknown. Run again."
        )
    unfrozen_seconds = outcome.wall_seconds + paused_seconds - frozen_seconds
    if not outcome.stopped and unfrozen_seconds > limits.wall_seconds:
        return Interference(
            "it outlasted the wall limit with nobody to stop it", is_mere_suspicion=True
        )
    return None


def starvation_in(outcome: RunOutcome, limits: Limits) -> Interference | None:
    """Check whether the run may have passed a time limit only because the machine was busy.

    Load also adds CPU time, through shared caches, but too little to explain a stop for CPU time.
    """
    is_near_miss = not outcome.stopped and (
        limits.cpu_seconds < outcome.cpu_seconds <= limits.stop_cpu_seconds
    )
    if outcome.waited_for_core and (outcome.stopped is Stop.WALL or is_near_miss):
        return Interference(
            "the machine was too busy to give the run a core, so its time is unknown. "
            "Run again when it is less busy, or use fewer --jobs."
        )
    return None


def interference_from_error(error: Exception) -> Interference:
    """Describe a failure of the judge itself, such as one in writing a program's files."""
    is_full = isinstance(error, OSError) and error.errno in NO_ROOM
    return _full_disk() if is_full else Interference(str(error))


def full_disk_in(
    outcome: RunOutcome, limits: Limits, folder: str, *, wrote: bool
) -> Interference | None:
    """Check whether a full disk may have changed the outcome.

    `folder` is on the same file system as the scratch folder. `wrote` is True if the run changed
    the scratch folder.
    """
    failed = bool(outcome.exit_code or outcome.stopped)
    if outcome.stopped is Stop.SCRATCH or not (failed or wrote or outcome.stderr):
        return None
    if any(os.strerror(number).encode() in outcome.stderr for number in NO_ROOM):
        # Any program can print that message. So if the disk has room now, this is only a
        # suspicion: another run may have freed the space since.
        return _full_disk(is_mere_suspicion=has_room(folder, limits.scratch_mb * MIB))
    # A program may swallow the error and go on, or delete what it wrote before it gives up.
    least_bytes = _SHORT_BYTES if failed and wrote else _FULL_BYTES
    return _full_disk() if (failed or wrote) and files.free_bytes(folder) < least_bytes else None


def _full_disk(*, is_mere_suspicion: bool = False) -> Interference:
    return Interference(
        f"no room is left in {files.temporary_root()}. Free some, or set TMPDIR to another folder.",
        is_mere_suspicion,
    )
