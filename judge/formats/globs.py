"""Match paths against the patterns of `submissions.yaml` and of `unused` in `problem.yaml`.

`*` matches any text within one name, and `{a,b}` matches either alternative.
"""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import accumulate

from judge.errors import UsageError

_MAX_ALTERNATIVES = 1000
_MAX_CHARACTERS = 1000


def with_parents(path: str) -> Iterator[str]:
    """Yield `a`, `a/b` and `a/b/c` for the path `a/b/c`."""
    return accumulate(path.split("/"), "{}/{}".format)


def matching(pattern: str, paths: Iterable[str]) -> list[str]:
    """Return the paths that the pattern matches as a whole."""
    alternatives = []
    for alternative in _expanded(pattern):
        # fnmatch takes linear time, but `?` and `[` are special to it, so they are escaped.
        escaped = re.sub(r"[?[]", r"[\g<0>]", alternative)
        alternatives.append(escaped.rstrip("/").split("/"))
    found = []
    for path in paths:
        names = path.split("/")
        if any(_names_match(names, alternative) for alternative in alternatives):
            found.append(path)
    return found


def _names_match(names: list[str], patterns: list[str]) -> bool:
    return len(names) == len(patterns) and all(map(fnmatchcase, names, patterns))


def is_covered(path: str, patterns: Iterable[str]) -> bool:
    """True if one of the patterns matches the path or a folder above it.

    A pattern that starts with `*` and has no `/` matches in every folder.
    """
    for pattern in patterns:
        is_anywhere = pattern.startswith("*") and "/" not in pattern
        paths = path.split("/") if is_anywhere else with_parents(path)
        if matching(pattern.removeprefix("./"), paths):
            return True
    return False


def _expanded(pattern: str) -> Iterator[str]:
    """Yield the patterns without braces that `pattern` stands for."""
    waiting, seen = [pattern], {pattern}
    while waiting:
        if len(seen) > 2 * _MAX_ALTERNATIVES or len(pattern) > _MAX_CHARACTERS:
            raise UsageError(
                f"a pattern may have {_MAX_CHARACTERS:,} characters and about as many "
                "alternatives. Use *"
            )
        text = waiting.pop()
        if not (found := re.search(r"\{([^{}]*)\}", text)):
            yield text
            continue
        for word in found[1].split(","):
            choice = text[: found.start()] + word.strip() + text[found.end() :]
            if choice not in seen:
                seen.add(choice)
                waiting.append(choice)
