"""`forbid`"""

import json

import pytest

from judge.errors import UsageError
from judge.languages.family import Family
from judge.languages.forbidden import forbidden_in
from judge.languages.registry import family_by_extension
from judge.model.program import Source
from tests.support import command

NAMES = ("sorted", "sort", "heapq", "sum", "math.sqrt", "qsort", "algorithm", "PriorityQueue")


def uses(files, names=NAMES):
    entry = next(iter(files))
    source = Source(entry, tuple((name, text.encode()) for name, text in files.items()), entry)
    found = family_by_extension(entry).forbidden_uses(source, names)
    assert not found.unchecked
    return sorted({f"{use.file}:{use.line}:{use.name}" for use in found.found})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = sorted(y)", "1:sorted"),
        ("y = []\ny.sort()", "2:sort"),
        ("(y\n .sort())", "2:sort"),
        ("order = sorted", "1:sorted"),
        ("map(sorted, y)", "1:sorted"),
        ("f'{sorted(y)}'", "1:sorted"),
        ("import heapq as h\nh.heapify(y)", "1:heapq"),
        ("def f():\n from heapq import heappush as push", "2:heapq"),
        ("from builtins import sorted as s", "1:sorted"),
        ("import builtins\nbuiltins.sorted(y)", "2:sorted"),
        ("from math import *\nsqrt(2)", "2:math.sqrt"),
        ("import math as m\nm.sqrt(2)", "2:math.sqrt"),
        ("__import__('heapq')", "1:heapq"),
        ("getattr(y, 'sort')()", "1:sort"),
        ("sum = sum(y)\nprint(sum)", "1:sum"),
        ("def f(y): return sum(y)\nif __name__ == '__main__': sum = 0", "1:sum"),
        ("def f(sorted=sorted): return sorted", "1:sorted"),
        ("def f(): sum = 0\ndef g(y): return sum(y)", "2:sum"),
        ("[sum for sum in y]\nprint(sum(y))", "2:sum"),
        ("s = sorted\ndef sorted(y): return s(y)", "1:sorted"),
        ("def sort(y):\n y.sort()", "2:sort"),
        ("class A:\n def sum(self): return sum(self.y)", "2:sum"),
        ("class A:\n def sort(self):\n  self.y.sort()", "3:sort"),
        ("class A(list):\n def f(self): self.sort()", "2:sort"),
        ("class A:\n def sort(self): pass\na = A()\na = []\na.sort()", "5:sort"),
        ("# sorted(y)\n'y.sort()'\nprint('import heapq')", None),
        ("def f(y): return sort(y)\ndef sort(y): return y", None),
        ("sum = 0\nfor x in y: sum += x\nprint(sum)", None),
        ("def f(y):\n sorted = []\n return [x for x in y if x in sorted]", None),
        ("sum = 0\ndef f():\n global sum\n sum = sum + 1", None),
        ("def f(sorted): return lambda: sorted(1)", None),
        ("sum = lambda y: 0\nsum(y)", None),
        ("class A:\n def sort(self): self.sort()\na = A()\na.sort()\nA().sort()", None),
        ("class A:\n def f(self): self.sorted = 1\ndef g(a): return a.sorted", None),
        ("f(sort=True)\nis_sorted(y)", None),
        ("import cmath\ncmath.sqrt(2)", None),
    ],
)
def test_python(text, expected):
    assert uses({"a.py": text}) == [f"a.py:{expected}"] * bool(expected)


def test_helper_modules_are_read_and_their_own_names_are_free():
    main = "import heapq, tools\nfrom tools import *\ntools.sort(y)\nsort(y)"
    files = {"a.py": main, "heapq.py": "", "tools.py": "def sort(y):\n return sorted(y)"}
    assert uses(files) == ["tools.py:2:sorted"]


def test_folder_that_holds_the_program_is_no_module_of_its_own():
    files = {"heapq/a.py": "import heapq, tools", "heapq/tools.py": ""}
    assert uses(files) == ["heapq/a.py:1:heapq"]


def test_module_that_a_helper_imports_counts_where_it_is_used():
    files = {"a.py": "from tools import *\nmath.sqrt(2)", "tools.py": "import math"}
    assert uses(files) == ["a.py:2:math.sqrt"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.c", "int main() {\n qsort(a, n, 4, f); }", "2:qsort"),
        ("a.c", "/* qsort(\n */\n#define S qsort\n", "3:qsort"),
        ("a.c", "void qsort();\nint main() { if (x) { } }", "1:qsort"),
        ("a.c", "int main() { f = qsort; }", "1:qsort"),
        ("a.c", '// qsort()\nint main() { puts("qsort()"); int sum = 0; return sum; }', None),
        ("a.c", "void sort(int *a) { }\nint main() { sort(a); }", None),
        ("a.cpp", "#include <algorithm>\n", "1:algorithm"),
        ("a.cpp", "void sort(V &a) {\n std::sort(a.begin(), a.end()); }", "2:sort"),
        ("a.cpp", "int main() { for (;;) { if (x) sort(a, b); } }", "1:sort"),
        ("A.java", "class A { void sort(int[] a) {\n Arrays.sort(a); } }", "2:sort"),
        ("A.java", "class A { Object q = new PriorityQueue<>(); }", "1:PriorityQueue"),
        ("a.cpp", "void sort(V &v) {\n sort(v.begin(), v.end()); }", "2:sort"),
        ("a.cpp", "void sort(int *a, int n) {\n sort(a, a + n); }", "2:sort"),
        ("a.cpp", "int sum(int a, int b, int c) {\n return sum(f(a, b), c); }", "2:sum"),
        ("a.cpp", "void sort(V &v, int n = 0) { sort(v); sort(v, f(1, 2)); }", None),
        ("a.cpp", 'void sort(string s);\nvoid sort(string s) { sort("a,b"); }', None),
        ("a.cpp", "int main() { vector<pair<int, int>> sorted(3); f(sorted); }", None),
        ("a.cpp", "int main() { f(a < b, c > sum(d)); }", "1:sum"),
        ("a.cpp", "int main() {\n cout << a * sum(d); }", "2:sum"),
        ("a.cpp", "struct A { void sort(); };\nvoid A::sort() { A *a; a->sort(); }", None),
        (
            "a.cpp",
            "struct A { void sort() {} } ;\nA a; void f(list<int> a) { a.sort(); }",
            "2:sort",
        ),
        ("a.cpp", "void sort(map<int, int> &m) { sort(m); }", None),
        ("a.c", "void sort(int *a, int *b) { sort(a, a + 1); }", None),
        ("A.java", "class A { void sort() { A a = new A(); a.sort(); A.sort(); } }", None),
        ("A.java", "class A { void sort(List<A> a) {\n a.sort(null); } }", "2:sort"),
        ("A.java", "class A { int[] sorted; int f() { return sorted[0]; } }", None),
        ("A.java", "class A { void sort() { this.sort(); sort(); } }", None),
    ],
)
def test_c_and_java(name, text, expected):
    assert uses({name: text}) == [f"{name}:{expected}"] * bool(expected)


def test_use_is_not_named_after_a_class_that_it_does_not_mention():
    text = "class A { void f() { Arrays.sort(a);\n Collections.sort(b);\n b.sort(null); } }"
    found = uses({"A.java": text}, ["Arrays.sort", "java.util.Collections.sort"])
    assert found == ["A.java:1:Arrays.sort", "A.java:2:java.util.Collections.sort", "A.java:3:sort"]


def test_included_headers_are_read():
    files = {"a.c": '#include "b.h"', "b.h": "\nint f() { qsort(); }", "unused.h": "qsort();"}
    assert uses(files) == ["b.h:2:qsort"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.rb", b""), ("a.py", b"x ="), ("a.c", b" " * 2**18)],
    ids=["rb", "py", "c"],
)
def test_what_cannot_be_checked_is_said(name, text):
    family = Family() if name == "a.rb" else family_by_extension(name)
    (said,) = forbidden_in(Source(name, ((name, text),), name), family, ["sort"])
    assert said.startswith(f"{name} cannot be checked for sort, as ")


def test_run_warns_and_keeps_the_verdict(course):
    course.problem(settings="forbid: ['sorted()', .sort]")
    course.write("s.py", "\nprint(sorted(['ok'])[0])")
    done = command(course, "run", "s.py", "p", "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "AC")
    assert "s.py, line 2, uses sorted, which is forbidden" in done.stderr


@pytest.mark.parametrize("entry", ["while", "list comprehension", "'**'"])
def test_what_is_no_name_is_refused(course, entry):
    course.problem(settings=f"forbid: [{entry}]")
    with pytest.raises(UsageError, match="cannot check"):
        course.judge("")
