"""Write the output files of a graded class to the `--out` folder: tables, feedback and report."""

import contextlib
import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.changes import GradeChange, grade_changes, past_grade
from judge.classroom.gradebook.entries import Entry
from judge.classroom.gradebook.records import Grade, Student
from judge.classroom.gradebook.scores import Scored
from judge.classroom.gradebook.store import PastGrade, open_store
from judge.classroom.gradebook.upload import FEEDBACK_ZIP_FILE, UPLOAD_FILE
from judge.classroom.out_folder import write_whole
from judge.classroom.output import sheets
from judge.classroom.output.overview import PerGrade
from judge.classroom.output.returning import common_grade, recipients
from judge.hashing import key_of

STAMP_FILE = ".written"
"""This file is written last. It identifies the data from which the others were made."""

File = tuple[str, bytes]
"""A path within the `--out` folder, and the file's content."""


class Outputs:
    """This makes the files' contents. It renders a student again only if their grade changed."""

    def __init__(self, title: str, book: Gradebook) -> None:
        from judge.classroom.output.pages import Pages

        self.pages, self._book = Pages(title, book), book
        self.page_names = _page_names(book.students)
        self._past = PerGrade(lambda g: past_grade(g, book, self.page_names[g.student.key]))

    def past_grades(self, scored: Scored) -> dict[str, PastGrade]:
        return {grade.student.key: self._past(grade) for grade in scored.grades}

    def tables(self, scored: Scored) -> Iterator[File]:
        """Yield the CSV files, which are quick to make."""
        yield "grades.csv", sheets.as_csv(sheets.grade_rows(self._book, scored.grades))
        if upload := self._book.upload:
            table = upload.table(scored.grades, self._book.max_total)
            yield UPLOAD_FILE, sheets.as_csv(table, quote_all=upload.quote_all)

    def feedback(self, grade: Grade) -> File:
        return f"feedback/{self.page_names[grade.student.key]}", self.pages.feedback(grade)

    def others(self, scored: Scored, before: Mapping[str, PastGrade]) -> Iterator[File]:
        """Yield the class's files that are slow to make. `before` has the last run's grades."""
        book, grades = self._book, scored.grades
        changes = list(grade_changes(before, self.past_grades(scored)))
        yield "results.json", sheets.as_json(book, grades, changes)
        if book.feedback_zip:
            yield FEEDBACK_ZIP_FILE, self.feedback_zip(scored)
        yield "grades.xlsx", sheets.as_xlsx(sheets.grade_rows(book, grades))
        yield "report.html", self.pages.report(scored, changes)

    def feedback_zip(self, scored: Scored) -> bytes:
        is_text = self._book.feedback_zip and self._book.feedback_zip.form == "text"
        render = self.pages.feedback_text if is_text else self.pages.feedback
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, members in recipients(scored).items():
                page = render(common_grade(members))
                for path in (name, *members[0].student.feedback_copies):
                    archive.writestr(zipfile.ZipInfo(path), page, zipfile.ZIP_DEFLATED, 1)
        return content.getvalue()


def write_outputs(out: Path, scored: Scored, stamp: str) -> list[GradeChange]:
    """Write every file, and return the changes since the last run.

    The caller must hold the `writing` lock.
    """
    outputs = Outputs(out.resolve().name, scored.book)
    with open_store(out) as store:
        before, after = store.last_grades(), outputs.past_grades(scored)
        withdraw_uploads(out)
        remove_old_pages(out, before, outputs)
        write_files(out, outputs.tables(scored))
        write_files(out, map(outputs.feedback, scored.grades))
        write_files(out, outputs.others(scored, before))
        write_files(out, [(STAMP_FILE, stamp.encode())])
        store.replace_grades(after)
    return list(grade_changes(before, after))


def withdraw_uploads(out: Path) -> None:
    """Delete `STAMP_FILE` and the files for the course site, so that no old grades are uploaded.

    An error is ignored here, because it comes again when the file is written.
    """
    for name in (STAMP_FILE, UPLOAD_FILE, FEEDBACK_ZIP_FILE):
        with contextlib.suppress(OSError):
            (out / name).unlink()


def remove_old_pages(out: Path, before: Mapping[str, PastGrade], outputs: Outputs) -> None:
    """Delete the feedback pages that the last run wrote, and that belong to no student now."""
    for name in {past.page for past in before.values()} - set(outputs.page_names.values()):
        (out / "feedback" / Path(name).name).unlink(missing_ok=True)


def write_files(out: Path, files: Iterable[File]) -> None:
    (out / "feedback").mkdir(exist_ok=True)
    for name, content in files:
        write_whole(out / name, content)


def write_each(out: Path, files: Iterable[File]) -> list[OSError]:
    """Write every file that can be written, and return the errors of the others.

    On Windows, a table cannot be replaced while it is open in a spreadsheet.
    """
    errors = []
    for file in files:
        try:
            write_files(out, [file])
        except OSError as error:
            errors.append(OSError(error.errno, error.strerror, out / file[0]))
    return errors


def stamp_of(gradebook_version: object, rows: Iterable[Entry], journal_version: object) -> str:
    """Return the content of `STAMP_FILE` for outputs that are made from this data."""
    subjects = [entry.subject for entry in rows]
    return key_of(gradebook=gradebook_version, overrides=subjects, journal=journal_version)


def _page_names(students: Sequence[Student]) -> dict[str, str]:
    """Return a safe file name for each student's key. No two differ only in case."""
    plain = {student.key: re.sub(r"[^\w@-]+", "_", student.key)[:60] for student in students}
    uses = Counter(name.casefold() for name in plain.values())
    names = {}
    for key, name in plain.items():
        if uses[name.casefold()] > 1:
            names[key] = f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:8]}.html"
        else:
            names[key] = f"{name}.html"
    return names
