"""Run one process under limits and measure it. Nothing here knows a verdict."""

from judge.sandbox.box import BYTECODE_FILE
from judge.sandbox.confinement import Confinement
from judge.sandbox.runner import BACKSTOP_MB, Runner
from judge.sandbox.spool import Spool, Stream
from judge.sandbox.watch import MOST_THREADS, SCRATCH_ENTRIES

__all__ = [
    "BACKSTOP_MB",
    "BYTECODE_FILE",
    "MOST_THREADS",
    "SCRATCH_ENTRIES",
    "Confinement",
    "Runner",
    "Spool",
    "Stream",
]
