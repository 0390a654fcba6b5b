"""A forbidden name counts by what it is bound to where it is used.

In these programs a `$` stands before each name that counts.
"""

import pytest

from judge.languages.registry import family_by_extension
from judge.model.program import Source

NAMES = ("max", "min", "sort", "sorted", "pow", "gcd", "Stack", "heapq.heappush", "math.sqrt")
STD = "using namespace std;\n"
OWN_MAX = "int max(int a, int b) { return a; }\n"


def forbidden_uses(files):
    entry = next(iter(files))
    plain = tuple((name, text.replace("$", "").encode()) for name, text in files.items())
    return family_by_extension(entry).forbidden_uses(Source(entry, plain, entry), NAMES)


def check(files):
    uses = forbidden_uses(files)
    marked = {
        (name, number)
        for name, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "$" in line
    }
    assert not uses.unchecked
    assert {(use.file, use.line) for use in uses.found} == marked


@pytest.mark.parametrize(
    "text",
    [
        "int main() { int a, max; max = a; return max; }",
        "int a[3], *min, max[2][2], (*sort)(int); void f() { sort(max[0][*min]); }",
        "void f(int pow) { g(pow); }\nvoid h() { g($pow); }",
        "void f() { { int pow; }\n $pow(1, 2); }",
        "void f() { for (int pow = 0; pow < 2; pow++) g(pow);\n g($pow); }",
        "void f() { g($pow);\n int pow = 1; }",
        "void f(int pow);\nvoid g() { h($pow); }",
        "enum { min, max }; int f() { return max - min; }",
        "typedef struct { int min, max; } R; R r = {.max = 1}; int f(R *p) { return p->min; }",
        "struct pow { int a; };\nvoid f() { struct pow p;\n $pow(1, 2); }",
        "void f() { goto max; max: return; }",
        "int f(a, max) int a, max; { return max; }",
        "int main() { return gcd(1, 2); } int gcd(int a, int b) { return a; }",
        "#define max(a, b) ((a) > (b) ? (a) : (b))\nint f() { return max(1, max(2, 3)); }",
        "#ifndef max\n#define max 10\n#endif\nint a[max];",
        "#define pow(a) $pow(a, 2)\nint f() { return pow(1); }",
        "#define pow(a, b) a\n#undef pow\nint f() { return $pow(1, 2); }",
        "#define KEEP(x) if (x > max) max = x\nvoid f() { int a, max; KEEP(a); }",
        "#define JOIN(a, b) a##b\nint f() { return $JOIN(p, ow)(1, 2); }",
        "#if 0\nint f() { return pow(1, 2); }\n#endif",
        "#ifdef LOCAL\n#define pow(a, b) a\n#endif\nint f() { return $pow(1, 2); }",
        '#define SAY puts("a//"), \\\n $pow(1, 2)\nvoid f() { SAY; }',
        'void f() { puts("\\"pow(1)"); /* pow(\n */ g(\'"\', $pow(1, 2), "#"); }',
        "\ufeffint max;\r\nint f() { return max +\r\n $pow(1, 2); }\r\n",
    ],
)
def test_c(text):
    check({"a.c": text})


@pytest.mark.parametrize(
    "text",
    [
        STD + "int main() { int a, max; cin >> max; max = a; cout << max; }",
        STD + "int main() { auto [min, max] = f(); cout << max - min; }",
        STD + "void f() { for (auto &[min, max] : v) g(min, max); }",
        STD + "void f() { int a, max; }\nint g() { return $max(1, 2); }",
        "int f() { int max = 0;\n return std::$max(max, 1); }",
        "void f(int n) { vector<int> max(n), min{1}; int sort(0); g(max[0], min, sort); }",
        STD + "void f(int n) { vector<int> v($max(n, n)); }",
        STD + "void f(int n) { vector<int> v(n * $max(n, n)); }",
        STD + "void f() { auto max = [](int min) { return min; }; max(1); }",
        STD + "void f() { auto g = [max = 1] { return max; };\n $max(1, 2); }",
        STD + "void f() { if (int max = g()) h(max);\n $max(1, 2); }",
        STD + "struct A { A() : max(0) {} int f() { return max + this->max; } int max; };",
        STD + "struct A { int max; };\nint f(A a) { return a.max +\n $max(1, 2); }",
        STD + "struct A { int max(); int f(); }; int A::f() { return max(); }",
        STD + "struct A { void sort(); }; struct B : A { void f() { sort(); } };",
        STD + "struct A { void sort() {} }; vector<A> v; void f() { for (auto &a : v) a.sort(); }",
        STD + "struct A { void sort() {} list<int> l; };\nvoid f(A a) { a.l.$sort(); }",
        STD + "struct A : list<int> { void f() { $sort(); } };",
        STD + "template <class T> struct A { T max() { return 0; } }; A<int> a; int b = a.max();",
        STD + "template <int max> int f() { return max; }\nint g() { return $max(1, 2); }",
        "enum class E { max }; E e = E::max;\nint a = $max(1, 2);",
        f"namespace my {{ {OWN_MAX} }} int a = my::max(1, 2);\nint b = $max(1, 2);",
        f"namespace my {{ {OWN_MAX} }} using namespace my; int a = max(1, 2);",
        f"namespace my {{ {OWN_MAX} }} using my::max; int a = max(1, 2);",
        "using std::$max;",
        STD + OWN_MAX + "int f(vector<int> &v, int i) { return max(v[i] + 1, max(i, 0)); }",
        STD + OWN_MAX + "long long f(long long a) { return $max(a, a); }",
        STD + OWN_MAX + "int f() { return $max({1, 2, 3}); }",
        STD + "int f() { return $max(1, 2); }\n" + OWN_MAX,
        STD + "#define int long long\n" + OWN_MAX + "int f(int a) { return max(a, 0); }",
        STD + "typedef long long ll; ll gcd(ll a, ll b) { return b ? gcd(b, a % b) : a; }",
        STD + "using ll = long long; ll gcd(ll a, ll b) { return a; }\nint c = $gcd(4, 6);",
        STD + "long pow(long a, long b, long m) { return a; } int c = pow(2, 3, 5);",
        "int pow(int a, int b) { return a; }\ndouble c = $pow(2.5, 3);",
        STD + "template <class T> void sort(T a[], int n) {} int a[3]; void f() { sort(a, 3); }",
        STD + "void sort(int a[], int n) {} int a[3]; void f() { auto e = a + 3;\n $sort(a, e); }",
        STD + "template <class T> void sort(T a, int n) {\n $sort(a, a + n); }",
        STD + "#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(max, 3) g(max); }",
        STD + "#define ret return\nint f(int a) {\n ret $max(a, a); }",
        STD + "#define all(v) v.begin(), v.end()\nvoid sort(V &v) {\n $sort(all(v)); }",
        STD + "#if __cplusplus < 201703L\nint $gcd(int a, int b) {}\n#endif\nint c = $gcd(4, 6);",
        STD + "void f() { int max; UNKNOWN(i, n) g(max);\nvoid g() { LOOP(i) $max(a, b); }",
        STD + 'int a = 1\'000;\nauto s = R"(" max(1, 2))";\nint b = $max(1, 2);',
    ],
)
def test_cpp(text):
    check({"a.cpp": text})


def test_function_is_own_if_another_unit_defines_it_for_all():
    main = '#include "my.h"\nint main() { return gcd(1, 2) +\n $pow(1, 2); }'
    header = "#ifndef _MY_H\n#define _MY_H\nint gcd(int, int);\n#endif"
    other = "int gcd(int a, int b) { return a; }\nstatic int pow(int a) { return pow(a); }"
    check({"a.c": main, "my.h": header, "my.c": other})


def test_large_data_file_is_not_taken_for_a_header():
    check({"a.c": 'int main() { fopen("words.txt", "r"); }', "words.txt": "max " * 50_000})


@pytest.mark.parametrize(
    "body",
    [
        "int f() { int a, max; max = 1; return max; }",
        "int f(int max) { return max +\n Math.$max(max, 1); }",
        "int max; int f() {\n return $max(1, 2); }",
        "int f() { return max(1, 2); } static int max(int... a) { return 0; }",
        "void f() { for (int max : a) g(max); h(min -> min); h((sort, b) -> sort); }",
        "int max(int a) { return 0; } void f() { g(A::max, this::max);\n g(Math::$max); }",
        "record R(int min, int max) {} int f(R r) { return r.max() - r.min; }",
        "class B { void sort() {} } class C extends B { void f(C[] c) { sort(); c[0].sort(); } }",
        "void sort() {} class B extends ArrayList<B> { void f() {\n $sort(null); } }",
        "void sort() {} void f(List<A> l) { var a = l.get(0); a.sort();\n l.$sort(null); }",
        "class Stack {} Stack a = new Stack();\n java.util.$Stack<A> b;",
        "enum E { min, max } void f(E e) { switch (e) { case max: g(E.min); } }",
        "void f(Object o) { if (o instanceof Integer max) g(max); min: for (;;) break min; }",
    ],
)
def test_java(body):
    check({"A.java": f"class A {{ {body} }}"})


def test_java_imports():
    main = "import static java.lang.Math.$max;\nimport my.Stack;\nclass A { int a = Stack.min(); }"
    other = "package my; public class Stack { static int min() { return 0; } }"
    check({"A.java": main, "my/Stack.java": other})


@pytest.mark.parametrize(
    "text",
    [
        "print($max(a))\nmax = 0\nprint(max)",
        "a, max = 1, 2; print(max)",
        "def f(): return $max(a)\nf()\nmax = 0",
        "def f(): return reduce($max, a)\ndef g(): return f()\nmax = g()",
        "def f(): return $max(a)\nf()\ndef max(a): pass",
        "def f(): return max(a)\ndef max(a): pass\nif __name__ == '__main__': f()",
        "def f():\n global max\n max = 0\nf()\nprint(max)",
        "def f(max): return max\ndef g(a): return $max(a)",
        "def f():\n max = 0\n def g():\n  nonlocal max\n  max += 1\n  return max",
        "for i in a:\n if i and i > max: pass\n max = i",
        "if a: max = 1\nelse: max = 2\nprint(max)",
        "if a:\n def max(a): pass\n max(a)\n$max(a)",
        "max = 0\ndel max\n$max(a)",
        "max: int\n$max(a)",
        "[max := x for x in a]\nprint(max)",
        "def make(): return lambda a: a\nsort = make()\nsort(a)",
        "s = $sorted\ns(a)",
        "def f(a: int = $max(b)): max = 1",
        "class A:\n max = 0\n top = max\n def f(self):\n  return $max(a)",
        "from heapq import $heappush as push\npush(a, 1)",
        "import heapq as h\nh.heappop(a)\nh.$heappush(a, 1)",
        "import heapq\nh = heapq\nh.$heappush(a, 1)",
        "import heapq\ndef heappush(a, b): pass\nheappush(a, 1)",
        "import math, cmath\ncmath.sqrt(1)\nmath.$sqrt(1)",
        "import math\nfrom cmath import sqrt\nsqrt(1)",
        "from math import *\ndef sqrt(a): pass\nsqrt(1)",
        "def sqrt(a): pass\nfrom math import *\n$sqrt(1)",
        "@dataclass\nclass R:\n max: int\ndef f(r): return r.max",
        "class A:\n def sort(me): me.sort()\nclass B(A):\n def f(self): super().sort()",
        "class A:\n def sort(self): pass\ndef f(a: A): a.sort()\ndef g(a): a.$sort()",
        "class A:\n def sort(self): pass\ndef f():\n a = A()\n a.sort()\na = []\na.$sort()",
        "class A:\n def sort(self): pass\nclass B:\n def f(s):\n  s.a = A()\n  s.a.sort()",
        "class A:\n def __init__(self): self.max = 0\nimport numpy\nf(numpy.$max)",
    ],
)
def test_python(text):
    check({"a.py": text})


def test_python_names_are_followed_through_own_modules():
    main = "from tools import m, sort\nimport tools as t\nsort(a)\nt.sort(a)\nm.$sqrt(2)"
    check({"a.py": main, "tools.py": "import math as m\ndef sort(a): pass"})


def test_source_that_would_take_too_long_is_left_to_a_person():
    assert forbidden_uses({"a.c": "#define f(x) x(x) x(x)\nint a = f(f);"}).unchecked
    assert forbidden_uses({"a.c": "#if A\n" * 200}).unchecked
    assert forbidden_uses({"a.cpp": "int a = " + "max(" * 2000 + ")" * 2000 + ";"}).unchecked
