"""Run programs through a fork server, which this thread polls."""

import contextlib
import os
import signal
import sys
from typing import Any

from judge.errors import JudgeError
from judge.model.program import MIB, Files, Language, Limits, Runnable
from judge.model.result import RunOutcome, Stop
from judge.sandbox.interface import BYTECODE_FILE, Request
from judge.sandbox.posix.box import Box
from judge.sandbox.posix.clock import RunClock
from judge.sandbox.posix.forkserver import wire
from judge.sandbox.posix.gauge import Gauge
from judge.sandbox.posix.interference import (
    Interference,
    OutsideKills,
    full_disk_in,
    of_error,
    pause_in,
)
from judge.sandbox.posix.monitor import Monitor, scratch_is_overfull
from judge.sandbox.posix.rlimits import Rlimits, rlimits_for, within_hard_limits
from judge.sandbox.posix.server import Server
from judge.sandbox.streams import AnonymousFile

_POLL_SECONDS = 0.01
_DUMP_SECONDS = 0.2
_STDERR_END_BYTES = 16 << 10
_ENVIRONMENT = (
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"),
    ("USER", "judge"),
    ("OMP_NUM_THREADS", "1"),  # numerical libraries would start, and spin, a thread for each core
    ("OPENBLAS_NUM_THREADS", "1"),
)


class PosixRunner:
    """A warm runner forks an interpreter that is already up; a cold one execs a command.

    Both start from a lean server, because a child inherits its parent's peak memory figure.
    """

    def __init__(self, language: Language, *, warm: bool, allow_processes: bool) -> None:
        self._language = language
        self._warm = warm and language.can_fork
        self._allow_processes = allow_processes
        self._kills = OutsideKills(self._count_oom_kills, has_children=allow_processes)
        self._server: Server | None = None
        self._interrupted = False

    @property
    def is_confined(self) -> bool:
        return False

    def start(self) -> Server:
        if not self._server:
            self._server = Server(
                self._language.run[0] if self._warm else sys.executable,
                dict(_ENVIRONMENT + self._language.environment),
                Box(confined=self.is_confined),
                self._server_setup(),
            )
        if self._interrupted:
            raise JudgeError("interrupted")
        return self._server

    def run(self, request: Request) -> RunOutcome:
        for is_first_try in (True, False):
            failure = None
            try:
                with AnonymousFile() as stderr:
                    outcome, trouble = self._attempt(request, stderr)
            except (JudgeError, OSError) as error:
                self.close()
                failure, trouble = error, of_error(error)
            if trouble and is_first_try and request.stdout.can_restart and not self._interrupted:
                request.stdout.empty()
            elif trouble and not trouble.is_mere_suspicion:
                raise JudgeError(trouble.message) from failure
            else:
                return outcome
        raise AssertionError("unreachable")

    def read_scratch(self, name: str, most: int) -> bytes:
        return self.start().box.read_written(name, most)

    def scratch_files(self) -> Files:
        return self.start().box.written_files()

    def interrupt(self) -> None:
        self._interrupted = True
        if server := self._server:
            server.hang_up()

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()

    def _server_setup(self) -> "wire.Setup":
        return {"drops_privileges": False, "seccomp_filter": b""}

    def _restrictions(self, box: Box, pid: int, *, is_new_box: bool) -> tuple[bytes, int | None]:
        """For the child `pid`: (its seccomp filter, the descriptor of its Landlock ruleset)"""
        return b"", None

    def _rlimits(self, limits: Limits, box: Box) -> Rlimits:
        return rlimits_for(limits, box.scratch.size_bytes)

    def _gauge(self, pid: int, box: Box) -> Gauge:
        return Gauge(pid)

    def _count_oom_kills(self) -> int:
        return 0

    def _attempt(
        self, request: Request, stderr: AnonymousFile
    ) -> tuple[RunOutcome, Interference | None]:
        server, limits, stdout = self.start(), request.limits, request.stdout
        box = server.box
        is_new_box = box.stage(request.runnable)
        pid = server.await_child()
        seccomp_filter, ruleset = self._restrictions(box, pid, is_new_box=is_new_box)
        for stream in (request.stdin, *request.attachments):
            stream.rewind()
        streams = (request.stdin, stdout, stderr, *request.attachments)
        descriptors = [stream.descriptor for stream in streams]
        launch: wire.Launch = {
            "argv": [*self._command(request, box.program.path), *request.arguments],
            "is_script": self._warm,
            "bytecode_path": _bytecode_path(request.runnable, box.program.path),
            "workdir": box.workdir,
            "rlimits": within_hard_limits(self._rlimits(limits, box)),
            "memory_mb": limits.memory_mb,
            "seccomp_filter": seccomp_filter,
            "has_ruleset": ruleset is not None,
        }
        clock = RunClock(stdout)
        server.send(launch, descriptors if ruleset is None else [*descriptors, ruleset])
        for stream in streams:
            stream.hand_over(pid)
        monitor = Monitor(self._gauge(pid, box), limits, clock, (stdout, stderr), box.scratch)
        end, stopped = self._supervise(server, pid, monitor)
        _, status, cpu_seconds, peak, ended, frozen_seconds = end
        wrote = box.inspect_scratch()
        if wrote and not stopped and scratch_is_overfull(box.scratch, limits):
            stopped = Stop.SCRATCH
        stderr_bytes = stderr.size
        outcome = RunOutcome(
            exit_code=os.waitstatus_to_exitcode(status),
            cpu_seconds=cpu_seconds,
            wall_seconds=clock.stop(ended),
            memory_mb=max(peak * wire.PEAK_UNIT_BYTES, monitor.peak_bytes) / MIB,
            stdout_bytes=stdout.size,
            stderr_bytes=stderr_bytes,
            stderr=_both_ends(stderr, stderr_bytes).replace(
                os.fsencode(box.program.path + "/"), b""
            ),
            stopped=stopped,
            waited_for_core=monitor.waited_for_core,
            confined=self.is_confined,
        )
        troubles = (
            full_disk_in(outcome, limits, box.root, wrote=wrote),
            self._kills.interference_in(outcome, limits),
            pause_in(outcome, limits, clock.paused_seconds, frozen_seconds),
        )
        return outcome, min(filter(None, troubles), key=lambda t: t.is_mere_suspicion, default=None)

    def _command(self, request: Request, folder: str) -> list[str]:
        if self._warm:
            return [f"{folder}/{request.runnable.entry}"]
        return request.runnable.command(folder, request.limits)

    def _supervise(
        self, server: Server, pid: int, monitor: Monitor
    ) -> tuple[tuple[Any, ...], Stop | None]:
        stopped, can_dump = None, self._language.dumps_stack_on_abort
        try:
            while not (end := server.next_message(_POLL_SECONDS)):
                stopped = stopped or monitor.exceeded()
                if not stopped:
                    continue
                if can_dump and stopped in (Stop.CPU, Stop.WALL, Stop.MEMORY):
                    _signal_run(pid, signal.SIGABRT)
                    if end := server.next_message(_DUMP_SECONDS):
                        break
                _signal_run(-pid, signal.SIGKILL)
        except BaseException:
            _signal_run(-pid, signal.SIGKILL)
            raise
        return end, stopped


def _bytecode_path(runnable: Runnable, folder: str) -> str | None:
    is_compiled = any(name == BYTECODE_FILE for name, _ in runnable.files)
    return f"{folder}/{BYTECODE_FILE}" if is_compiled else None


def _signal_run(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def _both_ends(file: AnonymousFile, size: int) -> bytes:
    if size <= 2 * _STDERR_END_BYTES:
        return file.read(size) if size else b""
    end = file.read(_STDERR_END_BYTES, size - _STDERR_END_BYTES)
    return file.read(_STDERR_END_BYTES) + b"\n...\n" + end
