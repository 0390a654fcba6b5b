"""A source file, reduced to what a disguise leaves as it was."""

import time
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from itertools import chain, compress

from msgspec import Struct
from msgspec.structs import replace

from judge.decoding import as_text
from judge.languages.family import Family
from judge.similarity.unused import used_stretches
from judge.syntax import TooSlow
from judge.syntax.code import DEDENT, END_OF_LINE, INDENT, Code

RUN_TOKENS = 10
"""The shortest match: about a line and a half."""
PLACES_PER_PASSAGE = 3
MAX_FILE_KB, MAX_CPU_SECONDS = 256, 2.0

_NOISE = frozenset(
    {END_OF_LINE, INDENT, DEDENT, "{", "}", "(", ")", "]", ";", ",", ":", ".", "::", "std"}
    | {"public", "private", "protected", "static", "final", "const"}
    | {"int", "long", "short", "double", "float", "char", "boolean", "bool", "void"}
    | {"String", "Integer", "Long"}
)
"""What can be added or changed without understanding a program."""

Features = tuple["array[int]", ...]
TOKENS, RUNS = 0, 1
"""Their places among a file's features."""


class LeftOut(Exception):
    """Says why, as the end of a sentence about the file."""


class Fingerprint(Struct, frozen=True, eq=False):
    family: str
    tokens: list[int]
    """Hashes that are the same in every process."""
    lines: "array[int]"
    stretches: list[range]
    """Of the tokens that count. No run leaves its stretch."""
    wording: int
    """A hash of the code that is used as it was written, with its names but without its layout."""

    def runs_by_stretch(self) -> Iterator[tuple[int, list[int]]]:
        """Where it starts, and a hash of the run at each of its places."""
        for part in self.stretches:
            if len(part) >= RUN_TOKENS:
                shifted = (self.tokens[start : part.stop] for start in part[:RUN_TOKENS])
                yield part.start, list(map(hash, zip(*shifted, strict=False)))

    def features(self) -> Features:
        """Hashes of its single tokens, its runs and its passages."""
        tokens = chain.from_iterable(self.tokens[part.start : part.stop] for part in self.stretches)
        runs = [runs for _, runs in self.runs_by_stretch()]
        kinds = tokens, chain.from_iterable(runs), chain.from_iterable(map(passages, runs))
        return tuple(map(_numbered, kinds))

    def without(self, given: Set[int]) -> "Fingerprint":
        """With no token left that is part of one of these runs."""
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
    """Hashes of three runs on end, for a sample of the places that depends only on their text."""
    triples = zip(runs, runs[RUN_TOKENS:], runs[2 * RUN_TOKENS :], strict=False)
    return [key for key in map(hash, triples) if not key % PLACES_PER_PASSAGE]


def fingerprint(content: bytes, family: Family, *, keep_all: bool = False) -> Fingerprint:
    """Without the code that is never used, unless `keep_all`. Raises LeftOut."""
    code = _read(content, family)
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


def _read(content: bytes, family: Family) -> Code:
    if len(content) > MAX_FILE_KB << 10:
        raise LeftOut(f"is over {MAX_FILE_KB} KiB")
    if "\0" in (text := as_text(content)):
        raise LeftOut("is not text")
    try:
        return family.read_code(text, time.thread_time() + MAX_CPU_SECONDS)
    except TooSlow:
        raise LeftOut(f"takes over {MAX_CPU_SECONDS:g} s to read") from None


def _hash(word: str) -> int:
    """Formatters change quotes."""
    return zlib.crc32(word.replace("'", '"').encode(errors="replace")) + 1


def _numbered(hashes: Iterable[int]) -> "array[int]":
    """Each repeat gets a hash of its own, so that what two files share is an intersection."""
    counts = Counter(hashes)
    repeats = [(hash((key,)) >> 1, count - 1) for key, count in counts.items() if count > 1]
    return array("q", [*counts, *chain(*(range(first, first + more) for first, more in repeats))])
