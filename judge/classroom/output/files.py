"""Write everything under `--out`, each file whole or not at all."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from judge.classroom.gradebook.changes import GradeChange
from judge.classroom.gradebook.records import Gradebook, Student
from judge.classroom.gradebook.upload import UPLOAD_FILE, Upload
from judge.classroom.out_folder import explaining_write_errors, write_whole
from judge.classroom.output import sheets


def page_names(students: Sequence[Student]) -> dict[str, str]:
    """A file name for each student that is safe, and distinct even where case does not count."""
    plain = {student.key: re.sub(r"[^\w@-]+", "_", student.key)[:60] for student in students}
    uses = Counter(name.casefold() for name in plain.values())
    return {
        key: name
        + f"-{hashlib.sha256(key.encode()).hexdigest()[:8]}" * (uses[name.casefold()] > 1)
        + ".html"
        for key, name in plain.items()
    }


def write_outputs(
    out: Path,
    book: Gradebook,
    changes: Sequence[GradeChange],
    upload: Upload | None,
    old_pages: Sequence[str],
    *,
    show_secret: bool,
) -> None:
    from judge.classroom.output.pages import Pages

    rows, pages = sheets.grade_rows(book), Pages(book)
    names = page_names([grade.student for grade in book.grades])
    with explaining_write_errors(out):
        (out / UPLOAD_FILE).unlink(missing_ok=True)  # an old one must never pass for a new one
        write_whole(out / "grades.csv", sheets.as_csv(rows))
        write_whole(out / "grades.xlsx", sheets.as_xlsx(rows))
        write_whole(out / "results.json", sheets.as_json(book, changes))
        write_whole(out / "report.html", pages.report(out.resolve().name, changes))
        (out / "feedback").mkdir(exist_ok=True)
        for name in set(old_pages) - set(names.values()):
            (out / "feedback" / Path(name).name).unlink(missing_ok=True)
        for grade in book.grades:
            page = pages.feedback(grade, show_secret=show_secret)
            write_whole(out / "feedback" / names[grade.student.key], page)
        if upload:
            totals = {g.student.key: g.total for g in book.grades if g.total is not None}
            table = (*upload.head, *upload.filled(totals, book.max_total))
            write_whole(out / UPLOAD_FILE, sheets.as_csv(table, quote_all=upload.quote_all))
