import json

COUNTS_DOWN = """\
n, total = int(input()), 0
while n > 1:
    total += n
    n -= 1
print(total)
"""


def test_line_is_found_among_edits_that_hang(course):
    course.problem({n: (f"{n}\n", f"{n * (n + 1) // 2}\n") for n in range(6)})
    source = course.write("s.py", COUNTS_DOWN.replace("\n", "\r\n").encode())
    done = course.cli("explain", source, "p", "--json", "--show-fix", "--seconds", 100)
    found = json.loads(done.stdout)
    assert (done.returncode, found["confident"]) == (1, True)
    assert found["fix"] in [
        {"file": "s.py", "line": 2, "before": "while n > 1:", "after": f"while {test}:"}
        for test in ("n > 0", "n >= 1")
    ]
    assert found["suspects"][0]["visits"][0]["values"] == {"n": "1"}
    assert list(course.temp.iterdir()) == []
