"""report.html, in a real browser."""

import os

import pytest

from tests.classroom.classes import messy_canvas_class
from tests.support import needs_sandbox, tool

pytestmark = needs_sandbox

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
ATTACK = "</template></pre></script><script>document.title='hacked'</script><img src=x>"


@pytest.fixture
def page(course, monkeypatch):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        with monkeypatch.context() as patch:
            patch.delenv("TMPDIR")  # Chromium's socket needs a short path
            browser = driver.chromium.launch(
                executable_path=tool("chromium"), args=QUIET, env=dict(os.environ)
            )
        page = browser.new_page(offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request", lambda request: request.is_navigation_request() or faults.append(request)
        )
        yield page
        browser.close()
    assert faults == []


def column(page, number):
    return page.locator(f"#grid tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_report_can_be_sorted_filtered_and_opened(course, page):
    for name, content in zip(("class.zip", "book.csv"), messy_canvas_class(40), strict=True):
        course.write(name, content)
    course.cli("grade", "class.zip", "lightsout", "--roster", "book.csv", "--out", "hw3")
    page.goto((course.root / "hw3/report.html").as_uri())
    assert page.locator("h2").first.inner_text().startswith("What needs a person")
    assert "lightsout.py is empty" in page.inner_text("#attention")
    assert "students: rows printed without spaces" in page.inner_text("#clusters")
    assert (
        sum(
            int(text.split()[0])
            for text in page.locator("#histogram > div").all_inner_texts()
            if "\n" in text.strip()
        )
        == 35
    )
    for sign in (1, -1):
        page.get_by_role("button", name="total").click()
        totals = column(page, 3)
        assert totals[:35] == sorted(totals[:35], key=lambda total: sign * float(total))
        assert totals[0] != totals[34]
    page.fill("#filter", "张伟")
    assert column(page, 1) == ["4002"]
    page.click("#grid tbody tr:visible a")
    assert "def solve(board)" in page.inner_text("dialog")


def test_students_text_stays_text_and_twins_are_found(course, grade, page):
    source = f"print({ATTACK!r})"
    grade(
        {
            "<b>x.py": source,
            "y.py": f"# mine\n\n{source.replace('(', '( ', 1)}  # too",
            "z.py": "x = 1",
        }
    )
    page.goto((course.root / "out/report.html").as_uri())
    assert "2 students" in page.inner_text("#twins")
    page.locator("#grid").get_by_text("<b>x").click()
    assert ATTACK in page.inner_text("dialog")
    assert (page.title(), page.locator("img, b").count()) == ("out: grading report", 0)
