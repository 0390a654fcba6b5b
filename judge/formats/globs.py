"""The patterns of `submissions.yaml` and of `unused`: `*` within a name, and `{a,b}`."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import accumulate

from judge.errors import UsageError

_MAX_ALTERNATIVES = 1000
_MAX_CHARACTERS = 1000


def with_parents(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), "{}/{}".format)


def matching(pattern: str, paths: Iterable[str]) -> list[str]:
    # fnmatch takes linear time, but has `?` and `[`, which are ordinary here.
    choices = [
        re.sub(r"[?[]", r"[\g<0>]", choice).rstrip("/").split("/") for choice in _expanded(pattern)
    ]
    return [
        path
        for path, parts in ((path, path.split("/")) for path in paths)
        if any(len(parts) == len(one) and all(map(fnmatchcase, parts, one)) for one in choices)
    ]


def is_covered(path: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern matches the path or a folder above it.

    One that starts with `*` and has no `/` matches in every folder.
    """
    for pattern in patterns:
        is_anywhere = pattern.startswith("*") and "/" not in pattern
        paths = path.split("/") if is_anywhere else with_parents(path)
        if matching(pattern.removeprefix("./"), paths):
            return True
    return False


def _expanded(pattern: str) -> Iterator[str]:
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
            if (choice := text[: found.start()] + word.strip() + text[found.end() :]) not in seen:
                seen.add(choice)
                waiting.append(choice)
