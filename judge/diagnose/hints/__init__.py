"""Fixed advice for the usual mistakes. No hint beats a wrong one."""

from typing import BinaryIO

from judge.diagnose.hints import python_crashes, python_source, python_syntax, signals
from judge.languages.crash import Crash
from judge.model.diagnosis import CompileError, Hint, Mismatch
from judge.model.problem import Comparison
from judge.model.program import Language, Program, Source
from judge.model.result import RunOutcome


class LanguageHints:
    """Those that depend on the language. As it stands, for one of which nothing is known."""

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


class _PythonHints(LanguageHints):
    def for_compile_error(self, error: CompileError, source: Source) -> Hint | None:
        return python_syntax.hint_for(error.cause, source.main_text) if error.cause else None

    def for_crash(self, crash: Crash | None, outcome: RunOutcome, program: Program) -> Hint | None:
        return python_crashes.hint_for(crash, outcome, program) if crash else None

    def for_wrong_answer(
        self, source: Source, outcome: RunOutcome, expected: BinaryIO, actual: BinaryIO
    ) -> Hint | None:
        return python_source.hint_for(source, outcome, expected, actual)


_BY_FAMILY = (("python", _PythonHints()),)


def hints_of(language: Language) -> LanguageHints:
    return dict(_BY_FAMILY).get(language.family) or LanguageHints()


def hint_for_wrong_answer(
    program: Program,
    outcome: RunOutcome,
    files: tuple[BinaryIO, BinaryIO, BinaryIO],
    mismatch: Mismatch | None,
    rule: Comparison,
) -> Hint | None:
    """`files` are the input, the answer and the output."""
    from judge.diagnose.hints.output import recognise

    hint = hints_of(program.language).for_wrong_answer(program.source, outcome, *files[1:])
    return hint or (recognise(*files, mismatch, rule) if mismatch else None)
