"""Write the output of `judge similar`, as text or as JSON."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from judge.similarity.comparison import ClassComparison, Region, Span
from judge.similarity.groups import MatchGroup, Pair
from judge.text import counted, visible

_SHOWN_RANGES = 4
_CAUTION = (
    "This is evidence for a person, not a verdict: read the programs before you conclude anything."
)


def json_lines(comparison: ClassComparison, *, every: bool) -> Iterator[str]:
    """Yield one JSON document, a pair to a line. All the pairs' text may not fit in memory."""
    groups = [
        {"students": group.students, "score": group.score, "problems": group.problems}
        for group in comparison.groups
    ]
    head = f'"schema": 1, "remarks": {json.dumps(comparison.remarks)}'
    yield f'{{{head}, "groups": {json.dumps(groups)}, "pairs": ['
    pairs = comparison.pairs(every)
    for count, pair in enumerate(pairs, 1):
        regions = msgspec.to_builtins(comparison.regions(pair.a, pair.b))
        entry = {"a": pair.a, "b": pair.b, "score": pair.score, "regions": regions}
        yield f" {json.dumps(entry)}{',' if count < len(pairs) else ''}"
    yield "]}"


def text_lines(comparison: ClassComparison, *, every: bool) -> Iterator[str]:
    """Yield the groups that are worth a look, or all the pairs if `every` is true."""
    among = f"among {counted(len(comparison.students), 'student')}"
    if every and (pairs := comparison.pairs(every)):
        yield f"{counted(len(pairs), 'pair')} {among}:"
        for pair in pairs:
            yield _heading(pair.score, (pair.a, pair.b), comparison.problems(pair.a, pair.b))
            yield from _matches(comparison, pair, indent=8)
    elif comparison.groups:
        yield f"{counted(len(comparison.groups), 'group')} worth a look {among}:"
        for group in comparison.groups:
            yield from _group_lines(comparison, group)
    else:
        yield f"No pair stands out {among}. That does not prove that nobody copied:"
        yield "short programs, and code that much of the class shares, are no evidence. See --all."
        return
    yield f"\n{_CAUTION}"


def _group_lines(comparison: ClassComparison, group: MatchGroup) -> Iterator[str]:
    yield _heading(group.score, group.students, group.problems)
    if len(group.links) == 1:
        yield from _matches(comparison, group.links[0], indent=8)
        return
    for pair in group.links:
        yield visible(f"{pair.score:12.0%}  {pair.a} and {pair.b}")
        yield from _matches(comparison, pair, indent=14)


def _heading(score: float, students: Sequence[str], problems: Sequence[str]) -> str:
    text = f"{score:6.0%}  {', '.join(students[:-1])} and {students[-1]}"
    return visible(f"{text}, on {', '.join(problems)}" if problems else text)


def _matches(comparison: ClassComparison, pair: Pair, indent: int) -> Iterator[str]:
    """Yield a line for each two files of the pair that have matching regions."""
    by_files: dict[tuple[str, str], list[Region]] = defaultdict(list)
    for region in comparison.regions(pair.a, pair.b):
        by_files[region.a.file, region.b.file].append(region)
    for regions in by_files.values():
        ours, theirs = _place([r.a for r in regions]), _place([r.b for r in regions])
        yield " " * indent + visible(f"{ours}  matches  {theirs}")


def _place(spans: Sequence[Span]) -> str:
    """Return a text such as `a.py:3-11,20-25`."""
    ranges = ",".join(f"{span.lines[0]}-{span.lines[1]}" for span in spans[:_SHOWN_RANGES])
    if len(spans) > _SHOWN_RANGES:
        ranges += ",..."
    return f"{spans[0].file}:{ranges}"
