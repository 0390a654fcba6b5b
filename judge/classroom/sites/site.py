"""`Site` is the base class of the course sites, such as Canvas and Moodle.

A site sorts its own download by student, recognises its own export as a roster, and says how grades
and feedback go back to it. The records and helpers that all sites use are here too.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.gradebook.records import Student
from judge.classroom.gradebook.upload import FeedbackZip
from judge.classroom.intake.archive import Item, Skip
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting
from judge.classroom.tables import Rows, Table
from judge.languages.file_trees import is_clutter

Warn = Callable[[str], None]
ChooseColumn = Callable[[str], int]
"""This function finds the assignment's column among the titles that end in the given pattern."""


class RosterRow(Struct, frozen=True, eq=False):
    """One student's row in a roster."""

    key: str
    name: str
    ids: tuple[str, ...]
    """The row's value in each of the roster's ID columns."""
    cells: list[str]
    group: str = ""
    late_by: timedelta = timedelta()
    has_own_due: bool = False
    notes: tuple[str, ...] = ()
    shown_name: str = ""
    """The name as its owner writes it, if the roster spells or orders it differently."""


class Roster(Struct, frozen=True):
    """A list of students, with the table that it was read from and the site that exported it."""

    table: Table
    site: "Site"
    entries: tuple[RosterRow, ...]

    def is_from(self, site: "Site") -> bool:
        """True if the roster is that site's own export."""
        return bool(site.name) and self.site is site


class RosterFormat(Struct, frozen=True):
    """The ways in which a site's export differs from a plain list of students."""

    key_column: int | None = None
    """The column of the ID that the site's downloads use, or None for the usual ID column."""
    correct: Callable[[RosterRow], RosterRow | None] = lambda entry: entry
    """This function corrects a row before it gets its key, or returns None for a non-student."""


class UploadFormat(Struct, frozen=True):
    """The layout of the file of grades for the site, which is made from the roster's columns."""

    identity: Sequence[int | None]
    """The columns that identify a student. None stands for a column that the roster lacks."""
    column: int
    """The column that takes the grade."""
    maximum: float | None
    is_certain: bool = False
    """True if the export is of this assignment alone, so that `column` cannot be wrong."""
    extra_rows: Sequence[list[str]] = ()
    """These rows stand between the header and the students."""
    decimal_mark: str = "."
    quote_all: bool = False
    advice: tuple[str, ...] = ()
    """These lines are printed with the instructions for uploading."""
    bonus_advice: tuple[str, ...] = ()
    """These lines are printed too if a grade is above the maximum."""
    team_advice: str = ""
    """This advice is printed if the members of a team do not all get the same grade."""
    where: str = ""
    """The menus that lead to the site's page for uploading the file."""
    comment_column: int | None = None


class Site:
    """A course site. Each default is right for a site that has no such special behaviour.

    A download and a roster may come from different sites. Each site is asked only about its own.
    """

    name = ""

    # Its download

    id_scope: Literal["school", "site", "assignment"] = "school"
    """This says on which rosters the ID in a hand-in's name can identify the student.

    `school` is any roster, `site` is this site's exports, and `assignment` is its export of this
    assignment. On other rosters, a hand-in is matched by its name.
    """
    names_team_uploader = False
    """True if a team's hand-in has the group's name, but the ID of a member."""
    marks_late_files = False
    lateness_advice = ""
    """This advice is printed if there is a late penalty, and nothing says who is late."""
    feedback_zip: FeedbackZip | None = None
    """The zip of feedback that the site takes, if any. `sort` must then set `feedback_name`."""

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting | None:
        """Sort the files by student. Return None, or no hand-ins, for another site's download."""
        return None

    def drop_placeholder_names(self, hand_ins: Sequence[HandIn], roster: Roster | None) -> None:
        """Empty the names that the site has made up."""

    def is_strangers(self, hand_in: HandIn, entry: RosterRow) -> bool:
        """True if the hand-in belongs to someone else, although it has this student's ID.

        This is asked only if the hand-in's name fits nobody on the roster.
        """
        return False

    # Its export, as the roster

    roster_title = "the roster"
    roster_states_teams = False
    """True if the roster's groups are always teams, never sections."""
    roster_states_lateness = False
    group_files: tuple[str, ...] = ()
    """The names of files beside the roster that may hold its teams."""

    def is_roster_header(self, cells: list[str], below: Rows) -> bool:
        """True if this row is the export's header, though it has no usual title such as `id`."""
        return False

    def roster_format(self, table: Table) -> RosterFormat | None:
        """Return how to read the table, or None if it is not this site's export."""
        return None

    def with_groups(self, roster: Roster, hand_ins: Sequence[HandIn]) -> Roster:
        """Return the roster, with any groups that only the hand-ins reveal."""
        return roster

    def shares_with_group(self, hand_in: HandIn, entry: RosterRow) -> bool:
        """True if what a member handed in under their own name may be their group's work."""
        return True

    def check_students(
        self, roster: Roster, students: Sequence[Student], late_penalty: float, warn: Warn
    ) -> list[Student]:
        """Return the students, with any flags added that follow from the roster's columns."""
        return list(students)

    def feedback_name_of(self, entry: RosterRow) -> str:
        """Return the feedback's file name for a student with no hand-in, or "" for no file."""
        return ""

    def team_feedback_names(
        self, teams: Mapping[HandIn, Sequence[str]], roster: Roster | None
    ) -> dict[HandIn, tuple[str, ...]]:
        """Return new names for each hand-in whose `feedback_name` could reach a wrong student.

        `teams` has every hand-in of the download, with the keys of its team's members if any.
        """
        return {}

    def upload_format(self, roster: Roster, choose: ChooseColumn) -> UploadFormat | None:
        """Return the layout of the site's file of grades, or None if it takes no such file."""
        return None


NO_SITE = Site()
"""This stands for the site of files that a person has arranged, and of a plain list of students."""


def matching_items(
    pattern: re.Pattern[str], items: Sequence[Item], sorting: Sorting
) -> list[tuple[Item, re.Match[str]]]:
    """Return the items whose names fit the site's pattern. Note the others as having no student.

    If fewer than half of the names fit, this is not the site's download, and the list is empty.
    """
    matches = [(item, pattern.fullmatch(item.name)) for item in items]
    # A folder counts once, so that no one student's files can outvote the class.
    tops = {item.name.partition("/")[0]: bool(match) for item, match in matches if not item.skip}
    if 2 * sum(tops.values()) < max(len(tops), 1):
        return []
    found = []
    for item, match in matches:
        if match and not item.name.startswith("._"):
            found.append((item, match))
        else:
            sorting.stray(item)
    return found


def renamed(item: Item, name: str, **facts: Any) -> Item:
    """Return the item under the name that its student gave it, with these fields changed.

    A name such as `.DS_Store` can be recognised as clutter only after the site's prefix is removed.
    """
    skip = item.skip
    if not skip and is_clutter(name.partition("/")[0]):
        skip = Skip.CLUTTER
    return replace(item, name=name, skip=skip, **facts)
