"""Load an assignment's roster, with groups from the roster itself or from another file."""

import functools
from collections.abc import Callable
from pathlib import Path

from judge.classroom.assignment import ASSIGNMENT_FILE, Assignment
from judge.classroom.gradebook.upload import UPLOAD_FILE
from judge.classroom.guessed_encoding import warn_of_guess
from judge.classroom.intake.hand_in import Sorting
from judge.classroom.sites.site import Roster, Warn
from judge.classroom.students import teams
from judge.classroom.students.identity import Directory
from judge.classroom.students.roster import read_roster
from judge.errors import UsageError


def roster_of(
    assignment: Assignment, out: Path, sort: Callable[[Roster], Sorting], warn: Warn
) -> Roster | None:
    """Return the roster, if there is one. `sort` sorts the download with the help of a roster."""
    path = assignment.path(out, assignment.roster) if assignment.roster else None
    groups = assignment.path(out, assignment.groups) if assignment.groups else None
    written = [out.resolve() / name for name in ("grades.csv", "grades.xlsx", UPLOAD_FILE)]
    for file in filter(None, (path, groups)):
        if file.resolve() in written:
            raise UsageError(f"{file} would be overwritten. Move it out of {out}.")
        if not file.exists() and (out / ASSIGNMENT_FILE).exists():
            raise UsageError(
                f"{file}: no such file. Name another, or edit {out / ASSIGNMENT_FILE}."
            )

    @functools.cache  # the roster may be given for the groups too
    def read(file: Path) -> Roster:
        listing = read_roster(file, assignment.encoding)
        warn_of_guess(file, listing.table.guessed_encoding, warn)
        return listing

    roster = read(path) if path else None
    if assignment.teams is False:
        return roster and teams.without_groups(roster)
    if groups:
        return teams.with_groups(roster, read(groups), warn)
    if roster and (beside := _groups_file_beside(roster)):
        return _if_graded_as_groups(roster, beside, read, sort, warn)
    return roster


def _groups_file_beside(roster: Roster) -> Path | None:
    """Return the course site's export of groups, if it is in the roster's folder."""
    own, names = roster.table.path, roster.site.group_files
    paths = sorted(own.parent.iterdir()) if names else ()
    return next((path for path in paths if path != own and path.name.lower() in names), None)


def _if_graded_as_groups(
    roster: Roster,
    groups: Path,
    read: Callable[[Path], Roster],
    sort: Callable[[Roster], Sorting],
    warn: Warn,
) -> Roster:
    """Add the groups from a file found beside the roster, if a hand-in has a group's name.

    Otherwise the file may belong to another assignment.
    """
    warnings: list[str] = []
    try:
        grouped = teams.with_groups(roster, read(groups), warnings.append)
    except UsageError as error:
        warn(f"not used for teams: {error}")
        return roster
    directory = Directory(grouped)
    if not any(directory.members(hand_in.name) for hand_in in sort(grouped).hand_ins.values()):
        warn(f"{groups} is not used: no hand-in is named after a group. To use it, add --groups")
        return roster
    for warning in (f"the teams are those of {groups}", *warnings):
        warn(warning)
    return grouped
