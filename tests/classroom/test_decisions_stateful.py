"""Uploads, fixes and decisions in any order, against a model of what a decision rests on."""

import contextlib
import csv
import io
import itertools
import shutil
import zipfile
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.classroom.classes import ADD, BAD, HALF
from tests.reviewing import reviewing
from tests.support import JUDGE, command, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]

MEMBERS = {"Ann": ("1",), "Red": ("3", "4")}
ROSTER = "Student,ID,Section,add (7)\nPoints Possible,,,100\nAnn,1,S,\nCy,3,S,\nDi,4,S,\n"
EARNS = {"70": {ADD: 100, HALF: 50, BAD: 0}, "50": {ADD: 50, HALF: 100, BAD: 0}}
"""By the expected output of the large case, which is wrong while it is 50."""
AUTHORS, SCORES = st.sampled_from(list(MEMBERS)), st.sampled_from([30, 70])
PROGRAMS = st.tuples(st.sampled_from([ADD, HALF, BAD]), st.sampled_from(["", "# again\n"]))


@dataclass
class Decided:
    value: int
    program: tuple | None
    tests: int | None = None
    """What the tests gave, if the value is a score."""
    counts: bool = True


@dataclass
class Decisions:
    """For one student, or for the whole team."""

    page: Decided | None = None
    row: Decided | None = None
    comment: Decided | None = None
    private: set = field(default_factory=set)
    """Words for the first member alone."""


class Class(RuleBasedStateMachine):
    def __init__(self, course, numbers):
        super().__init__()
        self.course, self.numbers, self.stack = course, numbers, contextlib.ExitStack()
        self.root = course.temp / f"course{next(numbers)}"
        shutil.copytree(course.root, self.root)
        self.uploaded, self.answer = dict.fromkeys(MEMBERS), "50"
        self.decided = {author: Decisions() for author in MEMBERS}
        self.before_last_action = self.tab = None

    @initialize(programs=st.tuples(st.none() | PROGRAMS, PROGRAMS), first=AUTHORS)
    def grade_and_decide(self, programs, first):
        """Every run starts with a decision of each kind, so that few steps are idle."""
        (self.root / "class").mkdir()
        (self.root / "book.csv").write_text(ROSTER)
        (self.root / "groups.csv").write_text("id,name,group\n3,Cy,Red\n4,Di,Red\n")
        (self.root / "problems/add/secret/large/1.ans").write_text(self.answer)
        for author, program in zip(MEMBERS, programs, strict=True):
            if program:
                self.upload(author, program, regrades=False)
        flags = ("--roster", "book.csv", "--groups", "groups.csv", "--out", "out")
        self.judge("grade", "class", "add", *flags)
        self.serve()
        (other,) = MEMBERS.keys() - {first}
        self.edit_the_csv(other, 70, regrades=False)
        self.set_a_score(first, 30)
        self.comment(first, -10)
        self.open_a_tab(first)

    def teardown(self):
        self.stack.close()

    def judge(self, *words):
        with contextlib.chdir(self.root):
            done = command(self.course, *words)
        assert done.returncode == 0, done.stderr
        self.graded, self.graded_answer = dict(self.uploaded), self.answer

    def serve(self):
        self.review, self.tab = self.stack.enter_context(reviewing(JUDGE, self.root / "out")), None

    # The model

    def tests_give(self, author):
        program = self.graded[author]
        return EARNS[self.graded_answer][program[0]] if program else 0

    def seen(self, author, value, *, is_score):
        return Decided(value, self.graded[author], self.tests_give(author) if is_score else None)

    def outdated(self, author):
        own = self.decided[author]
        return [
            one
            for one in (own.page, own.row, own.comment)
            if one and one.counts
            if one.program != self.graded[author]
            or one.tests not in (None, self.tests_give(author))
        ]

    def total(self, author):
        own = self.decided[author]
        scores = {one.value for one in (own.page, own.row) if one and one.counts}
        if self.outdated(author) or len(scores) > 1 or not (scores or self.graded[author]):
            return None
        base = scores.pop() if scores else self.tests_give(author)
        return max(base + (own.comment.value if own.comment and own.comment.counts else 0), 0)

    def shown(self, author):
        return deepcopy((self.graded[author], self.tests_give(author), self.decided[author]))

    # The steps

    @rule(author=AUTHORS, program=PROGRAMS, regrades=st.booleans())
    def upload(self, author, program, regrades):
        """Canvas' download has only the last upload, under a new number each time."""
        key = MEMBERS[author][0]
        for old in (self.root / "class").glob(f"*_{key}_*_add.py"):
            old.unlink()
        name = f"{author.lower()}_{key}_{9000 + next(self.numbers)}_add.py"
        (self.root / "class" / name).write_text("".join(program))
        self.uploaded[author] = program
        if regrades:
            self.regrade()

    @rule()
    def change_a_test(self):
        self.answer = "70" if self.answer == "50" else "50"
        (self.root / "problems/add/secret/large/1.ans").write_text(self.answer)
        self.regrade()

    @rule()
    def regrade(self):
        self.judge("regrade", "out")

    def press(self, author, button, **typed):
        self.before_last_action = deepcopy(self.decided)
        self.review.press(f"student?id={MEMBERS[author][0]}", button, **typed)

    @rule(author=AUTHORS, score=SCORES)
    def set_a_score(self, author, score):
        self.press(author, "Set", score=str(score))
        self.decided[author].page = self.seen(author, score, is_score=True)

    @rule(author=AUTHORS, points=st.sampled_from([-10, -6]))
    def comment(self, author, points):
        new = self.seen(author, points, is_score=False)
        if new != self.decided[author].comment:
            self.press(author, "Comment", text=f"Style of {author}", points=str(points))
            self.decided[author].comment = new

    @rule(author=AUTHORS)
    def write_to_one_student(self, author):
        words = f"Private{next(self.numbers)}."
        self.press(author, "Comment", text=words, team=None)
        self.decided[author].private.add(words)

    @precondition(lambda self: any(map(self.outdated, MEMBERS)))
    @rule(keeps=st.booleans())
    def look_again(self, keeps):
        author = next(filter(self.outdated, MEMBERS))
        self.press(author, "Keep what was decided" if keeps else "Go by the tests now")
        own = self.decided[author]
        for one in self.outdated(author):
            if keeps:
                vars(one).update(vars(self.seen(author, one.value, is_score=one.tests is not None)))
            elif one is own.page:
                own.page = None
            else:
                one.counts = False

    @rule(author=AUTHORS)
    def open_a_tab(self, author):
        self.tab = author, self.review.page(f"student?id={MEMBERS[author][0]}"), self.shown(author)
        self.is_tab_stale = False

    @precondition(lambda self: self.tab)
    @rule(score=SCORES)
    def decide_from_that_tab(self, score):
        (author, page, _), self.tab = self.tab, None
        self.review.press(page, "Set", score=str(score), status=409 if self.is_tab_stale else 200)
        if not self.is_tab_stale:
            self.before_last_action = deepcopy(self.decided)
            self.decided[author].page = self.seen(author, score, is_score=True)

    @rule(author=AUTHORS, score=st.none() | SCORES, regrades=st.booleans())
    def edit_the_csv(self, author, score, regrades):
        own = self.decided[author]
        if score != (own.row and own.row.value):
            own.row = score and self.seen(author, score, is_score=True)
            self.before_last_action = None
        rows = (f"{who},add,{one.row.value}\n" for who, one in self.decided.items() if one.row)
        (self.root / "out/overrides.csv").write_text("student,problem,score\n" + "".join(rows))
        if regrades:
            self.regrade()

    @precondition(lambda self: self.before_last_action)
    @rule()
    def undo(self):
        self.review.press("history", "Undo", for_all="yes")
        self.decided, self.before_last_action = self.before_last_action, self.decided

    @rule(moves=st.booleans())
    def kill(self, moves):
        self.stack.close()
        if moves:
            self.root = self.root.rename(self.course.temp / f"moved{next(self.numbers)}")
        self.serve()

    # What must hold after each

    @invariant()
    def everything_agrees_with_the_model(self):
        totals = {key: self.total(author) for author, keys in MEMBERS.items() for key in keys}
        table = {row["student"]: row["total"] for row in self.download_rows("grades.csv")}
        assert table == {key: "" if total is None else str(total) for key, total in totals.items()}
        uploaded = {row["ID"]: row["add (7)"] for row in self.download_rows("upload.csv")}
        uploaded.pop("", None)
        assert uploaded == {k: f"{total:.2f}" for k, total in totals.items() if total is not None}
        for key, total in totals.items():
            page = self.review.page(f"student?id={key}")
            feedback = (self.root / f"out/feedback/{key}.html").read_text()
            assert ('id="sum"' in page.html) == (total is not None) == ("Total: " in feedback)
            assert total is None or f"Total {total}" in page.text
            assert total is None or f"Total: {total} of" in feedback
            self.check_words([key], feedback, is_whole=True)
        if self.tab:
            self.is_tab_stale |= self.tab[2] != self.shown(self.tab[0])

    @invariant()
    def feedback_goes_only_to_whom_it_was_meant_for(self):
        sent = zipfile.ZipFile(io.BytesIO(self.review.request("download/feedback.zip")[1]))
        receivers = {name.split("_")[1]: sent.read(name).decode() for name in sent.namelist()}
        ready = [a for a in MEMBERS if self.graded[a] and self.total(a) is not None]
        assert sorted(receivers) == [MEMBERS[author][0] for author in ready]
        for author in ready:
            text = receivers[MEMBERS[author][0]]
            assert f"Total: {self.total(author)} of" in text
            self.check_words(MEMBERS[author], text, is_whole=len(MEMBERS[author]) == 1)

    def check_words(self, readers, text, is_whole):
        for author, own in self.decided.items():
            is_theirs = readers[0] in MEMBERS[author]
            assert (f"Style of {author}" in text) == bool(own.comment and is_theirs)
            for words in own.private:
                assert (words in text) == (is_whole and readers[0] == MEMBERS[author][0])

    def download_rows(self, name):
        status, content = self.review.request(f"download/{name}")
        assert status == 200, content
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("examples", "steps"), [(2, 8), pytest.param(8, 16, marks=pytest.mark.slow)]
)
def test_no_grade_rests_on_facts_that_have_changed(course, examples, steps):
    numbers, length = itertools.count(), settings(max_examples=examples, stateful_step_count=steps)
    run_state_machine_as_test(lambda: Class(course, numbers), settings=length)
