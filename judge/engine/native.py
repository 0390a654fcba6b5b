"""Read how a program that is not Python died."""

import re
import signal
import struct

from judge.model.diagnosis import Hint
from judge.model.program import MIB, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox import UNTOUCHED_MB

BAD_MEMORY = Hint(
    "segmentation fault",
    "The program used memory that is not its own. Look for an index out of range or a bad pointer.",
)
ZERO_DIVISION = Hint("division by zero", "An integer was divided by zero, with / or %.")
ABORTED = Hint(
    "aborts",
    "The program stopped itself: a failed assert, an uncaught exception or a damaged heap.",
)
BAD_INSTRUCTION = Hint(
    "undefined behaviour",
    "The program reached code that the compiler took to be unreachable. Look for a missing return.",
)
_SIGNAL_HINTS = (
    (signal.SIGSEGV, BAD_MEMORY),
    (signal.SIGBUS, BAD_MEMORY),
    (signal.SIGFPE, ZERO_DIVISION),
    (signal.SIGABRT, ABORTED),
    (signal.SIGILL, BAD_INSTRUCTION),
    (signal.SIGTRAP, BAD_INSTRUCTION),
)
_JAVA_EXCEPTION = r'(?m)^Exception in thread "[^"\n]*" (.+)$'
_CPP_EXCEPTION = r"terminate called after throwing an instance of '(.+)'"
_JAVA_MISSING = r"[\w.]+\.(?:FileNotFound|NoSuchFile|ClassNotFound)Exception: ([^(]*[^( ])"
_PT_LOAD = 1


def hint_for(outcome: RunOutcome) -> Hint | None:
    return next((hint for number, hint in _SIGNAL_HINTS if number == -outcome.exit_code), None)


def uncaught_exception(outcome: RunOutcome) -> str | None:
    stderr = outcome.stderr.decode(errors="replace")
    pattern = _CPP_EXCEPTION if outcome.exit_code == -signal.SIGABRT else _JAVA_EXCEPTION
    found = re.search(pattern, stderr)
    return found[1] if found else None


def missing_in(thrown: str) -> str | None:
    found = re.match(_JAVA_MISSING, thrown)
    return found[1] if found else None


def was_refused_memory(outcome: RunOutcome, runnable: Runnable, limits: Limits) -> bool:
    if re.match(r"std::bad_alloc|java.lang.OutOfMemoryError", uncaught_exception(outcome) or ""):
        return b"unable to create native thread" not in outcome.stderr
    # A program whose global arrays do not fit dies while it is loaded.
    room = (limits.memory_mb + UNTOUCHED_MB) * MIB
    return outcome.exit_code == -signal.SIGSEGV and any(
        _loaded_bytes(content) > room for _, content in runnable.files
    )


def _loaded_bytes(content: bytes) -> int:
    """What a 64-bit little-endian ELF file takes in memory before it runs; see elf(5)."""
    try:
        magic, start, size, count = struct.unpack_from("<6s26xQ14xHH", content)
        if magic != b"\x7fELF\2\1":
            return 0
        segments = (struct.unpack_from("<I36xQ", content, start + i * size) for i in range(count))
        return sum(memory for kind, memory in segments if kind == _PT_LOAD)
    except (struct.error, OverflowError):
        return 0
