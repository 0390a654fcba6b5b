"""Start a fork server, and exchange messages with it. The server's own code is in `forkserver`."""

import array
import contextlib
import os
import resource
import select
import socket
import subprocess
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from judge.errors import JudgeError
from judge.sandbox.folders.box import Box
from judge.sandbox.forkserver import wire
from judge.sandbox.streams import AnonymousFile
from judge.text import last_line, visible

# The package is imported under its bare name, so that the server never loads the judge.
_BOOTSTRAP = """\
_fresh = dict(globals())
import sys
_modules = set(sys.modules) - {"linecache"}  # from 3.13 on, `-c` imports it
sys.path[0] = sys.argv.pop()
import forkserver
sys.path_importer_cache.pop(sys.path.pop(0), None)
from forkserver.loop import serve
serve(_modules, _fresh)
"""
_START_SECONDS = 60.0
_EXIT_SECONDS = 2.0


class ForkServer:
    def __init__(
        self, python: str, environment: Mapping[str, str], box: Box, setup: "wire.Setup"
    ) -> None:
        self.box = box
        self._socket, theirs = socket.socketpair()
        their_lifeline, lifeline = os.pipe()
        self._lifeline = open(lifeline, "wb", buffering=0)  # noqa: SIM115
        self._hanging_up = threading.Lock()
        self._log = AnonymousFile()
        self._socket.sendall(wire.pack(setup))
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        scratch = self.box.scratch.path
        environment = {**environment, "HOME": scratch, "TMPDIR": scratch}
        # The kernel lays out a process from the stack limit that it has at `exec`, so the limit
        # must be raised before then. The memory limit is what bounds the stack.
        stack = resource.getrlimit(resource.RLIMIT_STACK)[1]
        stack_kb = "unlimited" if stack == resource.RLIM_INFINITY else stack // 1024
        command = [
            *("/bin/sh", "-c", f'ulimit -s {stack_kb}; unset PWD OLDPWD; exec "$@"', "sh"),
            *(python, "-c", _BOOTSTRAP, str(theirs.fileno()), str(their_lifeline), self.box.root),
            os.path.dirname(os.path.dirname(wire.__file__)),
        ]
        try:
            # The children reuse the server's `sys.stdin` and `sys.stdout` objects, so these must
            # be made for files, as a run's streams are.
            self._process = subprocess.Popen(
                command,
                stdin=self._log.descriptor,
                stdout=self._log.descriptor,
                stderr=self._log.descriptor,
                pass_fds=(theirs.fileno(), their_lifeline),
                env=environment,
                cwd="/",
                start_new_session=True,
            )
        except OSError:
            self._release()
            raise
        finally:
            theirs.close()
            os.close(their_lifeline)

    def await_child(self) -> int:
        """Return the id of the process that will take the next request."""
        message = self.next_message(_START_SECONDS)
        if not message or message[0] != wire.FORKED:
            raise self._died()
        return int(message[1])

    def send(self, launch: "wire.Launch", descriptors: Sequence[int]) -> None:
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors))
        packed = wire.pack(launch)
        try:
            sent = self._socket.sendmsg([packed], [rights])
            if sent < len(packed):
                self._socket.sendall(packed[sent:])
        except ConnectionError:
            raise self._died() from None

    def next_message(self, timeout_seconds: float) -> tuple[Any, ...] | None:
        if not self._poll.poll(timeout_seconds * 1000):
            return None
        try:
            message: tuple[Any, ...] = wire.receive(self._socket.fileno())
        except (EOFError, ConnectionError):
            raise self._died() from None
        if message[0] == wire.FAILED:
            raise JudgeError(f"the sandbox could not start the program: {visible(message[1])}")
        return message

    def _died(self) -> JudgeError:
        return JudgeError(f"the fork server died. {last_line(self._log.read())}".strip())

    def hang_up(self) -> None:
        """Make the server end its child, remove its box and exit. Any thread may call this."""
        with self._hanging_up:
            self._lifeline.close()

    def close(self) -> None:
        self.hang_up()
        # Let the server reap its child, so that none is orphaned.
        with contextlib.suppress(ConnectionError):
            while self._poll.poll(_EXIT_SECONDS * 1000) and self._socket.recv(4096):
                pass
        self._process.kill()
        self._process.wait()
        self._release()

    def _release(self) -> None:
        self._lifeline.close()
        self._socket.close()
        self._log.close()
        self.box.remove()
