"""The bulk paths, against looking at one token after another."""

import io
import math
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.compare import compare
from judge.compare.bulk import all_within_tolerance, words_and_line_ends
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


@given(st.lists(st.sampled_from(b"a1 \n\t\r\f\v\0\x1c\x85\xa0")).map(bytes))
def test_words_and_line_ends_are_those_of_the_pattern(text):
    assert words_and_line_ends(text) == re.findall(rb"\S+|\n", text)


@given(
    st.from_regex(r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,24})?([eE][-+]?[0-9]{1,2})?", fullmatch=True)
)
def test_long_numbers_are_rounded_as_by_float(number):
    rule, nearest = Comparison("tokens", 0.0), float(number)
    assert all_within_tolerance([number.encode()], [b"%r" % nearest], rule)
    assert not all_within_tolerance(
        [number.encode()], [b"%r" % math.nextafter(nearest, math.inf)], rule
    )
