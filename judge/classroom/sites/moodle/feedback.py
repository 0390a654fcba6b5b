"""Names in a zip of feedback that every version of Moodle delivers to the right students.

Moodle's `importziplib.php` goes along a path and takes the first folder whose number it knows. For
group work, newer versions know the groups' numbers and give the file to all members. Moodle 4.1.2
downloads under those numbers too, but knows only the participants', which are counted apart. So a
team's file gets a path for each member, with a folder of either kind. The first of the two has a
number that the other kind of Moodle cannot take for someone else's.
"""

import re
from collections.abc import Mapping, Sequence

from judge.classroom.intake.hand_in import HandIn
from judge.classroom.sites.roster_records import Entry
from judge.classroom.tables import heading_key
from judge.text import legible

_FILE = "feedback.html"


def feedback_name(name: str, number: str) -> str:
    return _folder(name, number) + _FILE


def names_for_groups(
    teams: Mapping[HandIn, Sequence[str]], worksheet: Sequence[Entry]
) -> dict[HandIn, tuple[str, ...]]:
    """For each group's folder a name for every member, or none at all if some member has none."""
    participants = {entry.key: entry for entry in worksheet}
    groups = {heading_key(entry.group) for entry in worksheet if entry.group}
    folders = [hand_in for hand_in in teams if heading_key(hand_in.name) in groups]
    # A group that has handed in nothing has no folder, so its number could be any.
    are_all_known = len(folders) >= len({entry.group for entry in worksheet if entry.group})
    group_numbers = {hand_in.key for hand_in in folders}
    names = {}
    for hand_in in folders:
        of_group, paths = _folder(hand_in.name, hand_in.key), []
        for member in (participants[key] for key in teams[hand_in]):
            of_member = _folder(member.name, member.key)
            if member.key == hand_in.key:
                paths.append(of_group + _FILE)
            elif are_all_known and member.key not in group_numbers:
                # In this order, newer versions store the members' copies as one file.
                paths.append(of_member + of_group + _FILE)
            elif hand_in.key not in participants:
                paths.append(of_group + of_member + _FILE)
        names[hand_in] = tuple(paths) if len(paths) == len(teams[hand_in]) else ()
    return names


def _folder(name: str, number: str) -> str:
    """Moodle cuts it at each `_`. Versions before 4.1 need the last one, and later ones take it."""
    plain = re.sub(r"[_/\\]", " ", legible(name)).strip(". ") or "Participant"
    return f"{plain}_{number}_assignsubmission_file_/"
