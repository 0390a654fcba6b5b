"""What the judge asks of a course site. Each default is right for a site without that quirk."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from judge.classroom.gradebook.records import Student
from judge.classroom.gradebook.upload import FeedbackZip
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting
from judge.classroom.sites.roster_records import Entry, Roster
from judge.classroom.tables import Rows, Table

Warn = Callable[[str], None]
ChooseColumn = Callable[[str], int]
"""Finds the assignment's column among those whose titles end in this regular expression."""


class RosterFormat(Struct, frozen=True):
    """How a site's export differs from a plain list of students."""

    key_column: int | None = None
    """Of the ID that its downloads use, unless that is the one a plain list would be keyed by."""
    correct: Callable[[Entry], Entry | None] = lambda entry: entry
    """Gets a row with no key yet and an ID for each ID column. None if the row is no student's."""


class UploadFormat(Struct, frozen=True):
    """Which of the roster's columns go back to the site, and how they are written."""

    identity: Sequence[int | None]
    column: int
    maximum: float | None
    is_certain: bool = False
    """The export is of this assignment alone."""
    extra_rows: Sequence[list[str]] = ()
    """Between the header and the students."""
    decimal_mark: str = "."
    quote_all: bool = False
    advice: tuple[str, ...] = ()
    bonus_advice: tuple[str, ...] = ()
    """Lines to print as well if a grade is above the maximum."""
    team_advice: str = ""
    """What to do first if the members of a team do not all get the same grade."""
    where: str = ""
    """The way to the site's page for uploading it."""
    comment_column: int | None = None


class Site:
    """A download and a roster may come from different sites, and each is asked of its own."""

    name = ""

    # Its download

    id_scope: Literal["school", "site", "assignment"] = "school"
    """Where the ID in a hand-in's name means that student: on any roster; in the site's exports;
    or in that of this assignment alone. On other rosters, a hand-in is matched by its name.
    """
    names_team_uploader = False
    """A team's hand-in has the group's name, but the ID of a member."""
    marks_late_files = False
    lateness_advice = ""
    """What to do if there is a late penalty, and nothing says who is late."""
    feedback_zip: FeedbackZip | None = None
    """If it takes one, `sort` gives each hand-in its `feedback_name`."""

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting | None:
        """Whose each file is. None, or no hand-ins, if this is not the site's download."""
        return None

    def drop_placeholder_names(self, hand_ins: Sequence[HandIn], roster: Roster | None) -> None:
        """Empty the names that the site has made up."""

    def is_strangers(self, hand_in: HandIn, entry: Entry) -> bool:
        """Whether a hand-in with this student's ID, and nobody's name, is not theirs."""
        return False

    # Its export, as the roster

    roster_title = "the roster"
    roster_states_teams = False
    """Its groups are teams, never sections."""
    roster_states_lateness = False
    group_files: tuple[str, ...] = ()
    """The names of files beside the roster that may hold its teams."""

    def is_roster_header(self, cells: list[str], below: Rows) -> bool:
        """Only for a header that has none of the usual titles, such as id or name."""
        return False

    def roster_format(self, table: Table) -> RosterFormat | None:
        """None if the table is not the site's export."""
        return None

    def with_groups(self, roster: Roster, hand_ins: Sequence[HandIn]) -> Roster:
        """The roster, with any groups that only the hand-ins reveal."""
        return roster

    def shares_with_group(self, hand_in: HandIn, entry: Entry) -> bool:
        """Whether what a member handed in on this site, as themselves, may be their group's."""
        return True

    def check_students(
        self, roster: Roster, students: Sequence[Student], late_penalty: float, warn: Warn
    ) -> list[Student]:
        """The students, with the checks and doubts that the roster gives rise to."""
        return list(students)

    def feedback_name_of(self, entry: Entry) -> str:
        """For a student with no hand-in, if the site takes feedback for one."""
        return ""

    def team_feedback_names(
        self, teams: Mapping[HandIn, Sequence[str]], roster: Roster | None
    ) -> dict[HandIn, tuple[str, ...]]:
        """For each hand-in whose `feedback_name` could reach a stranger, the names to use instead.

        `teams` has every hand-in of the download, with the keys of its team's members if any.
        """
        return {}

    def upload_format(self, roster: Roster, choose: ChooseColumn) -> UploadFormat | None:
        """None if the site takes no file of grades."""
        return None


NO_SITE = Site()
"""Of files that a person has arranged, and of a plain list of students."""
