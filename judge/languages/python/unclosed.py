"""Close a long string that was left open, which would make text of all the code after it."""

from itertools import accumulate, pairwise

from judge.languages.python.outline import parse

_LONG_QUOTES = ('"""', "'''")
_SIGNS_OF_CODE = "=(["


def with_strings_closed(text: str) -> str:
    """The text, with a long quote that has no partner ending on its own line. No line moves."""
    for quote in _LONG_QUOTES:
        if text.count(quote) % 2 and not parse(text.encode(errors="replace")):
            pieces = text.split(quote)
            stray = _stray_quote(pieces)
            before, after = quote.join(pieces[:stray]), quote.join(pieces[stray:])
            content, line_end, rest = after.partition("\n")
            text = f"{before}{content!r}{line_end}{rest}"
    return text


def _stray_quote(pieces: list[str]) -> int:
    """The index of the piece that follows the quote without which the least code is in strings.

    Before that quote the odd pieces are strings, and after it the even ones are.
    """
    signs = [sum(map(piece.count, _SIGNS_OF_CODE)) for piece in pieces]
    # To pass over one more string hides it, and shows the piece after it.
    changes = [string - code for string, code in list(pairwise(signs))[1::2]]
    hidden = list(accumulate(changes, initial=0))
    return 2 * hidden.index(min(hidden)) + 1
