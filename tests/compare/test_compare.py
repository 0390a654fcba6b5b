import io
import tracemalloc
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.compare import compare, scan
from judge.diagnose.difference import describe_difference
from judge.diagnose.hints import output as mistakes
from judge.diagnose.hints import rows, values
from judge.model.problem import Comparison
from judge.model.result import Check, Verdict
from tests.support import SAMPLE_ANSWER

MODES = ("puzzle", "lines", "tokens", "exact")
FRAGMENTS = [b"0", b"1", b"ab", b"abcdefghijk", b" ", b"\n", b"\r\n", b"\t", b"\xff", b"\x1b"]
outputs = st.lists(st.sampled_from([*FRAGMENTS, b"PUZZLE #1\n", b"PUZZLE #2\n"])).map(b"".join)


def described(expected, actual, rule):
    difference = compare(expected, actual, rule)
    return (
        describe_difference(expected, actual, difference, rule) if difference else Check(Verdict.AC)
    )


def check(expected, actual, mode="lines", **tolerance):
    files = [io.BytesIO(t if isinstance(t, bytes) else t.encode()) for t in (expected, actual)]
    return described(*files, Comparison(mode, **tolerance))


def naive(expected, actual, mode):
    def shape(text):
        return [line.split() for line in text.rstrip().split(b"\n")]

    if mode in ("puzzle", "lines"):
        return "AC" if shape(expected) == shape(actual) else "WA"
    if expected.split() != actual.split():
        return "WA"
    return "AC" if mode == "tokens" or expected == actual else "PE"


@st.composite
def near_pairs(draw):
    text = draw(outputs)
    start = draw(st.integers(0, len(text)))
    end = draw(st.integers(start, min(start + 12, len(text))))
    return text, text[:start] + draw(st.sampled_from([b"", *FRAGMENTS])) + text[end:]


@pytest.mark.parametrize("mode", MODES)
@given(pair=near_pairs() | st.tuples(outputs, outputs))
def test_verdict_is_that_of_the_naive_rule_and_is_explained_safely(mode, pair):
    result = check(*pair, mode)
    assert result.verdict == naive(*pair, mode)
    if result.verdict != "AC":
        assert result.message.isprintable()
        assert all(f"{row.expected}{row.actual}".isprintable() for row in result.mismatch.rows)
        files = [io.BytesIO(text) for text in (b"", *pair)]
        hint = mistakes.recognise(*files, result.mismatch, Comparison(mode))
        # Fixed text gives away nothing of a secret case.
        known = [value for module in (mistakes, rows, values) for value in vars(module).values()]
        assert hint is None or hint in known
        expected, actual = pair
        assert hint != mistakes.ECHO  # the input is empty
        assert hint != mistakes.NOT_UTF_8 or b"\xff" in actual
        assert hint != mistakes.BLANK_LINES or expected.split() == actual.split()
        assert hint != mistakes.DEBUG_LINES or len(actual.split()) > len(expected.split())
        if b"\xff" in actual.split(b"\n")[0] and b"\xff" not in expected:
            assert hint == mistakes.NOT_UTF_8


@pytest.mark.parametrize("mode", ["lines", "tokens"])
@given(pair=near_pairs(), piece_bytes=st.integers(1, 9))
def test_verdict_does_not_depend_on_where_pieces_end(mode, pair, piece_bytes):
    with mock.patch.object(scan, "PIECE_BYTES", piece_bytes):
        offsets = scan.first_different_token(*map(io.BytesIO, pair), Comparison(mode))
    assert offsets == scan.first_different_token(*map(io.BytesIO, pair), Comparison(mode))


@given(puzzle=st.integers(1, 2), row=st.integers(1, 5), column=st.integers(1, 6))
def test_flipped_cell_is_located(puzzle, row, column):
    lines = [line.split() for line in SAMPLE_ANSWER.splitlines()]
    index = (puzzle - 1) * 6 + row
    right = int(lines[index][column - 1])
    lines[index][column - 1] = str(1 - right)
    result = check(SAMPLE_ANSWER, "\n".join(map(" ".join, lines)), "puzzle")
    at = result.mismatch
    assert (at.puzzle, at.row, at.column, at.line) == (puzzle, row, column, index + 1)
    assert (at.puzzles_right, at.puzzle_count) == (1, 2)
    assert [shown.wrong_columns for shown in at.rows if shown.differs] == [(column - 1,)]
    assert result.message == (
        f"PUZZLE #{puzzle}, row {row}, column {column}: expected {right}, got {1 - right}"
    )


def puzzles(*numbers):
    return "".join(f"PUZZLE #{number}\n1 0\n0 1\n" for number in numbers)


@pytest.mark.parametrize(
    ("actual", "message"),
    [
        ("", "the program printed nothing"),
        (puzzles(1), "PUZZLE #2 is missing: the output ends after 1 of 3"),
        (puzzles(1).strip(), "PUZZLE #2 is missing: the output ends after 1 of 3"),
        (puzzles(1, 3), "PUZZLE #2 is missing: PUZZLE #3 comes in its place"),
        (puzzles(1, 2, 3, 4), "PUZZLE #4 is extra: the input has 3 puzzles"),
        (puzzles(1, 3, 4), "PUZZLE #2 is misnumbered as PUZZLE #3"),
        (
            puzzles(1) + "1 1\n" + puzzles(2, 3),
            'PUZZLE #1 has an extra line after its 2 rows: "1 1"',
        ),
        (
            puzzles(1) + "\n" + puzzles(2),
            'PUZZLE #2: expected the line "PUZZLE #2", got a blank line',
        ),
        ("PUZZLE #1\n1 0\n" + puzzles(2), "PUZZLE #1, row 2 is missing: expected 2 rows, got 1"),
        ("PUZZLE #1\n1\n0 1", "PUZZLE #1, row 1, column 2: expected 0, got the end of the line"),
        ("PUZZLE #1\n1 0 1\n", "PUZZLE #1, row 1, column 3: expected the end of the line, got 1"),
    ],
)
def test_structural_faults_are_named(actual, message):
    assert check(puzzles(1, 2, 3), actual, "puzzle").message == message


@pytest.mark.parametrize(
    ("actual", "shown"),
    [
        ("1\u200b", "got 1\\u200b"),
        ("１", "\\uff11 is FULLWIDTH DIGIT ONE"),
        ("\ufeff1", "got \\ufeff1"),
        ("\x1b[31m1", "got \\x1b[31m1"),
    ],
)
def test_hard_to_see_differences_are_shown(actual, shown):
    assert shown in check("1", actual).message


@pytest.mark.parametrize("unit", ["7 ", "7"])
def test_huge_line_is_cut_to_a_window_around_the_difference(unit):
    half = unit * ((4 << 20) // len(unit))
    result = check(f"{half}A{half}", f"{half}B{half}")
    (row,) = result.mismatch.rows
    assert "A" in row.expected
    assert "B" in row.actual
    assert "B" in result.message
    assert len(result.message + row.actual) < 250


@pytest.mark.parametrize(
    ("actual", "verdict"),
    [("1.0000005", "AC"), ("1e0", "AC"), ("1.00001", "WA")]
    + [(odd, "WA") for odd in ("nan", "inf", "-inf", "1e999", "0_1", "one", "0x1")],
)
def test_float_tolerance(actual, verdict):
    assert check("1.0", actual, "tokens", absolute_tolerance=1e-6).verdict == verdict


def test_relative_tolerance_scales_with_the_answer():
    assert check("1000", "1000.5", "tokens", relative_tolerance=1e-3).verdict == "AC"
    assert check("1", "1.5", "tokens", relative_tolerance=1e-3).verdict == "WA"


@pytest.mark.parametrize("unit", [b"x" * 49 + b"\n", b"x" * 49 + b" ", b"x" * 50])
@pytest.mark.slow
def test_50_mb_compare_in_bounded_memory(tmp_path, unit):
    for name, end in (("expected", b"1"), ("actual", b"2")):
        (tmp_path / name).write_bytes(unit * 10**6 + end)
    with (tmp_path / "expected").open("rb") as left, (tmp_path / "actual").open("rb") as right:
        tracemalloc.start()
        result = described(left, right, Comparison("lines"))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert result.verdict == "WA"
    assert peak < 5 << 20
