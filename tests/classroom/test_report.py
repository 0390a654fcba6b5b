"""report.html and the feedback page, in a real browser."""

import pytest

from judge.classroom.gradebook.saved import load_gradebook
from judge.classroom.output.clusters import failure_clusters
from tests.classroom.classes import ATTACK, messy_canvas_class
from tests.support import needs_sandbox

pytestmark = needs_sandbox


def column(page, number):
    return page.locator(f"#grid tbody tr:visible td:nth-child({number})").all_inner_texts()


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.slow
def test_report_can_be_sorted_filtered_opened_and_reloaded(course, page):
    for name, content in zip(("class.zip", "book.csv"), messy_canvas_class(40), strict=True):
        course.write(name, content)
    course.cli("grade", "class.zip", "lightsout", "--roster", "book.csv", "--out", "hw3")
    page.goto((course.root / "hw3/report.html").as_uri())
    assert "lightsout.py is empty" in page.inner_text("#attention")
    bars = page.locator("#histogram > div").all_inner_texts()
    assert sum(int(text.split()[0]) for text in bars if "\n" in text.strip()) == 35
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "filter"
    page.get_by_role("link", name="Mistakes").click()
    assert "students: rows printed without spaces" in page.inner_text("#clusters")
    page.get_by_role("link", name="Students").click()
    for sign in (1, -1):
        page.get_by_role("link", name="total").click()
        totals = column(page, 3)
        assert totals[:35] == sorted(totals[:35], key=lambda total: sign * float(total))
        assert totals[0] != totals[34]
    flagged = ["4011", "4014", "4020", "4026"]
    for words, found in (("张伟", ["4002"]), ("nunez", ["4024"]), ("flagged", flagged)):
        page.fill("#filter", words)
        assert column(page, 1) == found
    page.get_by_role("link", name="陈芳").click()
    page.keyboard.press("j")
    page.reload()
    assert page.locator("#detail .side-by-side .file").count() == 2
    assert "def solve(board)" in page.inner_text("#detail")
    page.set_viewport_size({"width": 360, "height": 700})
    assert not scrolls_sideways(page)
    page.go_back()
    page.go_back()
    assert (column(page, 1), page.input_value("#filter")) == (flagged, "flagged")
    assert not scrolls_sideways(page)
    page.goto((course.root / "hw3/feedback/4000.html").as_uri())
    assert page.title() == "Feedback for 王伟: Lights Out"
    assert page.inner_text("main").count("capital letters") == 1
    assert not scrolls_sideways(page)


@pytest.mark.slow
def test_names_and_differences_do_not_break_on_a_phone(course, grade, page):
    names = ("sums", "products", "differences")
    for name in names:
        case = "1", "one two three four five six"
        course.problem({"sample/1": case, "secret/1": case}, name=name)
    course.write("roster.csv", "id,name\n20260107,Omar Venkataraghavan\n")
    files = {"20260107/sums.py": "print('one two three four five ten')"}
    grade(files, "--roster", "roster.csv", problems=names)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((course.root / "out/report.html").as_uri() + "#view=students")
    assert page.locator("#grid tbody a").evaluate("link => link.getClientRects().length") <= 2
    assert not scrolls_sideways(page)
    page.goto((course.root / "out/feedback/20260107.html").as_uri())
    assert "your output" in map(str.strip, page.inner_text("pre").splitlines())
    assert page.locator("pre").evaluate("pre => pre.scrollWidth <= pre.clientWidth")
    page.set_viewport_size({"width": 1000, "height": 800})
    assert any("expected" in t and "your output" in t for t in page.inner_text("pre").splitlines())


@pytest.mark.parametrize(
    ("programs", "is_symptom"),
    [
        (("x = = 1", "import", "def (): pass"), True),
        (("print((1)", "x = 1]", "print([1)"), True),
        (("if 1\n  pass", "\nwhile 1\n  pass", "def f()\n  pass"), False),
    ],
)
def test_unlike_syntax_errors_are_only_a_shared_symptom(course, grade, programs, is_symptom):
    grade({f"s{number}.py": text for number, text in enumerate(programs)})
    (cluster,) = failure_clusters(load_gradebook(course.root / "out"))
    assert (len(cluster.students), cluster.is_symptom) == (3, is_symptom)


@pytest.mark.slow
def test_students_text_stays_text_and_duplicates_are_found(course, grade, page):
    source = f"text = {ATTACK!r}\nprint(text)"
    twin = f"# mine\n\n{source.replace('text', 'words', 1).replace('(text', '( words')}  # too"
    grade({"<b>x.py": source, "y.py": twin, "Renée.py": "x = 1", "z.py": "1 / 0"})
    page.goto((course.root / "out/report.html").as_uri() + "#view=duplicates")
    assert "2 students" in page.inner_text("#duplicates")
    page.get_by_role("link", name="<b>x").click()
    assert ATTACK in page.inner_text("#detail")
    assert (page.title(), page.locator("img, b").count()) == ("out: grading report", 0)
    page.fill("#filter", "RE")
    assert column(page, 1) == ["z"]
