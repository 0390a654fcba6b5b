"""Read the limits of an ICPC package.

A package may state no time limit. It then gets a rule to derive one from its submissions.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.formats.icpc.config import Config
from judge.formats.samples import SampleSubmission
from judge.formats.settings import LimitSettings
from judge.line_ends import clean
from judge.model.problem import Group, TimeRule
from judge.model.program import Limits

_TYPICAL_LIMITS = Limits(memory_mb=2048)
_TIME_LIMIT_FILES = (
    (".timelimit", r"\s*(\S+)"),
    ("domjudge-problem.ini", r"""(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]+)"""),
)
"""The other files that may state the time limit, each with a pattern that finds it."""


def stated_seconds(folder: Path, config: Config) -> float | None:
    """Return the time limit that the package states, if it does."""
    if seconds := config.section("limits").number("time_limit"):
        return float(seconds)
    for name, pattern in _TIME_LIMIT_FILES:
        path = folder / name
        if not path.is_file():
            continue
        if found := re.search(pattern, clean(path.read_bytes()).decode(errors="replace")):
            return float(Config(path, {"the time limit": found[1]}).number("the time limit"))
    return None


def read_limits(
    limits: Config, seconds: float | None, defaults: LimitSettings, *, is_legacy: bool
) -> Limits:
    """Return the package's limits. One that it does not state comes from the course's defaults."""
    stated = LimitSettings(seconds, limits.number("memory"), limits.number("output"))
    return replace(
        stated.over(defaults.over(_TYPICAL_LIMITS)),
        compile_seconds=limits.number("compilation_time") or _TYPICAL_LIMITS.compile_seconds,
        sums_streams=not is_legacy,
    )


def time_rule(
    submissions: Sequence[SampleSubmission],
    groups: Sequence[Group],
    limits: Config,
    *,
    is_legacy: bool,
) -> TimeRule:
    """Return the rule that derives the time limit: which submissions count, on which cases."""
    multipliers = limits.section("time_multipliers")
    multiplier = limits.number(
        "time_multiplier", multipliers.number("ac_to_time_limit", 5 if is_legacy else 2)
    )
    names = tuple(case.name for group in groups for case in group.cases)
    timed = _timed_cases(submissions, names, is_legacy=is_legacy)
    partly = tuple((path, cases) for path, cases in timed.items() if cases != names)
    return TimeRule(multiplier, limits.number("time_resolution") or 1.0, tuple(timed), partly)


def _timed_cases(
    submissions: Sequence[SampleSubmission], all_cases: tuple[str, ...], *, is_legacy: bool
) -> dict[Path, tuple[str, ...]]:
    """Map each submission that must finish within the time limit to the cases where that holds."""
    timed = {}
    for sample in submissions:
        rules = [rule for rule in sample.rules if rule.bounds_limit_from_below]
        counting = {name for rule in rules for name in rule.cases}
        if is_legacy and sample.is_accepted and not rules:
            timed[sample.path] = all_cases
        elif counting:
            timed[sample.path] = tuple(name for name in all_cases if name in counting)
    return timed
