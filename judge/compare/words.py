"""Look for an answer within an output as whole words, for `compare: contains`."""

import re

# Chinese, Japanese and Thai have no spaces between words, and Korean joins endings to a number. So
# each of their characters is a word of its own.
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_LETTERS = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f])+"
_START_OF_NUMBER = r"(?:(?<!\d)[-\u2212])?(?:(?<![\w.])\.)?(?=\d)"
_DECIMALS = rf"(?<=\d)\.(?=\d){_LETTERS}"
_WORD = re.compile(rf"(?:{_START_OF_NUMBER})?{_LETTERS}(?:{_DECIMALS})*|.", re.DOTALL)
"""A word is a run of letters and digits, a number with its sign and decimals, or one character."""
_BOUNDARY = "\ud800"  # no decoded text has this character


def contains_words(answer: bytes, output: bytes, *, ignore_case: bool) -> bool:
    """True if the answer's words stand in the output, in order and with the same line breaks.

    So `14` is not found in `140`, `-14` or `3.14`.
    """
    wanted, given = (_marked_words(text, ignore_case) for text in (answer, output))
    return wanted in given


def _marked_words(content: bytes, ignore_case: bool) -> str:
    """Return the text with single spaces, no blank lines, and a mark around each word."""
    text = content.decode(errors="surrogateescape")
    if ignore_case:
        text = text.casefold()
    lines = (" ".join(line.split()) for line in text.split("\n"))
    words = _WORD.findall("\n".join(filter(None, lines)))
    return _BOUNDARY.join(["", *words, ""])
