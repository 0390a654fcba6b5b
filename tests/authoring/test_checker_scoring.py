"""Whether a checker may give points is read from its tokens."""

import pytest

from judge.authoring.checker_scoring import CheckerScoring, scoring_of
from judge.model.program import Language, Program, Source


def scoring(name, text, **others):
    family = {"py": "python", "cpp": "c", "java": "java"}[name.partition(".")[2]]
    files = {name: text} | {key.replace("_", "."): value for key, value in others.items()}
    source = Source(name, tuple((key, value.encode()) for key, value in files.items()), name)
    return scoring_of([Program(source, Language(family, family, "", ()), "")])


@pytest.mark.parametrize(
    ("name", "text", "gives_points"),
    [
        ("a.cpp", "int main() { quitp (1); }", True),
        ("a.cpp", "#define GIVE(x) quitp(x)", True),
        ("a.cpp", 'int main() { fprintf(stderr, "points %d", 1); }', True),
        ("a.cpp", 'int main() { puts("quitp"); } // quitp(1) _pc(1)', False),
        ("a.cpp", 'int main() { quitf(_wa, "points differ: _pc(1)"); }', False),
        ("a.java", 'class A { String said = "points " + 1; }', True),
        ("a.java", 'class A { /* "points " + 1 */ }', False),
        ("a.py", "print('points', 1)", True),
        ("a.py", 'print(f"points {1}")', True),
        ("a.py", '"""points 1"""\npoints = 1  # "points 1"', False),
    ],
)
def test_comments_and_mentions_do_not_count(name, text, gives_points):
    assert scoring(name, text) == CheckerScoring(gives_points, calls_pc=False)


def test_its_own_headers_count_but_not_testlib_or_data():
    assert scoring("a.cpp", "", own_h="quitf(_pc (1));").calls_pc
    assert scoring("a.cpp", "", testlib_h="quitp _pc", words_txt="quitp") == CheckerScoring(
        False, False
    )
