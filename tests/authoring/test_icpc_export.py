"""`judge export icpc`: the zip, its data and its scoring."""

import base64
import io
import os
import zipfile

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from judge.authoring.icpc_export.names import file_names, ordered_names, short_name
from judge.authoring.icpc_export.validators import compare_flags, default_flags
from judge.authoring.icpc_export.wrappers.compare import complaint
from judge.compare import compare
from judge.formats.icpc.config import Config
from judge.formats.icpc.data import default_validator
from judge.formats.icpc.names import is_kept
from judge.model.problem import Comparison
from judge.syntax.c.editor import SourceEditor
from tests.authoring.exporting import exported, refusal, same_outcome
from tests.support import ROOT, command, snapshot

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
ECHO = {f"data/{name}": (f"{n}\n",) * 2 for n, name in enumerate(["sample/1", "secret/1"])}
WORDS = ["1", "1.0", "1.05", "+.95", "1e0", "1e999", "0x1", "nan", "1_0", "a", "A", "\0", "é"]
PIECES = st.sampled_from([*WORDS, " ", " ", "\n", "\n", "\t", "\r", "\f", "\x1c"])
RULES = [Comparison(mode) for mode in ("lines", "puzzle", "tokens", "exact")] + [
    Comparison(mode, *tolerances)
    for mode in ("lines", "tokens")
    for tolerances in ((0.1, None), (None, 0.05), (0.0, None))
]


def failing_on(*numbers):
    return f"n = int(input())\nprint(-1 if n in {numbers} else n)"


@given(st.lists(st.tuples(PIECES, st.none() | st.none() | st.just("") | PIECES), max_size=7))
def test_every_comparison_accepts_the_same_outputs(pairs):
    answer = " ".join(old for old, _ in pairs).encode()
    for glue in (" ", "\n", "  "):
        output = glue.join(old if new is None else new for old, new in pairs).encode()
        for rule in RULES:
            if flags := default_flags(rule):
                theirs = default_validator(tuple(flags.split()), Config(ROOT, {}))
                message = compare(io.BytesIO(answer), io.BytesIO(output), theirs)
            else:
                message = complaint(answer, output, compare_flags(rule).split())
            assert (message is None) == (
                compare(io.BytesIO(answer), io.BytesIO(output), rule) is None
            )


@given(st.lists(st.text("aA1.-_ é/大\n", max_size=4), max_size=12))
def test_names_become_allowed_and_distinct_and_keep_their_order(names):
    ordered = ordered_names(names)
    assert ordered == sorted(ordered) == sorted(ordered, key=lambda name: f"{name}.in")
    for made in (ordered, file_names(names), [short_name("".join(names))]):
        assert all(map(is_kept, made))
        assert len({name.lower() for name in made}) == len(made)


def test_a_problem_gives_the_same_bytes_each_time_and_overwrites_nothing(course):
    course.problem(ECHO)
    exported(course)
    for path in course.root.glob("p/**/*"):
        os.utime(path, (10**9, 10**9))
    assert command(course, "export", "icpc", "p").returncode == 0
    assert "exists already" in refusal(course)
    assert (course.root / "p.zip").read_bytes() == (course.root / "out.zip").read_bytes()
    with zipfile.ZipFile(course.root / "p.zip") as archive:
        assert {"problem.yaml", "data/secret/"} <= set(archive.namelist())
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_stale_and_missing_data_are_refused(course, largest):
    course.write("problems/largest/data/sample/2.in", "many\n")
    assert "has no answer" in refusal(course, name="largest")
    course.write("problems/largest/data/sample/2.ans", "1\n")
    made = next(largest.glob("data/secret/*/1.in"))
    made.unlink()
    made.with_suffix(".ans").unlink()
    assert "of its plan. Run: judge generate" in refusal(course, name="largest")
    course.write("problems/largest/generator.py", "print(1)")
    assert "is stale" in refusal(course, name="largest")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"driver.py": "import solution"}, "tested through driver.py"),
        ({"problem.yaml": "prompts: ignore"}, "count prompts as output"),
        ({"problem.yaml": "validation: default"}, "an ICPC package already"),
        ({"problem.yaml": "hidden_groups: {big: {cases: 1}}"}, "no secret cases"),
        ({"statement.md": "![](gone.png)"}, "gone.png is missing"),
        ({"checker.py": "", "checker.cpp": "", "interactor.py": ""}, "would be ignored"),
        ({"checker.py": "open('a b.txt')", "a b.txt": ""}, "a b.txt, a name that"),
    ],
)
def test_what_would_be_judged_otherwise_is_refused(course, files, message):
    course.problem(ECHO)
    for name, text in files.items():
        course.write(f"p/{name}", text)
    assert message in refusal(course)


def test_a_folder_that_is_not_there_is_refused(course):
    course.problem(ECHO)
    assert "there is no folder" in refusal(course, "--out", "nowhere/p.zip")


def test_one_group_is_pass_fail_and_what_is_lost_is_named(course):
    settings = """
        compare: exact
        forbid: [sorted]
        limits: {time_limit: 1.5, memory: 100.5}
        groups: {secret: {hint: Think.}}
    """
    course.problem(ECHO, settings)
    course.write("p/data/secret/1.in", "1\r\n".encode("utf-16"))
    package, warnings = exported(course)
    stated = yaml.safe_load((package / "problem.yaml").read_bytes())
    assert "type" not in stated
    assert stated["limits"]["memory"] == 101
    assert (package / "data/secret/1.in").read_bytes() == b"1\n"
    assert (package / "data/secret/1.hint").read_bytes() == b"Think.\n"
    for message in (
        "`forbid` (sorted)",
        "no PE",
        ".hint",
        "101 MiB",
        "no validator",
        "no statement",
    ):
        assert message in warnings
    result = course.judge("print(input(), '')", "out")
    assert (result.verdict, result.problem.limits.cpu_seconds) == ("WA", 1.5)


@pytest.fixture
def subtasks(course):
    names = ["sample/1", "secret/小 1/2", "secret/小 1/10", "secret/big/a", "secret/big/x/a"]
    names += ["secret/each/1", "secret/each/2", "secret/each/3"]
    settings = """
        groups:
          小 1: {}
          big: {requires: [小 1]}
          each: {scoring: cases, requires: [big]}
    """
    course.problem(
        {f"data/{name}": (f"{n}\n",) * 2 for n, name in enumerate(names)}, settings, "problems/p"
    )
    course.write("judge.yaml", "version: 1")


def test_groups_points_and_requirements_score_the_same(course, subtasks):
    exported(course)
    for wrong, score in (((0,), 100), ((2,), 0), ((4,), 33.3333), ((5,), 88.8889)):
        assert same_outcome(course, failing_on(*wrong), "problems/p") == ("WA", score)


@pytest.mark.parametrize("options", [(), ("--accept-partial",)])
def test_submissions_go_under_the_verdicts_that_the_format_gives_them(course, subtasks, options):
    for name, source in {
        "accepted/my try.py": failing_on(),
        "wrong_answer/none.py": failing_on(1),
        "wrong_answer/some.py": failing_on(7),
        "compile_error/broken.py": "print 1",
    }.items():
        course.write(f"submissions/p/{name}", source)
    course.write("reference/p/solve.py", "from lib.echo import echo\necho()")
    course.write("problems/p/lib/echo.py", "def echo(): print(input())")
    package, warnings = exported(course, *options)
    assert set(snapshot(package / "submissions")) == {
        "accepted/my_try.py",
        "accepted/solve/main.py",
        "accepted/solve/lib/echo.py",
        "wrong_answer/none.py",
        "partially_accepted/some.py" if options else "wrong_answer/some.py",
    }
    assert "compile_error/broken.py is left out" in warnings
    flags = yaml.safe_load((package / "data/secret/testdata.yaml").read_bytes())["grader_flags"]
    assert ("accept_if_any_accepted" in flags) == bool(options)
    assert course.judge(failing_on(7), "out", jobs=1).score == pytest.approx(800 / 9)


def test_a_groups_bounds_go_to_the_validator(course):
    course.problem(
        {"data/secret/small/1": ("9\n", "9\n")}, "groups: {small: {bounds: {N: [1, 9]}}}"
    )
    validator = "from judge.kit.validator import Input\nwith Input() as i: i.integers(N=(1, 99))"
    course.write("p/validator.py", validator)
    exported(course)
    course.write("out/data/secret/1.in", "10\n")
    assert "N is 10" in command(course, "verify", "out").stdout


def test_a_statement_becomes_latex_without_its_samples_or_comments(course):
    course.problem(ECHO)
    course.write("p/a picture.PNG", PNG)
    course.write("p/b.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    course.write("p/statement.zh_cn.md", "# 题目\n\n**注意：**答案 $−a \\\\ b \\tag1$\n")
    statement = r"""
        # R&D

        100% of `a_i` is $a_i \lt 10^9$ or ≤ 5. <!-- it is a trick -->

        ![one](a%20picture.PNG) ![two](b.svg)

        - [x] *item*

        | a | b |
        |---|---|
        | 1 |

        ## Sample

        ```input
        0
        ```
    """
    course.write("p/statement.md", statement)
    package, warnings = exported(course)
    files = snapshot(package / "problem_statement")
    picture = next(name for name in files if files[name] == PNG)
    text = files["problem.en.tex"].decode()
    for part in (
        r"\problemname{R\&D}",
        r"100\% of \texttt{a\_i} is $a_i < 10^9$ or $\le$ 5.",
        rf"{{{picture}}} \emph{{two}}",
        r"\item {[}x{]} \emph{item}",
        r"1 &  \\",
    ):
        assert part in text
    assert "Sample" not in text
    assert not any(b"trick" in content for content in files.values())
    assert b"<math" in files["problem.html"]
    chinese = files["problem.zh-CN.tex"].decode()
    assert r"\textbf{注意：}答案 $\begin{gathered}-a \\ b\end{gathered}\qquad\text{(1)}$" in chinese
    assert "look for 题目注意： in Kattis' PDF" in warnings
    assert "lacks b.svg" in warnings


def test_a_macro_is_used_in_code_and_directives_but_not_in_comments_or_strings():
    for text in (b"#ifndef X\n#endif", b"# if !defined(X) // x\n#endif", b"int n = X;"):
        assert SourceEditor(text).has_name("X")
    for text in (b"// X", b'char *s = "X";', b'#define S "X" /* X */', b"#ifdef XX\n#endif"):
        assert not SourceEditor(text).has_name("X")
