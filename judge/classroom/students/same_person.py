"""Find the hand-in folders that belong, or may belong, to the same person."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.intake.folder_names import FolderName
from judge.classroom.intake.hand_in import HandIn
from judge.classroom.personal_names import is_written_without_spaces
from judge.classroom.students.ownership import Ownership

_MAX_FOLDERS_OF_ONE = 8
_COMPACT_DATE = re.compile(r"\b20\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])( ?\d{6}|\d{4})?\b")


def dated_uploads(hand_ins: Sequence[HandIn]) -> dict[HandIn, list[HandIn]]:
    """Map each person's first hand-in to their further ones.

    Folders belong to one person if their names differ only in a date, and hold a number that nobody
    else's folder has.
    """
    names = {one.folder_name.undated: one.folder_name for one in hand_ins if one.folder_name}
    uses = Counter(number for name in names.values() for number in set(name.numbers))
    by_person: dict[object, list[HandIn]] = defaultdict(list)
    for hand_in in hand_ins:
        name = hand_in.folder_name
        if name and any(uses[number] == 1 for number in name.numbers):
            by_person[name.undated].append(hand_in)
        else:
            by_person[hand_in].append(hand_in)
    return {first: further for first, *further in by_person.values()}


def possible_duplicates(hand_ins: Sequence[HandIn]) -> Iterator[list[HandIn]]:
    """Yield each set of folders whose names may mean one person, with the shortest name first."""
    names = {one: one.folder_name for one in hand_ins if one.folder_name}
    longer = _longer_names(names)
    for alike in chain(_same_names(names), _same_numbers(names), longer):
        is_name_of_course = len(alike) > max(_MAX_FOLDERS_OF_ONE, len(hand_ins) // 2)
        if len(alike) > 1 and not is_name_of_course:
            yield sorted(alike, key=lambda hand_in: (len(hand_in.key), hand_in.key))


def _same_names(names: Mapping[HandIn, FolderName]) -> Iterator[list[HandIn]]:
    """Yield the folders whose names are equal, apart from a possible date such as 20260924."""
    uses = Counter(word for name in names.values() for word in set(name.words))
    by_person, by_rest = defaultdict(list), defaultdict(list)
    for hand_in, name in names.items():
        if name.person:
            by_person[name.person].append(hand_in)
        undated = _COMPACT_DATE.sub(" ", " ".join(name.numbers))
        rest = replace(name, numbers=tuple(undated.split()))
        has_own_word = any(2 * uses[word] <= len(names) for word in name.words)
        if rest.ids or rest.is_whole_name or has_own_word:
            by_rest[rest.person].append(hand_in)
    yield from by_person.values()
    yield from by_rest.values()


def _same_numbers(names: Mapping[HandIn, FolderName]) -> Iterator[list[HandIn]]:
    """Yield the folders that share an ID and also two words that most of the class does not use."""
    uses = Counter(word for name in names.values() for word in set(name.words))
    by_id = defaultdict(list)
    for hand_in, name in names.items():
        for number in dict.fromkeys(name.ids):
            by_id[number].append(hand_in)
    for alike in by_id.values():
        shared = set.intersection(*(set(names[hand_in].words) for hand_in in alike))
        if sum(2 * uses[word] <= len(names) for word in shared) > 1:
            yield alike


def _longer_names(names: Mapping[HandIn, FolderName]) -> Iterator[list[HandIn]]:
    """Yield each folder that has an ID or a full name, with the folders whose names extend it.

    A student may add a word to the name when they hand in again. But a login such as `ann` is not a
    full name, so `ann_lee` counts as another person. So does a Chinese name that is only one
    character longer.
    """
    pieces = {hand_in: _pieces(name) for hand_in, name in names.items()}
    holders = defaultdict(list)
    for hand_in, own in pieces.items():
        for piece in own:
            holders[piece].append(hand_in)
    for hand_in, own in pieces.items():
        name = names[hand_in]
        candidates = min((holders[piece] for piece in own), key=len, default=[])
        longer = [other for other in candidates if own < pieces[other]]
        if any(map(is_written_without_spaces, name.words)):
            yield [hand_in, *(other for other in longer if pieces[other].total() > own.total() + 1)]
        elif name.ids or (name.is_whole_name and not hand_in.key.islower()):
            yield [hand_in, *longer]


def _pieces(name: FolderName) -> Counter[str]:
    """Count a name's numbers and words. In Chinese, each pair of adjacent characters is a word."""
    pieces = Counter(name.numbers)
    for word in name.words:
        if len(word) > 1 and is_written_without_spaces(word):
            pieces.update(first + second for first, second in pairwise(word))
        else:
            pieces[word] += 1
    return pieces


def hold_back_duplicates(
    hand_ins: Sequence[HandIn], ownership: Ownership, *, has_roster: bool
) -> None:
    """Among folders that may be one person's, withhold the grade of all but one."""
    owners = {hand_in: key for key, own in ownership.hand_ins.items() for hand_in in own[:1]}
    for alike in possible_duplicates(hand_ins):
        keys = [owners[hand_in] for hand_in in alike if hand_in in owners]
        if has_roster:
            keys.sort(key=lambda key: key in ownership.unmatched)
        for key in keys[1:]:
            if not has_roster and key not in ownership.unmatched:
                ownership.unmatched.append(key)
            if key in ownership.unmatched:
                ownership.add_possible_owner(key, keys[0])
    _flag_duplicates(ownership)


def _flag_duplicates(ownership: Ownership) -> None:
    for student in list(ownership.students.values()):
        folders = [key for key in student.may_own if ownership.hand_ins[key][0].folder_name]
        if student.handed_in or len(folders) > 1:
            why = Flag.of(FlagKind.MAY_BE_DUPLICATE, student=student.name or student.key)
            for key in folders:
                ownership.add_flag(key, why)
