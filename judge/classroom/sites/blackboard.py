"""Read Blackboard's download of an assignment, and its Grade Center's file for working offline.

A file is named `TITLE_USERNAME_attempt_TIME_NAME`. Each attempt also has a receipt, a text file
that starts with the student's name and username.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from os.path import commonprefix

from msgspec import Struct

from judge.classroom.intake.archive import Item, Unreadable
from judge.classroom.intake.hand_in import Clues, Sorting
from judge.classroom.sites.site import (
    ChooseColumn,
    Roster,
    RosterFormat,
    Site,
    UploadFormat,
    matching_items,
    renamed,
)
from judge.classroom.tables import Table, number_in
from judge.decoding import as_utf8
from judge.discovery.programs import resemblance
from judge.errors import UsageError

_FILE = re.compile(r"(?P<stem>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")


class _Person(Struct, frozen=True):
    username: str = ""
    name: str = ""


class Blackboard(Site):
    name = "Blackboard"

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting:
        sorting = Sorting(self.name)
        matches = matching_items(_FILE, items, sorting)
        receipts, people = {}, {}
        for item, match in matches:
            if not match["file"]:
                receipts[item.path] = _text_of(item)
                people[match["stem"]] = _person_in(receipts[item.path])
        title = _assignment_title([match["stem"] for _, match in matches], people)
        stems: dict[str, str] = {}
        for item, match in matches:
            stem = match["stem"]
            person = people.get(stem, _Person())
            user = person.username or _username_in(stem, title, clues)
            hand_in = sorting.of(user, person.name)
            if stems.setdefault(user, stem) != stem:
                raise UsageError(
                    f"{item.path} is for another assignment than {stems[user]}. "
                    "Keep each assignment's files in a folder of their own."
                )
            # Code may be pasted into the form.
            if match["file"] or resemblance(receipts[item.path]):
                attempt, time = int(match["time"].replace("-", "")), _parse_time(match["time"])
                name = match["file"] or "typed text.txt"
                hand_in.items.append(renamed(item, name, attempt=attempt, submitted_at=time))
            else:
                sorting.ignore(item, "a receipt", hand_in.key)
        return sorting

    def roster_format(self, table: Table) -> RosterFormat | None:
        username = table.column("username")
        has_grades = any(re.search(r"\|\d+$", title) for title in table.header)
        return RosterFormat(username) if has_grades and username is not None else None

    def upload_format(self, roster: Roster, choose: ChooseColumn) -> UploadFormat:
        table, column = roster.table, choose(r" ?(\[[^\[]*\])? ?\|\d+$")
        identity = [table.column(name) for name in ("Last Name", "First Name", "Username")]
        # A column that shows a percentage or a letter would not read a number as points.
        stated = re.search(r"\[Total Pts: (?:up to )?([\d.,]+)( Score)?\]", table.header[column])
        maximum = number_in(stated[1]) if stated else None
        return UploadFormat(
            identity, column, maximum, quote_all=True, where="Grade Center, Work Offline, Upload"
        )


def _text_of(item: Item) -> bytes:
    try:
        return as_utf8(item.read())
    except Unreadable:
        return b""


def _person_in(receipt: bytes) -> _Person:
    """Read a first line such as `Name: Ann Lee (alee)`. Without one, both fields are empty."""
    match = re.fullmatch(r"[^:]+:\s*(.*) \(([^()]+)\)\s*", receipt.partition(b"\n")[0].decode())
    return _Person(username=match[2], name=match[1]) if match else _Person()


def _assignment_title(stems: Sequence[str], people: Mapping[str, _Person]) -> str:
    """Return the `TITLE_` with which each `TITLE_USERNAME` starts.

    The title and the username may both contain `_`. So the username in a receipt is the surest way
    to find where the title ends.
    """
    for stem, person in people.items():
        if person.username and stem.endswith(person.username):
            return stem.removesuffix(person.username)
    shared = commonprefix(stems)  # noqa: RUF071 (not paths)
    return shared[: shared.rfind("_") + 1]


def _username_in(stem: str, title: str, clues: Clues) -> str:
    """Return the longest ending of the stem that is on the roster, or else all after the title."""
    endings = (stem[at + 1 :] for at, char in enumerate(stem) if char == "_")
    return next(filter(clues.is_on_roster, endings), stem.removeprefix(title))


def _parse_time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
