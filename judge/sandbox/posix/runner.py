"""Run programs on a POSIX system. A fork server starts each one, and the judge polls it."""

import contextlib
import math
import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from judge.errors import JudgeError
from judge.model.program import MIB, Language, Limits, Runnable
from judge.model.result import RunOutcome
from judge.sandbox.boxed_runner import (
    DUMP_SECONDS,
    DUMPED_STOPS,
    ENVIRONMENT,
    POLL_SECONDS,
    Attempt,
    BoxedRunner,
    ProcessExit,
)
from judge.sandbox.folders.box import Box
from judge.sandbox.forkserver import wire
from judge.sandbox.interface import BYTECODE_FILE, Request
from judge.sandbox.posix.server import ForkServer
from judge.sandbox.streams import AnonymousFile
from judge.sandbox.watching.clock import PAUSE_SECONDS, RunClock
from judge.sandbox.watching.gauge import CoreDemand, Gauge, Usage
from judge.sandbox.watching.interference import Interference
from judge.sandbox.watching.monitor import Monitor

_ENVIRONMENT = (
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"),
    *ENVIRONMENT,
)

Rlimits = list[tuple[int, int]]
"""Each pair holds a resource and its limit, for `setrlimit`."""
_MAX_OPEN_FILES = 256


class Restrictions(Struct, frozen=True):
    """The rules that a child applies to itself before it becomes the program."""

    seccomp_filter: bytes = b""
    ruleset: int | None = None
    """The descriptor of a Landlock ruleset."""


class PosixRunner(BoxedRunner):
    """A warm runner forks an interpreter that is already running. A cold one execs a command.

    Both start from a small server, because a child inherits its parent's peak memory figure.
    """

    _DUMP_SIGNAL = signal.SIGUSR2
    """This signal asks a warm run for its stack. SIGABRT would make macOS show a crash dialog."""

    def __init__(
        self, language: Language, *, warm: bool, preloads: tuple[str, ...], allow_processes: bool
    ) -> None:
        super().__init__()
        self._language = language
        self._warm = warm and language.can_fork
        self._preloads = preloads if self._warm else ()
        self._allow_processes = allow_processes
        self._kills = OutsideKills(self._count_oom_kills, has_children=allow_processes)
        self._server: ForkServer | None = None

    def start(self) -> Box:
        return self._running_server().box

    def _running_server(self) -> ForkServer:
        if not self._server:
            self._server = ForkServer(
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
    ) -> Restrictions:
        """Return the rules for the child `pid`. Plain POSIX has none."""
        return Restrictions()

    def _rlimits(self, limits: Limits, box: Box) -> Rlimits:
        return _backstop_rlimits(limits, box.scratch.size_bytes)

    def _gauge(self, pid: int, box: Box) -> Gauge:
        return PsutilGauge(pid)

    def _count_oom_kills(self) -> int:
        return 0

    def _attempt(self, request: Request, stderr: AnonymousFile) -> Attempt:
        server, limits, stdout = self._running_server(), request.limits, request.stdout
        box = server.box
        is_new_box = box.stage(request.runnable, request.working_files)
        pid = server.await_child()
        restrictions = self._restrictions(box, pid, request.readable, is_new_box=is_new_box)
        for stream in (request.stdin, *request.attachments):
            stream.rewind()
        streams = (request.stdin, stdout, stderr, *request.attachments)
        descriptors = [stream.descriptor for stream in streams]
        if restrictions.ruleset is not None:
            descriptors.append(restrictions.ruleset)
        launch: wire.Launch = {
            "argv": [*self._command(request, box.program.path), *request.arguments],
            "is_script": self._warm,
            "bytecode_path": _bytecode_path(request.runnable, box.program.path),
            "workdir": box.workdir,
            "rlimits": _within_hard_limits(self._rlimits(limits, box)),
            "memory_mb": limits.memory_mb,
            "seccomp_filter": restrictions.seccomp_filter,
            "has_ruleset": restrictions.ruleset is not None,
        }
        # The server reports the run's end by this clock.
        clock = RunClock(stdout, partial(time.clock_gettime, time.CLOCK_MONOTONIC))
        server.send(launch, descriptors)
        for stream in streams:
            stream.hand_over(pid)
        monitor = Monitor(self._gauge(pid, box), limits, clock, (stdout, stderr), box.scratch)
        end = self._supervise(server, pid, monitor)
        attempt = self._finish_attempt(request, stderr, box, monitor, end)
        outside_kill = self._kills.interference_in(attempt.outcome, limits)
        return Attempt(attempt.outcome, (*attempt.interferences, outside_kill))

    def _command(self, request: Request, folder: str) -> list[str]:
        if self._warm:
            return [f"{folder}/{request.runnable.entry}"]
        return request.runnable.command(folder, request.limits)

    def _supervise(self, server: ForkServer, pid: int, monitor: Monitor) -> ProcessExit:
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
        return ProcessExit(
            code, cpu_seconds, peak * wire.PEAK_UNIT_BYTES, clock, stopped, frozen_seconds
        )


def _bytecode_path(runnable: Runnable, folder: str) -> str | None:
    is_compiled = any(name == BYTECODE_FILE for name, _ in runnable.files)
    return f"{folder}/{BYTECODE_FILE}" if is_compiled else None


def _signal_run(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def _backstop_rlimits(limits: Limits, staged_bytes: int) -> Rlimits:
    """Return limits that the kernel enforces between polls, and while the judge is suspended.

    They are only a safety net: normally the judge stops the run first.
    """
    file_bytes = max(limits.output_bytes, limits.scratch_mb * MIB + staged_bytes)
    return [
        (resource.RLIMIT_CPU, math.ceil(limits.stop_cpu_seconds) + 1),
        (resource.RLIMIT_FSIZE, file_bytes + 1),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops dumps piped to a crash reporter
    ]


def _within_hard_limits(wanted: Rlimits) -> Rlimits:
    ceilings = [resource.getrlimit(kind)[1] for kind, _ in wanted]
    return [
        (kind, limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling))
        for (kind, limit), ceiling in zip(wanted, ceilings, strict=True)
    ]


class OutsideKills:
    """This class detects a SIGKILL that came from neither the judge nor the program.

    The kernel counts the kills of its OOM killer, but does not say which process it killed. The
    count is read only after a suspect run. So an earlier kill of another process may be mistaken
    for a kill of the run, but the second try does not repeat that mistake.
    """

    def __init__(self, count_kills: Callable[[], int], *, has_children: bool) -> None:
        """With `has_children`, any failed run is suspect: one of its children may be the victim."""
        self._count_kills, self._has_children = count_kills, has_children
        self._count = count_kills()

    def interference_in(self, outcome: RunOutcome, limits: Limits) -> Interference | None:
        was_killed = outcome.exit_code == -signal.SIGKILL
        if outcome.stopped or not (was_killed or (self._has_children and outcome.exit_code)):
            return None
        if outcome.memory_mb > limits.memory_mb or outcome.cpu_seconds > limits.cpu_seconds:
            return None
        before, self._count = self._count, self._count_kills()
        if self._count > before:
            return Interference(
                "the machine ran out of memory and killed the run. "
                "Close other programs, or use fewer --jobs."
            )
        # Only the kernel's own kills are counted, so repeat the run in case another process killed
        # it. If the program killed itself, the second try ends in the same way.
        return Interference("it was killed", is_mere_suspicion=True) if was_killed else None


class PsutilGauge:
    """This gauge measures a running process with psutil, on a system without /proc."""

    def __init__(self, pid: int) -> None:
        self._pid = pid

    def read(self) -> Usage:
        import psutil

        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                times = process.cpu_times()
                return Usage(
                    times.user + times.system, process.memory_info().rss, process.num_threads()
                )
        except psutil.Error:  # it has just ended
            return Usage()

    def demand(self) -> CoreDemand | None:
        return None
