"""The interface of the sandbox, which the package for each operating system implements."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, Self

from msgspec import Struct

from judge.errors import JudgeError
from judge.model.program import Files, Language, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox.streams import AnonymousFile, Stream
from judge.sandbox.temporary import TemporaryFolder, remove_abandoned_folders

BYTECODE_FILE = ".bytecode"
"""The name of the file that holds the bytecode of a runnable's main Python file.

A runner that forks a running interpreter loads this file in place of the source.
"""

MAX_THREADS = 128
SCRATCH_ENTRIES = 1000

UNTOUCHED_MB = 4096
"""A program may allocate this much beyond its memory limit, as long as it does not use it."""


class MachineError(JudgeError):
    """The machine spoiled a run, so the same run may well succeed at another time."""


class WorkingFiles(Struct, frozen=True):
    """How a run's working folder differs from the program's own files, by relative path."""

    given: Files = ()
    absent: tuple[str, ...] = ()
    """The program's own files of these names are left out, unless they are also given."""


class Request(Struct, frozen=True):
    """A program to run once, with its limits, streams and arguments."""

    runnable: Runnable
    limits: Limits
    stdin: Stream
    stdout: Stream
    arguments: Sequence[str] = ()
    attachments: Sequence[AnonymousFile] = ()
    """Files that the program may read. `Sandbox.paths_of` gives their paths."""
    prints_text: bool = True
    """True if the system's own line ends in the output are to be converted to LF."""
    readable: tuple[str, ...] = ()
    """Folders that the program may read, in addition to those of its language."""
    working_files: WorkingFiles | None = None


class Runner(Protocol):
    """A runner runs programs of one language, one at a time."""

    @property
    def is_confined(self) -> bool: ...

    def start(self) -> object:
        """Get ready in the background, for a run that is about to come."""

    def run(self, request: Request) -> RunOutcome:
        """Run the program. Raise MachineError if the sandbox or the machine itself failed."""

    def read_scratch(self, name: str, most: int) -> bytes:
        """Return up to `most` bytes of a file that the last run wrote in its working folder.

        The result is empty if the run did not make or change that file.
        """

    def read_left(self, name: str, most: int) -> bytes | None:
        """Return up to `most` bytes of a file that is in the working folder after the last run.

        Return None if there is no such regular file. No link is followed.
        """

    def scratch_files(self) -> Files:
        """Return every file that the last run made or changed, with its relative path."""

    def interrupt(self) -> None:
        """End the current run from another thread, and refuse further ones."""

    def close(self) -> None: ...


class DialogueSide(Protocol):
    """The standard input and output of one of the two programs in a dialogue."""

    @property
    def stdin(self) -> Stream: ...
    @property
    def stdout(self) -> Stream: ...
    def release(self) -> None:
        """Close the streams, because the program has ended or will never start."""


class Dialogue(Protocol):
    """Streams that connect two programs, each one's output to the other's input."""

    @property
    def submission(self) -> DialogueSide: ...
    @property
    def interactor(self) -> DialogueSide: ...
    @property
    def first_to_end(self) -> DialogueSide | None: ...
    @property
    def transcript(self) -> Iterable[tuple[DialogueSide, bytes]]:
        """The last few messages, each with the side that sent it."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *_: object) -> None: ...


class Sandbox(Struct, frozen=True):
    """One operating system's way to run programs.

    Limits hold on every system. `gaps` describes each protection that this one lacks.
    """

    gaps: tuple[str, ...]

    @property
    def is_full(self) -> bool:
        return not self.gaps

    @property
    def shortfall(self) -> str | None:
        """The missing protections as one text, or None if none is missing."""
        return "; ".join(self.gaps) or None

    @property
    def mechanisms(self) -> tuple[tuple[str, str], ...]:
        """The name and the state of each means of confinement, such as Landlock."""
        return ()

    def runner(
        self,
        language: Language,
        *,
        warm: bool = True,
        preloads: tuple[str, ...] = (),
        allow_processes: bool = False,
    ) -> Runner:
        """Return a new runner for this language.

        A `warm` runner forks an interpreter that is already running, if the language allows it.
        That interpreter imports the `preloads` unconfined, so a submission must never choose them.
        """
        raise NotImplementedError

    def dialogue(self, max_bytes: int) -> Dialogue:
        """Return the streams for an interactive run. `max_bytes` limits the submission's output."""
        raise NotImplementedError

    @contextlib.contextmanager
    def paths_of(self, attachments: Sequence[AnonymousFile]) -> Iterator[Sequence[str]]:
        """Give the paths by which a program can read the attachments of its request."""
        import shutil

        with self.temporary_folder() as folder:
            paths = [str(folder / str(number)) for number in range(len(attachments))]
            for path, file in zip(paths, attachments, strict=True):
                with file.open() as content, open(path, "wb") as copy:
                    shutil.copyfileobj(content, copy)
            yield paths

    @contextlib.contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        """Give a new folder, and remove it afterwards.

        If this process is killed, the next call of `remove_leftovers` removes the folder.
        """
        with contextlib.closing(TemporaryFolder("temp")) as folder:
            yield Path(folder.path)

    def remove_leftovers(self) -> None:
        remove_abandoned_folders()
