"""Read how a program died on the JVM, the C++ runtime or the system's loader."""

import re
import signal
import struct

from judge.languages.crash import Crash, Ending
from judge.languages.python import tracebacks
from judge.model.program import MIB, Limits, Runnable, Source
from judge.model.result import RunOutcome
from judge.sandbox import UNTOUCHED_MB

_JAVA_EXCEPTION = r'(?m)^Exception in thread "[^"\n]*" (.+)$'
_CPP_EXCEPTION = r"terminate called after throwing an instance of '(.+)'"
_JAVA_MISSING = r"[\w.]+\.(?:FileNotFound|NoSuchFile|ClassNotFound)Exception: ([^(]*[^( ])"
_PT_LOAD = 1


def read_ending(outcome: RunOutcome, source: Source) -> Ending:
    """Of a language that `judge.yaml` adds, the runtime is not known: it may be Python's too."""
    ending = tracebacks.read_ending(outcome, source)
    if outcome.stopped or not outcome.exit_code or not (thrown := _uncaught_exception(outcome)):
        return ending
    lack = re.match(_JAVA_MISSING, thrown)
    name, missing = thrown.partition(": ")[0], lack[1] if lack else None
    return Ending(ending.stderr, Crash(name, f"uncaught {thrown}", missing=missing))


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
    """What a 64-bit little-endian ELF file takes in memory before it runs; see elf(5)."""
    try:
        magic, start, size, count = struct.unpack_from("<6s26xQ14xHH", content)
        if magic != b"\x7fELF\2\1":
            return 0
        segments = (struct.unpack_from("<I36xQ", content, start + i * size) for i in range(count))
        return sum(memory for kind, memory in segments if kind == _PT_LOAD)
    except (struct.error, OverflowError):
        return 0
