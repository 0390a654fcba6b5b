"""Make the runners and dialogues for a system that offers only POSIX, such as macOS."""

from judge.model.program import Language
from judge.sandbox.interface import Dialogue, Runner, Sandbox
from judge.sandbox.posix.runner import PosixRunner


class PosixSandbox(Sandbox, frozen=True):
    def runner(
        self,
        language: Language,
        *,
        warm: bool = True,
        preloads: tuple[str, ...] = (),
        allow_processes: bool = False,
    ) -> Runner:
        return PosixRunner(language, warm=warm, preloads=preloads, allow_processes=allow_processes)

    def dialogue(self, max_bytes: int) -> Dialogue:
        from judge.sandbox.posix.dialogue import PollingRelay

        return PollingRelay(max_bytes)
