"""Name the files in a zip of feedback so that every Moodle version delivers them correctly.

Moodle's `importziplib.php` reads a path from the left, and uses the first folder whose number it
knows. Groups and participants are numbered separately, so one number can mean both. For group work,
newer versions know the groups' numbers, and give the file to all members. Moodle 4.1.2 also puts
groups' numbers in its downloads, but knows only participants' numbers in an upload.

So a team's file gets one path for each member, with a folder for the group and a folder for the
member. The outer folder is one whose number no version can mistake for someone else's.
"""

import re
from collections.abc import Mapping, Sequence

from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.site import RosterRow
from judge.classroom.tables import heading_key
from judge.text import legible

_FILE = "feedback.html"


def feedback_name(name: str, number: str) -> str:
    return _folder(name, number) + _FILE


def names_for_groups(
    teams: Mapping[HandIn, Sequence[str]], worksheet: Sequence[RosterRow]
) -> dict[HandIn, tuple[str, ...]]:
    """Return each group's paths, one for each member. If any member's is unsafe, it gets none."""
    participants = {entry.key: entry for entry in worksheet}
    groups = {heading_key(entry.group) for entry in worksheet if entry.group}
    folders = [hand_in for hand_in in teams if heading_key(hand_in.name) in groups]
    # A group that has handed in nothing has no folder, so its number could be any.
    are_all_known = len(folders) >= len({entry.group for entry in worksheet if entry.group})
    group_numbers = {hand_in.key for hand_in in folders}

    def safe_path(hand_in: HandIn, member: RosterRow) -> str | None:
        of_group, of_member = _folder(hand_in.name, hand_in.key), _folder(member.name, member.key)
        if member.key == hand_in.key:
            return of_group + _FILE
        if are_all_known and member.key not in group_numbers:
            # In this order, newer versions store the members' copies as one file.
            return of_member + of_group + _FILE
        if hand_in.key not in participants:
            return of_group + of_member + _FILE
        return None

    names = {}
    for hand_in in folders:
        paths = [safe_path(hand_in, participants[key]) for key in teams[hand_in]]
        names[hand_in] = () if None in paths else tuple(filter(None, paths))
    return names


def _folder(name: str, number: str) -> str:
    """Return a folder's name, which Moodle splits at each `_`.

    Versions before 4.1 need the `_` at the end, and later ones accept it.
    """
    plain = re.sub(r"[_/\\]", " ", legible(name)).strip(". ") or "Participant"
    return f"{plain}_{number}_assignsubmission_file_/"
