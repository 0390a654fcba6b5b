"""Run one process under limits and measure it. Nothing here knows a verdict."""

from judge.sandbox.confinement import Confinement
from judge.sandbox.runner import BYTECODE_FILE, Runner
from judge.sandbox.spool import Spool
from judge.sandbox.watch import MOST_THREADS, SCRATCH_ENTRIES, SCRATCH_MB

__all__ = [
    "BYTECODE_FILE",
    "MOST_THREADS",
    "SCRATCH_ENTRIES",
    "SCRATCH_MB",
    "Confinement",
    "Runner",
    "Spool",
]
