"""Reduce a source file to hashes that stay the same when a copy is disguised.

A *run* is `RUN_TOKENS` tokens in a row. A *passage* is three runs, one after the other. A
*stretch* is a part of the file that lies within one definition.
"""

import time
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from enum import Enum
from itertools import chain, compress

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import as_text
from judge.languages.family import Family
from judge.similarity.unused import used_stretches
from judge.syntax import TooSlow
from judge.syntax.code import DEDENT, END_OF_LINE, INDENT, Code

RUN_TOKENS = 10
"""A run is the shortest match, and takes about a line and a half."""
PLACES_PER_PASSAGE = 3
"""Only about one in this many passages is kept, to save time."""
MAX_FILE_KB, MAX_CPU_SECONDS = 256, 2.0

_NOISE = frozenset(
    {END_OF_LINE, INDENT, DEDENT, "{", "}", "(", ")", "]", ";", ",", ":", ".", "::", "std"}
    | {"public", "private", "protected", "static", "final", "const"}
    | {"int", "long", "short", "double", "float", "char", "boolean", "bool", "void"}
    | {"String", "Integer", "Long"}
)
"""These tokens are ignored, as one can add or change them without understanding a program."""

Features = tuple["array[int]", ...]
"""The hashes of a file's single tokens, of its runs and of its passages."""
TOKENS, RUNS, PASSAGES = 0, 1, 2
"""These are the indexes of the three kinds in `Features`."""


class LeftOut(Enum):
    """The reason that a file is not compared."""

    TOO_LARGE = f"it is over {MAX_FILE_KB} KiB"
    NOT_TEXT = "it is not text"
    TOO_SLOW = f"it takes over {MAX_CPU_SECONDS:g} s to read"


class Fingerprint(Struct, frozen=True, eq=False):
    family: str
    tokens: list[int]
    """The hash of each token. It is the same in every process."""
    lines: "array[int]"
    stretches: list[range]
    """The ranges of the tokens that are compared. A run never crosses the end of a stretch."""
    wording: int
    """A hash of the used code as it was written, with its names but without its layout."""

    def runs_by_stretch(self) -> Iterator[tuple[int, list[int]]]:
        """Yield where each stretch starts, and the hash of each run in that stretch."""
        for part in self.stretches:
            if len(part) >= RUN_TOKENS:
                shifted = (self.tokens[start : part.stop] for start in part[:RUN_TOKENS])
                yield part.start, list(map(hash, zip(*shifted, strict=False)))

    def features(self) -> Features:
        tokens = chain.from_iterable(self.tokens[part.start : part.stop] for part in self.stretches)
        runs = [runs for _, runs in self.runs_by_stretch()]
        kinds = tokens, chain.from_iterable(runs), chain.from_iterable(map(passages, runs))
        return tuple(map(_numbered, kinds))

    def without(self, given: Set[int]) -> "Fingerprint":
        """Return the fingerprint without the tokens that are part of one of these runs."""
        found = dict(self.runs_by_stretch())
        stretches = []
        for part in self.stretches:
            start = part.start
            for place, run in enumerate(found.get(part.start, ()), part.start):
                if run in given:
                    stretches.append(range(start, place))
                    start = place + RUN_TOKENS
            stretches.append(range(start, part.stop))
        return replace(self, stretches=list(filter(None, stretches)))


def passages(runs: list[int]) -> list[int]:
    """Return the hashes of a sample of the passages. Equal passages are kept or dropped alike."""
    triples = zip(runs, runs[RUN_TOKENS:], runs[2 * RUN_TOKENS :], strict=False)
    return [key for key in map(hash, triples) if not key % PLACES_PER_PASSAGE]


def fingerprint(content: bytes, family: Family, *, keep_all: bool = False) -> Fingerprint | LeftOut:
    """Return the fingerprint of the code that is used, or with `keep_all` of all code."""
    code = _read(content, family)
    if isinstance(code, LeftOut):
        return code
    kept = {word: _hash(word) for word in set(code.shapes) - _NOISE}
    tokens, lines, stretches = list[int](), array("i"), []
    words = list[str]()
    for stretch in used_stretches(code, keep_all=keep_all):
        words += code.words[stretch.start : stretch.stop]
        found = list(map(kept.get, code.shapes[stretch.start : stretch.stop]))
        start = len(tokens)
        tokens += filter(None, found)
        lines.extend(compress(code.lines[stretch.start : stretch.stop], found))
        stretches.append(range(start, len(tokens)))
    return Fingerprint(family.name, tokens, lines, stretches, _hash(" ".join(words)))


def _read(content: bytes, family: Family) -> Code | LeftOut:
    if len(content) > MAX_FILE_KB << 10:
        return LeftOut.TOO_LARGE
    if "\0" in (text := as_text(content)):
        return LeftOut.NOT_TEXT
    try:
        return family.read_code(text, time.thread_time() + MAX_CPU_SECONDS)
    except TooSlow:
        return LeftOut.TOO_SLOW


def _hash(word: str) -> int:
    """Return a hash that is never 0. Both kinds of quotes are equal, as formatters change them."""
    return zlib.crc32(word.replace("'", '"').encode(errors="replace")) + 1


def _numbered(hashes: Iterable[int]) -> "array[int]":
    """Give each repeat of a hash a new value, so that a set intersection counts repeats too."""
    counts = Counter(hashes)
    repeats = [(hash((key,)) >> 1, count - 1) for key, count in counts.items() if count > 1]
    return array("q", [*counts, *chain(*(range(first, first + more) for first, more in repeats))])
