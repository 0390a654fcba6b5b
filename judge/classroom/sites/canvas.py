"""Read Canvas's submissions.zip and the CSV export of its gradebook.

A file is named `STUDENT_USERID_FILEID_NAME`, with `LATE` after the student if it is late.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.upload import FeedbackZip
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting, sounds_like_a_team
from judge.classroom.sites.site import (
    ChooseColumn,
    Roster,
    RosterFormat,
    RosterRow,
    Site,
    UploadFormat,
    matching_items,
    renamed,
)
from judge.classroom.tables import Table, heading_key, number_in
from judge.discovery.file_names import without_number

_AFTER_NAME = re.compile(
    r"(?P<late>(?:^|_)LATE)?(?:_(?P<id>\d+)|(?:^|_)anon_(?P<anonymous>[A-Za-z0-9]+))"
    r"_(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_FILE = re.compile(f"[^/]*?{_AFTER_NAME.pattern}")
_TEAM_ADVICE = (
    "Before you upload, edit the assignment and tick 'Assign grades to each student individually'. "
    "Otherwise Canvas gives one member's grade to the whole group."
)


class Canvas(Site):
    name = "Canvas"
    id_scope = "site"
    names_team_uploader = True
    marks_late_files = True
    # Canvas's gradebook export has no groups.
    group_files = ("groups.csv", "teams.csv", "groups.xlsx", "teams.xlsx")
    feedback_zip = FeedbackZip(
        name,
        "text",
        (
            "On the assignment's page, choose Re-Upload Submissions, which appears once you have "
            "downloaded them. Each student gets a comment with a file named like their own.",
            "Do it once, when all is decided: every upload adds another comment.",
        ),
    )

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting | None:
        sorting, uploads = Sorting(self.name), defaultdict(list)
        for item, _ in matching_items(_FILE, items, sorting):
            name, match = max(_splits(item.name), key=lambda split: _likelihood(clues, *split))
            key = match["id"] or f"anon_{match['anonymous']}"
            named = renamed(item, match["file"] or match["page"], is_late=bool(match["late"]))
            uploads[sorting.of(key, name, identity=(key, name))].append((match["file_id"], named))
        if 2 * len({hand_in.key for hand_in in uploads}) <= len(uploads):
            return None  # Names such as alice_2026_01_hw.py fit the pattern by chance.
        feedback_names: dict[int, str] = {}
        for hand_in, files in uploads.items():
            files.sort(key=lambda file: int(file[0] or 0))
            hand_in.items = _in_attempts([item for _, item in files], clues)
            number = _file_for_feedback(files, clues)
            if number is not None:
                # A group's upload is listed under each member, and its feedback goes to them all.
                own_name = _feedback_name(hand_in, number)
                hand_in.feedback_name = feedback_names.setdefault(number, own_name)
        return sorting

    def roster_format(self, table: Table) -> RosterFormat | None:
        def has(*names: str) -> bool:
            return all(table.column(name) is not None for name in names)

        is_export = has("id", "section") and (has("student") or has("lastname", "firstname"))
        return RosterFormat(correct=_if_a_student) if is_export else None

    def upload_format(self, roster: Roster, choose: ChooseColumn) -> UploadFormat:
        table, column = roster.table, choose(r" \(\d+\)$")
        extra = [cells for _, cells in table.rows if heading_key(cells[0]) == "pointspossible"]
        maximum = number_in(extra[0][column]) if extra else None
        identity = range((table.column("Section") or 0) + 1)
        return UploadFormat(
            identity,
            column,
            maximum,
            extra_rows=extra,
            where="Grades, Import",
            team_advice=_TEAM_ADVICE,
        )


def _file_for_feedback(files: Sequence[tuple[str, Item]], clues: Clues) -> int | None:
    """Return the number of the upload under whose name Canvas is to show the feedback.

    A source file suits best. Text that was typed into Canvas has no number.
    """
    uploads = [(clues.is_source(item.name), int(number)) for number, item in files if number]
    return max(uploads)[1] if uploads else None


def _feedback_name(hand_in: HandIn, file_number: int) -> str:
    """Return a file name with the user's ID and an upload's ID, by which Canvas delivers it."""
    name = re.sub(r"[\W\d_]", "", hand_in.name)
    prefix = f"{name}_" if name and not hand_in.key.startswith("anon_") else ""
    return f"{prefix}{hand_in.key}_{file_number}_feedback.txt"


def _if_a_student(entry: RosterRow) -> RosterRow | None:
    """Return None for Points Possible, the posting policy and Canvas's own test student."""
    return entry if entry.ids[0] and entry.name != "Student, Test" else None


def _in_attempts(uploads: Sequence[Item], clues: Clues) -> list[Item]:
    """Number the attempts. Canvas gives only the files' order, so a repeated name starts one."""
    # hw-1.py and hw-2.py may be named after two problems.
    files = [(without_number(item.name), clues.names.problem_of(item.name)) for item in uploads]
    counts, attempt, seen, numbered = Counter(files), 0, set[object](), []
    for item, file in zip(uploads, files, strict=True):
        if file in seen:
            attempt, seen = attempt + 1, set()
        seen.add(file)
        is_again = counts[file] > 1
        numbered.append(replace(item, attempt=attempt, version_of=file[0] if is_again else None))
    return numbered


def _splits(file_name: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield each way to split a file's name into the student's name and the rest.

    There may be several: a group's name may end in a number, and a file's may start with one.
    """
    for end, char in enumerate(file_name.partition("/")[0]):
        if (not end or char == "_") and (match := _AFTER_NAME.fullmatch(file_name, end)):
            yield file_name[:end], match


def _likelihood(clues: Clues, name: str, match: re.Match[str]) -> tuple[bool, ...]:
    """Return a sort key that is higher for a likelier split.

    Among equally likely splits the first must win. A student controls only the end of the file's
    name, and could put another student's ID there.
    """
    number = match["id"] or ""
    is_known = clues.is_on_roster(number)
    is_group_number = len(number) < 3 and sounds_like_a_team(name) and not match["late"]
    return is_known and clues.is_on_roster(name), not is_group_number, is_known
