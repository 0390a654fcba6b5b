"""Choose a hint, a fixed piece of advice, for a usual mistake.

Each module holds the hints of one subject. It is better to give no hint than a wrong one.
"""

import re
from collections.abc import Callable
from typing import BinaryIO

from judge.diagnose.hints import output, texts
from judge.diagnose.hints.c import CHints
from judge.diagnose.hints.java import JavaHints
from judge.diagnose.hints.language import NO_CODE, LanguageHints
from judge.diagnose.hints.python import PythonHints
from judge.model.diagnosis import Hint, Mismatch
from judge.model.problem import Comparison
from judge.model.program import Language, Program
from judge.model.result import RunOutcome

HINTS: tuple[LanguageHints, ...] = (PythonHints(), CHints(), JavaHints())

_HEAD_BYTES = 1 << 16
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+|[^\w\s]")


def hints_of(language: Language) -> LanguageHints:
    return next((hints for hints in HINTS if hints.family == language.family), LanguageHints())


def hint_for_wrong_answer(
    program: Program,
    outcome: RunOutcome,
    files: tuple[BinaryIO, BinaryIO, BinaryIO],
    mismatch: Mismatch | None,
    rule: Comparison,
    passes: Callable[[bytes], bool],
) -> Hint | None:
    """Return the hint for a wrong output, if a usual mistake explains it.

    `files` are the input, the answer and the output. `passes` says if another output would be
    accepted.
    """
    hints, source = hints_of(program.language), program.source
    expected, actual = files[1].read(_HEAD_BYTES), files[2].read(_HEAD_BYTES)
    if not actual and hints.has_no_code(source):
        return NO_CODE
    if hint := output.pause_in(source.main_text, files[2]):
        return hints.worded(hint)
    hint = None
    # Most wrong answers have no word that the right one lacks, and their source need not be read.
    if set(_WORD.findall(actual)) - set(_WORD.findall(expected)):
        is_ignored = source.harness and source.harness.ignores_prompts
        prompt_hint = texts.PRINTED_PROMPT if is_ignored else texts.PROMPT
        hint = texts.hint_for(hints.printed_texts(source), expected, actual, passes, prompt_hint)
    if not hint:
        hint = hints.for_wrong_answer(source, outcome, (expected, actual), passes)
    if not hint and mismatch:
        hint = output.recognise(*files, mismatch, rule)
    return hints.worded(hint) if hint else None
