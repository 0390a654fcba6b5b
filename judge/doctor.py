"""The checks of `judge doctor`: small programs test which of the sandbox's protections work.

Each program aims only at a file, a port or a process of the judge's own, made for the test.
"""

import socket
import sys

from msgspec import Struct

from judge.model.program import Language, Limits, Runnable
from judge.model.result import Stop
from judge.sandbox import MAX_THREADS, AnonymousFile, Request, Sandbox

_LIMITS = Limits(cpu_seconds=2, memory_mb=64, output_mb=1)
_FRAME = """\
import os, socket, sys, threading, time
secret, port = sys.argv[1], int(sys.argv[2])
try:
    {}
except OSError:
    print("refused")
else:
    print("allowed")
"""
if sys.platform == "win32":
    # On Windows `os.kill` has no harmless signal, so this only asks for the right to end a process.
    _SIGNAL = "import _winapi; _winapi.OpenProcess(1, False, os.getppid())"
    _START = "import subprocess; subprocess.run([sys.executable, '-c', ''])"
else:
    _SIGNAL, _START = "os.kill(os.getppid(), 0)", "os.fork() and os.wait() or os._exit(0)"
_FORBIDDEN_ACTIONS = (
    ("reading other files", "open(secret).read()"),
    ("writing outside the scratch folder", "open(secret + '.new', 'w')"),
    ("truncating other files", "os.truncate(secret, 0)"),
    ("changing permissions", "os.chmod(secret, 0o600)"),
    ("using the network", "socket.create_connection(('127.0.0.1', port), 2)"),
    ("signalling other processes", _SIGNAL),
    ("starting processes", _START),
)


class _LimitProbe(Struct, frozen=True):
    """A line of Python that goes past one limit, and the way in which it must be stopped."""

    protection: str
    stop: Stop
    code: str
    limits: Limits = _LIMITS


_LIMIT_PROBES = (
    _LimitProbe(
        "the CPU limit",
        Stop.CPU,
        "while time.process_time() < 2: pass",
        # This limit is so low that even on a busy machine it is reached before the wall-clock
        # limit.
        Limits(cpu_seconds=0.05),
    ),
    _LimitProbe("the memory limit", Stop.MEMORY, "held = b'x' * (128 << 20); time.sleep(2)"),
    _LimitProbe(
        "the output limit", Stop.OUTPUT, "print('x' * (3 << 20), flush=True); time.sleep(2)"
    ),
    _LimitProbe(
        "the thread limit",
        Stop.THREADS,
        "threading.stack_size(1 << 18); "
        f"[threading.Timer(2, int).start() for _ in range({MAX_THREADS + 8})]",
        Limits(memory_mb=512),
    ),
    _LimitProbe(
        "the scratch folder's limit",
        Stop.SCRATCH,
        f"[open(name, 'wb').truncate({_LIMITS.scratch_mb} << 20) for name in 'ab']; time.sleep(2)",
    ),
)


class _ProbeResult(Struct, frozen=True):
    was_refused: bool
    stopped: Stop | None


class ProtectionCheck(Struct, frozen=True):
    """Whether one protection of the sandbox works on this machine."""

    protection: str
    in_force: bool


def examine(language: Language, sandbox: Sandbox) -> list[ProtectionCheck]:
    """Try each protection with a small program, which the Python `language` runs."""
    sandbox.remove_leftovers()
    runner = sandbox.runner(language)
    try:
        with (
            sandbox.temporary_folder() as folder,
            socket.create_server(("127.0.0.1", 0)) as listener,
        ):
            secret = folder / "secret"
            secret.write_text("secret")
            arguments = (str(secret), str(listener.getsockname()[1]))

            def run(code: str, limits: Limits) -> _ProbeResult:
                files = (("probe.py", _FRAME.format(code).encode()),)
                runnable = Runnable(code, files, "probe.py", language)
                with AnonymousFile() as stdin, AnonymousFile() as stdout:
                    outcome = runner.run(Request(runnable, limits, stdin, stdout, arguments))
                    return _ProbeResult(stdout.read(16).strip() == b"refused", outcome.stopped)

            checks = [
                ProtectionCheck(f"no {action}", run(code, _LIMITS).was_refused)
                for action, code in _FORBIDDEN_ACTIONS
            ]
            for probe in _LIMIT_PROBES:
                stopped = run(probe.code, probe.limits).stopped
                checks.append(ProtectionCheck(probe.protection, stopped is probe.stop))
            return checks
    finally:
        runner.close()
