"""A runner whose interpreter has imported modules in advance, with a plain runner as fallback.

Importing in advance may make a run quicker, but it must never make a run fail.
"""

from judge.model.program import Files
from judge.model.result import RunOutcome
from judge.sandbox.forkserver.wire import NEEDS_PLAIN_SERVER
from judge.sandbox.interface import Request, Runner


class PreloadedRunner:
    """This runner tries `preloaded`, and repeats the run on `plain` if the imports disturbed it."""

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

    def read_left(self, name: str, most: int) -> bytes | None:
        return self._last.read_left(name, most)

    def scratch_files(self) -> Files:
        return self._last.scratch_files()

    def interrupt(self) -> None:
        self._preloaded.interrupt()
        self._plain.interrupt()

    def close(self) -> None:
        self._preloaded.close()
        self._plain.close()
