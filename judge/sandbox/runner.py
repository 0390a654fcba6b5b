"""Run programs of one language, one at a time."""

import contextlib
import os
import re
import signal
import sys
from collections.abc import Sequence
from typing import Any

from judge.errors import JudgeError
from judge.model.program import MIB, Files, Language, Limits, Runnable
from judge.model.result import RunOutcome, Stop
from judge.sandbox.box import BYTECODE_FILE, Box
from judge.sandbox.clock import RunClock
from judge.sandbox.confinement import Confinement
from judge.sandbox.forkserver.wire import PEAK_UNIT_BYTES
from judge.sandbox.interference import Interference, OutsideKills, full_disk_in, of_error, pause_in
from judge.sandbox.rlimits import rlimits
from judge.sandbox.server import Server
from judge.sandbox.streams import AnonymousFile, Stream
from judge.sandbox.watch import Watch, scratch_is_overfull

_POLL_SECONDS = 0.01
_DUMP_SECONDS = 0.2
_MAX_STACK_MB = 512  # for a runtime that maps its whole stack at once, within the backstop
_STDERR_END_BYTES = 16 << 10
_ENVIRONMENT = (
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"),
    ("USER", "judge"),
    ("OMP_NUM_THREADS", "1"),  # numerical libraries would start, and spin, a thread for each core
    ("OPENBLAS_NUM_THREADS", "1"),
)


class Runner:
    """A warm runner forks an interpreter that is already up; a cold one execs a command.

    Both start from a lean server, because a child inherits its parent's peak memory figure.
    """

    def __init__(
        self,
        language: Language,
        confinement: Confinement,
        *,
        warm: bool = True,
        allow_processes: bool = False,
    ) -> None:
        self._language = language
        self._confinement = confinement
        self._warm = warm and language.can_fork
        self._allow_processes = allow_processes
        self._filter = confinement.compiler_filter if allow_processes else confinement.child_filter
        self._kills = OutsideKills(has_children=allow_processes)
        self._server: Server | None = None
        self._ruleset: int | None = None
        self._ruleset_descriptors = contextlib.ExitStack()
        self._interrupted = False

    @property
    def is_confined(self) -> bool:
        return self._confinement.is_full

    def start(self) -> Server:
        """Start the server if none is up. It boots while the caller goes on."""
        if not self._server:
            self._server = Server(
                self._language.run[0] if self._warm else sys.executable,
                dict(_ENVIRONMENT + self._language.environment),
                self._confinement,
            )
        if self._interrupted:
            raise JudgeError("interrupted")
        return self._server

    def run(
        self,
        runnable: Runnable,
        limits: Limits,
        stdin: Stream,
        stdout: Stream,
        arguments: Sequence[str] = (),
        attachments: Sequence[AnonymousFile] = (),
    ) -> RunOutcome:
        """Run to the end. `attachments` become descriptors 3, 4 and so on.

        Raises JudgeError if the sandbox or the machine failed, as opposed to the program.
        """
        for is_first_try in (True, False):
            failure = None
            try:
                with AnonymousFile() as stderr:
                    streams = (stdin, stdout, stderr, *attachments)
                    outcome, interference = self._attempt(
                        runnable, limits, arguments, streams, stderr
                    )
            except (JudgeError, OSError) as error:
                self.close()
                failure, interference = error, of_error(error)
            if interference and is_first_try and stdout.can_restart and not self._interrupted:
                stdout.empty()
            elif interference and not interference.is_mere_suspicion:
                raise JudgeError(interference.message) from failure
            else:
                return outcome
        raise AssertionError("unreachable")

    def read_scratch(self, name: str, most: int) -> bytes:
        """A file that the last run made or changed in its working folder, or nothing."""
        return self.start().box.read_written(name, most)

    def scratch_files(self) -> Files:
        """Every file that the last run made or changed, named as the runnable's own files are."""
        return self.start().box.written_files()

    def interrupt(self) -> None:
        """End the current run from another thread, and refuse further ones."""
        self._interrupted = True
        if server := self._server:
            server.hang_up()

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()
        self._ruleset_descriptors.close()

    def _renew_ruleset(self, box: Box, proc_files: Sequence[str]) -> None:
        held = self._ruleset_descriptors
        held.close()
        # A rule is on an inode, and /proc makes a new one for a file that nobody has kept open.
        for path in proc_files:
            with contextlib.suppress(FileNotFoundError):
                held.callback(os.close, os.open(path, os.O_PATH))
        self._ruleset = self._confinement.ruleset(
            self._language, box, is_compiler=self._allow_processes, also_readable=proc_files
        )
        if self._ruleset is not None:
            held.callback(os.close, self._ruleset)

    def _attempt(
        self,
        runnable: Runnable,
        limits: Limits,
        arguments: Sequence[str],
        streams: Sequence[Stream],
        stderr: AnonymousFile,
    ) -> tuple[RunOutcome, Interference | None]:
        server = self.start()
        box = server.box
        is_new = box.stage(runnable)
        pid = server.await_child()
        if self._language.is_python and not self._warm and self._confinement.landlock_abi:
            # As it starts, Python 3.14 has glibc look up its stack here, or else assumes 4 MB.
            self._renew_ruleset(box, [f"/proc/{pid}/maps"])
        elif is_new:
            self._renew_ruleset(box, [])
        for file in (streams[0], *streams[3:]):
            file.rewind()
        descriptors = [file.descriptor for file in streams]
        if self._ruleset is not None:
            descriptors.append(self._ruleset)
        argv, bytecode = self._command(runnable, box.program.path, limits)
        request = (
            [*argv, *arguments],
            bytecode,
            box.workdir,
            rlimits(limits, box.scratch.size_bytes, is_compiler=self._allow_processes),
            limits.memory_mb,
            self._filter,
            self._ruleset is not None,
        )
        clock = RunClock(streams[1])
        server.send(request, descriptors)
        for stream in streams:
            stream.hand_over(pid)
        watch = Watch(pid, limits, clock, streams[1:3], box.scratch)
        end, stopped = self._supervise(server, pid, watch)
        _, status, cpu_seconds, peak, ended, frozen_seconds = end
        wrote = box.inspect_scratch()
        if wrote and not stopped and scratch_is_overfull(box.scratch, limits):
            stopped = Stop.SCRATCH
        stderr_bytes = stderr.size
        outcome = RunOutcome(
            exit_code=os.waitstatus_to_exitcode(status),
            cpu_seconds=cpu_seconds,
            wall_seconds=clock.stop(ended),
            memory_mb=max(peak * PEAK_UNIT_BYTES, watch.peak_bytes) / MIB,
            stdout_bytes=streams[1].size,
            stderr_bytes=stderr_bytes,
            stderr=_both_ends(stderr, stderr_bytes).replace(
                os.fsencode(box.program.path + "/"), b""
            ),
            stopped=stopped,
            waited_for_core=watch.waited_for_core,
            confined=self.is_confined,
        )
        suspicions = (
            full_disk_in(outcome, limits, box.root, wrote=wrote),
            self._kills.interference_in(outcome, limits),
            pause_in(outcome, limits, clock.paused_seconds, frozen_seconds),
        )
        return outcome, min(
            filter(None, suspicions), key=lambda m: m.is_mere_suspicion, default=None
        )

    def _command(
        self, runnable: Runnable, folder: str, limits: Limits
    ) -> tuple[list[str], str | None]:
        """The argument list, and the bytecode's path: empty if there is none, None to exec."""
        if self._warm:
            compiled = any(name == BYTECODE_FILE for name, _ in runnable.files)
            return [f"{folder}/{runnable.entry}"], f"{folder}/{BYTECODE_FILE}" if compiled else ""
        memory = int(limits.memory_mb - self._language.extra_memory_mb)
        values = {
            "{dir}": folder,
            "{entry}": runnable.entry,
            "{main}": runnable.main,
            "{memory}": str(memory),
            "{stack}": str(min(memory, _MAX_STACK_MB)),
        }
        command = runnable.language.run
        return [
            re.sub(r"\{\w+\}", lambda m: values.get(m[0], m[0]), word) for word in command
        ], None

    def _supervise(
        self, server: Server, pid: int, watch: Watch
    ) -> tuple[tuple[Any, ...], Stop | None]:
        stopped = None
        try:
            while not (end := server.next_message(_POLL_SECONDS)):
                stopped = stopped or watch.exceeded()
                if not stopped:
                    continue
                if self._language.is_python and stopped in (Stop.CPU, Stop.WALL, Stop.MEMORY):
                    _signal_run(pid, signal.SIGABRT)  # `faulthandler` prints the running line
                    if end := server.next_message(_DUMP_SECONDS):
                        break
                _signal_run(-pid, signal.SIGKILL)
        except BaseException:
            _signal_run(-pid, signal.SIGKILL)
            raise
        return end, stopped


def _signal_run(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def _both_ends(file: AnonymousFile, size: int) -> bytes:
    if size <= 2 * _STDERR_END_BYTES:
        return file.read(size) if size else b""
    end = file.read(_STDERR_END_BYTES, size - _STDERR_END_BYTES)
    return file.read(_STDERR_END_BYTES) + b"\n...\n" + end
