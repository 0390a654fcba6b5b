"""`decisions.sqlite`: every action that a person took, in order. Nothing is ever deleted.

This file is separate from `grading.sqlite`, which is only a cache and may be thrown away.
"""

import contextlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.classroom.gradebook import old_formats
from judge.classroom.gradebook.entries import Entry, Excerpt, Personal, Wording
from judge.classroom.gradebook.saved import GRADEBOOK_FILE, has_current_gradebook
from judge.classroom.gradebook.store import remedy
from judge.classroom.out_folder import back_up, backup_of, write_whole
from judge.errors import JudgeError, UsageError
from judge.hashing import digest

JOURNAL_FILE = "decisions.sqlite"
_FORMAT_VERSION = 3
"""Version 1 has no table `excerpts`, and its entries have no basis. `migration.py` adds one."""
_ACTIONS = """CREATE TABLE actions (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, summary TEXT NOT NULL,
    changes TEXT NOT NULL, undoes INTEGER
)"""
_EXCERPTS = "CREATE TABLE excerpts (digest TEXT PRIMARY KEY, content BLOB NOT NULL)"

Changes = Mapping[str, Entry | None]
"""Changes map a subject to its new entry, or to None if its entry is removed."""
_Stored = dict[str, dict[str, object] | None]


class Action(Struct, frozen=True):
    number: int
    time: datetime
    summary: str
    changes: Changes
    undoes: int | None
    """If this action undoes another one, this is that action's number."""
    before: Changes
    """These are the entries that the changed subjects had before this action."""

    @property
    def is_edit_of_rows(self) -> bool:
        """True if rows were added or removed, which only an edit of `overrides.csv` can undo."""
        pairs = ((self.before[subject], new) for subject, new in self.changes.items())
        return any(_is_row(old) != _is_row(new) for old, new in pairs)


class ConflictError(UsageError):
    """Something has changed since the person last looked."""


class Journal:
    """Call `refresh` to see what other processes added. Write only under the lock `writing`."""

    def __init__(self, out: Path) -> None:
        self._out, self._path = out, out / JOURNAL_FILE
        self._excerpts: dict[str, Excerpt] = {}
        self._forget()
        self.refresh()

    def _forget(self) -> None:
        self.actions: list[Action] = []
        """The first action has the number 1."""
        self.entries: dict[str, Entry] = {}
        """These entries are in force. The keys are their subjects."""
        self.undone: set[int] = set()
        self._format = 0

    @property
    def version(self) -> tuple[int, str]:
        """The version changes with every action, and when a backup replaces the file."""
        return len(self.actions), self.actions[-1].time.isoformat() if self.actions else ""

    @property
    def is_current(self) -> bool:
        """False until `upgrade` has made the file, or brought an earlier release's up to date."""
        return self._format == _FORMAT_VERSION

    def refresh(self) -> None:
        """Read the new actions. Raise `UsageError` if decisions have been lost."""
        # The backup is written after the journal, so counting it first can show no false loss.
        backed_up = _count_actions(backup_of(self._path))
        if self._path.exists():
            with self._connected() as connection:
                self._read(connection)
        else:
            self._forget()
            if has_current_gradebook(self._out) and backed_up is None:
                raise UsageError(
                    f"{self._path} is missing, and so is its backup. It holds what was decided: "
                    f"put it back. To grade without that, delete {self._out / GRADEBOOK_FILE}."
                )
        if backed_up and len(self.actions) < backed_up:
            state = "lacks the latest decisions" if self._path.exists() else "is missing"
            raise UsageError(f"{self._path} {state}. {self._way_back()}")

    def upgrade(self, migrate: Callable[[dict[str, object]], Entry]) -> None:
        """Create the file, or convert one of version 1 by calling `migrate` on each entry."""
        if not self._path.exists():
            with contextlib.closing(sqlite3.connect(":memory:")) as blank:
                blank.executescript(f"{_ACTIONS}; PRAGMA user_version = 1")
                write_whole(self._path, blank.serialize())
        with self._transaction() as connection:
            connection.execute(_EXCERPTS)
            for number, text in connection.execute(
                "SELECT number, changes FROM actions"
            ).fetchall():
                changes = _changes_of_version_1(text, migrate)
                query = "UPDATE actions SET changes = ? WHERE number = ?"
                connection.execute(query, (_encode(changes, connection), number))
            connection.execute(f"PRAGMA user_version = {_FORMAT_VERSION}")

    def record(self, summary: str, changes: Changes, undoes: int | None = None) -> Action:
        with self._transaction() as connection:
            text, now = _encode(changes, connection), datetime.now(UTC).isoformat()
            row = (len(self.actions) + 1, now, summary, text, undoes)
            connection.execute("INSERT INTO actions VALUES (?, ?, ?, ?, ?)", row)
        return self.actions[-1]

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            self._read(connection)
            yield connection
            connection.execute("COMMIT")
            self._read(connection)
        back_up(self._path)

    def _read(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > _FORMAT_VERSION:
            raise UsageError(f"{self._path} is from a later judge. Upgrade to use it.")
        old_formats.refuse_unreleased(self._path, version)
        if not version:
            raise ValueError("it is empty")
        known = "SELECT 1 FROM actions WHERE number = ? AND time = ?"
        if version != self._format or not connection.execute(known, self.version).fetchone():
            self._forget()
        self._format = version
        query = "SELECT * FROM actions WHERE number > ? ORDER BY number"
        rows = connection.execute(query, (len(self.actions),)).fetchall()
        for number, time, summary, text, undoes in rows:
            if number != len(self.actions) + 1:
                raise ValueError(f"action {len(self.actions) + 1} is missing")
            if version == 1:
                changes = _changes_of_version_1(text, old_formats.read_entry)
            else:
                excerpt = partial(self._excerpt, connection)
                changes = msgspec.convert(
                    json.loads(text), dict[str, Entry | None], dec_hook=excerpt
                )
            before = {subject: self.entries.get(subject) for subject in changes}
            self._add(
                Action(number, datetime.fromisoformat(time), summary, changes, undoes, before)
            )

    def _excerpt(self, connection: sqlite3.Connection, _: type, name: str) -> Excerpt:
        if name not in self._excerpts:
            query = "SELECT content FROM excerpts WHERE digest = ?"
            if not (row := connection.execute(query, (name,)).fetchone()):
                raise ValueError(f"the excerpt {name} is missing")
            self._excerpts[name] = Excerpt(row[0])
        return self._excerpts[name]

    def _add(self, action: Action) -> None:
        self.actions.append(action)
        for subject, entry in action.changes.items():
            if entry:
                self.entries[subject] = entry
            else:
                self.entries.pop(subject, None)
        number = action.undoes
        while number:  # undoing an undo brings the first action back
            self.undone ^= {number}
            number = self.actions[number - 1].undoes

    @contextlib.contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(self._path, isolation_level=None)) as opened:
                yield opened
        except sqlite3.OperationalError as error:
            raise JudgeError(f"{self._path}: {error}. To go on, {remedy(error)}.") from None
        except (sqlite3.DatabaseError, msgspec.MsgspecError, ValueError) as error:
            raise UsageError(f"{self._path} is damaged ({error}). {self._way_back()}") from None

    def _way_back(self) -> str:
        backup = backup_of(self._path)
        if _count_actions(backup) is None:
            return (
                "It holds what was decided: restore it from a copy of yours. To grade without "
                f"that, move it and {GRADEBOOK_FILE} away."
            )
        return (
            f"To get the decisions back, copy {backup} in its place. "
            "Delete that backup only if you mean to go on without them."
        )


def changed(entries: Mapping[str, Entry], changes: Changes) -> dict[str, Entry]:
    """Return the entries that would be in force after these changes."""
    return {subject: entry for subject, entry in {**entries, **changes}.items() if entry}


def _changes_of_version_1(text: str, read: Callable[[dict[str, object]], Entry]) -> Changes:
    changes = {}
    for subject, stored in msgspec.convert(json.loads(text), _Stored).items():
        try:
            entry = None if stored is None else read(stored)
        except (LookupError, TypeError) as error:
            raise ValueError(f"an entry is not whole: {error}") from None
        changes[old_formats.read_subject(subject)] = entry
    return changes


def _encode(changes: Changes, connection: sqlite3.Connection) -> str:
    def store(excerpt: Excerpt) -> str:
        name = digest([excerpt.content])
        connection.execute("INSERT OR IGNORE INTO excerpts VALUES (?, ?)", (name, excerpt.content))
        return name

    # msgspec's JSON refuses a file's name that is not UTF-8.
    return json.dumps(msgspec.to_builtins(changes, enc_hook=store))


def _count_actions(path: Path) -> int | None:
    """Return the number of actions in the file, or None if the file is not a journal."""
    address = f"{path.absolute().as_uri()}?immutable=1&mode=ro"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True)) as connection:
            return int(connection.execute("SELECT max(number) FROM actions").fetchone()[0] or 0)
    except sqlite3.Error:
        return None


def _is_row(entry: Entry | None) -> bool:
    return isinstance(entry, Personal) and bool(entry.row)


def reversal(action: Action, entries: Mapping[str, Entry], actions: Sequence[Action]) -> Changes:
    """Return the changes that undo an action, unless a later action has changed its entries."""
    if action.is_edit_of_rows:
        raise UsageError("That came from overrides.csv. Edit that file to undo it.")
    # A wording that the action added stays, because other students may have that comment by now.
    changes = {
        subject: old
        for subject, old in action.before.items()
        if old or not isinstance(action.changes[subject], Wording)
    }
    for subject in changes:
        if entries.get(subject) != action.changes[subject]:
            later = next(one for one in reversed(actions) if subject in one.changes)
            raise ConflictError(f"First undo this later decision: {later.summary}.")
    return changes
