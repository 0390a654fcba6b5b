"""`decisions.sqlite`: every action taken on the review page, in order. Nothing is ever deleted.

It lies apart from `grading.sqlite`, which is only a cache and may be thrown away.
"""

import contextlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.classroom.gradebook.entries import Entry, Wording
from judge.classroom.gradebook.store import remedy
from judge.errors import JudgeError, UsageError

JOURNAL_FILE = "decisions.sqlite"
_FORMAT_VERSION = 2
"""Version 1 differs only in having no entries of the kind `ClassLeniency`."""
_SCHEMA = """CREATE TABLE actions (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, summary TEXT NOT NULL,
    changes TEXT NOT NULL, undoes INTEGER
)"""

Changes = Mapping[str, Entry | None]
"""By subject. None takes an entry away."""


class Action(Struct, frozen=True):
    number: int
    time: datetime
    summary: str
    changes: Changes
    undoes: int | None
    before: Changes


class ConflictError(UsageError):
    """Something has changed since the person last looked."""


class Journal:
    """Call `refresh` to see what other processes have added."""

    def __init__(self, out: Path) -> None:
        self._path = out / JOURNAL_FILE
        self._forget()
        self.refresh()

    def _forget(self) -> None:
        self.actions: list[Action] = []
        """The first has the number 1."""
        self.entries: dict[str, Entry] = {}
        """Those in force, by subject."""
        self.undone: set[int] = set()
        self._last_change: dict[str, Action] = {}

    @property
    def version(self) -> tuple[int, str]:
        """It also tells apart a backup that was put in its place."""
        return len(self.actions), self.actions[-1].time.isoformat() if self.actions else ""

    def refresh(self) -> None:
        if self._path.exists():
            with self._connected() as connection:
                self._read(connection)
        else:
            self._forget()

    def record(
        self,
        summary: str,
        changes: Changes,
        *,
        seen: int,
        undoes: int | None = None,
        before_storing: Callable[[], object] = lambda: None,
    ) -> Action:
        """Refuses to replace what an action after number `seen` has made."""
        with self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE")
            if not self._read(connection):
                connection.execute(_SCHEMA)
            connection.execute(f"PRAGMA user_version = {_FORMAT_VERSION}")
            for subject, entry in changes.items():
                last = self._last_change.get(subject)
                if last and last.number > seen and self.entries.get(subject) != entry:
                    raise ConflictError(
                        f"Nothing was changed, because of a later decision: {last.summary}."
                    )
            before_storing()
            # msgspec's JSON refuses a file's name that is not UTF-8.
            text, now = json.dumps(msgspec.to_builtins(changes)), datetime.now(UTC).isoformat()
            row = (len(self.actions) + 1, now, summary, text, undoes)
            connection.execute("INSERT INTO actions VALUES (?, ?, ?, ?, ?)", row)
            connection.execute("COMMIT")
            self._read(connection)
        return self.actions[row[0] - 1]

    def _read(self, connection: sqlite3.Connection) -> bool:
        """False if the file has no table yet."""
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > _FORMAT_VERSION:
            raise UsageError(f"{self._path} is from a later judge. Upgrade to use it.")
        known = "SELECT 1 FROM actions WHERE number = ? AND time = ?"
        if not (version and connection.execute(known, self.version).fetchone()):
            self._forget()
        query = "SELECT * FROM actions WHERE number > ? ORDER BY number"
        rows = connection.execute(query, (len(self.actions),)).fetchall() if version else ()
        for number, time, summary, text, undoes in rows:
            if number != len(self.actions) + 1:
                raise ValueError(f"action {len(self.actions) + 1} is missing")
            changes = msgspec.convert(json.loads(text), dict[str, Entry | None])
            before = {subject: self.entries.get(subject) for subject in changes}
            self._add(
                Action(number, datetime.fromisoformat(time), summary, changes, undoes, before)
            )
        return bool(version)

    def _add(self, action: Action) -> None:
        self.actions.append(action)
        for subject, entry in action.changes.items():
            self._last_change[subject] = action
            if entry:
                self.entries[subject] = entry
            else:
                self.entries.pop(subject, None)
        number = action.undoes
        while number:  # to undo an undo is to do it again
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
            raise UsageError(
                f"{self._path} is damaged ({error}). It holds what was decided in judge review: "
                "restore it from a backup, or move it away to grade without that."
            ) from None


def reversal(action: Action, entries: Mapping[str, Entry], actions: Sequence[Action]) -> Changes:
    """What undoes an action, if its subjects are as it left them."""
    # A new wording stays, since others may have been given it since.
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
