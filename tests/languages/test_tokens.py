"""The lexer must give the same tokens under each version of Python, so CI tries them all."""

import pytest

from judge.syntax.python.tokens import names_in


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("line", "names"),
    [
        ('n = int("\udcc4\udce3")  # open', ["n", "int"]),
        ('print(f"{file.read()}")', ["print", "file", "read"]),
        ('print(f"\\{x}", "open")', ["print", "x"]),
        ("rows = [int(", ["rows", "int"]),
    ],
)
def test_names_of_a_line_out_of_a_traceback(line, names):
    assert sorted(names_in(line)) == sorted(names)
