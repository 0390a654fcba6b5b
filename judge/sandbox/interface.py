"""What each operating system's folder provides."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, Self

from msgspec import Struct

from judge.model.program import Files, Language, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox.streams import AnonymousFile, Stream

BYTECODE_FILE = ".bytecode"
"""Among a runnable's files: its entry, compiled and marshalled, for a warm runner."""

MAX_THREADS = 128
SCRATCH_ENTRIES = 1000

UNTOUCHED_MB = 4096
"""How much a program may allocate beyond its memory limit, as long as it does not use it."""


class Request(Struct, frozen=True):
    runnable: Runnable
    limits: Limits
    stdin: Stream
    stdout: Stream
    arguments: Sequence[str] = ()
    attachments: Sequence[AnonymousFile] = ()
    """They become descriptors 3, 4 and so on."""


class Runner(Protocol):
    """Runs programs of one language, one at a time."""

    @property
    def is_confined(self) -> bool: ...

    def start(self) -> object:
        """Get ready in the background, for a run that is about to come."""

    def run(self, request: Request) -> RunOutcome:
        """Raises JudgeError if the sandbox or the machine failed, as opposed to the program."""

    def read_scratch(self, name: str, most: int) -> bytes:
        """A file that the last run made or changed in its working folder, or nothing."""

    def scratch_files(self) -> Files:
        """Every file that the last run made or changed, named as the runnable's own files are."""

    def interrupt(self) -> None:
        """End the current run from another thread, and refuse further ones."""

    def close(self) -> None: ...


class Side(Protocol):
    @property
    def stdin(self) -> Stream: ...
    @property
    def stdout(self) -> Stream: ...
    def release(self) -> None:
        """Its program has ended, or will never start."""


class Dialogue(Protocol):
    """Streams that connect two programs, each one's output to the other's input."""

    @property
    def submission(self) -> Side: ...
    @property
    def interactor(self) -> Side: ...
    @property
    def first_to_end(self) -> Side | None: ...
    @property
    def transcript(self) -> Iterable[tuple[Side, bytes]]:
        """The last messages, each with its sender."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *_: object) -> None: ...


class Sandbox(Struct, frozen=True):
    """One system's way to run programs. Limits hold on all; `gaps` says what else does not."""

    gaps: tuple[str, ...]

    @property
    def is_full(self) -> bool:
        return not self.gaps

    @property
    def shortfall(self) -> str | None:
        return "; ".join(self.gaps) or None

    @property
    def mechanisms(self) -> tuple[tuple[str, str], ...]:
        """(name, state) of each means of confinement that the system may have."""
        return ()

    def runner(
        self, language: Language, *, warm: bool = True, allow_processes: bool = False
    ) -> Runner:
        """A `warm` runner forks an interpreter that is already up, where the language can."""
        raise NotImplementedError

    def dialogue(self, max_bytes: int) -> Dialogue:
        raise NotImplementedError

    def temporary_folder(self) -> AbstractContextManager[Path]:
        """If this process is killed, the next `remove_leftovers` takes the folder away."""
        raise NotImplementedError

    def remove_leftovers(self) -> None:
        raise NotImplementedError
