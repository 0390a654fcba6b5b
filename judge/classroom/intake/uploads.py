"""From all that someone ever uploaded to the files that count for one problem."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, count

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


class Folder(Struct, frozen=True):
    """What lay on the student's machine, as nearly as can be told."""

    items: dict[str, Item]
    contents: dict[str, bytes]
    unread: dict[str, str]
    """For each item without content, why."""


def open_uploads(hand_in: HandIn, stack: ExitStack) -> Uploads:
    """The latest and smallest zips are opened first, in case the allowance is too small for all."""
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
    files, skipped = ([item for item in items if bool(item.skip) == kind] for kind in (False, True))
    return Uploads(files, skipped, unreadable)


def memory_needed(hand_in: HandIn) -> int:
    """About how many bytes it takes once it is loaded. Only a zip's listing can tell that."""
    with ExitStack() as stack:
        uploads = open_uploads(hand_in, stack)
    listed = len(uploads.files) + len(uploads.skipped)
    loaded = min(sum(item.size for item in uploads.files), MAX_SOURCE_MB * MIB)
    return loaded + listed * _ITEM_BYTES


def content_digests(hand_ins: Iterable[HandIn], clues: Clues) -> dict[str, tuple[str, ...]]:
    """By problem, a digest for each hand-in with files that could be for it.

    Decisions are stored with these. Names count only by their order, and a file that is uploaded
    again unchanged counts once.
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
    """The files that a person may mean, and the rest of a reading's label, such as `with b.c`."""
    ends = [found.start() for found in re.finditer(" (as a|with|without|from) ", text)]
    for end in (len(text), *ends):
        name = text[:end]
        exact = [item for item in items if name in (item.path, item.name)]
        if found := exact or [item for item in items if item.name.endswith(f"/{name}")]:
            return found, text[end:].strip()
    return [], ""


def current_files(
    files: Sequence[Item], problem: str, clues: Clues, chosen: Collection[Item] = ()
) -> dict[str, Item]:
    """Of the uploads of one name the last counts, or the one that a person has `chosen`.

    An attempt that holds other problems' files and none for this one only fills gaps.
    """
    holds, versions = defaultdict(set), defaultdict(list)
    for item in files:
        if item.submitted_at and clues.is_source(item.name):
            holds[item.attempt].add(clues.names.problem_of(item.name))
        versions[item.version_of or _own_name(item, clues)].append(item)
    last = max((item.attempt for item in chosen if item.submitted_at), default=None)

    def counts(item: Item) -> bool:
        if last is not None:
            return item.attempt <= last
        return problem in holds[item.attempt] or holds[item.attempt] <= {None}

    placed: list[tuple[str, Item]] = []
    for name, uploads in versions.items():
        is_code = _is_code(name, clues)
        # Two main.py may be for two problems, and lab-1.py and lab-2.py may be the student's names.
        is_one_file = any(_own_name(item, clues) == name for item in uploads) and (
            len(clues.names.problems) == 1 or not is_code or clues.names.problem_of(name)
        )
        best, *others = sorted(
            uploads, key=lambda item: (item in chosen, counts(item), item.attempt), reverse=True
        )
        placed += [(name, best)] if is_code or is_one_file else []
        if not is_code:
            own_names = {item.name: item for item in reversed((best, *others))}
            placed += ((n, item) for n, item in own_names.items() if n != name or not is_one_file)
            continue
        for item in others:
            if item.attempt >= best.attempt:
                placed.append(
                    (_marked(name, "later" if item.attempt > best.attempt else "2"), item)
                )
            elif not is_one_file:
                placed.append((_marked(name, "earlier"), item))
    return dict(_without_clashes(placed))


def load_folder(items: Mapping[str, Item], clues: Clues) -> Folder:
    """Past the sandbox's limits the largest files that are not source stay out."""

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
    return without_txt(item.name) if clues.is_source(item.name) else item.name


def _marked(name: str, mark: object) -> str:
    root, extension = posixpath.splitext(name)
    return f"{root} ({mark}){extension}"


def _without_clashes(placed: Sequence[tuple[str, Item]]) -> Iterator[tuple[str, Item]]:
    """A zip may hold one name twice, or as both a file and a folder."""
    taken = {folder for name, _ in placed for folder in folders_above(name)}
    for name, item in placed:
        names = (_marked(name, number) if number > 1 else name for number in count(1))
        free = next(other for other in names if other not in taken)
        taken.add(free)
        yield free, item
