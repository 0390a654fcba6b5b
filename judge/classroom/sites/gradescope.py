"""Gradescope's export of submissions. It has no roster of its own, and takes no file of grades."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import yaml
from msgspec.structs import replace

from judge.classroom.intake.archive import Item, Unreadable
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting
from judge.classroom.sites.site import Site
from judge.decoding import as_text
from judge.errors import UsageError

_INDEX = "submission_metadata.yml"


class Gradescope(Site):
    name = "Gradescope"

    def sort(self, items: Sequence[Item], clues: Clues) -> Sorting | None:
        index = next((item for item in items if item.name == _INDEX), None)
        if not index:
            return None
        sorting = Sorting(self.name)
        attempts: dict[str, tuple[int, datetime, list[HandIn]]] = {}
        submissions = sorted(_submissions(index), key=lambda row: row[1].timestamp())
        for number, (folder, moment, people) in enumerate(submissions):
            attempts[folder] = number, moment, (owners := [])
            for person in people:
                key = person.get(":sid") or person.get(":email") or person.get(":name") or folder
                # Students type their own number, so two may give the same.
                hand_in = sorting.of(key, name := person.get(":name", ""), identity=(key, name))
                hand_in.aliases = (*hand_in.aliases, person.get(":email", ""))
                hand_in.team = folder if len(people) > 1 else ""
                owners.append(hand_in)
        for item in items:
            folder, _, name = item.name.partition("/")
            if item is index or name == "metadata.yml":
                sorting.ignore(item, "Gradescope's own record")
            elif folder not in attempts or not attempts[folder][2]:
                sorting.stray(item)
            else:
                number, moment, owners = attempts[folder]
                for hand_in in owners:
                    hand_in.items.append(
                        replace(item, name=name, attempt=number, submitted_at=moment)
                    )
        return sorting


def _submissions(index: Item) -> list[tuple[str, datetime, list[dict[str, str]]]]:
    rows = []
    try:
        # Stray `...` lines would end the document.
        text = re.sub(r"(?m)^\.\.\.$", "", as_text(index.read(512)))
        for document in yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            for folder, facts in (document or {}).items():
                stamp = re.sub(r" (Z|[-+][\d:]+)$", r"\1", facts.get(":created_at", "1970-01-01"))
                moment = datetime.fromisoformat(stamp)
                people = [{**person} for person in facts[":submitters"]]
                rows.append((folder, moment.replace(tzinfo=moment.tzinfo or UTC), people))
    except (Unreadable, yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UsageError(
            f"{index.path} is not as Gradescope writes it ({' '.join(str(error).split())[:120]}). "
            "Export the submissions again."
        ) from None
    return rows
