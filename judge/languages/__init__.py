"""From a source on disk to something that the sandbox can run."""

from judge.languages.python import compile_python, find_python
from judge.languages.sources import (
    MAX_SOURCE_MB,
    UnknownLanguageError,
    make_program,
    read_source,
    with_constants,
    with_kit,
)
from judge.languages.toolchains import Toolchains

__all__ = [
    "MAX_SOURCE_MB",
    "Toolchains",
    "UnknownLanguageError",
    "compile_python",
    "find_python",
    "make_program",
    "read_source",
    "with_constants",
    "with_kit",
]
