"""Run one process under limits and measure it. Nothing here knows a verdict."""

import sys
from collections.abc import Iterable
from pathlib import Path

from judge.sandbox.interface import (
    BYTECODE_FILE,
    MAX_THREADS,
    SCRATCH_ENTRIES,
    UNTOUCHED_MB,
    Request,
    Runner,
    Sandbox,
)
from judge.sandbox.streams import AnonymousFile, Stream

__all__ = [
    "BYTECODE_FILE",
    "MAX_THREADS",
    "SCRATCH_ENTRIES",
    "UNTOUCHED_MB",
    "AnonymousFile",
    "Request",
    "Runner",
    "Sandbox",
    "Stream",
    "find_sandbox",
]

_DECLINED = ("--no-sandbox was given",)


def find_sandbox(hidden: Iterable[Path] = (), *, confined: bool = True) -> Sandbox:
    """The most that this machine can do. No confined program can read what is `hidden`."""
    if sys.platform == "linux":
        from judge.sandbox.linux.sandbox import LinuxSandbox

        return LinuxSandbox.detect(hidden) if confined else LinuxSandbox(_DECLINED)
    from judge.sandbox.posix.sandbox import PosixSandbox

    return PosixSandbox(("the sandbox needs Linux",) if confined else _DECLINED)
