"""Find when work was handed in. Uploading a file again unchanged does not make it later."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from judge.classroom.intake.archive import MAX_INNER_MB, Item, Unreadable
from judge.discovery.file_names import ProblemNames, without_number
from judge.hashing import digest

_FileKey = tuple[str | None, str]
"""A file's problem and name identify it, whichever zip or upload it comes in."""


def with_first_times(items: Sequence[Item], names: ProblemNames) -> list[Item]:
    """Return the items, each with the time of the upload that gave its file this content.

    A file with a new name gets the time of an earlier file whose current content is the same.
    """
    if len({(item.submitted_at, item.is_late) for item in items}) < 2:
        return list(items)
    dated = list(items)
    current: dict[_FileKey, dict[str, Item]] = {}
    for upload in _uploads_in_order(items):
        under_any_name = _earliest_by_content(current)
        replacing: dict[_FileKey, dict[str, Item]] = defaultdict(dict)
        for index in upload:
            item = items[index]
            key = names.problem_of(item.name), posixpath.basename(without_number(item.name))
            versions = replacing[key]
            content = _content_digest(item)
            if content is None:
                continue
            first = current.get(key, under_any_name).get(content, item)
            versions[content] = first
            if first.submitted_at or not item.submitted_at:
                dated[index] = replace(item, submitted_at=first.submitted_at, is_late=first.is_late)
        current.update(replacing)
    return dated


def last_time(items: Sequence[Item]) -> datetime | None:
    """Return the time of the latest of these files, if the site tells it."""
    return max((item.submitted_at for item in items if item.submitted_at), default=None)


def _place_in_time(item: Item) -> tuple[bool, int]:
    return item.is_late, item.attempt


def _uploads_in_order(items: Sequence[Item]) -> Iterator[list[int]]:
    """Yield the indexes of the items that were uploaded together, the earliest upload first."""
    uploads = defaultdict(list)
    for index, item in enumerate(items):
        uploads[_place_in_time(item)].append(index)
    return (uploads[place] for place in sorted(uploads))


def _earliest_by_content(current: dict[_FileKey, dict[str, Item]]) -> dict[str, Item]:
    """Return the earliest of the current files for each digest of content."""
    versions = [version for of_file in current.values() for version in of_file.items()]
    versions.sort(key=lambda version: _place_in_time(version[1]), reverse=True)
    return dict(versions)


def _content_digest(item: Item) -> str | None:
    try:
        return digest([item.read(MAX_INNER_MB)])
    except Unreadable:
        return None
