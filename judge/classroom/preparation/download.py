"""Open the source, take off what wraps it, and sort its files by who handed them in."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.classroom.guessed_encoding import warn_of_guess
from judge.classroom.intake.archive import UNSAFE, Item, Unreadable, list_source, unpack
from judge.classroom.intake.hand_in import Clues, Sorting
from judge.classroom.intake.plain import sort_plain
from judge.classroom.sites.registry import recognise_download
from judge.classroom.sites.site import NO_SITE, Site, Warn
from judge.errors import UsageError


def open_download(source: Path, stack: ExitStack, encoding: str | None, warn: Warn) -> list[Item]:
    """Its files, or those of the site's zip if it holds nothing else."""
    items = list_source(source, stack, encoding)
    kept = [item for item in items if not item.skip]
    if len(kept) == 1 and kept[0].name.lower().endswith("submissions.zip"):
        try:
            items = unpack(kept[0], stack, encoding)
        except Unreadable as why:
            raise UsageError(f"{kept[0].path} {why}. Name that zip itself as the source.") from None
    guesses = {item.guessed_encoding for item in items if not item.skip}
    warn_of_guess(f"a name in {source}", " or ".join(sorted(filter(None, guesses))), warn)
    return items


def sort_by_student(everything: Sequence[Item], clues: Clues) -> tuple[Site, Sorting]:
    """Look inside wrapping folders for a site's layout. Without one, a person has named things."""
    safe = [item for item in everything if item.skip != UNSAFE]
    levels = [safe]
    while not (found := recognise_download(levels[-1], clues)):
        kept = [item for item in levels[-1] if not item.skip]
        work = [item for item in kept if clues.is_source(item.name) or item.is_zip] or kept
        tops = {item.name.partition("/")[0] for item in work}
        if len(tops) != 1 or any("/" not in item.name for item in work):
            found = NO_SITE, sort_plain(levels, clues)
            break
        prefix = f"{tops.pop()}/"
        levels.append([replace(item, name=item.name.removeprefix(prefix)) for item in levels[-1]])
    site, sorting = found
    for item in everything:
        if item.skip == UNSAFE:
            sorting.ignore(item, UNSAFE)
    return site, sorting
