"""A course site is one class, and one line in the registry."""

import re

from judge.classroom.intake.hand_in import Sorting
from judge.classroom.sites import registry
from judge.classroom.sites.site import RosterFormat, Site, UploadFormat, matching_items, renamed
from tests.classroom.classes import RIGHT, WRONG
from tests.support import needs_sandbox

ROSTER = """\
Name,Email,Quill no,Essay {20},Lab {8}
Ann Ash,ann@x.edu,7,12,
Bo Birch,bo@x.edu,8,13,
Cy Cedar,cy@x.edu,9,14,
Di Dogwood,di@x.edu,10,15,
"""


class Quill(Site):
    name = "Quill"
    marks_late_files = True

    def sort(self, items, clues):
        sorting = Sorting(self.name)
        for item, match in matching_items(re.compile(r"q(\d+)(!?)~(.+)"), items, sorting):
            sorting.of(match[1]).items.append(renamed(item, match[3], is_late=bool(match[2])))
        return sorting

    def roster_format(self, table):
        column = table.column("Quill no")
        return None if column is None else RosterFormat(column)

    def upload_format(self, roster, choose):
        column = choose(r" \{\d+\}$")
        maximum = int(roster.table.header[column].partition("{")[2][:-1])
        identity = [roster.table.column("Quill no")]
        return UploadFormat(identity, column, maximum, quote_all=True, advice=("Press Import.",))


@needs_sandbox
def test_added_site_takes_a_class_from_download_to_upload(course, grade, monkeypatch):
    monkeypatch.setattr(registry, "SITES", (Quill(), *registry.SITES))
    course.write("book.csv", ROSTER)
    course.write("judge.yaml", "grading: {late_penalty: 25}")
    course.write("out/assignment.yaml", "days_late: 1")
    files = {"q7~a.py": RIGHT, "q8!~a.py": RIGHT, "q9~a.py": WRONG}
    graded = grade(files, "--roster", "book.csv", "--column", "lab")
    assert graded.totals == {"7": "100", "8": "75", "9": "0", "10": ""}
    assert (graded.results["layout"], graded.done.stderr) == ("Quill", "")
    assert "to Quill: 3 grades for 'Lab {8}', scaled to 8.\n   Press Import." in graded.done.stdout
    assert (course.root / "out/upload.csv").read_text() == (
        '"Quill no","Lab {8}"\n"7","8.00"\n"8","6.00"\n"9","0.00"\n'
    )
