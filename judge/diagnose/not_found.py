"""Describe an output in which an answer was looked for, as words or as a pattern, in vain."""

from itertools import zip_longest

from judge.diagnose.quoting import LINE_WIDTH
from judge.model.diagnosis import DiffRow, Mismatch
from judge.model.problem import Comparison
from judge.model.result import Check, Verdict
from judge.text import shorten, visible

_MAX_ROWS = 12


def describe_not_found(
    answer: bytes, output: bytes, rule: Comparison, *, differs_only_in_case: bool
) -> Check:
    """Return the verdict and message, with the answer and the output side by side."""
    wanted = shorten(visible(answer.strip()[:400].replace(b"\n", b"\\n")), 60)
    if not output.strip():
        message = "the program printed nothing"
    elif rule.mode == "regex":
        message = f"the output has no match for the pattern {wanted}"
        if answer.strip() in output:
            message += " (it has that very text, but in a pattern a sign such as $ needs a \\)"
    elif answer.strip() in output:
        message = f'the output has "{wanted}" only as part of a longer word or number'
    else:
        message = f'the output does not contain "{wanted}"'
    if differs_only_in_case:
        message += ", except in other letter case"
    rows = (
        DiffRow("", expected, actual)
        for expected, actual in zip_longest(_shown(answer), _shown(output), fillvalue="")
    )
    return Check(Verdict.WA, message, Mismatch(1, rows=tuple(rows)))


def _shown(text: bytes) -> list[str]:
    """Return the text's lines, escaped, without the middle of a long text."""
    lines = text.rstrip().splitlines()
    if len(lines) > _MAX_ROWS:
        half = _MAX_ROWS // 2
        lines = [*lines[:half], b"...", *lines[-half:]]
    return [shorten(visible(line[:400].expandtabs(4)), LINE_WIDTH) for line in lines]
