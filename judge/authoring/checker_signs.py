"""What the tokens of a checker or interactor show that it may say, by testlib's convention."""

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
"""A string token that starts testlib's `points 2.5`, and no sentence such as `points differ`."""


class Signs(Struct, frozen=True):
    may_give_points: bool
    calls_pc: bool


def signs_in(programs: Iterable[Program]) -> Signs:
    try:
        words = {word for program in programs for word in _words(program)}
    except TooSlow:
        return Signs(may_give_points=True, calls_pc=False)
    # One that does without testlib.h prints the line itself.
    prints_points = any(map(_LINE_OF_POINTS.match, words))
    return Signs(prints_points or bool(words & _NAMES_FOR_POINTS), "_pc" in words)


def _words(program: Program) -> Iterable[str]:
    """Of its own sources. A string is one word, with its quotes."""
    family, deadline = family_of(program.language), time.thread_time() + _MAX_CPU_SECONDS
    for name, content in program.source.files:
        is_source = family_by_extension(name) is family or name.endswith(_INCLUDED)
        if (is_source or name == program.source.entry) and (
            posixpath.basename(name) != TESTLIB_HEADER
        ):
            yield from family.read_code(as_text(content), deadline).words
