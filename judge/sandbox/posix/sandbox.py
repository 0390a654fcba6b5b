"""The sandbox of a system of which nothing but POSIX is known."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from judge.model.program import Language
from judge.sandbox.interface import Dialogue, Runner, Sandbox
from judge.sandbox.posix.gauge import is_running
from judge.sandbox.posix.runner import PosixRunner
from judge.sandbox.posix.temporary import TemporaryFolder, remove_abandoned_folders


class PosixSandbox(Sandbox, frozen=True):
    def runner(
        self, language: Language, *, warm: bool = True, allow_processes: bool = False
    ) -> Runner:
        return PosixRunner(language, warm=warm, allow_processes=allow_processes)

    def dialogue(self, max_bytes: int) -> Dialogue:
        from judge.sandbox.posix.dialogue import Relay

        return Relay(max_bytes, self._awaits_input)

    @contextlib.contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        with contextlib.closing(TemporaryFolder("temp")) as folder:
            yield Path(folder.path)

    def remove_leftovers(self) -> None:
        remove_abandoned_folders()

    def _awaits_input(self, pid: int) -> bool:
        """Where the system does not say what a process waits for, any waiting counts."""
        return not is_running(pid)
