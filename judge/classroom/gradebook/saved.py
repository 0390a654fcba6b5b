"""Save and load `gradebook.jsonl`: a line of JSON for the assignment, then one for each student.

Each problem is saved once. A result stores only the fields in which its own problem differs.
"""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from judge.classroom.gradebook.book import Gradebook, Suspects
from judge.classroom.gradebook.old_formats import (
    UnreleasedFormatError,
    refuse_unreleased,
    upgrade_gradebook,
    upgrade_student,
)
from judge.classroom.gradebook.records import Student, Work
from judge.classroom.out_folder import explaining_write_errors, write_whole
from judge.errors import UsageError
from judge.model.problem import Problem
from judge.model.result import RunResult

GRADEBOOK_FILE = "gradebook.jsonl"
_FORMAT_VERSION = 3
"""`old_formats.py` reads version 1, whose flags are sentences, and refuses version 2."""
_Record = TypeVar("_Record")


def save_gradebook(out: Path, book: Gradebook) -> None:
    with explaining_write_errors(out):
        write_whole(out / GRADEBOOK_FILE, (line + b"\n" for line in _lines(book)))


def load_gradebook(out: Path) -> Gradebook:
    """Load the gradebook. This needs neither the download, the roster, nor the problems."""
    with _opened(out / GRADEBOOK_FILE) as (book, count, lines):
        problems = {problem.name: problem for problem in book.problems}
        students = tuple(_student(line, problems) for line in lines)
        if len(students) != count:
            raise ValueError(f"it has {len(students)} of {count} students")
    return replace(book, students=students)


def last_gradebook(out: Path) -> Gradebook | None:
    """Return the saved gradebook, or None if there is none or it is unreadable or damaged."""
    try:
        return load_gradebook(out)
    except UnreleasedFormatError:
        raise
    except UsageError:
        return None


def has_current_gradebook(out: Path) -> bool:
    """Return whether this release has graded here. If it has, it also made a journal."""
    path = out / GRADEBOOK_FILE
    try:
        with path.open("rb") as file:
            version = _decode(file.readline())["version"]
    except (OSError, ValueError, LookupError, TypeError):
        return False
    refuse_unreleased(path, version)
    return bool(version == _FORMAT_VERSION)


class Reusable(Struct, frozen=True):
    """What the last run found besides its results. Reusing it saves time, and changes no grade."""

    token_digests: Mapping[str, str] = {}
    suspects: Mapping[str, Suspects] = {}


def reusable_from(out: Path, lexers_version: str) -> Reusable:
    """Return what can be reused. Only the gradebook's first line is read for this."""
    with contextlib.suppress(UsageError), _opened(out / GRADEBOOK_FILE) as (book, _, _):
        if book.lexers_version == lexers_version:
            return Reusable(book.token_digests, {k: v for k, v in book.suspects.items() if v})
    return Reusable()


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[Gradebook, int, Iterator[Any]]]:
    """Yield the gradebook without its students, their number, and their decoded lines."""
    try:
        with path.open("rb") as file:
            head = _decode(file.readline())
            if head["version"] > _FORMAT_VERSION:
                raise UsageError(f"{path} is from a later judge. Upgrade, or grade again.")
            refuse_unreleased(path, head["version"])
            students: Iterator[Any] = map(_decode, file)
            if head["version"] == 1:
                upgrade_gradebook(head["gradebook"])
                students = map(upgrade_student, students)
            yield _record(head["gradebook"], Gradebook), head["students"], students
    except OSError as error:
        raise UsageError(f"{path}: cannot read it: {error.strerror}. Grade again.") from None
    except (ValueError, LookupError, TypeError, AttributeError, msgspec.MsgspecError) as error:
        raise UsageError(f"{path} is damaged ({error}). Grade again; nothing is lost.") from None


def _lines(book: Gradebook) -> Iterator[bytes]:
    rest = replace(book, students=())
    yield _encode_exactly(
        {"version": _FORMAT_VERSION, "students": len(book.students), "gradebook": rest}
    )
    problems = {problem.name: problem for problem in book.problems}
    for student in book.students:
        work = {name: _saved_work(one, problems[name]) for name, one in student.work.items()}
        yield _encode(_stored_fields(student) | {"work": work})


def _stored_fields(record: Struct) -> dict[str, Any]:
    """Return a record's fields under the names that they are stored by."""
    return dict(zip(record.__struct_encode_fields__, astuple(record), strict=True))


def _saved_work(work: Work, problem: Problem) -> dict[str, Any]:
    runs = [
        asdict(run) | {"result": run.result and _trimmed(run.result, problem)}
        for run in work.second_runs
    ]
    result = work.result and _trimmed(work.result, problem)
    return _stored_fields(work) | {"result": result, "second_runs": runs}


def _trimmed(result: RunResult, problem: Problem) -> dict[str, Any]:
    """Return a result without its groups' definitions, and without what `problem` already says.

    A result's problem can differ from `problem`, because a language may have limits of its own.
    """
    own = {k: value for k, value in asdict(result.problem).items() if value != getattr(problem, k)}
    groups = [asdict(group) | {"group": None} for group in result.groups]
    return asdict(result) | {"problem": own, "groups": groups}


def _student(line: Any, problems: Mapping[str, Problem]) -> Student:
    for name, work in line["work"].items():
        for holder in (work, *work.get("second_runs", ())):
            if holder["result"]:
                _restore(holder["result"], problems[name])
    return _record(line, Student)


def _restore(result: Any, problem: Problem) -> None:
    """Put back what `_trimmed` left out."""
    own = result["problem"]
    result["problem"] = _record(asdict(problem) | own, Problem) if own else problem
    for saved, group in zip(result["groups"], result["problem"].groups, strict=True):
        saved["group"] = group
        for case in saved["cases"]:  # all students share one copy of each name
            case["name"] = sys.intern(case["name"])


def _encode(value: object) -> bytes:
    """Encode a value whose numbers are all finite, many times as fast as `_encode_exactly`."""
    try:
        return msgspec.json.encode(value, enc_hook=os.fspath)
    except UnicodeEncodeError:
        return _encode_exactly(value)


def _encode_exactly(value: object) -> bytes:
    """Use `json`, as msgspec refuses a name that is not UTF-8, and writes infinity as null."""
    plain = msgspec.to_builtins(value, enc_hook=os.fspath)
    return json.dumps(plain, separators=(",", ":")).encode()


def _decode(line: bytes) -> Any:
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        return json.loads(line)


def _record(plain: object, kind: type[_Record]) -> _Record:
    """Convert decoded JSON to a record. Records that are in `plain` already stay as they are."""
    return msgspec.convert(plain, kind, dec_hook=lambda path_type, text: path_type(text))
