from hypothesis import given
from hypothesis import strategies as st

from judge.line_ends import clean_chunks
from judge.text import visible


@given(
    text=st.text("ab熄 \n"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    size=st.integers(4, 9),
)
def test_saved_text_reads_as_clean_however_it_is_cut(text, line_end, encoding, size):
    saved = text.replace("\n", line_end).encode(encoding)
    chunks = [saved[start : start + size] for start in range(0, len(saved), size)]
    assert b"".join(clean_chunks(chunks)) == text.encode()


@given(st.binary() | st.text())
def test_visible_text_has_no_control_codes(data):
    assert visible(data).isprintable()
