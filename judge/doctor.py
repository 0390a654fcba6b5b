"""Find out which protections are in force by trying each, on targets made for the purpose."""

import socket
import sys

from msgspec import Struct

from judge.model.program import Language, Limits, Runnable
from judge.model.result import Stop
from judge.sandbox import MAX_THREADS, AnonymousFile, Request, Sandbox

_LIMITS = Limits(cpu_seconds=2, memory_mb=64, output_mb=1)
# A CPU limit so low that even a busy machine reaches it before the limit on the clock.
_OWN_LIMITS = ((Stop.CPU, Limits(cpu_seconds=0.05)), (Stop.THREADS, Limits(memory_mb=512)))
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
    # `os.kill` has no harmless signal there, so this only takes the right to end a process.
    _SIGNAL = "import _winapi; _winapi.OpenProcess(1, False, os.getppid())"
    _START = "import subprocess; subprocess.run([sys.executable, '-c', ''])"
else:
    _SIGNAL, _START = "os.kill(os.getppid(), 0)", "os.fork() and os.wait() or os._exit(0)"
_REFUSALS = (
    ("reading other files", "open(secret).read()"),
    ("writing outside the scratch folder", "open(secret + '.new', 'w')"),
    ("truncating other files", "os.truncate(secret, 0)"),
    ("changing permissions", "os.chmod(secret, 0o600)"),
    ("using the network", "socket.create_connection(('127.0.0.1', port), 2)"),
    ("signalling other processes", _SIGNAL),
    ("starting processes", _START),
)
_STOPS = (
    ("the CPU limit", Stop.CPU, "while time.process_time() < 2: pass"),
    ("the memory limit", Stop.MEMORY, "held = b'x' * (128 << 20); time.sleep(2)"),
    ("the output limit", Stop.OUTPUT, "print('x' * (3 << 20), flush=True); time.sleep(2)"),
    (
        "the thread limit",
        Stop.THREADS,
        "threading.stack_size(1 << 18); "
        f"[threading.Timer(2, int).start() for _ in range({MAX_THREADS + 8})]",
    ),
    (
        "the scratch folder's limit",
        Stop.SCRATCH,
        f"[open(name, 'wb').truncate({_LIMITS.scratch_mb} << 20) for name in 'ab']; time.sleep(2)",
    ),
)


class Finding(Struct, frozen=True):
    protection: str
    in_force: bool


def examine(language: Language, sandbox: Sandbox) -> list[Finding]:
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

            def attempt(code: str, limits: Limits = _LIMITS) -> tuple[bytes, Stop | None]:
                files = (("probe.py", _FRAME.format(code).encode()),)
                with AnonymousFile() as stdin, AnonymousFile() as stdout:
                    runnable = Runnable(code, files, "probe.py", language)
                    stopped = runner.run(
                        Request(runnable, limits, stdin, stdout, arguments)
                    ).stopped
                    return stdout.read(16).strip(), stopped

            findings = [
                Finding(f"no {what}", attempt(code)[0] == b"refused") for what, code in _REFUSALS
            ]
            for what, stop, code in _STOPS:
                findings.append(
                    Finding(what, attempt(code, dict(_OWN_LIMITS).get(stop, _LIMITS))[1] is stop)
                )
            return findings
    finally:
        runner.close()
