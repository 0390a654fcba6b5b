"""Open a hand-in's zips, and pick from all of its uploads the files that count for a problem."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain

from msgspec import Struct

from judge.classroom.intake.archive import MAX_INNER_MB, Item, Unreadable, ZipAllowance, unpack
from judge.classroom.intake.hand_in import Clues, HandIn
from judge.hashing import digest
from judge.languages.file_trees import folders_above, without_txt
from judge.languages.sources import HEADERS, MAX_SOURCE_FILES, MAX_SOURCE_MB
from judge.model.program import MIB

_ITEM_BYTES = 2048


class Uploads(Struct, frozen=True):
    """A hand-in with its zips opened."""

    files: list[Item]
    skipped: list[Item]
    unreadable: list[tuple[Item, str]]
    """The zips that could not be opened, each with the reason."""


class Folder(Struct, frozen=True):
    """The files of one hand-in, arranged as they probably were on the student's machine."""

    items: dict[str, Item]
    contents: dict[str, bytes]
    unread: dict[str, str]
    """The reason for each item whose content was not read."""


def open_uploads(hand_in: HandIn, stack: ExitStack) -> Uploads:
    """Open the zips, the latest and smallest first, in case the allowance is too small for all."""
    outer, allowance = hand_in.items, ZipAllowance()
    zips = [index for index, item in enumerate(outer) if item.is_zip and not item.skip]
    contents, refusals = [[item] for item in outer], {}
    for index in sorted(zips, key=lambda index: (-outer[index].attempt, outer[index].size)):
        try:
            contents[index] = unpack(outer[index], stack, allowance=allowance)
        except Unreadable as why:
            contents[index], refusals[index] = [], str(why)
    items = list(chain.from_iterable(contents))
    unreadable = [(outer[index], why) for index, why in sorted(refusals.items())]
    files = [item for item in items if not item.skip]
    skipped = [item for item in items if item.skip]
    return Uploads(files, skipped, unreadable)


def memory_needed(hand_in: HandIn) -> int:
    """Estimate the bytes that a loaded hand-in takes. Its zips must be listed to tell that."""
    with ExitStack() as stack:
        uploads = open_uploads(hand_in, stack)
    listed = len(uploads.files) + len(uploads.skipped)
    loaded = min(sum(item.size for item in uploads.files), MAX_SOURCE_MB * MIB)
    return loaded + listed * _ITEM_BYTES


def content_digests(hand_ins: Iterable[HandIn], clues: Clues) -> dict[str, tuple[str, ...]]:
    """For each problem, return a digest of every hand-in that has possible files for it.

    Decisions are stored with these digests. A file's name is not hashed, and only sets the order of
    the files. A file that is uploaded again unchanged counts once.
    """
    found: dict[str, set[str]] = {problem: set() for problem in clues.names.problems}
    for hand_in in hand_ins:
        with ExitStack() as stack:
            uploads = open_uploads(hand_in, stack)
            items = [*uploads.files, *(item for item, _ in uploads.unreadable)]
            items.sort(key=lambda item: (item.version_of or item.name, -item.attempt))
            files = [(clues.names.problem_of(item.name), _content_digest(item)) for item in items]
        for problem, digests in found.items():
            is_named = any(owner == problem for owner, _ in files)
            own = [text for owner, text in files if owner in (None, problem) or not is_named]
            if own:
                digests.add(digest(text.encode() for text in dict.fromkeys(own)))
    return {problem: tuple(sorted(digests)) for problem, digests in found.items()}


def _content_digest(item: Item) -> str:
    try:
        return digest([item.read(MAX_INNER_MB)])
    except Unreadable:
        return f"{item.size} unread bytes"


def called(items: Sequence[Item], text: str) -> tuple[list[Item], str]:
    """Split a candidate's label that a person typed, such as `a.c with b.c`.

    Return the files that its start may name, and the rest of the label.
    """
    ends = [found.start() for found in re.finditer(" (as a|with|without|from) ", text)]
    for end in (len(text), *ends):
        name = text[:end]
        exact = [item for item in items if name in (item.path, item.name)]
        found = exact or [item for item in items if item.name.endswith(f"/{name}")]
        if found:
            return found, text[end:].strip()
    return [], ""


def current_files(
    files: Sequence[Item], problem: str, clues: Clues, chosen: Collection[Item] = ()
) -> dict[str, Item]:
    """Return the files that count for the problem, by the names that they get in one folder.

    Of several uploads of one name, the last counts, or the one that a person has `chosen`. If an
    attempt has files for other problems but none for this one, its files are used only where no
    other attempt has that name.
    """
    attempts = _attempts_that_count(files, problem, clues, chosen)
    versions = defaultdict(list)
    for item in files:
        versions[item.version_of or _own_name(item, clues)].append(item)
    placed: list[tuple[str, Item]] = []
    for name, uploads in versions.items():
        uploads.sort(
            key=lambda item: (item in chosen, item.attempt in attempts, item.attempt), reverse=True
        )
        place = _place_code if _is_code(name, clues) else _place_data
        placed += place(name, uploads, clues)
    return dict(_without_clashes(placed))


def _attempts_that_count(
    files: Sequence[Item], problem: str, clues: Clues, chosen: Collection[Item]
) -> set[int]:
    """Return the attempts up to the one that a person chose.

    Without a choice, return all attempts except those that are only for other problems.
    """
    attempts = {item.attempt for item in files}
    last_chosen = max((item.attempt for item in chosen if item.submitted_at), default=None)
    if last_chosen is not None:
        return {attempt for attempt in attempts if attempt <= last_chosen}
    problems = defaultdict(set)
    for item in files:
        if item.submitted_at and clues.is_source(item.name):
            problems[item.attempt].add(clues.names.problem_of(item.name))
    return {one for one in attempts if problem in problems[one] or problems[one] <= {None}}


def _place_code(name: str, uploads: Sequence[Item], clues: Clues) -> Iterator[tuple[str, Item]]:
    """Name the uploads of a source file: `name` for the first, and as `_marked` for others.

    An earlier upload is left out if it is surely a version of the same file.
    """
    # Two files called main.py may solve different problems. And lab-1.py and lab-2.py may be names
    # that the student chose, not numbers that the site added.
    is_for_one_problem = len(clues.names.problems) == 1 or clues.names.problem_of(name)
    is_one_file = is_for_one_problem and any(_own_name(item, clues) == name for item in uploads)
    best, *others = uploads
    yield name, best
    for item in others:
        if item.attempt > best.attempt:
            yield _marked(name, "later"), item
        elif item.attempt == best.attempt:
            yield _marked(name, 2), item
        elif not is_one_file:
            yield _marked(name, "earlier"), item


def _place_data(name: str, uploads: Sequence[Item], clues: Clues) -> Iterator[tuple[str, Item]]:
    """Name the uploads of a file that is no source. A program may open it by any of its names."""
    is_one_file = any(_own_name(item, clues) == name for item in uploads)
    if is_one_file:
        yield name, uploads[0]
    best_by_name = {item.name: item for item in reversed(uploads)}
    for own_name, item in best_by_name.items():
        if own_name != name or not is_one_file:
            yield own_name, item


def load_folder(items: Mapping[str, Item], clues: Clues) -> Folder:
    """Read the files within the sandbox's limits: source files first, and small before large."""

    def cost(name: str) -> tuple[bool, int, str]:
        return not _is_code(name, clues), items[name].size, name

    contents, unread, room = dict[str, bytes](), {}, MAX_SOURCE_MB * MIB
    for name in sorted(items, key=cost):
        try:
            if items[name].size > room or len(contents) >= MAX_SOURCE_FILES:
                raise Unreadable(
                    f"is too large or one too many: a program may have {MAX_SOURCE_MB} MiB in "
                    f"{MAX_SOURCE_FILES} files"
                )
            contents[name] = items[name].read()
            room -= len(contents[name])
        except Unreadable as why:
            unread[name] = str(why)
    return Folder(dict(items), dict(sorted(contents.items())), unread)


def _is_code(name: str, clues: Clues) -> bool:
    return clues.is_source(name) or name.lower().endswith(HEADERS)


def _own_name(item: Item, clues: Clues) -> str:
    """Return the item's name, without a `.txt` that was added to a source file's."""
    return without_txt(item.name) if clues.is_source(item.name) else item.name


def _marked(name: str, mark: object) -> str:
    """Return a name such as `main (later).py`."""
    root, extension = posixpath.splitext(name)
    return f"{root} ({mark}){extension}"


def _without_clashes(placed: Sequence[tuple[str, Item]]) -> Iterator[tuple[str, Item]]:
    """Number each name that is taken. A zip may hold a name twice, or as a file and a folder."""
    taken = {folder for name, _ in placed for folder in folders_above(name)}
    for name, item in placed:
        free, number = name, 1
        while free in taken:
            number += 1
            free = _marked(name, number)
        taken.add(free)
        yield free, item
