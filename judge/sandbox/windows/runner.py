"""Run programs on Windows. Each run is a new process in its own Job Object, and is polled."""

import contextlib
import msvcrt
import os
import subprocess
import time

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.model.program import Language
from judge.model.result import Stop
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
from judge.sandbox.interface import Request
from judge.sandbox.streams import AnonymousFile
from judge.sandbox.watching.clock import RunClock
from judge.sandbox.watching.monitor import Monitor
from judge.sandbox.windows import exit_codes, kernel
from judge.sandbox.windows.job import JobObject

_INHERITED = """APPDATA COMSPEC LOCALAPPDATA NUMBER_OF_PROCESSORS OS PATHEXT PROCESSOR_ARCHITECTURE
    PROGRAMDATA PROGRAMFILES SYSTEMDRIVE SYSTEMROOT USERNAME USERPROFILE WINDIR"""
_CHUNK_BYTES = 1 << 20


class WindowsRunner(BoxedRunner):
    def __init__(self, language: Language) -> None:
        super().__init__()
        self._language, self._calls = language, kernel.load()
        self._box: Box | None = None
        # Children inherit this mode. Without it, a missing DLL opens a dialog box, which blocks.
        msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)

    def start(self) -> Box:
        if self._interrupted:
            raise JudgeError("interrupted")
        self._box = self._box or Box(confined=False)
        return self._box

    def interrupt(self) -> None:
        self._interrupted = True

    def close(self) -> None:
        box, self._box = self._box, None
        if box:
            box.remove()

    def _attempt(self, request: Request, stderr: AnonymousFile) -> Attempt:
        box, stdout = self.start(), request.stdout
        box.stage(request.runnable, request.working_files)
        request.stdin.rewind()
        with contextlib.ExitStack() as stack:
            stop_event = self._calls.CreateEventW(None, True, False, None)
            stack.callback(self._calls.CloseHandle, stop_event)
            job = stack.enter_context(JobObject(self._calls))
            job.limit(request.limits)
            process = stack.enter_context(self._spawn(request, stderr, box, stop_event))
            stack.callback(process.kill)  # in case it never joins the job
            job.adopt(process.pid)
            for stream in (request.stdin, stdout):
                stream.hand_over(process.pid)
            # Until the CRs are taken out, a right output may be twice its size.
            limits = replace(request.limits, output_mb=2 * request.limits.output_mb)
            clock = RunClock(stdout, time.perf_counter)
            monitor = Monitor(job, limits, clock, (stdout, stderr), box.scratch)
            stopped = self._supervise(process, monitor)
            ended, usage = time.perf_counter(), job.read()
            if stopped in DUMPED_STOPS and self._language.can_dump_stack:
                self._calls.SetEvent(stop_event)
                _has_ended(process, DUMP_SECONDS)
        text_outputs = (stderr, stdout) if request.prints_text else (stderr,)
        for output in text_outputs:
            if isinstance(output, AnonymousFile) and stopped is not Stop.OUTPUT:
                _to_line_feeds(output)
        code = exit_codes.as_on_posix(process.returncode, stderr.read)
        end = ProcessExit(code, usage.cpu_seconds, usage.memory_bytes, ended, stopped)
        attempt = self._finish_attempt(request, stderr, box, monitor, end)
        overflowed = process.returncode == exit_codes.STACK_OVERFLOW
        return replace(attempt, outcome=replace(attempt.outcome, overflowed_stack=overflowed))

    def _spawn(
        self, request: Request, stderr: AnonymousFile, box: Box, stop_event: int
    ) -> "subprocess.Popen[bytes]":
        environment, start = self._environment(box), subprocess.STARTUPINFO()
        if self._language.can_dump_stack:
            os.set_handle_inheritable(stop_event, True)
            start.lpAttributeList = {"handle_list": [stop_event]}
            startup = os.path.join(os.path.dirname(__file__), "startup")
            folders = filter(None, (startup, environment.get("PYTHONPATH")))
            environment["PYTHONPATH"] = os.pathsep.join(folders)
            environment["JUDGE_STOP_EVENT"] = str(stop_event)
        # The path is relative, as Java and MinGW fail on a user name that is outside the code page.
        folder = os.path.relpath(box.program.path, box.workdir)
        program, *words = request.runnable.command(folder, request.limits)
        return subprocess.Popen(
            [os.path.normpath(os.path.join(box.workdir, program)), *words, *request.arguments],
            stdin=request.stdin.descriptor,
            stdout=request.stdout.descriptor,
            stderr=stderr.descriptor,
            cwd=box.workdir,
            env=environment,
            startupinfo=start,
            # With a hidden console of its own, it gets no Ctrl-C and cannot draw on the user's.
            creationflags=kernel.CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW,
        )

    def _environment(self, box: Box) -> dict[str, str]:
        language = self._language
        # DLLs are found by the PATH, where another program's libstdc++ often comes first.
        tools = os.path.dirname((language.compile or language.run)[0])
        scratch = box.scratch.path
        if not scratch.isascii():  # MinGW fails on characters outside the code page
            with contextlib.suppress(OSError):
                scratch = kernel.short_path(self._calls, scratch)
        return {
            **{name: os.environ[name] for name in _INHERITED.split() if name in os.environ},
            **dict.fromkeys(("HOME", "TEMP", "TMP"), scratch),
            "PATH": os.pathsep.join((tools, os.environ.get("PATH", ""))),
            **dict(ENVIRONMENT + language.environment),
        }

    def _supervise(self, process: "subprocess.Popen[bytes]", monitor: Monitor) -> Stop | None:
        while True:
            if stopped := monitor.exceeded():
                return stopped
            if _has_ended(process, POLL_SECONDS):
                return None
            if self._interrupted:
                raise JudgeError("interrupted")


def _has_ended(process: "subprocess.Popen[bytes]", within_seconds: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(within_seconds)
    return process.returncode is not None


def _to_line_feeds(file: AnonymousFile) -> None:
    """Turn each CR LF in the file into LF. The C library's text mode has added the CR."""
    file.rewind()
    offset, written = 0, 0
    while chunk := file.read(_CHUNK_BYTES, offset):
        if len(chunk) == _CHUNK_BYTES:
            chunk = chunk.removesuffix(b"\r")  # its LF may be the first byte of the next chunk
        offset += len(chunk)
        written += os.write(file.descriptor, chunk.replace(b"\r\n", b"\n"))
    os.ftruncate(file.descriptor, written)
