"""Open the download of a class, sort its files into hand-ins, and match those with the roster."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.assignment import Assignment
from judge.classroom.guessed_encoding import warn_of_guess
from judge.classroom.intake.archive import UNSAFE, Item, Unreadable, list_source, unpack
from judge.classroom.intake.hand_in import Clues, Sorting
from judge.classroom.intake.plain import sort_plain
from judge.classroom.sites.registry import recognise_download
from judge.classroom.sites.site import NO_SITE, Roster, Site, Warn
from judge.classroom.students.enrolment import roster_of
from judge.classroom.students.identity import Directory
from judge.classroom.students.owners import find_owners
from judge.classroom.students.ownership import Ownership
from judge.errors import UsageError


class ClassList(Struct, frozen=True):
    """The students of a class and their hand-ins."""

    clues: Clues
    """The clues for sorting files, including the names and IDs on the roster."""
    site: Site
    sorting: Sorting
    roster: Roster | None
    ownership: Ownership


def class_list(
    source: Path, items: Sequence[Item], clues: Clues, assignment: Assignment, out: Path, warn: Warn
) -> ClassList:
    def clues_with(roster: Roster | None) -> Clues:
        return replace(clues, is_on_roster=Directory(roster).knows) if roster else clues

    roster = roster_of(assignment, out, lambda r: sort_by_student(items, clues_with(r))[1], warn)
    all_clues, roster_site = clues_with(roster), roster.site if roster else NO_SITE
    site, sorting = sort_by_student(items, all_clues)
    if not (hand_ins := list(sorting.hand_ins.values())):
        raise UsageError(
            f"{source} holds no submissions. Name the course site's zip, or a folder with a "
            "file or a folder for each student."
        )
    if sorting.guess:
        warn(f"{sorting.guess}. If that is wrong, give a roster")
    if roster and assignment.teams is not False:
        roster = roster_site.with_groups(roster, hand_ins)
    is_stated = bool(assignment.teams or assignment.groups or roster_site.roster_states_teams)
    ownership = find_owners(hand_ins, roster, site, warn, groups_are_teams=is_stated)
    return ClassList(all_clues, site, sorting, roster, ownership)


def open_download(source: Path, stack: ExitStack, encoding: str | None, warn: Warn) -> list[Item]:
    """Return the files of the source. If it holds only a course site's zip, return that zip's."""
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
    """Sort the files into hand-ins, and return the course site whose layout they have.

    The layout may lie inside outer folders. If no site's fits, a person has named the files.
    """
    levels = [[item for item in everything if item.skip != UNSAFE]]
    while not (found := recognise_download(levels[-1], clues)):
        if not (prefix := _outer_folder(levels[-1], clues)):
            found = NO_SITE, sort_plain(levels, clues)
            break
        levels.append([replace(item, name=item.name.removeprefix(prefix)) for item in levels[-1]])
    site, sorting = found
    for item in everything:
        if item.skip == UNSAFE:
            sorting.ignore(item, UNSAFE)
    return site, sorting


def _outer_folder(items: Sequence[Item], clues: Clues) -> str | None:
    """Return the one folder that holds all the work, with its slash, if there is one."""
    kept = [item for item in items if not item.skip]
    work = [item for item in kept if clues.is_source(item.name) or item.is_zip] or kept
    tops = {item.name.partition("/")[0] for item in work}
    if len(tops) != 1 or any("/" not in item.name for item in work):
        return None
    return f"{tops.pop()}/"
