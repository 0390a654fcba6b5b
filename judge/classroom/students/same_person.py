"""Find the folders that are, or may be, one person's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from judge.classroom.intake.hand_in import HandIn
from judge.classroom.students.ownership import Ownership

_MAX_FOLDERS_OF_ONE = 8


def dated_uploads(hand_ins: Sequence[HandIn]) -> dict[HandIn, list[HandIn]]:
    """Each person's first hand-in, with their further ones.

    Folders are one person's if only a date sets them apart, and they have a number of their own.
    """
    names = {one.folder_name.undated: one.folder_name for one in hand_ins if one.folder_name}
    uses = Counter(number for name in names.values() for number in set(name.ids))
    by_person: dict[object, list[HandIn]] = defaultdict(list)
    for hand_in in hand_ins:
        name = hand_in.folder_name
        if name and any(uses[number] == 1 for number in name.ids):
            by_person[name.undated].append(hand_in)
        else:
            by_person[hand_in].append(hand_in)
    return {first: further for first, *further in by_person.values()}


def possible_duplicates(hand_ins: Sequence[HandIn]) -> Iterator[list[HandIn]]:
    """The sets of folders whose names may mean one person, each with its plainest name first."""
    by_person = defaultdict(list)
    for hand_in in hand_ins:
        if hand_in.folder_name and (person := hand_in.folder_name.person):
            by_person[person].append(hand_in)
    for alike in by_person.values():
        is_name_of_course = len(alike) > max(_MAX_FOLDERS_OF_ONE, len(hand_ins) // 2)
        if len(alike) > 1 and not is_name_of_course:
            yield sorted(alike, key=lambda hand_in: len(hand_in.key))


def hold_back_duplicates(
    hand_ins: Sequence[HandIn], ownership: Ownership, *, has_roster: bool
) -> None:
    """Of the folders that may be one person's, all but one wait for a decision."""
    owners = {hand_in: key for key, own in ownership.hand_ins.items() for hand_in in own[:1]}
    for alike in possible_duplicates(hand_ins):
        keys = [owners[hand_in] for hand_in in alike if hand_in in owners]
        if has_roster:
            keys.sort(key=lambda key: key in ownership.unmatched)
        for key in keys[1:]:
            if not has_roster:
                ownership.unmatched.append(key)
            if key in ownership.unmatched:
                ownership.add_possible_owner(key, keys[0])
    for student in list(ownership.students.values()):
        folders = [key for key in student.may_own if ownership.hand_ins[key][0].folder_name]
        if student.handed_in or len(folders) > 1:
            why = f"may be another hand-in of {student.name or student.key}"
            for key in folders:
                ownership.add_doubt(key, why)
