"""Fixed advice for the usual mistakes. No hint beats a wrong one."""

from typing import BinaryIO

from judge.diagnose.hints.language import LanguageHints
from judge.diagnose.hints.python import PythonHints
from judge.model.diagnosis import Hint, Mismatch
from judge.model.problem import Comparison
from judge.model.program import Language, Program
from judge.model.result import RunOutcome

HINTS: tuple[LanguageHints, ...] = (PythonHints(),)


def hints_of(language: Language) -> LanguageHints:
    return next((hints for hints in HINTS if hints.family == language.family), LanguageHints())


def hint_for_wrong_answer(
    program: Program,
    outcome: RunOutcome,
    files: tuple[BinaryIO, BinaryIO, BinaryIO],
    mismatch: Mismatch | None,
    rule: Comparison,
) -> Hint | None:
    """`files` are the input, the answer and the output."""
    from judge.diagnose.hints.output import pause_in, recognise

    hint = hints_of(program.language).for_wrong_answer(program.source, outcome, *files[1:])
    hint = hint or pause_in(program.source.main_text, files[2])
    return hint or (recognise(*files, mismatch, rule) if mismatch else None)
