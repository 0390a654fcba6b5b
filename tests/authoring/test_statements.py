"""A statement is read into a tree, and shown as a page or as a terminal's text."""

import base64
import os
import re
import shutil
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.authoring.statement import picture_files, read_statement
from judge.authoring.statement.formula_tex import FormulaError
from judge.authoring.statement.mathml import FormulaConverter, check_structure
from judge.authoring.statement.page import statement_page
from judge.authoring.statement.terminal import statement_text
from judge.authoring.statement.tree import Element
from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from tests.support import IS_WINDOWS, ROOT, command, snapshot, tool

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
CASES = {
    "data/sample/1": ("1  2\n", "3\n"),
    "data/sample/2": ("4 5\n", "9\n"),
    "data/secret/1": ("7 7\n", "14\n"),
}
HOSTILE = r"""
    <script>document.title = 'ran'</script>

    <img src="x" onerror="document.title = 'ran'"> <b onclick="x()" style="color: red">b</b>
    <iframe src="other.html"></iframe> <link rel="stylesheet" href="other.css">
    <meta http-equiv="refresh" content="0;other.html"> [a](javascript:x()) ![w](https://x.invalid/a)
    $\href{javascript:x()}{y} \style{background:url(other.png)}{z} \class{absent}{w}$
    $\text{</math><img src=x onerror=x()>} \text{&lt;b&gt;} \color{red" onclick="x()}{c}$
"""


@pytest.fixture
def read(course):
    folder = course.problem(CASES)

    def read(text, name="statement.md", **changes):
        problem = replace(load_problem(folder, Workspace.current()), **changes)
        return read_statement(problem, course.write(f"p/{name}", text))

    return read


def plain(statement):
    return statement_text(statement, None, has_colour=False).partition("\n\n## Samples")[0]


def flaws(statement):
    return [(flaw.line, flaw.message) for flaw in statement.flaws]


def markup(html):
    """The tags and attributes that a browser would find."""
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attrs: found.update({tag, *(f"@{n}" for n, _ in attrs)})
    parser.feed(html.partition("<main>")[2])
    return found


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"$1 \le N \le 2\cdot 10^5$", "1 ≤ N ≤ 2·10⁵"),
        (r"$$$-10^{18} \leq a_{i+1}$$$ and $$$n$$$", "-10¹⁸ ≤ aᵢ₊₁ and n"),
        (r"\(a_i \ne w_{i,j}\), $ x $, $`y`$, 有$n$个", "aᵢ ≠ wᵢ,ⱼ, x, y, 有n个"),
        (r"$O(n \log n)$ $\max(a,b)$ $a \bmod b$", "O(n log n) max(a, b) a mod b"),
        (r"$\frac{a+b}{2}$ $\frac{1}{2}n$ $\frac{1}{2n}$", "(a + b)/2 (1/2)n 1/(2n)"),
        (r"$2^{a+b}$ $\sqrt{x+1}$ $a \mid b$ $|S|$", "2^(a + b) √(x + 1) a | b |S|"),
        (r"$\text{if $x_{1}$ is odd}$ $a % b$ $100,000$", "if x₁ is odd a%b 100,000"),
        ("Thus\n$$\na\n- b\n=\nc\n$$", "Thus\n\n    a - b = c"),
        ("Thus $$\na\n$$\nand $$\nb\n$$", "Thus\n\n    a\n\nand\n\n    b"),
        (r"\[ x^2 \]", "    x²"),
        ("$$$$$$x^2$$$$$$", "    x²"),
        (r"$a \not= b \not< c \not\le d \not| e$", "a ≠ b ≮ c ≰ d ∤ e"),
        (r"$a \not\perp b$", "a ⟂\u0338 b"),
        (r"$\binom{n}{k}^2$ ${n \brace k}$", "(n choose k)² {n atop k}"),
        (r"$\begin{pmatrix}a&b\\c&d\end{pmatrix}^n$", "(a, b; c, d)ⁿ"),
        (r"$\begin{array}{|c|c|}\hline a&b\\[2pt]c&d\\\hline\end{array}$", "a, b; c, d"),
        (r"$\tag{1} x = 2$ $\cancel{2}y$ $a \\ b$", "x = 2  (1) cancel(2) y a; b"),
        (r"$\sqrt{x}y$ $2^ab$ $\frac12(a+b)$ ${\frac ab}^2$", "√x y 2^a b (1/2)(a + b) (a/b)²"),
        (r"$\overbrace{1+1}^n$ $a \xrightarrow{n} b$", "(1 + 1) [n] a →ⁿ b"),
        (r"$\mathbb R$ $\mu*f$ $\sum_{\substack{a\\b}}$", "ℝ μ * f ∑_(a; b)"),
        (r'$\texttt{"a_b\^{}"}$ $\mathop{\max}\limits_i$', '"a_b^" maxᵢ'),
        ("```math\nx^2\n```", "    x²"),
        ("| a | b |\n|-|-|\n| $|S|$ | 3 |", "a    b\n---  ---\n|S|  3"),
        ("<center>\n$x^2$ H<sub>2</sub>O<br>next\n</center>", "x² H₂O\nnext"),
        ("It costs $5, or $x$.", "It costs $5, or x."),
        (r"a\[i\] and \$x\$", "a[i] and $x$"),
    ],
)
def test_formula_reads_as_plain_text(read, source, text):
    statement = read(source)
    assert (plain(statement), flaws(statement)) == (text, [])


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10, or $5-$10, or 5$ and 10$.",
        "苹果$5，梨$10。",
        "The signs $ and $ or '$' and '$'.",
        "It has n*m*2 cells, or 长*(宽+1)*高.",
        "Pay $5 for `a$b`.",
        "A vector<int>, if a<b and c>d, print <a> <b>.",
        "`<!-- code -->`\n\n```xml\n<!-- $x$ -->\n```",
    ],
)
def test_what_only_looks_like_markup_stays(read, text):
    assert plain(read(text)) == text


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\lee 5", r'unknown command "\lee"'),
        (r"\frac{1}", "expected argument"),
        ("10^{9", "a { has no }"),
        ("a_i_j", "duplicate subscript"),
        (r"x\limits_1", "may only appear after"),
        (r"\left( x", "expected closing token"),
        (r"\begin{tikz}x\end{tikz}", 'unknown environment "tikz"'),
        (r"\def\a{\a\a}\a", r"\def is not supported"),
        ("{" * 99 + "x" + "}" * 99, "nested more than 40 deep"),
        (r"\not{ab}", "expected a relation"),
        (r"a \hline b", "may only appear"),
        ("a & b", "may only appear"),
        (r"a \tag1 \tag2", r"more than one \tag"),
        (r"\eqref{a}", "the element a"),
        (r"\mathchoice abcd", "its a would be left out"),
        ("x" * 4001, "more than 4,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_formula_that_cannot_be_shown_is_named_with_its_line(read, tex, cause):
    statement = read(f"# T\n<!-- a\n\nb -->\n\n- one\n  two ${tex}$\n")
    [(line, message)] = flaws(statement)
    assert (line, cause in message, f"${tex}$" in plain(statement)) == (7, True, True)


@pytest.mark.parametrize(
    "source",
    [
        "![a](img/图 1.png)",
        "![a](<./img/图 1.png>){width=50%}",
        "![a](img/%E5%9B%BE%201.png?raw=true)",
        "![a](img/图 1.png =200x)",
        '![a][x]\n\n[x]: <img/图 1.png> "title"',
        '<p align="center"><IMG SRC="img\\图 1.png" width=90></p>',
    ],
)
def test_picture_is_found_however_it_is_written(course, read, source):
    path = course.write("p/Img/图 1.PNG", PNG)
    statement = read(source)
    assert (picture_files(statement), flaws(statement)) == ({"img/图 1.png": path}, [])
    assert base64.b64encode(PNG).decode() in statement_page(statement)
    assert str(path) in plain(statement)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("![](gone.png)", "gone.png is missing"),
        ("![a][x]", "[x] is not defined"),
        ("![](../out.png)", "outside the problem's folder"),
        (r"![](C:\Users\me\a.png)", "outside the problem's folder"),
        ("![](DATA/Secret/a.png)", "among the secret cases"),
        ("![](solve.png)", "is no PNG"),
        ("![](script.svg)", "holds a script"),
        ("![](large.png)", "more than 4 MiB"),
        *[("![](to-out.png)", "leads out"), ("![](to-secret.png)", "secret")] * (not IS_WINDOWS),
    ],
)
def test_picture_that_may_not_be_shown_is_a_fault(course, read, source, cause):
    for name, link in (("out.png", "p/to-out.png"), ("p/data/secret/a.png", "p/to-secret.png")):
        target = course.write(name, PNG)
        if not IS_WINDOWS:
            os.symlink(target, link)
    course.write("p/solve.png", "print(3)")
    course.write("p/script.svg", SVG.format("<script>x()</script>"))
    course.write("p/large.png", PNG + bytes(4 << 20) * ("large" in source))
    statement = read(f"One\ntwo {source}")
    [(line, message)] = flaws(statement)
    assert (line, cause in message, statement.pictures) == (2, True, {})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x" * (1 + 2**20), "more than 1 MiB"),
        ("x" * 200_001, "more than 200,000 characters"),
        ("> " * 99 + "x", "nested more than 40 deep"),
        ("<div>" * 99, "nested more than 40 deep"),
        ("![](a.png)" * 9, "more than 16 MiB in all"),
    ],
    ids=["size", "text", "quotes", "tags", "pictures"],
)
def test_statement_past_a_limit_is_refused(course, read, text, cause):
    course.write("p/a.png", PNG + bytes(2 << 20))
    with pytest.raises(UsageError, match=cause):
        read(text)


def test_picture_within_the_statement_does_not_count_as_text(read):
    url = f"data:image/png;base64,{base64.b64encode(PNG + bytes(160_000)).decode()}"
    statement = read(f"![a]({url})")
    assert (url in statement_page(statement), picture_files(statement)) == (True, {})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_statement_reads_alike_however_it_was_saved(read, encoding):
    text = (ROOT / "problems/frog/statement.zh.md").read_text("utf-8")
    saved = read(text.replace("\n", "\r\n").encode(encoding))
    assert statement_page(saved) == statement_page(read(text))


def test_each_sample_is_shown_once_and_as_its_file_has_it(read):
    statement = read("## Examples\n```input\n1 2\n```\n```output\n3\n```\n## Notes")
    assert [block.text for block in statement.root.find("pre")] == ["1  2\n", "3\n", "4 5\n", "9\n"]
    assert (plain(statement).endswith("## Notes"), flaws(statement)) == (True, [])
    placed = plain(read("{{nextsample}}\n\nWhy.\n\n{{remainingsamples}}"))
    assert placed.index("1  2") < placed.index("Why.") < placed.index("4 5")


def test_block_that_is_no_sample_is_a_fault(read):
    assert flaws(read("\n~~~input\n1 3\n~~~")) == [(2, "it shows an input that no sample file has")]
    crossed = read("```input\n1 2\n```\n```output\n9\n```")
    assert flaws(crossed) == [(4, "this output belongs to another sample's input")]


def test_interactive_sample_is_a_dialogue_and_not_the_interactors_input(course, read):
    course.write("p/data/sample/1.interaction", ">50\n<lower\n")
    statement = read("```input\nlower\n```", interactive=True)
    page = statement_page(statement)
    assert re.findall(r'<pre class="(\w+)">\n(\w+)', page) == [("written", "50"), ("read", "lower")]
    assert ("4 5" in page, flaws(statement)) == (False, [])
    course.write("p/data/sample/1.interaction", ">50\nlower\n")
    assert "line 2 of 1.interaction must start" in flaws(read("x", interactive=True))[0][1]


def test_terminal_wraps_prose_but_no_sample_and_gets_no_control_code(course, read):
    course.write("p/data/sample/1.in", "1 " * 40 + "2\n")
    statement = read("words " * 4 + "is $1 \\le N$ \x1b[2J&#x202e;" + "很长\n" * 30)
    lines = statement_text(statement, 30, has_colour=False).splitlines()
    assert lines[1].startswith("1 ≤ N")
    assert [line for line in lines if len(line.encode("gbk")) > 30] == ["1 " * 40 + "2"]
    assert all(line.isprintable() for line in lines)
    assert "1 " * 40 + "2" in statement_text(statement, 30, has_colour=True).splitlines()


def test_formula_stays_tex_where_the_output_cannot_hold_its_signs(read):
    text = statement_text(read("$n$ is $10^5$"), None, has_colour=False, encoding="cp437")
    assert text.startswith("n is $10^5$\n")


def test_empty_statement_and_open_comment_are_noted(read):
    assert flaws(read("")) == [(1, "it has no text")]
    hidden = read("One\n\ntwo <!-- hush")
    assert (plain(hidden), "End it with -->" in dict(flaws(hidden))[3]) == ("One\n\ntwo", True)


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        (
            Element("msup", [Element("mo", ["("]), Element("mi", ["n"]), Element("mn", ["2"])]),
            "incomplete",
        ),
        (Element("mfrac", [Element("mn", ["1"])]), "incomplete"),
        (Element("mo", [r"\lfloor"]), "is not known"),
        (Element("mo", [Element("mi", ["x"])]), "the element mi"),
        (Element("merror"), "the element merror"),
    ],
)
def test_mathml_that_a_browser_would_set_wrongly_is_refused(node, cause):
    with pytest.raises(FormulaError, match=cause):
        check_structure(Element("math", [Element("mrow", [node])]))


@pytest.mark.parametrize(
    ("tex", "shown"), [(r"a \not= b", "a = b"), (r"a \le b", "a b"), ("1 + 1", "1 +"), ("-x", "x")]
)
def test_mathml_that_lacks_a_token_is_refused(tex, shown):
    converter = FormulaConverter()
    with pytest.raises(FormulaError, match="would be left out"):
        converter.check_nothing_is_lost(tex, converter.to_mathml(shown, "inline"))


@pytest.mark.parametrize(
    ("source", "bold"),
    [("**注意：**答案", "注意："), ("是**“否”**的", "“否”"), ("共**$n$ 个**点", "n 个")],
)
def test_bold_needs_no_space_in_chinese(read, source, bold):
    root = read(source).root
    assert ([node.text for node in root.find("strong")], "*" in root.text) == ([bold], False)


def test_row_with_too_many_cells_is_a_fault(read):
    [(line, message)] = flaws(read("> | a | b |\n> |-|-|\n> | 1 | 2 | |\n> | `x|y` | 3 |"))
    assert (line, "more cells than the table's head" in message) == (4, True)


@pytest.mark.parametrize(
    "note", ["<!-- go a --> hush -->", "<!-- a -->\nhush\n\nhush -->", "<!-- a --> b\n\nhush --> "]
)
def test_arrow_within_a_private_note_is_a_fault_and_leaks_nothing(read, note):
    statement = read(f"One {note}\n\ntwo <!-- c -->")
    [(line, message)] = flaws(statement)
    assert plain(statement) == "One\n\ntwo"
    assert (line, "private note" in message) == (1 + note.count("\n"), True)


def test_arrow_after_a_private_note_stays(read):
    statement = read("<!-- hush -->\nGo 1 --> 2 <!-- hush --> by `-->`")
    assert (plain(statement), flaws(statement)) == ("Go 1 --> 2  by `-->`", [])


def test_page_carries_the_files_that_it_links_to(course, read):
    course.write("p/my tool.py", b"print(1)")
    statement = read("[a](my%20tool.py) [b](data/sample/2.ans)", handed_out=("my tool.py",))
    links = re.findall(r'base64,([^"]*)" download="([^"]*)"', statement_page(statement))
    files = {name: base64.b64decode(content).strip() for content, name in links}
    assert (files, flaws(statement)) == ({"my tool.py": b"print(1)", "2.ans": b"9"}, [])


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("gone.txt", "leads to no file"),
        ("notes.txt", "Add it to `handout`"),
        ("data/secret/1.ans", "students do not get"),
        ("../out.txt", "leads out"),
        ("statement.md", "another statement"),
        ("ftp://x.invalid/a", "cannot be followed"),
    ],
)
def test_link_that_would_not_work_is_a_fault(course, read, target, cause):
    course.write("p/notes.txt", "hush")
    statement = read(f"\n[a]({target})")
    [(line, message)] = flaws(statement)
    assert (line, cause in message, statement.linked_files) == (2, True, {})


def test_icpc_latex_keeps_addresses_and_styles_and_names_the_rest(read):
    source = r"\href{https://x.y/~a%20$}{b} {\em c} \cite{d} \begin{tikzpicture}\end{tikzpicture}"
    statement = read(source, "problem.tex")
    assert plain(statement) == r"b (https://x.y/~a%20$) *c* \cite{d}"
    assert [message.split(" is ")[0] for _, message in flaws(statement)] == [
        *(r"\cite", "the environment tikzpicture")
    ]


def test_icpc_style_ends_with_its_cell_and_outlasts_a_paragraph(read):
    table = read(r"\begin{tabular}{ll}\bf a & b\\c & d\end{tabular}", "problem.tex").root
    rows = [[cell.text.strip() for cell in row.elements] for row in table.find("tr")]
    assert rows == [["a", "b"], ["c", "d"]]
    assert [node.text.strip() for node in table.find("strong")] == ["a"]
    assert plain(read("{\\em a\n\nb} c", "problem.tex")) == "*a*\n\n*b* c"


def test_icpc_latex_that_is_nested_too_deeply_is_refused(read):
    with pytest.raises(UsageError, match="line 2: lists, quotes and tags are nested more than 40"):
        read("\n" + r"\emph{" * 45 + "x" + "}" * 45, "problem.tex")


def test_icpc_constants_are_filled_in(read):
    assert plain(read("$n < {{most}}$ {{other}}", constants=(("most", "9"),))) == "n < 9 {{other}}"


def test_icpc_statement_in_latex_is_shown(course):
    course.problem(CASES, "validation: default")
    course.write("p/problem_statement/map.png", PNG)
    source = r"""
        \problemname{Sums} % hush
        Add \emph{two} numbers, $a \le 10^9$. \includegraphics[width=1cm]{map}
        \section*{Input}
        \begin{itemize} \item One \texttt{line}. \end{itemize}
    """
    course.write("p/problem_statement/problem.en.tex", source)
    course.write("p/problem_statement/problem.sv.md", "Addera.")
    shown = command(course, "show", "p").stdout
    assert shown.startswith("# Sums\n\nAdd *two* numbers, a ≤ 10⁹. [picture: ")
    assert "map.png]\n\n## Input\n\n- One `line`.\n\n## Samples" in shown
    assert "Addera." in command(course, "show", "p", "--lang", "SV").stdout
    assert "problem.en.tex, problem.sv.md" in command(course, "show", "p", "--lang", "fr").stderr


def test_latex_with_slips_is_shown_without_the_parsers_warnings(course):
    course.problem(CASES, "validation: default")
    course.write("p/problem_statement/problem.en.tex", r"\small Add them. \textbf\frac")
    done = command(course, "show", "p")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Add them." in done.stdout


@pytest.mark.parametrize("name", ["lightsout", "fowls"])
def test_piped_statement_without_formulas_is_its_source(course, name):
    source = (ROOT / "problems" / name / "statement.md").read_text("utf-8")
    assert command(course, "show", name).stdout.startswith(f"{source}\nLimits: ")


def test_page_has_groups_and_spares_other_files(course, read):
    problem = read("").problem
    groups = [replace(g, requires=("sample",) * (not g.is_sample)) for g in problem.groups]
    cells = re.findall(r"<td[^>]*>(\w*)", statement_page(read("", groups=tuple(groups))))
    assert cells == ["sample", "2", "0", "", "secret", "1", "100", "sample"]
    assert command(course, "show", "p", "--out", "p/statement.md").returncode == 2
    assert command(course, "show", "p", "--out", "new/p.html").returncode == 0
    assert "Time limit" in (course.root / "new/p.html").read_text("utf-8")


def test_handout_has_pages_and_pictures_but_no_private_note(course, largest):
    for name in ("img/a.png", "img/solution.png"):
        course.write(largest / name, PNG)
    course.write(largest / "data/sample/1.interaction", ">1\n")
    text = "![a](img/a.png) <!-- hush\n\n![](img/solution.png) -->\n\n[//]: # (hush)\n\n![](no.png)"
    course.write(largest / "statement.zh.md", text)
    message = "statement.zh.md, line 7: the picture no.png is missing"
    assert message in command(course, "export", "students").stderr
    files = snapshot(course.root / "handout/problems/largest")
    assert {"statement.html", "img/a.png", "data/sample/1.interaction"} < files.keys()
    assert "img/solution.png" not in files
    assert not any(b"hush" in content for content in files.values())
    assert "时间限制".encode() in files["statement.zh.html"]
    shutil.rmtree(course.root / "submissions")
    verified = command(course, "verify", "largest")
    assert (verified.returncode, message in verified.stdout) == (1, True)


def test_no_markup_of_a_strangers_reaches_the_page(read):
    found = markup(statement_page(read(HOSTILE)))
    assert not found & {"script", "iframe", "link", "meta", "img", "@onerror", "@onclick", "@style"}
    assert re.findall('<[^<>]*href="(.*?)"', statement_page(read(HOSTILE))) == [
        "https://x.invalid/a"
    ]


def test_any_text_gives_a_page_and_plain_text(course, read):
    pieces = (
        r"$ $$ \( \) { } ^ _ x \frac \text \over \left( & \\ <b> </b> <td> <table> </table> <!--"
    )
    pieces += (
        r" --> <![ <ul> <li> <pre> ![ ]( ) ` ``` | - > [^1] : # \item \section \begin{tabular}"
    )
    problem = read("").problem

    @settings(max_examples=30)
    @given(st.lists(st.sampled_from([*pieces.split(), "\n", "\n\n", " ", "\0", "\x1b"])))
    def check(parts):
        for name in ("statement.md", "problem.tex"):
            statement = read_statement(problem, course.write(f"p/{name}", "".join(parts)))
            assert "@class" in markup(statement_page(statement))
            assert statement_text(statement, 40, has_colour=False).replace("\n", "").isprintable()

    check()


@pytest.mark.slow
def test_page_in_a_browser_asks_for_nothing_and_fits_a_phone(course, read, monkeypatch):
    playwright = pytest.importorskip("playwright.sync_api")
    course.write("p/a.svg", SVG.format('<image href="other.png"/>'))
    long = " + ".join(["x"] * 60)
    text = f"{HOSTILE}\n    ![](a.svg) ${long}$ $${long}$$ $\\frac{{a}}{{b}}$"
    path = course.write("page.html", statement_page(read(text)))
    monkeypatch.delenv("TMPDIR")  # Chromium's socket needs a short path
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=tool("chromium"), args=quiet)
        page, asked = browser.new_page(viewport={"width": 360, "height": 640}, offline=True), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(path.as_uri())
        top, bottom = (part.bounding_box()["y"] for part in page.locator("mfrac > *").all())
        assert (asked, page.title(), top < bottom) == ([path.as_uri()], "p", True)
        assert page.evaluate("document.images[0].naturalWidth") == 9
        assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_browser_draws_strokes_and_lines_and_saves_a_linked_file(course, read, monkeypatch):
    playwright = pytest.importorskip("playwright.sync_api")
    table = r"\begin{{array}}{{c}}a\\{} b\end{{array}}"
    pairs = [
        (r"a \not= b", "a = b"),
        (r"a \not\perp b", r"a \perp b"),
        (r"\cancel{ab}", "ab"),
        (r"\overline{ab}", "ab"),
        (r"\mathbb R", "R"),
        (table.format(r"\hline"), table.format("")),
    ]
    text = "".join(f"$${marked}$$\n\n$${bare}$$\n\n" for marked, bare in pairs)
    path = course.write("page.html", statement_page(read(f"{text}[a](data/sample/2.ans)")))
    monkeypatch.delenv("TMPDIR")  # Chromium's socket needs a short path
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=tool("chromium"), args=quiet)
        page = browser.new_page(offline=True)
        page.goto(path.as_uri())
        # Each gets the same box, so that two pictures differ only by what is drawn.
        page.add_style_tag(content="main .wide { position: fixed; inset: 0; background: white }")
        pictures = []
        for formula in reversed(page.locator("main .wide").all()):
            pictures.append(page.screenshot(clip={"x": 540, "y": 0, "width": 200, "height": 120}))
            formula.evaluate("node => node.remove()")
        assert all(one != other for one, other in zip(pictures[::2], pictures[1::2], strict=True))
        with page.expect_download() as saved:
            page.click("main a")
        assert saved.value.path().read_bytes() == b"9\n"
