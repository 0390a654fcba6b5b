"""Each beginner's mistake, made by a real program, gets its own hint and no other."""

import io

import pytest

from judge.compare import compare
from judge.diagnose.difference import describe_difference
from judge.diagnose.hints import hint_for_wrong_answer, python_source, rows, texts
from judge.diagnose.hints import output as mistakes
from judge.diagnose.hints.python import PythonHints
from judge.model.problem import Comparison
from judge.model.program import Language, Program, Source
from judge.model.result import RunOutcome
from tests.support import FOO, SAMPLE_ANSWER, SAMPLE_INPUT

HEADER = 'print(f"PUZZLE #{number}")'
ROW = 'print(" ".join(f"{row:06b}"))'
CELLS = '[int(c) for c in f"{row:06b}"]'
ROWS = f"for row in solve(board):\n        {ROW}"


def variant(old, new):
    assert old in FOO.read_text()
    return FOO.read_text().replace(old, new)


def verdict_and_hint(source, output):
    """Judge a program's output for the sample, without the cost of a sandbox."""
    rule = Comparison("puzzle")
    files = [io.BytesIO(text.encode()) for text in (SAMPLE_INPUT, SAMPLE_ANSWER, output)]
    check = describe_difference(*files[1:], compare(*files[1:], rule), rule)
    for file in files:
        file.seek(0)

    def passes(other):
        return not compare(io.BytesIO(SAMPLE_ANSWER.encode()), io.BytesIO(other), rule)

    language = Language("python", "python", "3.11", ())
    program = Program(Source("a.py", (("a.py", source.encode()),), "a.py"), language, "")
    outcome = RunOutcome(0, 0, 0, 0)
    hint = hint_for_wrong_answer(program, outcome, files, check.mismatch, rule, passes)
    return check.verdict, hint


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("PUZZLE #", "Puzzle #", mistakes.HEADER_CASE),
        ("PUZZLE #", "PUZZLE#", mistakes.HEADER_SPACING),
        ("PUZZLE #", "PUZZLE # ", mistakes.HEADER_SPACING),
        ("PUZZLE #", "PUZZLE ", mistakes.HEADER_FORM),
        ("{number}", "{number}:", mistakes.HEADER_FORM),
        ("{number}", "{number - 1}", mistakes.FROM_ZERO),
        ("{number}", "1", mistakes.SAME_NUMBER),
        (HEADER, "pass", mistakes.NO_HEADER),
        (HEADER, HEADER[:-1] + ', end=" ")', mistakes.HEADER_ENDS_LINE),
        (ROW, f'print(*{CELLS}, end=" ")\n    print()', rows.ONE_LINE),
        (ROW, f'print(*{CELLS}, end=" ")', rows.ONE_LINE),
        (ROW, f'print(*{CELLS}, sep="\\n")', rows.ONE_PER_LINE),
        (ROW, f"print({CELLS})", rows.AS_LIST),
        (ROW, f'print(*{CELLS}, sep=",")', rows.COMMAS),
        (ROW, f'print(*{CELLS}, sep="")', rows.NO_SPACES),
        (ROW, f"print(*map(bool, {CELLS}))", rows.BOOLEANS),
        (ROW, f"print(*map(float, {CELLS}))", rows.FLOATS),
        (
            ROWS,
            f"for column in zip(*({CELLS} for row in solve(board))): print(*column)",
            rows.TRANSPOSED,
        ),
        ("in solve(board)", "in board", mistakes.ECHO),
        ("int(input())", 'int(input("n: "))', texts.PROMPT),
        ("input().split()", 'input(f"row {_}\\n").split()', texts.PROMPT),
        (HEADER, f'print("board", board); {HEADER}', mistakes.DEBUG_LINES),
        (HEADER, f"print(number); {HEADER}", mistakes.DEBUG_LINES),
        (HEADER, f"print(board); {HEADER}", mistakes.DEBUG_LINES),
        (ROWS, f"{ROWS}\n    print()", mistakes.BLANK_LINES),
        ("int(input()) + 1", "2 + 0 * int(input())", mistakes.ONLY_FIRST),
        ("in solve(board)", "in solve([b ^ (number - 1) for b in board])", mistakes.KEPT_STATE),
        ("PUZZLE #", "PUZZLE ＃", mistakes.LOOKALIKE),
        ("PUZZLE #", "\\x1b[1mPUZZLE #", mistakes.ESCAPE_CODES),
        ("for number in", "def main():\n  for number in", python_source.NEVER_CALLED),
    ],
)
def test_mistake_gets_its_hint(monkeypatch, capsys, old, new, hint):
    source = variant(old, new)
    monkeypatch.setattr("sys.stdin", io.StringIO(SAMPLE_INPUT))
    exec(source, {"__name__": "__main__"})
    assert verdict_and_hint(source, capsys.readouterr().out) == ("WA", PythonHints().worded(hint))


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("{number}", "{number - 1}", mistakes.FROM_ZERO),
        ("int(input())", 'int(input("n: "))', texts.PROMPT),
        ("in solve(board)", "in [0] * 5", None),
        ("in solve(board)", "in solve(board)[::-1]", None),
        ("in solve(board)", "in solve(board)[:4]", None),
        ("{number}", "{number + 1}", None),
        ("range(1, int(input()) + 1)", "[]", None),
    ],
)
def test_whole_run_gives_a_hint_only_for_a_known_mistake(course, old, new, hint):
    case = course.case(variant(old, new), "lightsout", sample=True)
    assert (case.verdict, case.hint) == ("WA", hint and PythonHints().worded(hint))


@pytest.mark.parametrize(
    ("given", "answer", "output"),
    [
        ("5\n", "3\n", "5\n"),  # equal to the input by chance
        ("", "1 2\n", "1 2\n3 4\n"),  # an answer too many is no debugging line
        ("0 0 0 0 0\n", "1 0 0 0 0\n", "0 0 0 0 0\n"),
        ("", "1 2\n", "13\n"),
        ("", "10\n", "1,0,0\n"),
    ],
)
def test_no_hint_for_a_plain_wrong_answer(course, given, answer, output):
    course.problem({"1": (given, answer)})
    case = course.case(f"print({output!r}, end='')")
    assert (case.verdict, case.hint) == ("WA", None)


def test_always_printing_zeros_is_not_taken_for_kept_state(course):
    course.problem({"1": ("", "PUZZLE #1\n0 0\nPUZZLE #2\n1 0\n")})
    assert course.case("print('PUZZLE #1\\n0 0\\nPUZZLE #2\\n0 0')").hint is None


@pytest.mark.parametrize(
    "output",
    [
        SAMPLE_ANSWER.replace("\n", " \n"),
        SAMPLE_ANSWER.replace("\n", "\r\n"),
        SAMPLE_ANSWER.rstrip(),
        SAMPLE_ANSWER + "\n\n \n",
    ],
)
def test_harmless_spacing_is_accepted(course, output):
    assert course.case(f"print({output!r}, end='')", "lightsout", sample=True).verdict == "AC"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_data_saved_on_windows_reads_as_clean(course, encoding):
    saved = [text.replace("\n", "\r\n").encode(encoding) for text in (SAMPLE_INPUT, SAMPLE_ANSWER)]
    course.problem({"1": saved})
    result = course.judge(FOO)
    assert (result.verdict, result.problem.comparison.mode) == ("AC", "puzzle")
