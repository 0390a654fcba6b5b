"""The fork server's main loop: fork a child, wait for it, and report how it ended.

The child, not the server, reads each request. So the server never holds a source, an input or an
output that a later child could find in its memory.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import fcntl
import gc
import os
import resource
import sys

from . import ceiling, wire
from .heartbeat import Heartbeat
from .removal import remove_tree
from .script import Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from .kernel import Kernel

_MAX_DESCRIPTORS = 8
_PEAK_DRIFT_MB = 0.75  # the kernel adds to its count of resident pages in batches
_FIRST_PRIVATE_DESCRIPTOR = 32  # above any number that a request's descriptors can take


def serve(fresh_modules: set[str], fresh_main: dict[str, Any]) -> None:
    """Serve until the judge hangs up. In each child, go on to run the requested program.

    The command line gives the control socket, the lifeline pipe and the box's folder. The lifeline
    closes when the judge ends, for whatever reason.
    """
    control, lifeline = (_move_up(int(argument)) for argument in sys.argv[1:3])
    folder = sys.argv[3]
    setup: wire.Setup = wire.receive(control)
    channel = _socket.socket(fileno=control)
    dir(channel)  # Python completes this type on first use; do that once, not in each child
    server, child = os.getpid(), 0

    def shut_down(*_: object) -> NoReturn:
        if os.getpid() == server:
            try:
                if child:
                    _kill(child)
                    _kill(-child)
                    _reap(child)
                remove_tree(folder)
            finally:
                os._exit(0)
        os._exit(0)

    def on_beat() -> None:
        if _is_closed(lifeline):
            shut_down()
        if kernel and child and ceiling.is_far_past_its_limit(child):
            _kill(child)

    # Linux sends SIGIO when the judge's end of the lifeline closes, even by `kill -9`. POSIX does
    # not promise that, so `on_beat` checks the lifeline too.
    _signal.signal(_signal.SIGIO, shut_down)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, server)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    kernel = None
    if setup["is_linux"]:
        kernel = _confine_server(setup)
    else:
        _dump_stack_on_sigusr2()
    script = Script(fresh_modules, fresh_main, setup["preloads"])
    heartbeat = Heartbeat(on_beat, setup["pause_seconds"])
    gc.freeze()  # or a child's first collection would copy every page of the server's objects
    try:
        while True:
            child = os.fork()
            if not child:
                break
            os.write(control, wire.pack((wire.FORKED, child)))
            _, status, usage = os.wait4(child, 0)
            times = heartbeat.lap()
            _kill(-child)  # kill any processes that the child left in its process group
            child = 0
            cpu_seconds = usage.ru_utime + usage.ru_stime
            os.write(control, wire.pack((wire.ENDED, status, cpu_seconds, usage.ru_maxrss, *times)))
    except ConnectionError:
        shut_down()
    os.close(lifeline)
    heartbeat.leave()
    script.run(*_become_program(channel, kernel))


def _confine_server(setup: wire.Setup) -> Kernel:
    """Apply the rules that hold for the server, and so for all its children. Linux only."""
    from .kernel import Kernel

    kernel = Kernel()
    ceiling.volunteer_for_oom_killer()
    if setup["drops_privileges"]:
        kernel.drop_privileges()
    if setup["seccomp_filter"]:
        kernel.restrict_calls(setup["seccomp_filter"])
    return kernel


def _dump_stack_on_sigusr2() -> None:
    faulthandler: Any = sys.modules.get("faulthandler")
    if hasattr(faulthandler, "register"):
        faulthandler.register(_signal.SIGUSR2, 2, chain=True)


def _become_program(channel: _socket.socket, kernel: Kernel | None) -> tuple[list[str], str | None]:
    """Read a request in the child, and apply its restrictions.

    Then exec its command, or return the arguments and the bytecode path of the script to run.
    """
    try:
        os.setsid()
        _signal.signal(_signal.SIGIO, _signal.SIG_DFL)
        if kernel:
            kernel.die_with_parent()
        header, ancillary, _, _ = channel.recvmsg(wire.HEADER_BYTES, 32 + 4 * _MAX_DESCRIPTORS)
        launch: wire.Launch = wire.receive(channel.fileno(), header)
        received = memoryview(ancillary[0][2]).cast("i").tolist()
        os.chdir(launch["workdir"])
        if kernel and launch["has_ruleset"]:
            kernel.restrict_files(received[-1])
            os.close(received.pop())
        for number, descriptor in enumerate(received):
            os.dup2(descriptor, number)
            os.close(descriptor)
        for kind, limit in launch["rlimits"]:
            resource.setrlimit(kind, (limit, limit))
        if kernel and launch["seccomp_filter"]:
            kernel.restrict_calls(launch["seccomp_filter"])
        if not launch["is_script"]:
            _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)  # Python ignores it; exec inherits
            _require_measurable(launch["memory_mb"])
            os.execv(launch["argv"][0], launch["argv"])
        channel.close()
        return launch["argv"], launch["bytecode_path"]
    except BaseException as error:
        # The program never holds this socket, so it cannot forge this report.
        try:
            os.write(channel.fileno(), wire.pack((wire.FAILED, str(error) or repr(error))))
        finally:
            os._exit(1)


def _require_measurable(memory_mb: float) -> None:
    """Raise ValueError if the memory limit is below this process's own peak.

    `exec` keeps that peak, so the peak of a smaller program could never be measured.
    """
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * wire.PEAK_UNIT_BYTES
    least_mb = peak_bytes / 2**20 + _PEAK_DRIFT_MB
    if memory_mb < least_mb:
        raise ValueError(
            f"a memory limit of {memory_mb:g} MiB is too low to measure, as the launcher alone "
            f"counts for up to {least_mb:.0f}. Raise the limit to {least_mb + 2:.0f} MiB or more."
        )


def _move_up(descriptor: int) -> int:
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _FIRST_PRIVATE_DESCRIPTOR)
    os.close(descriptor)
    return moved


def _is_closed(lifeline: int) -> bool:
    try:
        return not os.read(lifeline, 1)
    except OSError:  # nothing to read; or this is a child, which has closed its copy
        return False


def _kill(pid: int) -> None:
    try:
        os.kill(pid, _signal.SIGKILL)
    except OSError:
        return


def _reap(pid: int) -> None:
    try:
        os.waitpid(pid, 0)
    except ChildProcessError:
        return
