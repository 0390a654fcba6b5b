"""Tell whose each file is, from the way a course site or a person has named it."""

import contextlib
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from os.path import commonprefix
from typing import Any

import yaml
from msgspec import Struct, field
from msgspec.structs import replace

from judge.classroom.intake.archive import Item, Unreadable
from judge.classroom.records import FileNote, Student
from judge.errors import UsageError
from judge.text import clean, decode_leniently

_CANVAS = re.compile(
    r"(?P<name>[^/]*?)(?P<late>(?:^|_)LATE)?"
    r"(?:_(?P<id>\d+)|(?:^|_)anon_(?P<anonymous>[A-Za-z0-9]+))"
    r"_(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(
    r"(?P<name>[^/]+?)_(?:(?P<id>\d+)_)?assignsubmission_(?:file|onlinetext|[a-z]+)(?:_?/|_)(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<stem>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_GRADESCOPE_FILE = "submission_metadata.yml"
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2")


class HandIn(Struct):
    student: Student
    items: list[Item] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    """Other ways to find the student on a roster."""
    upload_order: dict[str, int] = field(default_factory=dict)
    """For each path, where the site tells which of two uploads is later."""


class Sorting(Struct):
    layout: str
    hand_ins: dict[str, HandIn] = field(default_factory=dict)
    notes: list[FileNote] = field(default_factory=list)

    def of(self, key: str, name: str = "") -> HandIn:
        if key not in self.hand_ins:
            self.hand_ins[key] = HandIn(Student(key, name))
        return self.hand_ins[key]

    def ignore(self, item: Item, reason: str, student: str | None = None) -> None:
        self.notes.append(FileNote(item.path, "ignored", reason, student))

    def stray(self, item: Item) -> None:
        reason = f"not named as {self.layout} names files, so its student is unknown"
        self.notes.append(FileNote(item.path, "flagged", reason))


def sort_by_student(
    items: Sequence[Item], is_source: Callable[[str], bool], problems: Sequence[str]
) -> Sorting:
    """Look inside wrapping folders until a layout shows."""
    while True:
        for recognise in (_gradescope, _moodle, _blackboard, _canvas):
            if sorting := recognise(items):
                return sorting
        work = [item for item in items if is_source(item.name) or item.is_zip] or items
        tops = {item.name.partition("/")[0] for item in work}
        if len(tops) != 1 or any("/" not in item.name for item in work):
            return _plain(items, is_source, problems)
        prefix = f"{tops.pop()}/"
        inside = [replace(item, name=item.name.removeprefix(prefix)) for item in items]
        names = [item.name.removeprefix(prefix) for item in work]
        if _is_one_students_work(names, problems) and not _canvas(inside) and not _moodle(inside):
            return _blackboard(inside) or _plain(items, is_source, problems)
        items = inside


def _is_one_students_work(names: list[str], problems: Sequence[str]) -> bool:
    stems = {name.partition(".")[0].lower() for name in names}
    flat = all("/" not in name and not name.lower().endswith(".zip") for name in names)
    return flat and (len(names) == 1 or "main" in stems or stems <= set(map(str.lower, problems)))


def _mostly(pattern: re.Pattern[str], items: Sequence[Item]) -> list[tuple[Item, Any]]:
    matches = [(item, pattern.fullmatch(item.name)) for item in items]
    return matches if 2 * sum(bool(match) for _, match in matches) >= max(len(items), 1) else []


def _canvas(items: Sequence[Item]) -> Sorting | None:
    sorting = Sorting("Canvas")
    for item, match in _mostly(_CANVAS, items):
        if not match:
            sorting.stray(item)
            continue
        hand_in = sorting.of(match["id"] or f"anon_{match['anonymous']}", match["name"])
        if hand_in.student.name != match["name"]:
            return None  # names such as alice_2026_01_hw.py only look like it: do not merge them
        hand_in.items.append(replace(item, name=match["file"] or match["page"]))
        hand_in.upload_order[item.path] = int(match["file_id"] or 0)
        if match["late"]:
            hand_in.student.days_late = 1  # Canvas does not say by how much
    return sorting if sorting.hand_ins else None


def _moodle(items: Sequence[Item]) -> Sorting | None:
    sorting = Sorting("Moodle")
    for item, match in _mostly(_MOODLE, items):
        if match:
            hand_in = sorting.of(match["id"] or match["name"], match["name"])
            hand_in.items.append(replace(item, name=match["file"]))
        else:
            sorting.stray(item)
    return sorting if sorting.hand_ins else None


def _blackboard(items: Sequence[Item]) -> Sorting | None:
    sorting, matches = Sorting("Blackboard"), _mostly(_BLACKBOARD, items)
    receipts = {
        match["stem"]: _receipt(item) for item, match in matches if match and not match["file"]
    }
    # The assignment's title and a username may both hold `_`, so a receipt is the best witness.
    titles = [
        stem.removesuffix(user)
        for stem, (user, _) in receipts.items()
        if user and stem.endswith(user)
    ]
    stems = {match["stem"] for _, match in matches if match}
    shared = commonprefix(list(stems))  # noqa: RUF071 (these are not paths)
    title = titles[0] if titles else shared[: shared.rfind("_") + 1]
    latest: dict[str, str] = {}
    for _, match in matches:
        if match and match["file"]:  # a later attempt may hold only a comment
            latest[match["stem"]] = max(latest.get(match["stem"], ""), match["time"])
    for item, match in matches:
        if not match:
            sorting.stray(item)
            continue
        user, name = receipts.get(match["stem"], ("", ""))
        hand_in = sorting.of(user or match["stem"].removeprefix(title), name)
        if not match["file"]:
            sorting.ignore(item, "a receipt", hand_in.student.key)
        elif match["time"] < latest[match["stem"]]:
            sorting.ignore(item, "an earlier attempt", hand_in.student.key)
        else:
            hand_in.items.append(replace(item, name=match["file"]))
            with contextlib.suppress(ValueError):
                moment = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
                hand_in.student.submitted_at = moment.astimezone()
    return sorting if sorting.hand_ins else None


def _receipt(item: Item) -> tuple[str, str]:
    """(username, name), or empty texts."""
    try:
        first_line = decode_leniently(clean(item.read())).partition("\n")[0]
    except Unreadable:
        return "", ""
    match = re.fullmatch(r"[^:]+:\s*(.*) \(([^()]+)\)\s*", first_line)
    return (match[2], match[1]) if match else ("", "")


def _gradescope(items: Sequence[Item]) -> Sorting | None:
    index = next((item for item in items if item.name == _GRADESCOPE_FILE), None)
    if not index:
        return None
    sorting = Sorting("Gradescope")
    folders: dict[str, str] = {}  # each student's latest
    submissions = _gradescope_submissions(index)
    for folder, moment, people in sorted(submissions, key=lambda row: row[1].timestamp()):
        for person in people:
            key = person.get(":sid") or person.get(":email") or folder
            hand_in = sorting.of(key, person.get(":name", ""))
            hand_in.aliases = (person.get(":email", ""),)
            hand_in.student.submitted_at, folders[key] = moment, folder
    owners: dict[str, list[str]] = {folder: [] for folder, _, _ in submissions}
    for key, folder in folders.items():
        owners[folder].append(key)
    for item in items:
        folder, _, name = item.name.partition("/")
        if item is index or name == "metadata.yml":
            sorting.ignore(item, "Gradescope's own record")
        elif folder not in owners:
            sorting.stray(item)
        elif not owners[folder]:
            sorting.ignore(item, "an earlier attempt")
        for key in owners.get(folder, ()) if name != "metadata.yml" else ():
            sorting.of(key).items.append(replace(item, name=name))
    return sorting


def _gradescope_submissions(index: Item) -> list[tuple[str, datetime, list[dict[str, str]]]]:
    rows = []
    try:
        # Stray `...` lines would end the document.
        text = re.sub(r"(?m)^\.\.\.$", "", decode_leniently(clean(index.read(512))))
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


def _plain(
    items: Sequence[Item], is_source: Callable[[str], bool], problems: Sequence[str]
) -> Sorting:
    folders = {item.name.partition("/")[0] for item in items if "/" in item.name}
    by_problem = bool(folders) and folders <= set(problems)
    sorting = Sorting("a folder per problem" if by_problem else "a folder or file per student")
    for item in items:
        top, slash, rest = item.name.partition("/")
        if by_problem and slash:
            top, slash, rest = rest.partition("/")
        if slash:
            sorting.of(top).items.append(replace(item, name=item.name if by_problem else rest))
        elif is_source(top) or top.lower().endswith(ARCHIVES):
            sorting.of(_student_in(top, problems)).items.append(item)
        else:
            reason = "not a source file, and in no student's folder"
            sorting.notes.append(FileNote(item.path, "ignored" if folders else "flagged", reason))
    return sorting


def _student_in(file_name: str, problems: Sequence[str]) -> str:
    """`alice.py`, `alice.py.txt` and `alice_frog.py` are all alice's."""
    stem = re.sub(r"(?i)(\.tar|\.\w+(?=\.txt$))?\.\w+$", "", file_name)
    for problem in sorted(problems, key=len, reverse=True):
        name = re.escape(problem)
        if (shorter := re.sub(rf"(?i)^{name}[-_ .]+|[-_ .]+{name}$", "", stem)) != stem:
            return shorter or stem
    return stem
