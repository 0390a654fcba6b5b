"""Run one process under limits and measure it. Nothing here knows a verdict."""

from judge.sandbox.backstops import UNTOUCHED_MB
from judge.sandbox.box import BYTECODE_FILE
from judge.sandbox.confinement import Confinement
from judge.sandbox.runner import Runner
from judge.sandbox.spool import Spool, Stream
from judge.sandbox.watch import MOST_THREADS, SCRATCH_ENTRIES

__all__ = [
    "BYTECODE_FILE",
    "MOST_THREADS",
    "SCRATCH_ENTRIES",
    "UNTOUCHED_MB",
    "Confinement",
    "Runner",
    "Spool",
    "Stream",
]
