"""Find identical programs, so that copies do not make their own code look common."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from judge.similarity.fingerprint import RUNS, TOKENS, Features, Fingerprint

MAX_AUTHORS = 100
"""Code that more than this many authors have is ignored, which limits the work for each hash."""
_MAX_AUTHORS_IN_SMALL_CLASS = 3

OwnFiles = Mapping[Fingerprint, Features]
"""The files of one author."""


class Census(Struct, frozen=True):
    """The files of a class, and which of them count towards how common some code is."""

    authors: Sequence[OwnFiles]
    distinct: Sequence[OwnFiles]
    """The files of each author, with a copied program kept for only one of its authors.

    An author who then has no file is dropped. If most of the class has a program, all keep it.
    """
    copied: Mapping[Fingerprint, int]
    """A number for each file that several authors have, but not most. Identical files share one."""


def _is_most(count: int, authors: int) -> bool:
    """True if `count` is so large a part of the class that we do not suspect copying."""
    return count > min(max(_MAX_AUTHORS_IN_SMALL_CLASS, authors / 2), MAX_AUTHORS)


def take_census(authors: Sequence[OwnFiles]) -> Census:
    """Count each program once, however many handed it in."""
    program = {file: _program(file, features) for own in authors for file, features in own.items()}
    holders = Counter(number for own in authors for number in {program[file] for file in own})
    shared = {n for n, count in holders.items() if count > 1 and not _is_most(count, len(authors))}
    copied = {file: number for file, number in program.items() if number in shared}
    return Census(authors, _without_copies(authors, program, copied), copied)


def _without_copies(
    authors: Sequence[OwnFiles],
    program: Mapping[Fingerprint, int],
    copied: Mapping[Fingerprint, int],
) -> list[OwnFiles]:
    # The author with the most programs keeps a copied one. So one author's drafts stay together,
    # and their common code counts as having one author.
    def precedence(own: OwnFiles) -> tuple[int, list[int]]:
        numbers = sorted({program[file] for file in own})
        return -len(numbers), numbers

    distinct, counted = list[OwnFiles](), set[int]()
    for own in sorted(authors, key=precedence):
        if new := {file: own[file] for file in own if program[file] not in counted}:
            distinct.append(new)
            counted.update(copied[file] for file in new if file in copied)
    return distinct


def _program(file: Fingerprint, features: Features) -> int:
    """Return a number that is equal for files with equal fingerprints, in every process."""
    family = int.from_bytes(file.family.encode(), "big")
    return hash((family, frozenset(features[TOKENS]), frozenset(features[RUNS])))
