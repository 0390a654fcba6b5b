"""Tell from the source of a testlib checker or interactor whether it may give partial points."""

import posixpath
import re
import time
from collections.abc import Iterable

from msgspec import Struct

from judge.decoding import as_text
from judge.languages import family_of
from judge.languages.registry import family_by_extension
from judge.languages.sources import HEADERS
from judge.model.program import TESTLIB_HEADER, Program
from judge.syntax import TooSlow

_MAX_CPU_SECONDS = 10
_INCLUDED = (*HEADERS, ".inc", ".inl", ".ipp")
_NAMES_FOR_POINTS = frozenset({"quitp", "_points", "POINTS_EXIT_CODE"})
_LINE_OF_POINTS = re.compile(r"""\w*["']+\(?points(?:["')]| ++(?![A-Za-z]))""")
"""Matches a string that starts like testlib's `points 2.5`, but not one like `points differ`."""


class CheckerScoring(Struct, frozen=True):
    may_give_points: bool
    calls_pc: bool
    """True if it uses testlib's `_pc`, a partial result that judge does not support."""


def scoring_of(programs: Iterable[Program]) -> CheckerScoring:
    try:
        words = {word for program in programs for word in _words(program)}
    except TooSlow:
        return CheckerScoring(may_give_points=True, calls_pc=False)
    # A checker that does not use testlib.h prints the `points` line itself.
    prints_points = any(map(_LINE_OF_POINTS.match, words))
    return CheckerScoring(prints_points or bool(words & _NAMES_FOR_POINTS), "_pc" in words)


def _words(program: Program) -> Iterable[str]:
    """Yield the tokens of the program's sources, except testlib.h. A string keeps its quotes."""
    family, deadline = family_of(program.language), time.thread_time() + _MAX_CPU_SECONDS
    for name, content in program.source.files:
        is_source = family_by_extension(name) is family or name.endswith(_INCLUDED)
        is_testlib = posixpath.basename(name) == TESTLIB_HEADER
        if (is_source or name == program.source.entry) and not is_testlib:
            yield from family.read_code(as_text(content), deadline).words
