import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.classroom.judging.whole_class import token_digests
from judge.engine.executors.local import LocalExecutor
from judge.model.program import Source
from judge.sandbox import find_sandbox
from judge.similarity import content_key, token_digest
from judge.similarity.comparison import ClassComparison, StudentFiles
from judge.similarity.groups import Pair
from tests.copies import EXTENSIONS, disguised, original, renamed, unrelated, with_unused

PYTHON = 'def f(n):\n    return n - 1\nprint("# a  b", f(2))\n'
C = '#include <stdio.h>\n#define N (1 + 2)\nint main() {\n  printf("// a  b", N - 1);\n}\n'
JAVA = 'class A {\n  @Override public String toString() { return "/* a */" + 1; }\n}\n'


def source(name, text, *others):
    return Source(name, ((name, text if isinstance(text, bytes) else text.encode()), *others), name)


@pytest.mark.parametrize(
    ("name", "one", "other", "are_twins"),
    [
        ("a.py", PYTHON, f"# it's mine\n\n{PYTHON.replace(' - ', '-')}  # too", True),
        ("a.py", PYTHON, PYTHON.replace(":\n", ':\n    """Less.\n\n  Really."""\n'), True),
        ("a.py", PYTHON, PYTHON.replace("    ", "\t"), True),
        ("a.py", PYTHON, PYTHON.replace("print", "    print"), False),
        ("a.py", PYTHON, "\ufeff" + PYTHON.replace("\n", "\r\n"), True),
        ("a.py", PYTHON, ("# 熄灯\n" + PYTHON).encode("gbk"), True),
        ("a.py", PYTHON, PYTHON.replace("a  b", "a b"), False),
        ("a.py", PYTHON, PYTHON.replace("- 1", "- 2"), False),
        ("a.py", "for w in x:\n t = w\nprint(t)", "for w in x:\n t = w\n print(t)", False),
        ("a.py", "a = b = 1\nprint(a - b)", "c = d = 1\nprint(c - d)", True),
        ("a.py", "a = b = 1\nprint(a - b)", "a = b = 1\nprint(b - a)", False),
        ("a.py", "print(min(1, 2))", "print(max(1, 2))", False),
        ("a.py", "print(a or b)", "print(aorb)", False),
        ("a.pyw", "x = a // b", "x = a // c", False),
        ("a.py", 'x = """a"""', 'x = """b"""', False),
        ("a.py", "print((1) # open", '"""Mine."""\nprint( (1)', True),
        ("a.py", "print((1)\nx", "print((1)\ny", False),
        ("a.c", C, "/* it's\nmine */\n" + C.replace("- 1", "-1").replace("{", "{ // go"), True),
        ("a.c", C, C.replace(" <", "<").replace("(1 + 2)", "(1+2) // three"), True),
        ("a.c", C, C.replace("a  b", "a b"), False),
        ("a.c", C, C.replace("stdio", "stdlib"), False),
        ("a.c", C, C.replace("1 + 2", "1 + 3"), False),
        ("A.java", JAVA, "/** Mine. */\n" + JAVA.replace("{ ", "{\n"), True),
        ("A.java", JAVA, JAVA.replace("/* a */", "/* b */"), False),
    ],
)
def test_only_names_comments_docstrings_and_spacing_are_ignored(name, one, other, are_twins):
    assert (token_digest(source(name, one)) == token_digest(source(name, other))) == are_twins


def test_every_file_of_a_program_counts():
    one, other = (source("a.py", "import b", ("b.py", text)) for text in (b"x = 1", b"x = 2"))
    assert token_digest(one) != token_digest(other)


@pytest.mark.parametrize("name", ["a.py", "a.c"])
@pytest.mark.parametrize(("bound", "value"), [("_MAX_CPU_SECONDS", -1), ("_MAX_BYTES", 4)])
def test_past_a_bound_a_source_equals_only_its_exact_copies(name, bound, value, monkeypatch):
    monkeypatch.setattr(f"judge.similarity.digest.{bound}", value)
    one, copy, spaced = (token_digest(source(name, text)) for text in ("x = 1", "x = 1", "x  = 1"))
    assert one == copy != spaced


def test_known_source_is_not_read_again():
    old, new = source("a.py", PYTHON), source("a.py", "pass")
    with LocalExecutor(1, find_sandbox()) as executor:
        assert token_digests([old, new], {content_key(old): "kept", "gone": "x"}, executor) == {
            content_key(old): "kept",
            content_key(new): token_digest(new),
        }


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_renamed_copy_has_the_same_digest(extension):
    one, other = (source(f"a.{extension}", make(extension)) for make in (original, renamed))
    assert token_digest(one) == token_digest(other)


def compare(extension, programs, classmates=0, starter=None):
    """The students are numbered from 0, those with `programs` first."""
    texts = [*programs, *(unrelated(extension, seed) for seed in range(classmates))]
    files = [source(f"a.{extension}", text).files for text in texts]
    given = source(f"given.{extension}", starter).files if starter else ()
    return ClassComparison([StudentFiles(str(n), n, own) for n, own in enumerate(files)], given)


def listed(comparison):
    return {(int(pair.a), int(pair.b)) for pair in comparison.pairs()}


@pytest.mark.parametrize("classmates", [0, 10])
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_no_disguise_lowers_the_score(extension, classmates):
    copy = with_unused(extension, disguised(extension), "padding")
    comparison = compare(extension, [original(extension), copy], classmates)
    assert comparison.pairs() == [Pair("0", "1", 1.0)]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_shared_template_of_unused_code_is_no_evidence(extension):
    programs = [with_unused(extension, unrelated(extension, own), "same") for own in "ab"]
    assert not listed(compare(extension, programs, 4))


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_starter_code_is_no_evidence(extension):
    programs = [original(extension) + unrelated(extension, own, "main") for own in "ab"]
    assert listed(compare(extension, programs)) == {(0, 1)}
    comparison = compare(extension, programs, starter=renamed(extension))
    assert not listed(comparison)
    assert not comparison.regions("0", "1")


def test_copy_is_found_beside_the_starter_code():
    programs = [unrelated("py", "given") + text for text in (original("py"), disguised("py"))]
    assert listed(compare("py", programs, starter=unrelated("py", "given"))) == {(0, 1)}


@pytest.mark.parametrize(("writers", "classmates"), [(2, 0), (2, 20), (8, 20), (30, 0)])
def test_obvious_short_answer_accuses_nobody(writers, classmates):
    answer = "total = 0\nfor word in input().split():\n    total += int(word)\nprint(total)\n"
    assert not listed(compare("py", [answer] * writers, classmates))


def test_what_most_of_the_class_shares_accuses_nobody():
    assert not listed(compare("py", [original("py")] * 9, 3))


@pytest.mark.parametrize(("ring", "classmates"), [(3, 0), (5, 5), (10, 10), (10, 50)])
@pytest.mark.parametrize("extension", ["py", "java"])
def test_ring_of_copies_does_not_hide_itself(extension, ring, classmates):
    copies = [disguised(extension, seed) for seed in range(ring)]
    assert listed(compare(extension, copies, classmates)) == set(combinations(range(ring), 2))


def test_copies_in_a_minority_language_are_one_group_and_come_first():
    programs = [("a.cpp", original("cpp"))] * 5 + [("a.cpp", unrelated("cpp", n)) for n in "ab"]
    programs += [("a.py", unrelated("py", seed)) for seed in (*range(20), 0)]
    files = (source(name, text).files for name, text in programs)
    groups = ClassComparison(StudentFiles(str(n), n, own) for n, own in enumerate(files)).groups
    assert [group.students for group in groups] == [tuple("01234"), ("7", "27")]
    assert (groups[0].score, len(groups[0].links)) == (1, 4)


SHORT = """#include <stdio.h>
int main() {
    char line[80];
    int letter, length = 0;
    while ((letter = getchar()) != EOF && letter != '\\n' && length < 79)
        line[length++] = letter;
    line[length] = 0;
    printf("%s\\n", length ? line : "empty");
    return 0;
}
"""


@pytest.mark.parametrize("copies", [2, 5, 15])
def test_short_word_for_word_copies_are_listed_first(copies):
    programs = [f"// By {n}.\n" + SHORT.replace("    ", " " * n) for n in range(copies)]
    programs += [original("c"), original("c").replace("return 0", "return 1 + 1")]
    comparison = compare("c", programs, 28 - copies)
    first, second = comparison.groups
    assert (first.students, first.score) == (tuple(map(str, range(copies))), 1)
    assert len(second.students) == 2
    assert comparison.regions("0", "1")


def test_short_program_with_other_names_accuses_nobody():
    programs = [SHORT.replace("length", f"size{n}") for n in range(5)]
    assert not listed(compare("c", programs, 25))


def test_skeleton_that_a_few_left_unchanged_accuses_nobody():
    finished = [original("py") + unrelated("py", seed) for seed in range(8)]
    assert not listed(compare("py", [original("py")] * 4 + finished))
    assert not listed(compare("c", [SHORT] * 4, 8, starter=SHORT))


@pytest.mark.slow
@settings(max_examples=40, deadline=None)
@given(st.data())
def test_one_more_copier_never_unlists_a_group_or_lowers_a_score(data):
    """Programs are made of stock lines, so that they overlap to every degree."""
    stock = [f"x = (x + {n}) % {n + 7} * y[{n}]\n" for n in range(30)]
    program = st.builds(
        lambda start, length: "".join(stock[start : start + length]),
        st.integers(0, 20),
        st.integers(1, 20),
    )
    programs = data.draw(st.lists(program, min_size=1, max_size=8, unique=True))
    programs += data.draw(st.lists(st.sampled_from(programs), max_size=6))
    copy = data.draw(st.sampled_from(programs)).replace("x", data.draw(st.sampled_from("xz")))
    # No program may come to be that of most of the class.
    classmates = len(programs) + 1
    before = compare("py", programs, classmates)
    after = compare("py", [*programs, *(unrelated("py", n) for n in range(classmates)), copy])
    for group in before.groups:
        assert any(set(group.students) <= set(grown.students) for grown in after.groups)
    scores = {(pair.a, pair.b): pair.score for pair in after.pairs(every=True)}
    assert all(scores[pair.a, pair.b] >= pair.score for pair in before.pairs(every=True))


def test_student_who_shares_two_programs_with_different_people_is_in_two_groups():
    one, two, three = ((f"{n}.py", unrelated("py", n).encode()) for n in "xyz")
    files = {"ann": (one, two, three), "bo": (one, three), "cy": (two,)}
    problems = {"x.py": ["x"], "y.py": ["y"], "z.py": ["z"]}
    groups = ClassComparison(
        StudentFiles(key, key, own, problems) for key, own in files.items()
    ).groups
    assert [(group.students, group.problems) for group in groups] == [
        (("ann", "bo"), ("x", "z")),
        (("ann", "cy"), ("y",)),
    ]


@pytest.mark.parametrize("quote", ['"""', "'''"])
@pytest.mark.parametrize("docstring", ["<Do it.<", "<Don't.\n\n    Really.\n    <"])
@pytest.mark.parametrize("broken", range(6))
def test_docstring_that_lacks_quote_marks_hides_no_copy(quote, docstring, broken):
    whole = re.sub(r"(?m)^(def .*\n)", rf"\1    {docstring.replace('<', quote)}\n", original("py"))
    at = [found.start() for found in re.finditer(quote, whole)][broken]
    (pair,) = compare("py", [whole, whole[:at] + whole[at + 1 :]], 3).pairs()
    assert pair.score == 1
    (pair,) = compare("py", [whole, whole[:at] + whole[at + 3 :]], 3).pairs()
    assert pair.score > 0.7


@pytest.mark.parametrize("extension", ["c", "java"])
def test_comment_that_is_never_closed_hides_no_copy(extension):
    assert listed(compare(extension, [original(extension), "/* mine\n" + original(extension)]))


def test_regions_follow_a_function_that_was_moved():
    one, other = (unrelated("py", seed, seed, is_whole=False) for seed in ("one", "other"))
    regions = compare("py", [one + other, f"# Mine.\n\n{other}{one}"]).regions("0", "1")
    assert [(r.a.lines, r.b.lines) for r in regions] == [((1, 27), (30, 56)), ((28, 54), (3, 29))]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
        lambda text: text.replace("sys\n", "sys  # 熄灯\n").encode("gbk"),
        lambda text: text.replace("(links, start):", "(links, start"),
        lambda text: text.replace("'diameter'", "'diameter"),
    ],
)
def test_encodings_and_syntax_errors_hide_no_copy(saved):
    comparison = compare("py", [original("py"), saved(original("py"))])
    assert listed(comparison) == {(0, 1)}
    assert all(region.a == region.b for region in comparison.regions("0", "1"))


@pytest.mark.parametrize(
    ("content", "why"),
    [(bytes(range(256)), "is not text"), (b"x=1\n" * 70_000, "is over 256 KiB")],
    ids=["binary", "huge"],
)
def test_file_that_is_left_out_is_named(content, why):
    comparison = compare("py", [content, ""])
    assert comparison.remarks == [f"a.py of 0 is left out: it {why}"]
    assert comparison.students == ["1"]


def test_student_with_too_many_files_keeps_the_smallest():
    files = tuple((f"{n}.py", b"x" * n) for n in range(103))
    (remark,) = ClassComparison([StudentFiles("ann", 1, files)]).remarks
    assert remark.endswith("the largest 3 of 103 are left out")


@pytest.mark.parametrize("extension", ["py", "java"])
def test_deep_nesting_is_read(extension):
    text = "class A { void main() {} " * 1500 + "(" * 1500 + ")" * 1500 + "}" * 1500
    programs = [original(extension) + text, disguised(extension) + text]
    assert listed(compare(extension, programs)) == {(0, 1)}


PIECES = (
    *"()[]{}<>=,;:.#*&@\\'\"\n\t",
    *("def ", "class ", "lambda ", "for ", "as ", "import ", "int ", "auto ", "using ", "enum "),
    *("main", "a", "bc ", "\n  ", "/*", 'f"', '"""', ":=", "#define ", "#if 0", "record ", "é"),
)


@given(st.sampled_from(["py", "cpp"]), st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_gets_a_score_and_regions_within_it(extension, junk):
    texts = [junk, junk, original(extension) + junk]
    comparison = compare(extension, texts)
    pairs = comparison.pairs(every=True)
    assert len(pairs) == 3
    for pair in pairs:
        assert 0 <= pair.score <= 1
        for region in comparison.regions(pair.a, pair.b):
            first, last = region.a.lines
            assert 1 <= first <= last <= texts[int(pair.a)].count("\n") + 1
