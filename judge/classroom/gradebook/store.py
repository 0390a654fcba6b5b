"""`grading.sqlite` caches the results of cases by content, and keeps the last run's grades."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from judge.classroom.gradebook.old_formats import upgrade_past_grade
from judge.classroom.gradebook.phrases import Decided
from judge.errors import JudgeError, UsageError
from judge.model.diagnosis import CompileError
from judge.model.result import CaseResult

STORE_FILE = "grading.sqlite"
_FORMAT_VERSION = 3
"""Version 1 has the same tables, and `old_formats.py` reads its last grades. 2 was never used."""
_COMMIT_SECONDS = 0.5
_SCHEMA = f"""
BEGIN;
CREATE TABLE results (
    trial BLOB, case_key BLOB, result BLOB NOT NULL, PRIMARY KEY (trial, case_key)
) WITHOUT ROWID;
CREATE TABLE compile_errors (trial BLOB PRIMARY KEY, error BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE last_grades (student TEXT PRIMARY KEY, grade BLOB NOT NULL) WITHOUT ROWID;
PRAGMA user_version = {_FORMAT_VERSION};
COMMIT;
"""


class Causes(msgspec.Struct, frozen=True):
    """The facts that can explain why a grade moved. They are stored under these field names."""

    scores: dict[str, float | None]
    hand_ins: dict[str, str]
    toolchains: str
    weights: dict[str, float]
    late_penalty: float
    due: str | None
    days_late: dict[str, int]
    flags: list[str] = msgspec.field(name="doubts")
    """These sentences of the open flags are only shown, and never compared."""
    team: str
    accepted: dict[str, list[str]] = {}
    """These obstacles were accepted, by problem."""


class PastGrade(msgspec.Struct, frozen=True):
    """Enough of a grade to say later why it changed. It is stored under these field names."""

    total: float | None
    sources: dict[str, str]
    setups: dict[str, str]
    verdicts: dict[str, str]
    weights: dict[str, float]
    late_percent: float
    decisions: list[Decided]
    page: str
    causes: Causes | None = None
    """Judge 0.1 stored no causes, and its `setups` cannot be compared with today's."""


def _past_grade(stored: bytes) -> PastGrade:
    plain = msgspec.json.decode(stored, type=dict)
    upgrade_past_grade(plain)
    return msgspec.convert(plain, PastGrade)


@contextlib.contextmanager
def open_store(out: Path) -> Iterator["Store"]:
    path = out / STORE_FILE
    try:
        with contextlib.closing(sqlite3.connect(path)) as connection:
            store = Store(connection, path)
            try:
                yield store
            finally:
                connection.commit()
    except sqlite3.OperationalError as error:
        raise JudgeError(
            f"{path}: {error}. What was stored is safe: {remedy(error)}, and run the same command."
        ) from None
    except (sqlite3.DatabaseError, msgspec.MsgspecError) as error:
        raise UsageError(
            f"{path} is damaged ({error}). Move it away and grade again; overrides are kept."
        ) from None


def remedy(error: sqlite3.OperationalError) -> str:
    """Return what a person can do about the error, as a part of a sentence."""
    match error.sqlite_errorcode & 0xFF:  # without the extended code
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return "close the other program that has it open"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return "make it and its folder writable"
    return "make room on its disk"


class Store:
    """The keys come from `judging/keys.py`. The column `trial` holds a program's key."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._committed = time.monotonic()
        self._decode = msgspec.json.Decoder(CaseResult).decode
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > _FORMAT_VERSION:
            raise UsageError(f"{path} is from a later judge. Upgrade, or choose another --out.")
        if not version:
            connection.executescript(_SCHEMA)

    def results(self, program_key: bytes) -> dict[bytes, CaseResult]:
        rows = self._connection.execute(
            "SELECT case_key, result FROM results WHERE trial = ?", (program_key,)
        )
        return {case_key: self._decode(result) for case_key, result in rows}

    def compile_error(self, program_key: bytes) -> CompileError | None:
        query = "SELECT error FROM compile_errors WHERE trial = ?"
        row = self._connection.execute(query, (program_key,)).fetchone()
        return msgspec.json.decode(row[0], type=CompileError) if row else None

    def add_result(self, program_key: bytes, case_key: bytes, result: CaseResult) -> None:
        self._write(
            "REPLACE INTO results VALUES (?, ?, ?)",
            program_key,
            case_key,
            msgspec.json.encode(result),
        )

    def add_compile_error(self, program_key: bytes, error: CompileError) -> None:
        self._write(
            "REPLACE INTO compile_errors VALUES (?, ?)", program_key, msgspec.json.encode(error)
        )

    def forget(self, program_key: bytes) -> None:
        self._write("DELETE FROM results WHERE trial = ?", program_key)
        self._write("DELETE FROM compile_errors WHERE trial = ?", program_key)

    def last_grades(self) -> dict[str, PastGrade]:
        rows = self._connection.execute("SELECT student, grade FROM last_grades")
        return {student: _past_grade(grade) for student, grade in rows}

    def replace_grades(self, grades: Mapping[str, PastGrade]) -> None:
        rows = [(student, msgspec.json.encode(grade)) for student, grade in grades.items()]
        with self._connection:
            self._connection.execute("DELETE FROM last_grades")
            self._connection.executemany("INSERT INTO last_grades VALUES (?, ?)", rows)
            self._connection.execute(f"PRAGMA user_version = {_FORMAT_VERSION}")

    def commit(self) -> None:
        self._connection.commit()
        self._committed = time.monotonic()

    def _write(self, statement: str, *values: bytes) -> None:
        self._connection.execute(statement, values)
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            self.commit()
