"""Run programs through a fork server, which this thread polls."""

import contextlib
import os
import signal
import sys
import time
from functools import partial

from judge.errors import JudgeError
from judge.model.program import Language, Limits, Runnable
from judge.sandbox.boxed_runner import (
    DUMP_SECONDS,
    DUMPED_STOPS,
    ENVIRONMENT,
    POLL_SECONDS,
    Attempt,
    BoxedRunner,
    Exit,
)
from judge.sandbox.folders.box import Box
from judge.sandbox.interface import BYTECODE_FILE, Request
from judge.sandbox.posix.forkserver import wire
from judge.sandbox.posix.gauge import PsutilGauge
from judge.sandbox.posix.outside_kills import OutsideKills
from judge.sandbox.posix.rlimits import Rlimits, rlimits_for, within_hard_limits
from judge.sandbox.posix.server import Server
from judge.sandbox.streams import AnonymousFile
from judge.sandbox.watching.clock import PAUSE_SECONDS, RunClock
from judge.sandbox.watching.gauge import Gauge
from judge.sandbox.watching.monitor import Monitor

_ENVIRONMENT = (
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"),
    *ENVIRONMENT,
)


class PosixRunner(BoxedRunner):
    """A warm runner forks an interpreter that is already up; a cold one execs a command.

    Both start from a lean server, because a child inherits its parent's peak memory figure.
    """

    _DUMP_SIGNAL = signal.SIGUSR2
    """Only a warm run answers it. But after SIGABRT, macOS shows its crash dialog."""

    def __init__(
        self, language: Language, *, warm: bool, preloads: tuple[str, ...], allow_processes: bool
    ) -> None:
        super().__init__()
        self._language = language
        self._warm = warm and language.can_fork
        self._preloads = preloads if self._warm else ()
        self._allow_processes = allow_processes
        self._kills = OutsideKills(self._count_oom_kills, has_children=allow_processes)
        self._server: Server | None = None

    def start(self) -> Box:
        return self._running_server().box

    def _running_server(self) -> Server:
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

    def interrupt(self) -> None:
        self._interrupted = True
        if server := self._server:
            server.hang_up()

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()

    def _server_setup(self) -> "wire.Setup":
        return {
            "pause_seconds": PAUSE_SECONDS,
            "preloads": self._preloads,
            "is_linux": False,
            "drops_privileges": False,
            "seccomp_filter": b"",
        }

    def _restrictions(
        self, box: Box, pid: int, readable: tuple[str, ...], *, is_new_box: bool
    ) -> tuple[bytes, int | None]:
        """For the child `pid`: (its seccomp filter, the descriptor of its Landlock ruleset)"""
        return b"", None

    def _rlimits(self, limits: Limits, box: Box) -> Rlimits:
        return rlimits_for(limits, box.scratch.size_bytes)

    def _gauge(self, pid: int, box: Box) -> Gauge:
        return PsutilGauge(pid)

    def _count_oom_kills(self) -> int:
        return 0

    def _attempt(self, request: Request, stderr: AnonymousFile) -> Attempt:
        server, limits, stdout = self._running_server(), request.limits, request.stdout
        box = server.box
        is_new_box = box.stage(request.runnable)
        pid = server.await_child()
        seccomp_filter, ruleset = self._restrictions(
            box, pid, request.readable, is_new_box=is_new_box
        )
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
        clock = RunClock(
            stdout, partial(time.clock_gettime, time.CLOCK_MONOTONIC)
        )  # as the server's
        server.send(launch, descriptors if ruleset is None else [*descriptors, ruleset])
        for stream in streams:
            stream.hand_over(pid)
        monitor = Monitor(self._gauge(pid, box), limits, clock, (stdout, stderr), box.scratch)
        end = self._supervise(server, pid, monitor)
        outcome, troubles = self._account(request, stderr, box, monitor, end)
        return outcome, (*troubles, self._kills.interference_in(outcome, limits))

    def _command(self, request: Request, folder: str) -> list[str]:
        if self._warm:
            return [f"{folder}/{request.runnable.entry}"]
        return request.runnable.command(folder, request.limits)

    def _supervise(self, server: Server, pid: int, monitor: Monitor) -> Exit:
        stopped, can_dump = None, self._language.can_dump_stack
        try:
            while not (end := server.next_message(POLL_SECONDS)):
                stopped = stopped or monitor.exceeded()
                if not stopped:
                    continue
                if can_dump and stopped in DUMPED_STOPS:
                    _signal_run(pid, self._DUMP_SIGNAL)
                    if end := server.next_message(DUMP_SECONDS):
                        break
                _signal_run(-pid, signal.SIGKILL)
        except BaseException:
            _signal_run(-pid, signal.SIGKILL)
            raise
        _, status, cpu_seconds, peak, clock, frozen_seconds = end
        code = os.waitstatus_to_exitcode(status)
        return Exit(code, cpu_seconds, peak * wire.PEAK_UNIT_BYTES, clock, stopped, frozen_seconds)


def _bytecode_path(runnable: Runnable, folder: str) -> str | None:
    is_compiled = any(name == BYTECODE_FILE for name, _ in runnable.files)
    return f"{folder}/{BYTECODE_FILE}" if is_compiled else None


def _signal_run(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)
