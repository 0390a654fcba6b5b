"""Where a slow program spends its time, and how that grows with its input."""

import math
import time
from collections.abc import Mapping, Sequence
from statistics import correlation, linear_regression

from judge.explain.experiments import Experiments
from judge.explain.trials import Outcome, TimedCase, Trial
from judge.formats.cases import read_whole
from judge.model.explanation import Evidence, Growth, Suspect, Timing
from judge.model.problem import Case
from judge.text import counted, visible

_PROFILE_SECONDS = 1.0
_LEAST_SHARE = 0.1
_LEAST_SECONDS = 0.0005
"""Below this, starting the program is most of its time."""
_LEAST_CORRELATION = 0.93
_MAX_ROWS = 6


def slow_lines(experiments: Experiments, case: Case, end: float) -> list[Suspect]:
    """From the start of its run on `case`."""
    seconds = min(max((end - time.monotonic()) / 3, 0.2), _PROFILE_SECONDS)
    trace = experiments.observe([TimedCase(case, seconds)], end, watched=[])[case].trace
    lines = (
        [line for line in trace.lines if line.file in experiments.subject.files] if trace else []
    )
    total = sum(line.seconds for line in lines)
    lines.sort(key=lambda line: -line.seconds)
    return [
        Suspect(
            line.file,
            line.line,
            Evidence.SLOW,
            f"{line.seconds / total:.0%} of the time goes here: it ran "
            f"{counted(line.count, 'time')} in the first {seconds:.1g} s",
        )
        for place, line in enumerate(lines)
        if 0 < total < math.inf and (not place or line.seconds >= _LEAST_SHARE * total)
    ]


def growth_of(seen: Mapping[Case, Trial]) -> Growth | None:
    """Against whichever measure of the inputs follows the time best."""
    tokens = {case: read_whole(case.input).split() for case in seen}
    measures = {
        "values in the input": {case: len(words) for case, words in tokens.items()},
        "bytes in the input": {case: sum(map(len, words)) for case, words in tokens.items()},
        "largest number in the input": {case: _largest(words) for case, words in tokens.items()},
    }
    fits = {measure: _fit(sizes, seen) for measure, sizes in measures.items()}
    spread = {
        measure: max(sizes.values()) / max(min(sizes.values()), 1)
        for measure, sizes in measures.items()
    }
    usable = [measure for measure in measures if spread[measure] >= 4]
    if not usable:
        return None
    measure = max(usable, key=lambda name: round(fits[name][0], 1))
    closeness, exponent = fits[measure]
    slowest = {
        measures[measure][case]: case for case in sorted(seen, key=lambda c: seen[c].seconds)
    }
    timings = [
        Timing(visible(case.name), size, seen[case].seconds, seen[case].outcome is Outcome.STOPPED)
        for size, case in sorted(slowest.items())
    ]
    if len(shown := _thinned(timings)) < 3:
        return None
    return Growth(measure, shown, exponent if closeness >= _LEAST_CORRELATION else None)


def _largest(words: Sequence[bytes]) -> int:
    return max((int(word) for word in words if word.isdigit() and len(word) < 20), default=0)


def _fit(sizes: Mapping[Case, int], seen: Mapping[Case, Trial]) -> tuple[float, float]:
    """(correlation, slope) of the logarithms, for the runs that were timed to their end"""
    timed = [
        (math.log(sizes[case]), math.log(trial.seconds))
        for case, trial in seen.items()
        if sizes[case] and trial.seconds > _LEAST_SECONDS and trial.outcome is Outcome.PASSED
    ]
    xs, ys = [x for x, _ in timed], [y for _, y in timed]
    if len(set(xs)) < 3 or len(set(ys)) < 3 or max(xs) - min(xs) < 1:
        return 0.0, 0.0
    return correlation(xs, ys), linear_regression(xs, ys).slope


def _thinned(timings: list[Timing]) -> tuple[Timing, ...]:
    """Sizes that at least double, up to the first that was stopped."""
    kept: list[Timing] = []
    for timing in timings:
        if not kept or timing.size >= 2 * kept[-1].size or timing.was_stopped:
            kept.append(timing)
        if timing.was_stopped:
            break
    return tuple(kept[-_MAX_ROWS:])
