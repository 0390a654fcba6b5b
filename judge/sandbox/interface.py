"""What each operating system's folder provides."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, Self

from msgspec import Struct

from judge.errors import JudgeError
from judge.model.program import Files, Language, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox.folders.temporary import TemporaryFolder, remove_abandoned_folders
from judge.sandbox.streams import AnonymousFile, Stream

BYTECODE_FILE = ".bytecode"
"""Among a runnable's files: its entry, compiled and marshalled, for a warm runner."""

MAX_THREADS = 128
SCRATCH_ENTRIES = 1000

UNTOUCHED_MB = 4096
"""How much a program may allocate beyond its memory limit, as long as it does not use it."""


class MachineError(JudgeError):
    """The machine spoiled a run, so the same run may well succeed at another time."""


class Request(Struct, frozen=True):
    runnable: Runnable
    limits: Limits
    stdin: Stream
    stdout: Stream
    arguments: Sequence[str] = ()
    attachments: Sequence[AnonymousFile] = ()
    """Files that it may read, by `Sandbox.paths_of`."""
    prints_text: bool = True
    """Then a system's own line ends come back as LF."""
    readable: tuple[str, ...] = ()
    """Folders that it may read, besides its language's."""


class Runner(Protocol):
    """Runs programs of one language, one at a time."""

    @property
    def is_confined(self) -> bool: ...

    def start(self) -> object:
        """Get ready in the background, for a run that is about to come."""

    def run(self, request: Request) -> RunOutcome:
        """Raises MachineError if the sandbox or the machine failed, as opposed to the program."""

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
        self,
        language: Language,
        *,
        warm: bool = True,
        preloads: tuple[str, ...] = (),
        allow_processes: bool = False,
    ) -> Runner:
        """A `warm` runner forks an interpreter that is already up, where the language can.

        That has imported the `preloads`, unconfined: they must never be a submission's choice.
        """
        raise NotImplementedError

    def dialogue(self, max_bytes: int) -> Dialogue:
        raise NotImplementedError

    @contextlib.contextmanager
    def paths_of(self, attachments: Sequence[AnonymousFile]) -> Iterator[Sequence[str]]:
        """By which a run can read these, the attachments of its request."""
        import shutil

        with self.temporary_folder() as folder:
            paths = [str(folder / str(number)) for number in range(len(attachments))]
            for path, file in zip(paths, attachments, strict=True):
                with file.open() as content, open(path, "wb") as copy:
                    shutil.copyfileobj(content, copy)
            yield paths

    @contextlib.contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        """If this process is killed, the next `remove_leftovers` takes the folder away."""
        with contextlib.closing(TemporaryFolder("temp")) as folder:
            yield Path(folder.path)

    def remove_leftovers(self) -> None:
        remove_abandoned_folders()
