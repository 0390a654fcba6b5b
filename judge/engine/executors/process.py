"""Run a worker in a forked process, so that workers do not share one GIL. Linux only.

The main process, called the coordinator, sends pickled tasks through a pipe and reads the results
from another. It also keeps the builds, so that each program is compiled by one worker only.
"""

import contextlib
import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NoReturn, TypeVar

from judge.engine.tasks import Task
from judge.errors import JudgeError, UsageError
from judge.execution.builds import Builds, Built, Key
from judge.execution.worker import Worker
from judge.sandbox import Sandbox

assert sys.platform == "linux"

Result = TypeVar("Result")

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)
"""These signals reach the workers too, which ignore them: the coordinator ends its workers."""


class _Message(IntEnum):
    """The kinds of message that a worker sends to the coordinator."""

    RESULT = 0
    ERROR = 1
    NEEDS_BUILD = 2
    """The coordinator answers with the build, or with None to have the worker make and send it."""


class _PicklePipe:
    """One end of a pair of pipes that carry pickled messages."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._reader = open(incoming, "rb")  # noqa: SIM115
        self._outgoing = outgoing

    def send(self, message: object) -> None:
        rest = memoryview(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        while rest:
            rest = rest[os.write(self._outgoing, rest) :]

    def receive(self) -> Any:
        return pickle.load(self._reader)

    def close(self) -> None:
        os.close(self._outgoing)
        self._reader.close()


class WorkerProcess:
    """The coordinator's handle on one forked worker. Create it while no other thread runs."""

    def __init__(self, builds: Builds, sandbox: Sandbox, *, warm: bool) -> None:
        self._builds = builds
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        their_lifeline, lifeline = os.pipe()
        theirs = their_input, their_output, their_lifeline
        self._pipe = _PicklePipe(our_input, our_output)
        self._lifeline = open(lifeline, "wb", buffering=0)  # noqa: SIM115
        # Ctrl-C must not unwind the coordinator's stack in the child.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING_SIGNALS)
        try:
            self._pid = os.fork()
            if not self._pid:
                _serve(theirs, mask, sandbox, warm=warm)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            for descriptor in theirs:
                os.close(descriptor)

    def perform(self, task: Task[Result]) -> Result:
        try:
            self._pipe.send(task)
            kind, content = self._pipe.receive()
            while kind == _Message.NEEDS_BUILD:
                self._share_build(content)
                kind, content = self._pipe.receive()
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise JudgeError(
                "a worker process was killed, perhaps for lack of memory. "
                "Run the same command again, with fewer --jobs if need be."
            ) from None
        if kind == _Message.ERROR:
            raise content
        result: Result = content
        return result

    def _share_build(self, key: Key) -> None:
        """Send the worker the build that it asks for, or have it make that build for all."""
        is_made_by_worker = False

        def have_it_made() -> Built | None:
            nonlocal is_made_by_worker
            is_made_by_worker = True
            self._pipe.send(None)
            made: Built | None = self._pipe.receive()
            return made

        built = self._builds.get(key, have_it_made)
        if not is_made_by_worker:
            self._pipe.send(built)

    def interrupt(self) -> None:
        self._lifeline.close()

    def close(self) -> None:
        self._pipe.close()
        with contextlib.suppress(ChildProcessError):  # where SIGCHLD is ignored
            os.waitpid(self._pid, 0)


class _CoordinatorsBuilds(Builds):
    """The builds as a forked worker sees them: it asks the coordinator for each."""

    def __init__(self, pipe: _PicklePipe) -> None:
        super().__init__(kept_bytes=0)
        self._pipe = pipe

    def get(self, key: Key, make: Callable[[], Built | None]) -> Built | None:
        return super().get(key, lambda: self._fetch(key, make))

    def _fetch(self, key: Key, make: Callable[[], Built | None]) -> Built | None:
        self._pipe.send((_Message.NEEDS_BUILD, key))
        built: Built | None = self._pipe.receive()
        if not built:
            try:
                built = make()
            finally:
                self._pipe.send(built)
        return built


def _serve(
    descriptors: tuple[int, int, int], mask: set[Any], sandbox: Sandbox, *, warm: bool
) -> NoReturn:
    """Be the forked worker: run the tasks that arrive, and exit when the pipe closes."""
    try:
        incoming, outgoing, lifeline = descriptors
        gc.freeze()  # do not run finalisers on objects that were copied from the coordinator
        # SIG_IGN is not used, because every program that is run would inherit it.
        for number in _ENDING_SIGNALS:
            signal.signal(number, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        # Close the inherited pipes and locks. Otherwise they would stay open after the coordinator
        # ends.
        for descriptor in {*map(int, os.listdir("/proc/self/fd"))} - {0, 1, 2, *descriptors}:
            with contextlib.suppress(OSError):
                os.close(descriptor)
        pipe = _PicklePipe(incoming, outgoing)
        with contextlib.closing(Worker(_CoordinatorsBuilds(pipe), sandbox, warm=warm)) as worker:
            threading.Thread(target=_watch, args=(lifeline, worker)).start()
            while True:  # until the coordinator closes the pipe
                pipe.send(_outcome(pipe.receive(), worker))
    except (EOFError, BrokenPipeError):
        pass
    except BaseException as error:  # such as a result that cannot be pickled
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        os._exit(0)


def _watch(lifeline: int, worker: Worker) -> None:
    """Interrupt the worker when the `lifeline` pipe closes: the coordinator is done, or killed."""
    os.read(lifeline, 1)
    worker.interrupt()


def _outcome(task: Task[object], worker: Worker) -> tuple[_Message, object]:
    try:
        return _Message.RESULT, task.run(worker)
    except (JudgeError, UsageError, OSError) as error:
        return _Message.ERROR, error
    except Exception as error:
        import traceback

        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return _Message.ERROR, error
