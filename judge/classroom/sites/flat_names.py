"""For sites that put the student into the name of each file or folder."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from judge.classroom.intake.archive import CLUTTER, Item
from judge.classroom.intake.hand_in import Sorting
from judge.languages.file_trees import is_clutter


def matching_items(
    pattern: re.Pattern[str], items: Sequence[Item], sorting: Sorting
) -> list[tuple[Item, re.Match[str]]]:
    """None unless most names fit; then the others are noted in `sorting` as strays."""
    matches = [(item, pattern.fullmatch(item.name)) for item in items]
    # A folder counts once, so that no one student's files can outvote the class.
    tops = {item.name.partition("/")[0]: bool(match) for item, match in matches if not item.skip}
    if 2 * sum(tops.values()) < max(len(tops), 1):
        return []
    found = []
    for item, match in matches:
        if match and not item.name.startswith("._"):
            found.append((item, match))
        else:
            sorting.stray(item)
    return found


def renamed(item: Item, name: str, **facts: Any) -> Item:
    """Only without the site's prefix does a name such as `.DS_Store` show what it is."""
    skip = item.skip or (CLUTTER if is_clutter(name.partition("/")[0]) else None)
    return replace(item, name=name, skip=skip, **facts)
