"""Run a problem's own programs: its validator and its reference solvers."""

import re

from msgspec import Struct

from judge.engine.station import Station
from judge.model import Program
from judge.sandbox import Spool
from judge.text import shorten, visible

_VALID, _INVALID = (0, 42), (43,)


class Validation(Struct, frozen=True):
    complaint: str | None
    puzzle_starts: tuple[int, ...]
    """The line where each puzzle starts, if the validator marks them."""


def validate(station: Station, validator: Program, given: Spool) -> Validation:
    with Spool() as stdout:
        outcome = station.run_tool(
            "validator", validator, given, stdout, exit_codes=_VALID + _INVALID
        )
        starts = tuple(map(int, re.findall(rb"^puzzle (\d+)$", stdout.read(), re.M)))
    if outcome.exit_code in _VALID:
        return Validation(None, starts)
    complaint = shorten(visible(outcome.stderr.strip().rpartition(b"\n")[2]), 300)
    return Validation(complaint or "the validator refused it", starts)


def solve(station: Station, reference: Program, given: Spool) -> bytes:
    with Spool() as stdout:
        station.run_tool("reference", reference, given, stdout)
        return stdout.read()
