"""Which readings the evidence points to, before any of them is run."""

import posixpath
from collections.abc import Callable, Mapping, Sequence

from judge.discovery.candidate import Candidate
from judge.discovery.file_names import (
    ProblemNames,
    claims_to_replace,
    is_main,
    is_set_aside,
    is_test,
    is_version_of,
    stem,
    task_folders,
)

MAX_CANDIDATES = 12
"""Of one hand-in for one problem. More are not judged: a person says which is meant."""


def likeliest(
    readings: Sequence[Candidate],
    problem: str,
    names: ProblemNames,
    attempts: Mapping[str, int] | None = None,
) -> list[Candidate]:
    """Those between which no evidence decides. `attempts` has a higher number for a later file."""
    left = [reading for reading in readings if not reading.is_fallback]

    def keep(merit: Callable[[Candidate], int]) -> None:
        merits = list(map(merit, left))
        best = max(merits, default=0)
        left[:] = (reading for reading, own in zip(left, merits, strict=True) if own == best)

    def is_exact(reading: Candidate) -> bool:
        return names.is_exactly(reading.entry, problem)

    def is_named(reading: Candidate) -> bool:
        return names.problem_of(reading.entry) == problem

    def is_for_another_task(reading: Candidate, named: Candidate) -> bool:
        """As `week0/greet.py` is beside `week1/add.py`, and `week2/add_v2.py` is not."""
        original = stem(named.entry) if is_exact(named) else problem
        is_related = (
            is_exact(reading)
            or is_version_of(reading.entry, original + posixpath.splitext(reading.entry)[1])
            or names.problem_of(f"{posixpath.dirname(reading.entry)}/.") == problem
            or named.entry in reading.uses
            or attempt(reading) > attempt(named)
        )
        return not is_related and not task_folders(reading.entry) <= task_folders(named.entry)

    def attempt(reading: Candidate) -> int:
        return (attempts or {}).get(reading.entry, 0)

    keep(lambda reading: reading.is_program)
    well_named = [
        reading
        for reading in left
        if (is_exact(reading) or (is_main(reading.entry) and is_named(reading)))
        and not (reading.is_starter or is_set_aside(reading.entry))
    ]
    if well_named:
        keep(lambda r: not all(is_for_another_task(r, named) for named in well_named))
    keep(lambda reading: reading.reads_input)
    keep(lambda reading: is_exact(reading) or not (reading.is_test or is_test(reading.entry)))
    keep(lambda reading: not is_set_aside(reading.entry))
    keep(attempt)
    asked_for = [
        reading.entry
        for reading in left
        if is_exact(reading)
        or (is_main(reading.entry) and (is_named(reading) or len(names.problems) == 1))
    ]
    originals = [
        *asked_for,
        *(posixpath.join(posixpath.dirname(n), f"{problem}.") for n in asked_for),
    ]
    keep(lambda r: r.entry in asked_for or any(claims_to_replace(r.entry, n) for n in originals))
    imported = {name for reading in left for name in reading.uses[1:]}
    keep(lambda reading: reading.entry not in imported)
    if not asked_for:
        keep(is_named)
    return distinct(left)


def distinct(readings: Sequence[Candidate]) -> list[Candidate]:
    """Without the copies of a file that stands alone."""
    first: dict[object, Candidate] = {}
    for reading in readings:
        is_alone = len(reading.uses) == 1 and not reading.variation and not reading.data
        key = (reading.language, reading.source.main_text) if is_alone else reading.label
        first.setdefault(key, reading)
    return list(first.values())
