"""Write everything that a gradebook and its grades come to under `--out`."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from judge.classroom.gradebook.book import Gradebook
from judge.classroom.gradebook.changes import GradeChange, grade_changes, past_grade
from judge.classroom.gradebook.records import Grade, Student
from judge.classroom.gradebook.store import open_store
from judge.classroom.gradebook.upload import UPLOAD_FILE
from judge.classroom.out_folder import explaining_write_errors, write_whole
from judge.classroom.output import sheets


def write_outputs(out: Path, book: Gradebook, grades: Sequence[Grade]) -> list[GradeChange]:
    """Returns how the grades differ from those last written there. `out` must be locked."""
    from judge.classroom.output.pages import Pages

    rows, pages = sheets.grade_rows(book, grades), Pages(book)
    names = _page_names(book.students)
    after = {g.student.key: past_grade(g, book, names[g.student.key]) for g in grades}
    with open_store(out) as store, explaining_write_errors(out):
        before = store.last_grades()
        changes = list(grade_changes(before, after))
        (out / UPLOAD_FILE).unlink(missing_ok=True)  # an old one must never pass for a new one
        write_whole(out / "grades.csv", sheets.as_csv(rows))
        write_whole(out / "grades.xlsx", sheets.as_xlsx(rows))
        write_whole(out / "results.json", sheets.as_json(book, grades, changes))
        write_whole(out / "report.html", pages.report(out.resolve().name, grades, changes))
        (out / "feedback").mkdir(exist_ok=True)
        for name in {past.page for past in before.values()} - set(names.values()):
            (out / "feedback" / Path(name).name).unlink(missing_ok=True)
        for grade in grades:
            write_whole(out / "feedback" / names[grade.student.key], pages.feedback(grade))
        if upload := book.upload:
            table = (*upload.head, *upload.filled(grades, book.max_total))
            write_whole(out / UPLOAD_FILE, sheets.as_csv(table, quote_all=upload.quote_all))
        store.replace_grades(after)
    return changes


def _page_names(students: Sequence[Student]) -> dict[str, str]:
    """A file name for each student that is safe, and distinct even where case does not count."""
    plain = {student.key: re.sub(r"[^\w@-]+", "_", student.key)[:60] for student in students}
    uses = Counter(name.casefold() for name in plain.values())
    return {
        key: name
        + f"-{hashlib.sha256(key.encode()).hexdigest()[:8]}" * (uses[name.casefold()] > 1)
        + ".html"
        for key, name in plain.items()
    }
