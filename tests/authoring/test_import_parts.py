"""The pure parts of an import: scores, names and LaTeX."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.authoring.importing.destination import draft_course
from judge.authoring.importing.groups import convert_groups
from judge.authoring.importing.markdown import markdown_of
from judge.authoring.importing.polygon_latex import PolygonReader
from judge.authoring.safe_names import SafeNames
from judge.authoring.statement.latex_syntax import TexError
from judge.errors import JudgeError, UsageError
from judge.execution.worker import ToolError
from judge.formats.polygon import package
from judge.formats.workspace import Workspace
from judge.model.problem import Case, Group
from judge.model.result import CaseResult, GroupResult, Verdict

NAMES = ("", "0", "sample", "A", "a")


@st.composite
def scored_tests(draw):
    """(tests, groups, the numbers of the tests that pass)"""
    rows = st.tuples(st.sampled_from(NAMES), st.sampled_from((0, 0, 1, 2.5)), st.booleans())
    tests = [
        package.Test(number, group=group, points=points, is_sample=is_sample)
        for number, (group, points, is_sample) in enumerate(
            draw(st.lists(rows, min_size=1, max_size=7)), 1
        )
    ]
    order = draw(st.permutations(NAMES[1:]))
    groups = [package.TestGroup("")] + [
        package.TestGroup(
            name, draw(st.booleans()), None, tuple(n for n in order[:at] if draw(st.booleans()))
        )
        for at, name in enumerate(order)
    ]
    passing = {test.number for test in tests if draw(st.integers(0, 3))}
    return tests, draw(st.permutations(groups)), passing


def polygons_score(tests, groups, passing):
    by_name = {group.name: group for group in groups}

    def is_open(name):
        return all(is_open(n) and is_passed(n) for n in by_name[name].dependencies)

    def is_passed(name):
        return all(test.number in passing for test in tests if test.group == name)

    if not any(test.points for test in tests):
        return 100 * (len(passing) == len(tests))
    return sum(
        test.points
        for test in tests
        if test.number in passing and is_open(test.group)
        if is_passed(test.group) or not by_name[test.group].is_complete
    )


@given(scored_tests())
def test_every_solution_gets_polygons_score(drawn):
    tests, stated, passing = drawn
    groups, failed, score = convert_groups(tests, stated, []), set(), 0
    for group in groups:
        verdicts = [Verdict.AC if t.number in passing else Verdict.WA for t in group.tests]
        cases = (Case("", Path(), Path()),) * len(verdicts)
        result = GroupResult(
            Group(group.name, cases, group.points, "cases" if group.is_by_cases else "all"),
            tuple(CaseResult("", verdict) for verdict in verdicts),
            blocked=bool(failed & set(group.requires)),
        )
        failed |= {group.name} if result.blocked or result.failure else set()
        score += result.score
    assert score == pytest.approx(polygons_score(tests, stated, passing))
    assert {test for group in groups for test in group.tests} == set(tests)
    assert len({group.name.casefold() for group in groups}) == len(groups)


def test_groups_that_depend_on_each_other_are_refused():
    groups = [package.TestGroup(a, dependencies=(b,)) for a, b in ("ab", "ba")]
    with pytest.raises(UsageError, match="in a circle"):
        convert_groups([package.Test(1, group="a")], groups, [])


def test_a_tools_failure_is_reported_without_the_drafts_path(tmp_path):
    with (
        pytest.raises(JudgeError, match=r"^the checker check\.py crashed\.$"),
        draft_course(Workspace(tmp_path), "p", makes_course=False) as draft,
    ):
        raise ToolError("checker", Verdict.RE, f"{draft.root / 'check.py'} crashed")
    assert not list(tmp_path.iterdir())


def test_names_suit_every_system():
    wanted = ("a.cpp", "A.cpp", "../x y.py", "con.cpp", "-rf.c", "__.py", "b" * 300 + ".c")
    assert list(map(SafeNames().for_file, wanted)) == [
        *("a.cpp", "A-2.cpp", "x-y.py", "file-con.cpp", "rf.c", "file.py", "b" * 50 + ".c")
    ]


def reader():
    return PolygonReader({"InputFile": "Input"}, {"a.png": "pictures/a.png"}.get)


@pytest.mark.parametrize(
    ("tex", "markdown"),
    [
        ("the $i$-th~--- <<x>>, 5\\% \\ldots{} % private\nend", "the $i$-th\xa0— «x», 5% … end"),
        ("a_b * \\$3 <b> [x](y)", "a\\_b \\* \\$3 \\<b> [x\\](y)"),
        ("- a\n1. b\n# c", "\\- a\n1\\. b\n\\# c"),
        ("$$$n$$$ and \\[ a\n+ b \\] so", "$n$ and\n\n$$a + b$$\n\nso"),
        ("\\textbf{a} {\\it b c} \\textbf{(d)}e", "**a** *b c* <strong>(d)</strong>e"),
        ("\\t{? $i$ --a\\_b} \\verb|a`b|", "`? `$i$` --a_b` `` a`b ``"),
        ("\\t{\\^{}\\~{}} \\'e", "`^~` é"),
        ("a\\InputFile\n    b", "a\n\n## Input\n\nb"),
        (
            "\\begin{enumerate}\\item a\\begin{itemize}\\item b\\end{itemize}"
            "\\item c\\end{enumerate}",
            "1. a\n\n   - b\n2. c",
        ),
        (
            "\\begin{tabular}{|c|c|}\\hline\\bf{G} & $|s|$\\\\\\multicolumn{2}{c}{x}\\\\\\hline"
            "\\end{tabular}",
            "| **G** | $\\|s\\|$ |\n| --- | --- |\n| x |  |",
        ),
        ("\\begin{lstlisting}[a=b]\nif x:\n  y%$\n\\end{lstlisting}", "```\nif x:\n  y%$\n```"),
        ("\\begin{center}\\includegraphics[scale=1]{a.png}\\end{center}", "![](pictures/a.png)"),
        ("\\href{https://a.b/c_d}{e} \\href{javascript:x}{f}", "[e](<https://a.b/c_d>) f"),
        ("a\x1b[2J", "a\\x1b[2J"),
        ("\\begin{quote}a\n\nb\\end{quote}", "> a\n>\n> b"),
        (r"\begin{equation}a\end{equation}", r"$$\begin{equation}a\end{equation}$$"),
    ],
)
def test_latex_becomes_markdown(tex, markdown):
    assert markdown_of(reader().read(tex)) == markdown


def test_what_latex_loses_is_named():
    lossy = reader()
    assert markdown_of(lossy.read("\\mine{kept} \\includegraphics{b.eps}")) == "kept"
    assert (lossy.unknown, lossy.lost_pictures) == (["\\mine"], ["b.eps"])
    with pytest.raises(TexError, match="too deeply"):
        lossy.read("{" * 5000)
