"""Read Gradescope's export: a folder for each submission, and an index of who made each.

Gradescope has no roster of its own, and takes no file of grades.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import yaml
from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.intake.archive import Item, Unreadable
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting
from judge.classroom.sites.site import Site
from judge.decoding import as_text
from judge.errors import UsageError

_INDEX = "submission_metadata.yml"


class _IndexEntry(Struct, frozen=True):
    folder: str
    time: datetime
    submitters: list[dict[str, str]]


class _Attempt(Struct, frozen=True):
    number: int
    time: datetime
    owners: list[HandIn]


class Gradescope(Site):
    name = "Gradescope"

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting | None:
        index = next((item for item in items if item.name == _INDEX), None)
        if not index:
            return None
        sorting = Sorting(self.name)
        entries = sorted(_read_index(index), key=lambda entry: entry.time.timestamp())
        attempts = {
            entry.folder: _Attempt(number, entry.time, _add_owners(entry, sorting))
            for number, entry in enumerate(entries)
        }
        for item in items:
            folder, _, name = item.name.partition("/")
            attempt = attempts.get(folder)
            if item is index or name == "metadata.yml":
                sorting.ignore(item, "Gradescope's own record")
            elif not attempt or not attempt.owners:
                sorting.stray(item)
            else:
                for hand_in in attempt.owners:
                    hand_in.items.append(
                        replace(item, name=name, attempt=attempt.number, submitted_at=attempt.time)
                    )
        return sorting


def _add_owners(entry: _IndexEntry, sorting: Sorting) -> list[HandIn]:
    """Return the hand-in of each submitter, and add those that `sorting` does not have yet."""
    owners = []
    for person in entry.submitters:
        name, email = person.get(":name", ""), person.get(":email", "")
        key = person.get(":sid") or email or name or entry.folder
        # Students type their own number, so two may give the same.
        hand_in = sorting.of(key, name, identity=(key, name))
        hand_in.aliases = (*hand_in.aliases, email)
        hand_in.team = entry.folder if len(entry.submitters) > 1 else ""
        owners.append(hand_in)
    return owners


def _read_index(index: Item) -> list[_IndexEntry]:
    entries = []
    try:
        # Stray `...` lines would end the document.
        text = re.sub(r"(?m)^\.\.\.$", "", as_text(index.read(512)))
        for document in yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            for folder, facts in (document or {}).items():
                stamp = re.sub(r" (Z|[-+][\d:]+)$", r"\1", facts.get(":created_at", "1970-01-01"))
                moment = datetime.fromisoformat(stamp)
                people = [{**person} for person in facts[":submitters"]]
                time = moment.replace(tzinfo=moment.tzinfo or UTC)
                entries.append(_IndexEntry(folder, time, people))
    except (Unreadable, yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UsageError(
            f"{index.path} is not as Gradescope writes it ({' '.join(str(error).split())[:120]}). "
            "Export the submissions again."
        ) from None
    return entries
