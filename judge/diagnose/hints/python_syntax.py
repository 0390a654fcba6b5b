"""Hints for a Python source that does not compile."""

import re
import tokenize
from itertools import pairwise

from judge.decoding import IN_SOURCES, encoding_of, is_text
from judge.languages.python.tokens import line_tokens
from judge.model.diagnosis import Cause, Hint, Kind

PYTHON_2 = Hint(
    "written for Python 2",
    "This is Python 2. In Python 3, write print(x), input(), range() and `except E as e`.",
)
_UTF_16 = Hint("saved as UTF-16", 'The file is saved as UTF-16 ("Unicode"). Save it as UTF-8.')
_GBK = Hint(
    "saved as GBK",
    "The file seems to be saved as GBK. Save it as UTF-8, or make `# coding: gbk` its first line.",
)
_NOT_UTF_8 = Hint("not saved as UTF-8", "The file is in an older encoding. Save it as UTF-8.")
_BINARY = Hint("not a source file", "This is not a text file. Hand in the source code itself.")
_PUNCTUATION = Hint(
    "full-width or curly punctuation",
    "That line has a full-width, curly or invisible character. Retype it in plain ASCII.",
)
_TABS = Hint("tabs mixed with spaces", "Tabs and spaces are mixed. Indent with spaces only.")


def hint_for(cause: Cause, content: bytes) -> Hint | None:
    if b"\0" in content:
        return _UTF_16 if is_text(content) else _BINARY
    if cause.kind is Kind.ENCODING:
        return _GBK if encoding_of(content, IN_SOURCES).guess == "GBK" else _NOT_UTF_8
    if cause.name == "TabError":
        return _TABS
    if re.search("invalid (non-printable )?character", cause.detail):
        return _PUNCTUATION
    if cause.name == "SyntaxError" and cause.place and _is_python_2(cause.place.code):
        return PYTHON_2
    return None


def _is_python_2(line: str) -> bool:
    tokens = list(line_tokens(line))
    for index, (token, following) in enumerate(pairwise(tokens)):
        if token.string in ("print", "exec") and following.type != tokenize.OP:
            return True
        if token.string in ("except", "raise"):  # `except E, e:` and `raise E, "why"`
            rest = (t.string for t in tokens[index + 1 :] if t.type != tokenize.NAME)
            if next((text for text in rest if text != "."), "") == ",":
                return True
        if "<>" in (token.string, token.string + following.string):  # one token from 3.12 on
            return True
    return False
