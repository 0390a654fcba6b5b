"""Run a problem's input validator."""

import re
from collections.abc import Sequence

from msgspec import Struct

from judge.engine.worker import Worker
from judge.model.program import Program
from judge.sandbox import AnonymousFile
from judge.text import shorten, visible

_VALID, _INVALID = 42, 43


class Validation(Struct, frozen=True):
    complaint: str | None
    puzzle_starts: tuple[int, ...]
    """The line where each puzzle starts, if the validator marks them."""


def validate(
    worker: Worker, validator: Program, text: bytes, arguments: Sequence[str], *, is_icpc: bool
) -> Validation:
    """In an ICPC package every end but 42 refuses, a failed assertion included."""
    valid = (_VALID,) if is_icpc else (0, _VALID)
    with AnonymousFile.holding([text]) as given, AnonymousFile() as stdout:
        ends = range(-64, 256) if is_icpc else (*valid, _INVALID)
        outcome = worker.run_tool("validator", validator, given, stdout, arguments, exit_codes=ends)
        starts = tuple(map(int, re.findall(rb"^puzzle (\d+)$", stdout.read(), re.M)))
    if outcome.exit_code in valid:
        return Validation(None, starts)
    complaint = shorten(visible(outcome.stderr.strip().rpartition(b"\n")[2]), 300)
    return Validation(complaint or "the validator refused it", starts)
