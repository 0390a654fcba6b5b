"""The bulk paths, against looking at one token after another."""

import io
import math
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.compare import compare, scan
from judge.compare.bulk import all_within_tolerance, are_close_tables, words_and_line_ends
from judge.compare.scan import tokens_match
from judge.model.problem import Comparison

ODD = b"nan NaN inf -inf 1e999 -1e999 1e308 -1e308 1_0 0x1 + - . e 1e 1. .5 +1 1E0 --1 Yes yes \0"
tokens = st.sampled_from(ODD.split()) | st.text("0123456789+-.eE", min_size=1, max_size=4).map(
    str.encode
)
close = st.builds(
    lambda number, error, factor: (b"%r" % number, b"%r" % (number * factor + error)),
    st.floats(-1e4, 1e4),
    st.sampled_from([0, 1e-7, -1e-6, 1e-6, 1e-3]),
    st.sampled_from([1, 1, 1 + 1e-6, 1 - 1e-3]),
)
pairs = st.lists(
    close | close | st.tuples(tokens, tokens) | tokens.map(lambda t: (t, t)), max_size=5
)
tolerances = st.sampled_from([None, 0.0, 1e-6, 1e-3, 10.0])
rules = st.builds(
    Comparison, st.sampled_from(["tokens", "lines"]), tolerances, tolerances, st.booleans()
)


@settings(max_examples=600)
@given(pairs=pairs, rule=rules, separator=st.sampled_from([b" ", b"\n"]))
def test_first_difference_is_that_of_the_plain_rule(pairs, rule, separator):
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    wrong = next((i for i, pair in enumerate(pairs) if not tokens_match(*pair, rule)), None)
    found = compare(*(io.BytesIO(separator.join(side)) for side in sides), rule)
    if wrong is None:
        assert found is None
    else:
        assert found.offsets == tuple(sum(len(t) + 1 for t in side[:wrong]) for side in sides)


@given(pairs=st.lists(close), absolute=tolerances, relative=st.sampled_from([0.0, 1e-6, 1e-3]))
def test_ordinary_numbers_never_need_the_plain_path_to_pass(pairs, absolute, relative):
    rule = Comparison("tokens", absolute, relative)
    sides = [[b"Case", *(pair[side] for pair in pairs)] for side in (0, 1)]
    assert all_within_tolerance(*sides, rule) == all(tokens_match(*pair, rule) for pair in pairs)


gaps = st.sampled_from([b" ", b"\n"] * 4 + [b"", b"  ", b" \n", b"\n\n", b"\t", b"\r\n", b","])
laid_out = st.lists(
    st.tuples(
        st.sampled_from([(b"1", b"1.0"), (b"-2.5", b"-2.5000001"), (b"0", b"-0")] * 4)
        | st.sampled_from([(b"1", b"2"), (b"1", b""), (b"", b"1"), (b"1", b"true"), (b"01", b"1")]),
        gaps.map(lambda gap: (gap, gap)) | st.tuples(gaps, gaps),
    ),
    max_size=6,
)


@settings(max_examples=600)
@given(cells=laid_out, rule=rules, piece_bytes=st.sampled_from([12, 17, 64]))
def test_reading_a_table_whole_changes_no_result(cells, rule, piece_bytes):
    texts = [b"".join(pair[side] + gap[side] for pair, gap in cells) for side in (0, 1)]
    with mock.patch.object(scan, "PIECE_BYTES", piece_bytes):
        found = compare(*map(io.BytesIO, texts), rule)
        with mock.patch.object(scan, "are_close_tables", return_value=False):
            assert found == compare(*map(io.BytesIO, texts), rule)


@pytest.mark.parametrize(
    ("actual", "is_close"),
    [
        ([b"1.001 ", b"2\n3 4"], True),
        ([b"1 2\n3 4\n"], True),
        ([b"1 2 3 4\n"], False),
        ([b"1 2\n3 4.1\n"], False),
        ([b"1 2\n3 "], False),
        ([b"1 2\n3 4\n5"], False),
        ([b"1 2\n3 4\n", b"5"], False),
    ],
)
def test_tables_are_compared_wherever_their_pieces_end(actual, is_close):
    rule = Comparison("lines", 0.01)
    assert are_close_tables([b"1.0 2.0\n3.0 ", b"4.0\n"], actual, rule) == is_close


def test_neither_a_comma_nor_a_blank_piece_passes_for_a_gap():
    rule = Comparison("lines", 0.01)
    assert not are_close_tables([b"1,2\n"], [b"1.0,2.0\n"], rule)
    assert not are_close_tables([b"1 2\n"], [b"1 ", b"\n", b"2\n"], rule)


@given(st.lists(st.sampled_from(b"a1 \n\t\r\f\v\0\x1c\x85\xa0")).map(bytes))
def test_words_and_line_ends_are_those_of_the_pattern(text):
    assert words_and_line_ends(text) == re.findall(rb"\S+|\n", text)


@pytest.mark.slow
@given(
    st.from_regex(r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,24})?([eE][-+]?[0-9]{1,2})?", fullmatch=True)
)
def test_long_numbers_are_rounded_as_by_float(number):
    rule, nearest = Comparison("tokens", 0.0), float(number)
    assert all_within_tolerance([number.encode()], [b"%r" % nearest], rule)
    assert not all_within_tolerance(
        [number.encode()], [b"%r" % math.nextafter(nearest, math.inf)], rule
    )
