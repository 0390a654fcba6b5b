"""Recognise the crashes of compiled programs: uncaught exceptions, and a lack of memory."""

import re
import signal
import struct

from judge.languages.crash import Crash, Ending
from judge.model.program import MIB, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox import UNTOUCHED_MB

_JAVA_EXCEPTION = r'(?m)^Exception in thread "[^"\n]*" (.+)$'
_CPP_EXCEPTION = r"terminate called after throwing an instance of '(.+)'"
_JAVA_MISSING = r"[\w.]+\.(?:FileNotFound|NoSuchFile|ClassNotFound)Exception: ([^(]*[^( ])"
_PT_LOAD = 1


def read_ending(outcome: RunOutcome) -> Ending:
    return with_uncaught_exception(Ending(outcome.stderr.decode(errors="surrogateescape")), outcome)


def with_uncaught_exception(ending: Ending, outcome: RunOutcome) -> Ending:
    """Add to `ending` the Java or C++ exception of which the program died, if there is one."""
    if outcome.stopped or not outcome.exit_code:
        return ending
    thrown = _uncaught_exception(outcome)
    if not thrown:
        return ending
    return Ending(ending.stderr, crash_by(thrown))


def crash_by(thrown: str) -> Crash:
    """Describe a Java or C++ exception, given its type and then any message after a colon."""
    not_found = re.match(_JAVA_MISSING, thrown)
    missing = not_found[1] if not_found else None
    return Crash(thrown.partition(": ")[0], f"uncaught {thrown}", missing=missing)


def _uncaught_exception(outcome: RunOutcome) -> str | None:
    stderr = outcome.stderr.decode(errors="replace")
    pattern = _CPP_EXCEPTION if outcome.exit_code == -signal.SIGABRT else _JAVA_EXCEPTION
    found = re.search(pattern, stderr)
    return found[1] if found else None


def was_refused_memory(outcome: RunOutcome, runnable: Runnable, limits: Limits) -> bool:
    if re.match(r"std::bad_alloc|java.lang.OutOfMemoryError", _uncaught_exception(outcome) or ""):
        return b"unable to create native thread" not in outcome.stderr
    # A program whose global arrays do not fit dies while it is loaded.
    room = (limits.memory_mb + UNTOUCHED_MB) * MIB
    return outcome.exit_code == -signal.SIGSEGV and any(
        _loaded_bytes(content) > room for _, content in runnable.files
    )


def _loaded_bytes(content: bytes) -> int:
    """Return the memory that a 64-bit little-endian ELF file takes before it runs; see elf(5)."""
    try:
        magic, start, size, count = struct.unpack_from("<6s26xQ14xHH", content)
        if magic != b"\x7fELF\2\1":
            return 0
        segments = (struct.unpack_from("<I36xQ", content, start + i * size) for i in range(count))
        return sum(memory for kind, memory in segments if kind == _PT_LOAD)
    except (struct.error, OverflowError):
        return 0
