"""Explain why a Python source does not compile."""

import re

from judge.decoding import decode
from judge.line_ends import wide_encoding
from judge.model.diagnosis import CompileError, Hint
from judge.model.program import Source
from judge.text import shorten, visible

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
_PYTHON_2_LINE = r"""\b(print|exec)\s+[\w"']|\bexcept\s+[\w.]+\s*,\s*\w+\s*:|\braise\s+\w+\s*,|<>"""


def explain_syntax_error(source: Source, line: int, column: int, message: str) -> CompileError:
    lines = source.main_text.splitlines()
    text = lines[line - 1].decode(errors="surrogateescape") if 0 < line <= len(lines) else ""
    hint = _hint(source.main_text, text, message)
    place = f"{source.entry}, line {line}" if line else source.entry
    details = ""
    if text.strip() and hint not in (_UTF_16, _BINARY):
        start = max(column - 60, 0)
        details = shorten(visible(text[start:].expandtabs(1)), 100)
        if column:
            details += "\n" + " " * len(visible(text[start : column - 1].expandtabs(1))) + "^"
    return CompileError(visible(f"{place}: {shorten(message, 200)}"), details, hint)


def _hint(content: bytes, line: str, message: str) -> Hint | None:
    if wide_encoding(content):
        return _UTF_16
    if b"\0" in content:
        return _BINARY
    if "not UTF-8" in message:
        return _GBK if decode(content).encoding == "GBK" else _NOT_UTF_8
    if message.startswith("TabError"):
        return _TABS
    if re.search("invalid (non-printable )?character", message):
        return _PUNCTUATION
    code = re.sub(r"""("[^"]*"|'[^']*')|#.*""", lambda match: '""' if match[1] else "", line)
    if message.startswith("SyntaxError") and re.search(_PYTHON_2_LINE, code):
        return PYTHON_2
    return None
