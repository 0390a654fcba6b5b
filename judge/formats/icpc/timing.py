"""A package's time limit, or else the rule and the submissions that it is derived from."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from judge.formats.icpc.config import Config
from judge.formats.icpc.names import is_kept, programs_in
from judge.line_ends import clean
from judge.model.problem import TimeRule

_NEVER_TOO_SLOW = ("accepted", "wrong_answer", "run_time_error")


def stated_seconds(folder: Path, config: Config) -> float | None:
    if seconds := config.section("limits").number("time_limit"):
        return float(seconds)
    for name, pattern in (
        (".timelimit", r"\s*(\S+)"),
        ("domjudge-problem.ini", r"""(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]+)"""),
    ):
        text = (
            clean((folder / name).read_bytes()).decode(errors="replace")
            if (folder / name).is_file()
            else ""
        )
        if found := re.search(pattern, text):
            return float(
                Config(folder / name, {"the time limit": found[1]}).number("the time limit")
            )
    return None


def time_rule(folder: Path, limits: Config, *, is_legacy: bool) -> TimeRule:
    multipliers = limits.section("time_multipliers")
    multiplier = limits.number(
        "time_multiplier", multipliers.number("ac_to_time_limit", 5 if is_legacy else 2)
    )
    home = folder / "submissions"
    timed = programs_in(home / "accepted") if is_legacy else _never_too_slow(home)
    return TimeRule(multiplier, limits.number("time_resolution") or 1.0, tuple(timed))


def _never_too_slow(home: Path) -> Iterator[Path]:
    """By their folders and `submissions.yaml`, where any one rule that forbids TLE is enough."""
    config = Config(home / "submissions.yaml")
    for folder in sorted(path for path in home.glob("*") if is_kept(path.name)):
        usual = Config(config.path, {"permitted": "AC"} if folder.name in _NEVER_TOO_SLOW else {})
        for path in programs_in(folder):
            rules = [config.section(folder.name).under(usual)] + [
                config.section(pattern)
                for pattern in config.values
                if _matches(PurePosixPath("/", folder.name, path.name), pattern)
            ]
            if any(map(_bounds_from_below, rules)):
                yield path


def _bounds_from_below(rule: Config) -> bool:
    use, permitted = " ".join(rule.words("use_for_time_limit")).lower(), rule.words("permitted")
    return use == "lower" or (use != "false" and bool(permitted) and "TLE" not in permitted)


def _matches(submission: PurePosixPath, pattern: str) -> bool:
    if found := re.fullmatch(r"(.*)\{([^{}]*)\}(.*)", pattern):
        before, choices, after = found.groups()
        return any(_matches(submission, before + word + after) for word in choices.split(","))
    return any(path.match(f"/{pattern}") for path in (submission, submission.parent))
