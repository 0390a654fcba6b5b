"""Nameless files that carry a run's input and output."""

import io
import os
from collections.abc import Iterable
from typing import BinaryIO, Protocol, Self

from judge.sandbox.system import create_nameless, files, seal

_SMALL_BYTES = 1 << 20


class Stream(Protocol):
    """A run's standard input or output."""

    descriptor: int
    excused_seconds: float
    """The wall time that the program spent waiting for the other program in a dialogue."""
    is_abandoned: bool
    """True once nobody needs the output any more, so that the program can be stopped."""
    is_writer_computing: bool
    """True if the program's CPU time is growing. The run's `Monitor` keeps this up to date."""

    @property
    def size(self) -> int: ...
    @property
    def can_restart(self) -> bool: ...
    def rewind(self) -> None: ...
    def empty(self) -> None: ...
    def hand_over(self, pid: int) -> None:
        """Note that the process `pid` now has its own copy of the descriptor."""

    def is_peers_turn(self) -> bool:
        """True if the present moment counts against the other program in a dialogue."""


class AnonymousFile:
    """A temporary file without a name, for use as a `Stream`.

    Unlike a pipe, it never blocks or breaks. Unlike a case's own file, it reveals no path.
    """

    excused_seconds, is_abandoned, is_writer_computing, can_restart = 0.0, False, True, True

    def __init__(self) -> None:
        self.descriptor = create_nameless()

    @classmethod
    def holding(cls, chunks: Iterable[bytes]) -> Self:
        """Return a file with this content. On Linux, nobody can change it afterwards."""
        file = cls()
        try:
            for chunk in chunks:
                file.append(chunk)
            seal(file.descriptor)
        except BaseException:
            file.close()
            raise
        return file

    def append(self, content: bytes) -> None:
        rest = memoryview(content)
        while rest:
            rest = rest[os.write(self.descriptor, rest) :]

    @property
    def size(self) -> int:
        return os.fstat(self.descriptor).st_size

    def read(self, most: int | None = None, offset: int = 0) -> bytes:
        return files.read_at(self.descriptor, self.size if most is None else most, offset)

    def open(self) -> BinaryIO:
        """Open the content for reading from its start. A large file is not loaded into memory."""
        size = self.size
        if size <= _SMALL_BYTES:
            return io.BytesIO(self.read(size))
        self.rewind()
        return open(self.descriptor, "rb", closefd=False)

    def rewind(self) -> None:
        os.lseek(self.descriptor, 0, os.SEEK_SET)

    def empty(self) -> None:
        os.ftruncate(self.descriptor, 0)
        self.rewind()

    def hand_over(self, pid: int) -> None:
        """Do nothing: the judge keeps its descriptor, to read the file after the run."""

    def is_peers_turn(self) -> bool:
        return False

    def close(self) -> None:
        os.close(self.descriptor)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
