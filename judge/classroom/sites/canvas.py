"""Canvas: submissions.zip, and the gradebook's CSV export."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook.upload import FeedbackZip
from judge.classroom.intake.archive import Item
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting, sounds_like_a_team
from judge.classroom.sites.flat_names import matching_items, renamed
from judge.classroom.sites.roster_records import Entry, Roster
from judge.classroom.sites.site import ChooseColumn, RosterFormat, Site, UploadFormat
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
    group_files = ("groups.csv", "teams.csv", "groups.xlsx", "teams.xlsx")  # its export has none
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
            name, match = max(_splits(item.name), key=lambda split: _merit(clues, *split))
            key = match["id"] or f"anon_{match['anonymous']}"
            named = renamed(item, match["file"] or match["page"], is_late=bool(match["late"]))
            uploads[sorting.of(key, name, identity=(key, name))].append((match["file_id"], named))
        if 2 * len({hand_in.key for hand_in in uploads}) <= len(uploads):
            return None  # names such as alice_2026_01_hw.py only look like it
        feedback_names: dict[int, str] = {}
        for hand_in, files in uploads.items():
            files.sort(key=lambda file: int(file[0] or 0))
            hand_in.items = _in_attempts([item for _, item in files], clues)
            if (number := _file_for_feedback(files, clues)) is not None:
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
    """Canvas shows feedback under the name of an upload, so a source file suits best.

    Text that was typed into Canvas has no file's number.
    """
    uploads = [(clues.is_source(item.name), int(number)) for number, item in files if number]
    return max(uploads)[1] if uploads else None


def _feedback_name(hand_in: HandIn, file_number: int) -> str:
    """Canvas reads the first two numbers as the user and a file of their last attempt."""
    name = "" if hand_in.key.startswith("anon_") else re.sub(r"[\W\d_]", "", hand_in.name) + "_"
    return f"{name.lstrip('_')}{hand_in.key}_{file_number}_feedback.txt"


def _if_a_student(entry: Entry) -> Entry | None:
    """Not Points Possible, the posting policy, or the student that Canvas invents."""
    return entry if entry.ids[0] and entry.name != "Student, Test" else None


def _in_attempts(uploads: Sequence[Item], clues: Clues) -> list[Item]:
    """Canvas tells only the order of files. A name that comes again starts a new attempt."""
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
    """A group's name may end in a number, and a file's may start with one."""
    for end, char in enumerate(file_name.partition("/")[0]):
        if (not end or char == "_") and (match := _AFTER_NAME.fullmatch(file_name, end)):
            yield file_name[:end], match


def _merit(clues: Clues, name: str, match: re.Match[str]) -> tuple[bool, ...]:
    """Of equals the first counts, as a student can choose only the end of the name."""
    number = match["id"] or ""
    is_known = clues.is_on_roster(number)
    is_group_number = len(number) < 3 and sounds_like_a_team(name) and not match["late"]
    return is_known and clues.is_on_roster(name), not is_group_number, is_known
