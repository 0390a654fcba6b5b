"""Make the runners and dialogues for Windows."""

from judge.model.program import Language
from judge.sandbox.interface import Dialogue, Runner, Sandbox
from judge.sandbox.windows.runner import WindowsRunner


class WindowsSandbox(Sandbox, frozen=True):
    def runner(
        self,
        language: Language,
        *,
        warm: bool = True,
        preloads: tuple[str, ...] = (),
        allow_processes: bool = False,
    ) -> Runner:
        return WindowsRunner(language)

    def dialogue(self, max_bytes: int) -> Dialogue:
        from judge.sandbox.windows.dialogue import ThreadedRelay

        return ThreadedRelay(max_bytes)
