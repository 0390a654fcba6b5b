"""Run one process under limits and measure it. Nothing here knows a verdict."""

from judge.sandbox.box import BYTECODE_FILE
from judge.sandbox.confinement import Confinement
from judge.sandbox.rlimits import UNTOUCHED_MB
from judge.sandbox.runner import Runner
from judge.sandbox.streams import AnonymousFile, Stream
from judge.sandbox.watch import MAX_THREADS, SCRATCH_ENTRIES

__all__ = [
    "BYTECODE_FILE",
    "MAX_THREADS",
    "SCRATCH_ENTRIES",
    "UNTOUCHED_MB",
    "AnonymousFile",
    "Confinement",
    "Runner",
    "Stream",
]
