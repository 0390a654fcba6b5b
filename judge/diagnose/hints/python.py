"""Python's hints."""

from typing import BinaryIO

from judge.diagnose.hints import python_crashes, python_source, python_syntax
from judge.diagnose.hints.language import LanguageHints
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Program, Source
from judge.model.result import RunOutcome


class PythonHints(LanguageHints):
    family = "python"

    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        return python_syntax.hint_for(error.cause, source.main_text) if error.cause else None

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        if not crash:
            return python_crashes.hint_for_silent_exit(outcome, program)
        return python_crashes.hint_for(crash, outcome, program)

    def for_wrong_answer(
        self, source: Source, outcome: RunOutcome, expected: BinaryIO, actual: BinaryIO
    ) -> Hint | None:
        return python_source.hint_for(source, outcome, expected, actual)
