"""Translate a Windows exit code to its POSIX form, so that it gets the same verdict and hint."""

import re
import signal
from collections.abc import Callable

from judge.errors import JudgeError

# NTSTATUS values, from [MS-ERREF] 2.3.1.
STACK_OVERFLOW = 0xC00000FD
_SIGNALS = (
    (STACK_OVERFLOW, signal.SIGSEGV),
    (0xC0000005, signal.SIGSEGV),  # ACCESS_VIOLATION
    (0xC0000006, signal.SIGSEGV),  # IN_PAGE_ERROR
    (0xC000001D, signal.SIGILL),  # ILLEGAL_INSTRUCTION
    (0x80000003, signal.SIGILL),  # BREAKPOINT
    (0xC000008E, signal.SIGFPE),  # FLOAT_DIVIDE_BY_ZERO
    (0xC0000094, signal.SIGFPE),  # INTEGER_DIVIDE_BY_ZERO
    (0xC0000095, signal.SIGFPE),  # INTEGER_OVERFLOW
    (0xC000013A, signal.SIGINT),  # CONTROL_C_EXIT, also of an uncaught KeyboardInterrupt
    (0xC0000374, signal.SIGABRT),  # HEAP_CORRUPTION
    (0xC0000409, signal.SIGABRT),  # STACK_BUFFER_OVERRUN, with which `abort` ends
)
# DLL_NOT_FOUND, ENTRYPOINT_NOT_FOUND, INVALID_IMAGE_FORMAT, DLL_INIT_FAILED
_NOT_LOADED = (0xC0000135, 0xC0000139, 0xC000007B, 0xC0000142)
_OLD_ABORT = 3  # the exit code of `abort` in msvcrt.dll, which many builds of MinGW use
_ABORT_WORDS = rb"terminate called|Assertion failed|Fatal Python error: Aborted|the Runtime to term"


def as_on_posix(code: int, read_stderr: Callable[[], bytes]) -> int:
    if code in _NOT_LOADED:
        raise JudgeError(
            f"Windows could not load a DLL that the program needs (0x{code:X}). Put its "
            "compiler's or interpreter's folder first on the PATH."
        )
    if code == _OLD_ABORT and re.search(_ABORT_WORDS, read_stderr()):
        return -signal.SIGABRT
    if number := dict(_SIGNALS).get(code):
        return -number
    is_other_crash = code >> 28 in (0x8, 0xC, 0xE)
    return code if is_other_crash else code & 0xFF
