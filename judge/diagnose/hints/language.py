"""The hints that depend on a program's language."""

from typing import BinaryIO

from judge.diagnose.hints import signals
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Program, Source
from judge.model.result import RunOutcome


class LanguageHints:
    """As it stands, for a language of which nothing is known."""

    family = ""
    """The name of the `Family` that they are for."""

    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        return None

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        """For any run that kept to its limits and failed."""
        return None if outcome.stopped else signals.hint_for(outcome)

    def for_wrong_answer(
        self, source: Source, outcome: RunOutcome, expected: BinaryIO, actual: BinaryIO
    ) -> Hint | None:
        """What only the source shows. `output.py` looks at the output alone."""
        return None
