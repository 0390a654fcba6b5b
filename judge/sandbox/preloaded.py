"""Warm imports may make a run quicker, but never make it fail."""

from judge.model.program import Files
from judge.model.result import RunOutcome
from judge.sandbox.interface import Request, Runner
from judge.sandbox.posix.forkserver.wire import NEEDS_PLAIN_SERVER


class PreloadedRunner:
    """Tries `preloaded`, and repeats on `plain` a run that the imports stood in the way of."""

    def __init__(self, preloaded: Runner, plain: Runner) -> None:
        self._preloaded = self._last = preloaded
        self._plain = plain

    @property
    def is_confined(self) -> bool:
        return self._plain.is_confined

    def start(self) -> object:
        return self._preloaded.start()

    def run(self, request: Request) -> RunOutcome:
        if request.stdout.can_restart:  # a dialogue cannot be repeated
            self._last = self._preloaded
            outcome = self._preloaded.run(request)
            fits = outcome.memory_mb <= request.limits.memory_mb
            if fits and outcome.exit_code != NEEDS_PLAIN_SERVER:
                return outcome
            request.stdout.empty()
        self._last = self._plain
        return self._plain.run(request)

    def read_scratch(self, name: str, most: int) -> bytes:
        return self._last.read_scratch(name, most)

    def scratch_files(self) -> Files:
        return self._last.scratch_files()

    def interrupt(self) -> None:
        self._preloaded.interrupt()
        self._plain.interrupt()

    def close(self) -> None:
        self._preloaded.close()
        self._plain.close()
