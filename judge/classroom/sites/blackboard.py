"""Blackboard: an assignment's download, and the Grade Center's file for working offline."""

import contextlib
import re
from collections.abc import Sequence
from datetime import datetime
from os.path import commonprefix

from judge.classroom.intake.archive import Item, Unreadable
from judge.classroom.intake.hand_in import Clues, Sorting
from judge.classroom.sites.flat_names import matching_items, renamed
from judge.classroom.sites.roster_records import Roster
from judge.classroom.sites.site import ChooseColumn, RosterFormat, Site, UploadFormat
from judge.classroom.tables import Table, number_in
from judge.decoding import as_utf8
from judge.discovery.programs import resemblance
from judge.errors import UsageError

_FILE = re.compile(r"(?P<stem>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")


class Blackboard(Site):
    name = "Blackboard"

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting:
        sorting = Sorting(self.name)
        matches = matching_items(_FILE, items, sorting)
        receipts = {item.path: _text_of(item) for item, match in matches if not match["file"]}
        people = {m["stem"]: _person(receipts[item.path]) for item, m in matches if not m["file"]}
        # The assignment's title and a username may both hold `_`, so a receipt is the best witness.
        titles = [
            stem.removesuffix(user)
            for stem, (user, _) in people.items()
            if user and stem.endswith(user)
        ]
        shared = commonprefix([match["stem"] for _, match in matches])  # noqa: RUF071 (not paths)
        title = titles[0] if titles else shared[: shared.rfind("_") + 1]
        stems: dict[str, str] = {}
        for item, match in matches:
            stem = match["stem"]
            user, name = people.get(stem, ("", ""))
            endings = (stem[at + 1 :] for at, char in enumerate(stem) if char == "_")
            user = user or next(filter(clues.is_on_roster, endings), stem.removeprefix(title))
            hand_in = sorting.of(user, name)
            if stems.setdefault(user, stem) != stem:
                raise UsageError(
                    f"{item.path} is for another assignment than {stems[user]}. "
                    "Keep each assignment's files in a folder of their own."
                )
            # Code may be pasted into the form.
            if match["file"] or resemblance(receipts[item.path]):
                moment = None
                with contextlib.suppress(ValueError):
                    moment = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
                facts = {"attempt": int(match["time"].replace("-", "")), "submitted_at": moment}
                hand_in.items.append(renamed(item, match["file"] or "typed text.txt", **facts))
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


def _person(receipt: bytes) -> tuple[str, str]:
    """(username, name), or empty texts."""
    match = re.fullmatch(r"[^:]+:\s*(.*) \(([^()]+)\)\s*", receipt.partition(b"\n")[0].decode())
    return (match[2], match[1]) if match else ("", "")
