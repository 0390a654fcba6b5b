"""Expand the `generate` entries of `problem.yaml` (the plan) into one recipe for each case."""

import hashlib
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from judge.errors import UsageError
from judge.formats.cases import SAMPLE, SECRET
from judge.formats.settings import GroupSettings
from judge.model.problem import Recipe

_MAX_IN_A_RANGE = 100_000


def seed_for(name: str) -> int:
    """Return a case's seed. It depends only on the name, so adding a case changes no other case."""
    return int(hashlib.sha256(name.encode()).hexdigest()[:15], 16)


def split_arguments(text: str, path: Path) -> tuple[str, ...]:
    """Split a text into words as a shell does. `path` names the settings file in an error."""
    try:
        return tuple(shlex.split(text))
    except ValueError:
        raise UsageError(f"{path}: a quote is left open in `{text}`. Close it.") from None


def expand_plan(
    groups: Mapping[str, GroupSettings], secret: str | None, path: Path
) -> tuple[Recipe, ...]:
    """Return the recipes. `secret`, the problem's `seed`, is mixed into each secret case's seed."""
    recipes: dict[str, Recipe] = {}
    for group, settings in groups.items():
        folder = _folder_of(group)
        salt = f"{secret}:" if secret and group != SAMPLE else ""
        for pattern, text in settings.generate.items():
            arguments = split_arguments(text, path)
            for name in _names(pattern, path):
                if not all(re.fullmatch(r"\w[\w.+-]*", part) for part in (group, name)):
                    raise UsageError(
                        f"{path}: '{group}/{name}' cannot name a file. Use letters, digits and -."
                    )
                full = f"{folder}/{name}"
                if full in recipes:
                    raise UsageError(f"{path}: the plan makes {full} twice. Rename one.")
                recipes[full] = Recipe(full, seed_for(salt + full), arguments)
    return tuple(recipes.values())


def lone_cases(groups: Mapping[str, GroupSettings]) -> frozenset[str]:
    """Return the names of the cases that have an entry of their own, and are not in a range."""
    return frozenset(
        f"{_folder_of(group)}/{pattern}"
        for group, settings in groups.items()
        for pattern in settings.generate
        if "{" not in pattern
    )


def _folder_of(group: str) -> str:
    return group if group in (SAMPLE, SECRET) else f"{SECRET}/{group}"


def _names(pattern: str, path: Path) -> list[str]:
    """Expand a range as a shell does: `big-{01..03}` gives big-01, big-02 and big-03."""
    match = re.fullmatch(r"(.*)\{(\d{1,9})\.\.(\d{1,9})\}(.*)", pattern)
    if not match:
        return [pattern]
    before, first, last, after = match.groups()
    numbers = range(int(first), int(last) + 1)
    if not 0 < len(numbers) <= _MAX_IN_A_RANGE:
        raise UsageError(f"{path}: '{pattern}' must count up, to {_MAX_IN_A_RANGE} cases at most.")
    return [f"{before}{number:0{len(first)}}{after}" for number in numbers]
