"""The hints for a Python source that does not compile."""

import re
from itertools import pairwise

from judge.decoding import IN_SOURCES, encoding_of, is_text
from judge.diagnose.hints.language import Rules, first_match
from judge.diagnose.lookalikes import is_closed_by_lookalike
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
_BLOCK = Hint(
    "block not indented",
    "After a line that ends in a colon, the block must be indented. An empty one is `pass`.",
)
_INDENTATION = Hint(
    "uneven indentation",
    "That line's indentation matches no block around it. Line it up with the lines it belongs to.",
)
_COLON = Hint(
    "colon missing",
    "Python expected a colon there, as ends each if, else, for, while and def line. "
    "else takes no condition: that is elif.",
)
_BRACKET = Hint("brackets do not match", "A bracket on that line has no partner of its own kind.")
_QUOTE = Hint("quote not closed", "A string is opened on that line and not closed.")
_ASSIGNMENT = Hint(
    "= where it cannot stand",
    "That line assigns where it cannot. To compare, write ==; to assign, put a name on the left.",
)
_MISPLACED = Hint(
    "return, break or continue out of place",
    "That statement is outside the function or loop that it needs. Check its indentation.",
)
_COMMA = Hint(
    "comma or operator missing", "Two values stand side by side with no comma or operator between."
)
OTHER = Hint(
    "other syntax error",
    "Python cannot read that line. Look at the marked place and just before it for a missing or "
    "extra bracket, colon, comma or operator.",
    is_symptom=True,
)
_OPERATOR_SIGNS = "()[]{},:;.+-*/%&|^~<>=@!"
_SIGNS_OF_PYTHON_2 = ("print", "exec", "except", "raise", "<")
_OPEN_STRING = r"unterminated .*string|while scanning .*string"
_RULES: Rules = (
    (r"expected an indented block", _BLOCK),
    (r"^IndentationError", _INDENTATION),
    (r"expected ':'", _COLON),
    (r"was never closed|unmatched '|does not match opening", _BRACKET),
    (_OPEN_STRING, _QUOTE),
    (r"cannot assign to|meant '=='|cannot contain assignment", _ASSIGNMENT),
    (r"outside (function|loop)|not properly in loop", _MISPLACED),
    (r"forgot a comma", _COMMA),
    (r"^SyntaxError", OTHER),
)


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
    is_open_string = re.search(_OPEN_STRING, cause.detail)
    if is_open_string and cause.place and is_closed_by_lookalike(cause.place.code):
        return _PUNCTUATION
    return first_match(_RULES, cause.detail)


def _is_python_2(line: str) -> bool:
    """True if the line has a form like `print x`, `except E, e`, `raise E, "why"` or `a <> b`."""
    if not any(sign in line for sign in _SIGNS_OF_PYTHON_2):
        return False
    from judge.syntax.python.tokens import tokenise  # slow to load

    words = tokenise(line).words
    for index, (word, following) in enumerate(pairwise(words)):
        if word in ("print", "exec") and following[0] not in _OPERATOR_SIGNS:
            return True
        if word in ("except", "raise") and _after_dotted_name(words[index + 1 :]) == ",":
            return True
        if (word, following) == ("<", ">"):
            return True
    return False


def _after_dotted_name(words: list[str]) -> str | None:
    return next((word for word in words if word != "." and not word.isidentifier()), None)
