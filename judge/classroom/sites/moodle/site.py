"""Moodle as a course site: its rules for file names, teams, drafts, lateness and the upload."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from judge.classroom.gradebook.flags import Flag, FlagKind
from judge.classroom.gradebook.records import Student
from judge.classroom.gradebook.upload import FeedbackZip
from judge.classroom.intake.archive import Item
from judge.classroom.intake.folder_names import has_team_word
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting, sounds_like_a_team
from judge.classroom.personal_names import share_a_word
from judge.classroom.sites.moodle.feedback import feedback_name, names_for_groups
from judge.classroom.sites.moodle.worksheet import (
    State,
    Status,
    Worksheet,
    by_position,
    find_worksheet,
)
from judge.classroom.sites.site import (
    ChooseColumn,
    Roster,
    RosterFormat,
    RosterRow,
    Site,
    UploadFormat,
    Warn,
    matching_items,
    renamed,
)
from judge.classroom.tables import Rows, Table, heading_key, number_in
from judge.errors import UsageError
from judge.text import counted

_FILE = re.compile(
    r"(?P<name>[^/]+?)_(?:(?P<id>\d+)_)?assignsubmission_(?:file|onlinetext|[a-z]+)(?:_?/|_)(?P<file>.+)"
)
_UPLOAD_ADVICE = (
    "If Moodle has grades already, it skips these unless you tick 'Allow updating records that "
    "have been modified more recently in Moodle than in the spreadsheet'.",
)
_BONUS_ADVICE = ("Moodle also skips a grade above the maximum: enter each bonus there.",)


class Moodle(Site):
    name = "Moodle"
    id_scope = "assignment"
    lateness_advice = "Give the grading worksheet as --roster"
    roster_title = "the worksheet"
    roster_states_teams = True
    roster_states_lateness = True
    feedback_zip = FeedbackZip(
        name,
        "html",
        (
            "On the submissions page, choose 'Upload multiple feedback files in a zip', which "
            "needs 'Feedback files' among the assignment's feedback types.",
            "Upload the grades first, as the zip makes Moodle take the worksheet for out of date. "
            "Check the names that it lists before you confirm. A later zip replaces this one.",
        ),
    )

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting:
        sorting = Sorting(self.name)
        for item, match in matching_items(_FILE, items, sorting):
            name = match["name"]  # A team and a participant can have the same number.
            hand_in = sorting.of(match["id"] or name, name, identity=(name, match["id"]))
            hand_in.items.append(renamed(item, match["file"]))
            hand_in.feedback_name = feedback_name(name, match["id"]) if match["id"] else ""
        return sorting

    def feedback_name_of(self, entry: RosterRow) -> str:
        """Return "" for a team's member, because Moodle may mistake their number for a group's."""
        return "" if entry.group else feedback_name(entry.name, entry.key)

    def team_feedback_names(
        self, teams: Mapping[HandIn, Sequence[str]], roster: Roster | None
    ) -> dict[HandIn, tuple[str, ...]]:
        """Teams get no feedback files without the worksheet, which has participants' numbers."""
        entries = roster.entries if roster else ()
        if roster and roster.is_from(self):
            return names_for_groups(teams, entries)
        groups = {heading_key(entry.group) for entry in entries if entry.group}
        return {h: () for h in teams if heading_key(h.name) in groups or has_team_word(h.name)}

    def drop_placeholder_names(self, hand_ins: Sequence[HandIn], roster: Roster | None) -> None:
        """Empty the names under anonymous marking, where each is `Participant` or a translation."""
        blind = {"Participant"}
        if roster and roster.is_from(self):
            blind.add(_worksheet(roster).participant(roster.entries[0].cells).title)
        if len(hand_ins) > 2 and len({hand_in.name for hand_in in hand_ins}) == 1:
            blind.add(hand_ins[0].name)
        for hand_in in hand_ins:
            if heading_key(hand_in.name) in map(heading_key, blind):
                hand_in.name = ""

    def is_strangers(self, hand_in: HandIn, entry: RosterRow) -> bool:
        """Compare the names, because an equal number does not prove that it is the same person.

        The number could be a team's, or come from another assignment.
        """
        if not hand_in.name:
            return False
        if not entry.name:
            return sounds_like_a_team(hand_in.name)
        return not share_a_word(hand_in.name, entry.name)

    def is_roster_header(self, cells: list[str], below: Rows) -> bool:
        return bool(by_position(cells, below))

    def roster_format(self, table: Table) -> RosterFormat | None:
        sheet = find_worksheet(table)
        return RosterFormat(sheet.identifier, partial(_participant, sheet)) if sheet else None

    def with_groups(self, roster: Roster, hand_ins: Sequence[HandIn]) -> Roster:
        """If the titles are in an unknown language, find the group column by the folders' names."""
        sheet, names = _worksheet(roster), {heading_key(hand_in.name) for hand_in in hand_ins}
        if sheet.words:
            return roster
        for column in range(sheet.grade - 1, 1, -1):
            if any(heading_key(entry.cells[column]) in names for entry in roster.entries):
                entries = (replace(entry, group=entry.cells[column]) for entry in roster.entries)
                return replace(roster, entries=tuple(entries))
        return roster

    def shares_with_group(self, hand_in: HandIn, entry: RosterRow) -> bool:
        """True if the name starts with the group's. Moodle before 4.1 marks team work that way."""
        return heading_key(hand_in.name).startswith(heading_key(entry.group))

    def check_students(
        self, roster: Roster, students: Sequence[Student], late_penalty: float, warn: Warn
    ) -> list[Student]:
        sheet = _worksheet(roster)
        if not sheet.words:
            warn(f"{roster.table.path} is not in English or German, so drafts are not pointed out")
        statuses = {entry.key: sheet.status_of(entry.cells) for entry in roster.entries}
        listed = [(student, statuses.get(student.key, Status())) for student in students]
        drafts = [s.key for s, status in listed if s.handed_in and status.state is State.DRAFT]
        if drafts:
            keys = ", ".join(drafts)
            warn(f"{counted(len(drafts), 'draft')} graded, though never submitted: {keys}")
        return [_checked(student, status, late_penalty) for student, status in listed]

    def upload_format(self, roster: Roster, choose: ChooseColumn) -> UploadFormat:
        sheet = _worksheet(roster)
        if sheet.modified is None:
            path = roster.table.path
            raise UsageError(f"{path} lacks 'Last modified (grade)'. Download it again.")
        maximum = "" if sheet.maximum is None else roster.entries[0].cells[sheet.maximum]
        return UploadFormat(
            (sheet.identifier, sheet.name, sheet.modified),
            sheet.grade,
            number_in(maximum),
            is_certain=True,
            decimal_mark="," if maximum[-3:-2] == "," else ".",
            advice=_UPLOAD_ADVICE,
            bonus_advice=_BONUS_ADVICE,
            where="the submissions page, 'Upload grading worksheet'",
            comment_column=sheet.comments,
        )


def _worksheet(roster: Roster) -> Worksheet:
    sheet = find_worksheet(roster.table)
    assert sheet  # Otherwise the roster would not have been recognised as Moodle's.
    return sheet


def _participant(sheet: Worksheet, entry: RosterRow) -> RosterRow:
    """Return the roster's entry, corrected by the worksheet's own columns."""
    cells, status = entry.cells, sheet.status_of(entry.cells)
    return replace(
        entry,
        name=entry.name if sheet.name is None else cells[sheet.name],
        ids=(sheet.participant(cells).number, *entry.ids[1:]),
        group="" if sheet.group is None else cells[sheet.group],
        late_by=status.late_by,
        has_own_due=status.has_extension,
        notes=("a draft in Moodle, never submitted",) if status.state is State.DRAFT else (),
    )


def _checked(student: Student, status: Status, late_penalty: float) -> Student:
    """Return the student, with remarks where the worksheet's status needs a person's look."""
    checks, flags = [], []
    contradicting_state = State.ABSENT if student.handed_in else State.SUBMITTED
    if status.state is contradicting_state and not student.may_own:
        if student.handed_in:
            checks.append(Flag.of(FlagKind.FILES_AGAINST_WORKSHEET))
        else:
            checks.append(Flag.of(FlagKind.NO_FILES_AGAINST_WORKSHEET))
    if student.handed_in and late_penalty:
        if text := status.unread:
            flags.append(Flag.of(FlagKind.UNREAD_LATENESS, status=text))
        elif 0 < student.late_by.days * late_penalty < 100 and not student.late_by.seconds:
            checks.append(Flag.of(FlagKind.MINUTES_LEFT_OUT))
    return student.with_remarks(checks=checks, flags=flags)
