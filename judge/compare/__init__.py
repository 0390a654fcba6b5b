"""Compare two outputs, given as seekable files. Nothing here knows a process."""

from typing import BinaryIO

from msgspec.structs import replace

from judge.compare.scan import first_different_byte, first_different_token
from judge.model.problem import Comparison
from judge.model.result import Check, Verdict


def compare(expected: BinaryIO, actual: BinaryIO, rule: Comparison) -> Check:
    """Judge `actual`, in bounded memory whatever its size."""
    offset = first_different_byte(expected, actual)
    if offset is None:
        return Check(Verdict.AC)
    offsets = first_different_token(expected, actual, replace(rule, spacing_counts=False))
    spacing = (offset, offset) if rule.mode == "exact" else None
    if offsets is None and rule.spacing_counts:
        spacing = first_different_token(expected, actual, rule)
    if offsets is None and spacing is None:
        return Check(Verdict.AC)
    from judge.compare import describe

    if offsets is None and spacing:
        return describe.spacing(
            expected, actual, spacing, Verdict.WA if rule.spacing_counts else Verdict.PE
        )
    assert offsets
    return describe.difference(expected, actual, offsets, rule)
