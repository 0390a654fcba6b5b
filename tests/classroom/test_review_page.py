"""The review page, in a real browser."""

import pytest

from judge.classroom.out_folder import writing
from tests.classroom.classes import ADD, ATTACK, BAD, HALF
from tests.classroom.conftest import Graded
from tests.support import FOO, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.usefixtures("sums")]


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


@pytest.mark.slow
def test_class_is_gone_through_by_keyboard_and_no_draft_is_lost(
    course, grade, review, page, expect
):
    grade({"Núñez.py": HALF, "ann.py": ADD, "bo.py": BAD, "cy.py": HALF}, problems=("add",))
    server = review()
    page.goto(server.address + "students")
    page.get_by_role("link", name="total").click()
    page.fill("#filter", "nunez")
    expect(page.locator("#grid tbody a")).to_have_text(["Núñez"])
    page.fill("#filter", "WA")
    page.press("#filter", "Enter")
    for name in ("bo", "cy", "Núñez"):
        expect(page.locator("h1")).to_have_text(name)
        page.wait_for_load_state()
        page.keyboard.press("j")
    page.go_back()
    page.reload()
    expect(page.locator("h1")).to_have_text("cy")
    assert page.locator(".line span.b").first.inner_text() == "map"
    page.locator(".line").nth(1).click()
    page.keyboard.type("just keep this")
    page.get_by_label("Points").fill("-3")
    server.press("student?id=cy", "Set", score="60")
    page.get_by_text("Set a score").click()
    page.get_by_label("Score").fill("70")
    for said in ("cy changed after this page was made", "cy: 60 → 70"):
        page.get_by_label("Score").press("Enter")
        expect(page.locator("#toast")).to_contain_text(said)
    page.get_by_label("Comment", exact=True).press("Control+Enter")
    expect(page.locator(".line:nth-child(2) + .comment")).to_contain_text("−3 just keep this")
    expect(page.locator("#sum")).to_contain_text("Total67")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("cy: 67 → 70")
    server.end()
    page.keyboard.type("cunsent")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("does not answer")
    expect(page.get_by_label("Comment", exact=True)).to_have_value("unsent")
    assert Graded(course.root / "out").totals["cy"] == "70"


@pytest.mark.slow
def test_text_stays_text_on_every_page_and_fits_a_phone(course, grade, review, page, expect):
    name, copied = "<img src=x>" + "W" * 60, FOO.read_text() + f"print({ATTACK!r})\n"
    files = {f"{name}/add.py": copied, "bo/add.py": copied.replace("guess", "idea")}
    files |= {"cy/<b>.py": f"# {ATTACK}\n{ADD}", "cy/two.py": HALF}
    grade(files | {f"s{n}/add.py": ADD + f"x = {n}" for n in range(6)}, problems=("add",))
    server, own = review(), "student?id=%3Cimg%20src%3Dx%3E" + "W" * 60
    server.press(own, "Comment", text=ATTACK, line="1")
    server.press(own, "Set", score="5", reason=ATTACK)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(server.address + "similar")
    page.locator("#pairs a").click()
    expect(page.locator(".facing .file")).to_have_count(2)
    assert page.locator(".match", has_text="for idea in").count() == 1
    pair, preview = page.url.removeprefix(server.address), own.replace("student", "feedback")
    for path in ("", own, preview, pair, "comments", "students", "mistakes", "history", "return"):
        page.goto(server.address + path)
        assert page.locator("img, b").count() == 0 and page.title() != "hacked"
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert ATTACK in page.inner_text("main") or path not in ("", own, preview, pair)


@pytest.mark.slow
def test_nothing_done_while_an_answer_is_awaited_is_lost(course, grade, review, page, expect):
    grade({"ann/add.py": ADD, "bo/add.py": "", "cy/add.py": ""}, problems=("add",))
    server = review()
    page.goto(server.address)
    with writing(course.root / "out"):  # so no decision is answered
        page.get_by_role("button", name="Give 0").first.dblclick()
        page.get_by_label("Or a score of").last.fill("65")
        page.keyboard.press("Enter")
    expect(page.locator("#attention")).to_contain_text("(0)")
    page.goto(server.address + "student?id=ann")
    with writing(course.root / "out"):
        page.keyboard.type("cfirst")
        page.keyboard.press("Control+Enter")
        page.keyboard.type("csecond, ")
    expect(page.locator(".comment")).to_contain_text("first")
    page.keyboard.type("just under")
    with writing(course.root / "out"):
        page.keyboard.press("Control+Enter")
        page.keyboard.press("j")
    expect(page.locator("h1")).to_have_text("bo")
    server.end()
    graded = Graded(course.root / "out")
    assert graded.totals == {"ann": "100", "bo": "0", "cy": "65"}
    comments = graded.results["students"][0]["comments"]
    assert [one["text"] for one in comments] == ["first", "second, just under"]


@pytest.mark.slow
def test_sorted_order_holds_while_points_are_given(grade, review, page, expect):
    grade({f"{name}.py": f"{HALF}# {name}\n" for name in "abc"}, problems=("add",))
    page.goto(review().address + "students")
    page.get_by_role("link", name="total").click()
    page.locator("#grid tbody a").first.click()
    for name in "abc":
        expect(page.locator("h1")).to_have_text(name)
        page.wait_for_load_state()
        page.get_by_label("Points").fill("+10")
        page.keyboard.press("Enter")
        expect(page.locator("#sum")).to_contain_text("Total60")
        page.keyboard.press("j")


@pytest.mark.slow
def test_questions_come_first_and_refusals_keep_the_text(grade, review, page, expect):
    files = {"add.py": ADD, "mul.py": HALF}
    own = {f"{who}/{name}": f"{text}# {who}\n" for who in "ab" for name, text in files.items()}
    grade(own, problems=("add", "mul"))
    server = review()
    server.press("mistakes", "Comment", text="Multiply.", points="-1")
    page.goto(server.address + "mistakes")
    page.get_by_text("Read their code").click()
    page.wait_for_load_state()
    page.keyboard.press("c")
    expect(page.locator("[data-problem=mul].problem > .write textarea")).to_be_focused()
    page.locator(".line").first.click()
    page.keyboard.press("Escape")
    expect(page.locator(".source > .write")).to_have_count(0)
    page.get_by_text("Edit").click()
    page.locator(".tools [name=points]").fill("-2")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("for 2 students: a; b")
    page.get_by_role("button", name="Change it for them all").click()
    expect(page.locator(".comment .pill").first).to_have_text("−2")
    page.get_by_text("Edit").click()
    page.locator(".tools textarea").fill("Multiply them, please.")
    server.press("student?id=a", "Remove")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("Nothing was changed")
    expect(page.locator(".orphan")).to_contain_text("Multiply them, please.")
