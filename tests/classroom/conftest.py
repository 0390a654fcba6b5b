import contextlib
import csv
import json
import os
import shutil

import pytest

from judge.classroom.assignment import Assignment, updated
from judge.classroom.grading import preview
from judge.classroom.judging import stored
from judge.classroom.preparation.prepare import prepare
from tests.classroom.classes import zipped
from tests.reviewing import reviewing
from tests.support import JUDGE, command, tool


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return tmp_path_factory.mktemp("templates")


@pytest.fixture(scope="session")
def known_digests():
    return {}


@pytest.fixture
def course(course, tmp_path, monkeypatch, compiled_templates, known_digests):
    """The usual empty folder, but what is the same in every test is worked out only once.

    That is the compiled templates, and the digests of judge and of the machine's own toolchains.
    """

    def once(digest):
        def remembered(*arguments):
            key = digest.__name__, repr(arguments)
            if key not in known_digests or str(tmp_path) in key[1]:
                known_digests[key] = digest(*arguments)
            return known_digests[key]

        return remembered

    monkeypatch.setattr(stored, "installation_digest", once(stored.installation_digest))
    monkeypatch.setattr(stored, "own_source_digest", once(stored.own_source_digest))
    own_templates = tmp_path / "cache/judge/templates"
    shutil.copytree(compiled_templates, own_templates)
    yield course
    shutil.copytree(own_templates, compiled_templates, dirs_exist_ok=True)


class Preview:
    def __init__(self, intake, warnings):
        book, grades = preview(intake)
        self.layout, self.students, self.files = book.layout, book.students, book.files
        self.warnings = warnings
        self.flags = {
            grade.student.key: [flag.sentence for flag in grade.flags]
            for grade in grades
            if grade.flags
        }


@pytest.fixture
def intake(course):
    """Match a zip of these files, without running anything."""

    def run(files, problems=("lightsout",), roster=None, **options):
        course.write("source.zip", files if isinstance(files, bytes) else zipped(files))
        roster = roster and course.write("roster.csv", roster).name
        given = Assignment(source="source.zip", problems=problems, roster=roster, **options)
        out, warnings = course.root / "out", []
        with prepare(updated(None, given, out), out, warnings.append) as found:
            return Preview(found, warnings)

    return run


class Graded:
    def __init__(self, out, done=None):
        self.done = done
        self.results = json.loads((out / "results.json").read_text())
        with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
            self.rows = {row["student"]: row for row in csv.DictReader(file)}
        self.totals = {student: row["total"] for student, row in self.rows.items()}
        self.notes = {student: row["notes"] for student, row in self.rows.items()}
        self.counts = self.results["executed"], self.results["reused"]
        self.why = {move["student"]: move["why"] for move in self.results["moved"]}


@pytest.fixture
def grade(course):
    """Run `judge grade class p --out out`, after writing these files into class/."""

    def run(files=None, *flags, problems=("p",), code=0, env=None):
        if "p" in problems and not (course.root / "p").exists():
            course.problem()
        for name, content in (files or {}).items():
            course.write(f"class/{name}", content)
        done = command(course, "grade", "class", *problems, "--out", "out", *flags, env=env)
        assert done.returncode == code, done.stderr
        return Graded(course.root / "out", done)

    return run


@pytest.fixture
def regrade(course):
    """Run `judge regrade out`, after adding these rows to the overrides."""

    def run(*rows, env=None, cwd=None):
        with (course.root / "out/overrides.csv").open("a", encoding="utf-8") as file:
            file.writelines(f"{row}\n" for row in rows)
        done = command(course, "regrade", course.root / "out", env=env, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return Graded(course.root / "out", done)

    return run


@pytest.fixture
def sums(course):
    """The problems `add` and `mul`, of two groups each."""
    for name, answers in (("add", "3 12 70"), ("mul", "2 35 1200")):
        cases = zip(("1 2", "5 7", "30 40"), answers.split(), strict=True)
        names = ("sample/1", "secret/small/1", "secret/large/1")
        course.problem(dict(zip(names, cases, strict=True)), name=f"problems/{name}")
    course.write("judge.yaml", "grading: {late_penalty: 10}")


@pytest.fixture
def review(course):
    """Start `judge review out`."""
    with contextlib.ExitStack() as stack:
        yield lambda *flags: stack.enter_context(reviewing(JUDGE, "out", *flags))


@pytest.fixture
def page(course, monkeypatch):
    """Of Chromium. It may ask only for files, and for a server on the loopback address."""
    playwright = pytest.importorskip("playwright.sync_api")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with playwright.sync_playwright() as driver:
        with monkeypatch.context() as patch:
            patch.delenv("TMPDIR")  # Chromium's socket needs a short path
            browser = driver.chromium.launch(
                executable_path=tool("chromium"), args=quiet, env=dict(os.environ)
            )
        context, faults = browser.new_context(), []
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.route(
            lambda address: not address.startswith(("file:", "http://127.0.0.1:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        yield context.new_page()
        browser.close()
    assert faults == []
