"""Read Python source. `parse` is the one way to get its syntax tree outside the sandbox.

The modules of this package answer questions about a tree: what it imports, what it defines, and
what each name is bound to. `tokens` reads a source that has no tree, because it does not parse.
"""

import ast
import threading
import warnings

from judge.syntax.limits import MAX_PARSED_BYTES

_FILE_NAME = "<submission>"
_ONE_AT_A_TIME = threading.Lock()  # early Python 3.11 shares one depth counter among threads
# Python's parser reports too deep a nesting as RecursionError or MemoryError.
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(text: bytes) -> ast.Module | None:
    """Return the syntax tree of an untrusted source.

    Return None if the source has an error, uses the syntax of a newer Python, or is too large or
    too deeply nested to parse outside the sandbox.
    """
    if len(text) > MAX_PARSED_BYTES:
        return None
    try:
        return parse_valid(text)
    except PARSE_ERRORS:
        return None


def parse_valid(text: bytes) -> ast.Module:
    """Return the syntax tree of trusted code, of any size. Raise the parser's errors."""
    warnings.filterwarnings("ignore", module=_FILE_NAME)  # such as an invalid escape sequence
    with _ONE_AT_A_TIME:
        return ast.parse(text, _FILE_NAME)


def syntax_error_in(text: bytes) -> SyntaxError | None:
    """Return the syntax error for which `parse` refuses a source, if that is the reason."""
    if len(text) > MAX_PARSED_BYTES:
        return None
    try:
        parse_valid(text)
    except PARSE_ERRORS as error:
        if isinstance(error, SyntaxError):
            return error
    return None
