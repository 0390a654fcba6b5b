"""What the unedited program does on the cases, and which of them are worth experiments."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, islice

from msgspec import Struct

from judge.explain.edits import Clues
from judge.explain.experiments import Experiments
from judge.explain.subject import Line, Subject
from judge.explain.trials import Outcome, TimedCase, Trial
from judge.formats.cases import read_data
from judge.model.problem import Case

MAX_CASE_BYTES = 8 << 20
"""For an input and its answer together."""
_TRACING_FACTOR = 30
_MAX_WORDS = 6


class Coverage(Struct, frozen=True):
    lines: dict[Case, frozenset[Line]]
    clues: Clues


def by_size(cases: Iterable[Case]) -> list[Case]:
    """Those that are small enough for trials, the smallest first."""
    sizes = {case: case.input.stat().st_size for case in cases}
    fitting = (c for c, size in sizes.items() if size + c.answer.stat().st_size <= MAX_CASE_BYTES)
    return sorted(fitting, key=sizes.__getitem__)


def cheapest(seen: Mapping[Case, Trial], cases: Iterable[Case], seconds: float) -> list[Case]:
    """As many as run in that time together, and at least one."""
    ordered = sorted(cases, key=lambda case: seen[case].seconds)
    totals = accumulate(seen[case].seconds for case in ordered)
    kept = {case for case, total in zip(ordered, totals, strict=True) if total <= seconds}
    return [case for case in seen if case in kept] or ordered[:1]


def coverage_of(experiments: Experiments, seconds: Mapping[Case, float], end: float) -> Coverage:
    """`seconds` is what each case takes untraced. Tracing stops at about `end`."""
    left = max(end - time.monotonic(), 0.1)
    timed = [TimedCase(c, min(_TRACING_FACTOR * s + 0.02, left)) for c, s in seconds.items()]
    lines: dict[Case, frozenset[Line]] = {}
    kinds = defaultdict[str, frozenset[str]](frozenset)
    for case, trial in experiments.observe(timed, end, watched=[]).items():
        if trace := trial.trace:
            ran = frozenset((line.file, line.line) for line in trace.lines)
            if trial.outcome is not Outcome.STOPPED or not lines:
                lines[case] = ran
            for name, seen in trace.kinds.items():
                kinds[name] |= seen
    return Coverage(lines, Clues(dict(kinds), _common_words(list(seconds))))


def all_lines(subject: Subject) -> set[Line]:
    return {(n, line + 1) for n, file in subject.files.items() for line in range(len(file.lines))}


def _common_words(cases: Sequence[Case]) -> list[str]:
    """Whole lines of the answers too, as one of those is often one string."""
    counts: Counter[bytes] = Counter()
    for case in cases:
        head = b"".join(islice(read_data(case.answer), 1))[:2000]
        counts.update({*head.split(), *map(bytes.strip, head.splitlines())}.difference([b""]))
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    words = [word.decode(errors="replace") for word in ranked if len(word) < 60]
    texts = [word for word in words if any(map(str.isalpha, word))]
    return [*texts[:_MAX_WORDS], *[word for word in words if word not in texts][:_MAX_WORDS]]
