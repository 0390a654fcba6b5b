import csv
import json

import pytest

from judge.classroom.grading import GradeOptions, take_in
from tests.classroom.classes import zipped


@pytest.fixture
def intake(course):
    """Match a zip of these files, without running anything."""

    def run(files, problems=("lightsout",), roster=None, **options):
        source = course.write("source.zip", files if isinstance(files, bytes) else zipped(files))
        roster = roster and course.write("roster.csv", roster)
        return take_in(
            source, problems, GradeOptions(out=course.root / "out", roster=roster, **options)
        )

    return run


class Graded:
    def __init__(self, out, done):
        self.done = done
        self.results = json.loads((out / "results.json").read_text())
        with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
            self.rows = {row["student"]: row for row in csv.DictReader(file)}
        self.totals = {student: row["total"] for student, row in self.rows.items()}
        self.counts = self.results["executed"], self.results["reused"]


@pytest.fixture
def grade(course):
    """Run `judge grade class p --out out`, after writing these files into class/."""

    def run(files=None, *flags, problems=("p",), code=0):
        if not (course.root / "p").exists():
            course.problem()
        for name, content in (files or {}).items():
            course.write(f"class/{name}", content)
        done = course.cli("grade", "class", *problems, "--out", "out", *flags)
        assert done.returncode == code, done.stderr
        return Graded(course.root / "out", done)

    return run
