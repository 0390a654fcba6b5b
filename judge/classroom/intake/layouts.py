"""Tell whose each file is, from the way a course site has named it."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from os.path import commonprefix
from typing import Any

import yaml
from msgspec.structs import replace

from judge.classroom.intake.archive import CLUTTER, UNSAFE, Item, Unreadable
from judge.classroom.intake.hand_in import Clues, HandIn, Sorting, sounds_like_a_team
from judge.classroom.intake.plain import sort_plain
from judge.decoding import as_text, as_utf8
from judge.errors import UsageError
from judge.languages.assembly import resemblance
from judge.languages.file_names import is_clutter, without_number

_AFTER_CANVAS_NAME = re.compile(
    r"(?P<late>(?:^|_)LATE)?(?:_(?P<id>\d+)|(?:^|_)anon_(?P<anonymous>[A-Za-z0-9]+))"
    r"_(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_CANVAS = re.compile(f"[^/]*?{_AFTER_CANVAS_NAME.pattern}")
_MOODLE = re.compile(
    r"(?P<name>[^/]+?)_(?:(?P<id>\d+)_)?assignsubmission_(?:file|onlinetext|[a-z]+)(?:_?/|_)(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<stem>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_GRADESCOPE_FILE = "submission_metadata.yml"


def sort_by_student(everything: Sequence[Item], clues: Clues) -> Sorting:
    """Look inside wrapping folders for a site's layout. Without one, a person has named things."""
    safe = [item for item in everything if item.skip != UNSAFE]
    levels = [safe]
    while not (sorting := _by_site(levels[-1], clues)):
        kept = [item for item in levels[-1] if not item.skip]
        work = [item for item in kept if clues.is_source(item.name) or item.is_zip] or kept
        tops = {item.name.partition("/")[0] for item in work}
        if len(tops) != 1 or any("/" not in item.name for item in work):
            sorting = sort_plain(levels, clues)
            break
        prefix = f"{tops.pop()}/"
        levels.append([replace(item, name=item.name.removeprefix(prefix)) for item in levels[-1]])
    for item in everything:
        if item.skip == UNSAFE:
            sorting.ignore(item, UNSAFE)
    return sorting


def _by_site(items: Sequence[Item], clues: Clues) -> Sorting | None:
    sortings = (
        recognise(items, clues) for recognise in (_gradescope, _moodle, _blackboard, _canvas)
    )
    return next((sorting for sorting in sortings if sorting and sorting.hand_ins), None)


def _mostly(pattern: re.Pattern[str], items: Sequence[Item]) -> list[tuple[Item, Any]]:
    """A folder counts once, so that no one student's files can outvote the class."""
    matches = [(item, pattern.fullmatch(item.name)) for item in items]
    tops = {item.name.partition("/")[0]: bool(match) for item, match in matches if not item.skip}
    return matches if 2 * sum(tops.values()) >= max(len(tops), 1) else []


def _named(item: Item, name: str, **facts: Any) -> Item:
    """Only without the site's prefix does a name such as `.DS_Store` show what it is."""
    skip = item.skip or (CLUTTER if is_clutter(name.partition("/")[0]) else None)
    return replace(item, name=name, skip=skip, **facts)


def _canvas(items: Sequence[Item], clues: Clues) -> Sorting | None:
    sorting, uploads = Sorting("Canvas"), defaultdict(list)
    for item, is_canvas in _mostly(_CANVAS, items):
        if not is_canvas or item.name.startswith("._"):
            sorting.stray(item)
            continue
        name, match = max(_canvas_splits(item.name), key=lambda split: _merit(clues, *split))
        key = match["id"] or f"anon_{match['anonymous']}"
        named = _named(item, match["file"] or match["page"], is_late=bool(match["late"]))
        uploads[sorting.of(key, name, identity=(key, name))].append((match["file_id"], named))
    if 2 * len({hand_in.key for hand_in in uploads}) <= len(uploads):
        return None  # names such as alice_2026_01_hw.py only look like it
    for hand_in, files in uploads.items():
        files.sort(key=lambda file: int(file[0] or 0))
        hand_in.items = _in_attempts([item for _, item in files], clues)
    return sorting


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


def _canvas_splits(file_name: str) -> Iterator[tuple[str, re.Match[str]]]:
    """A group's name may end in a number, and a file's may start with one."""
    for end, char in enumerate(file_name.partition("/")[0]):
        if (not end or char == "_") and (match := _AFTER_CANVAS_NAME.fullmatch(file_name, end)):
            yield file_name[:end], match


def _merit(clues: Clues, name: str, match: re.Match[str]) -> tuple[bool, ...]:
    """Of equals the first counts, as a student can choose only the end of the name."""
    number = match["id"] or ""
    is_known = clues.is_on_roster(number)
    is_group_number = len(number) < 3 and sounds_like_a_team(name) and not match["late"]
    return is_known and clues.is_on_roster(name), not is_group_number, is_known


def _moodle(items: Sequence[Item], clues: Clues) -> Sorting:
    sorting = Sorting("Moodle")
    for item, match in _mostly(_MOODLE, items):
        if match and not item.name.startswith("._"):
            name = match["name"]  # a team's number may be some participant's too
            hand_in = sorting.of(match["id"] or name, name, identity=(name, match["id"]))
            hand_in.items.append(_named(item, match["file"]))
        else:
            sorting.stray(item)
    return sorting


def _blackboard(items: Sequence[Item], clues: Clues) -> Sorting:
    sorting, matches = Sorting("Blackboard"), []
    for item, match in _mostly(_BLACKBOARD, items):
        if match and not item.name.startswith("._"):
            matches.append((item, match))
        else:
            sorting.stray(item)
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
        if match["file"] or resemblance(receipts[item.path]):  # code may be pasted into the form
            moment = None
            with contextlib.suppress(ValueError):
                moment = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            facts = {"attempt": int(match["time"].replace("-", "")), "submitted_at": moment}
            hand_in.items.append(_named(item, match["file"] or "typed text.txt", **facts))
        else:
            sorting.ignore(item, "a receipt", hand_in.key)
    return sorting


def _text_of(item: Item) -> bytes:
    try:
        return as_utf8(item.read())
    except Unreadable:
        return b""


def _person(receipt: bytes) -> tuple[str, str]:
    """(username, name), or empty texts."""
    match = re.fullmatch(r"[^:]+:\s*(.*) \(([^()]+)\)\s*", receipt.partition(b"\n")[0].decode())
    return (match[2], match[1]) if match else ("", "")


def _gradescope(items: Sequence[Item], clues: Clues) -> Sorting | None:
    index = next((item for item in items if item.name == _GRADESCOPE_FILE), None)
    if not index:
        return None
    sorting = Sorting("Gradescope")
    attempts: dict[str, tuple[int, datetime, list[HandIn]]] = {}
    submissions = sorted(_gradescope_submissions(index), key=lambda row: row[1].timestamp())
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
                hand_in.items.append(replace(item, name=name, attempt=number, submitted_at=moment))
    return sorting


def _gradescope_submissions(index: Item) -> list[tuple[str, datetime, list[dict[str, str]]]]:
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
