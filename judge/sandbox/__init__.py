"""Run one process under limits, and measure its time and memory. No verdict is decided here."""

import sys
from collections.abc import Iterable
from pathlib import Path

from judge.sandbox.interface import (
    BYTECODE_FILE,
    MAX_THREADS,
    SCRATCH_ENTRIES,
    UNTOUCHED_MB,
    MachineError,
    Request,
    Runner,
    Sandbox,
)
from judge.sandbox.streams import AnonymousFile, Stream
from judge.sandbox.system import IS_LINUX

__all__ = [
    "BYTECODE_FILE",
    "IS_LINUX",
    "MAX_THREADS",
    "SCRATCH_ENTRIES",
    "UNTOUCHED_MB",
    "AnonymousFile",
    "MachineError",
    "Request",
    "Runner",
    "Sandbox",
    "Stream",
    "find_sandbox",
]

_DECLINED = ("--no-sandbox was given",)


def find_sandbox(hidden: Iterable[Path] = (), *, confined: bool = True) -> Sandbox:
    """Return the strongest sandbox that this machine offers.

    A confined program cannot read the `hidden` paths.
    """
    if sys.platform == "win32":
        from judge.sandbox.windows.sandbox import WindowsSandbox

        gaps = ("the sandbox needs Linux, which WSL 2 is",) if confined else _DECLINED
        return WindowsSandbox(gaps)
    if sys.platform == "linux" and IS_LINUX:
        from judge.sandbox.linux.sandbox import LinuxSandbox

        return LinuxSandbox.detect(hidden) if confined else LinuxSandbox(_DECLINED)
    from judge.sandbox.posix.sandbox import PosixSandbox

    return PosixSandbox(("the sandbox needs Linux, with /proc",) if confined else _DECLINED)
