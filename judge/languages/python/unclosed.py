"""Close a long string that was left open, which would make text of all the code after it."""

from itertools import accumulate, pairwise

from judge.languages.python.outline import parse

_LONG_QUOTES = ('"""', "'''")
_SIGNS_OF_CODE = "=(["


def with_strings_closed(text: str) -> str:
    """The text, with a partner for each long quote that has none. No line moves."""
    for quote in _LONG_QUOTES:
        if text.count(quote) % 2 and not _parses(text):
            pieces = text.split(quote)
            stray = _stray_quote(pieces)
            text = _closed(quote.join(pieces[:stray]), quote, quote.join(pieces[stray:]))
    return text


def _closed(before: str, quote: str, after: str) -> str:
    """Its partner mostly lacks one mark. If that is not so, the string ends with its line."""
    short = quote[:2]
    repairs = []
    if short in after.partition(quote)[0]:
        repairs.append(before + quote + after.replace(short, quote, 1))
    if short in before.rpartition(quote)[2]:
        repairs.append(quote.join(before.rsplit(short, 1)) + quote + after)
    for repaired in repairs:
        if _parses(repaired):
            return repaired
    content, line_end, rest = after.partition("\n")
    return f"{before}{content!r}{line_end}{rest}"


def _parses(text: str) -> bool:
    return parse(text.encode(errors="replace")) is not None


def _stray_quote(pieces: list[str]) -> int:
    """The index of the piece that follows the quote without which the least code is in strings.

    Before that quote the odd pieces are strings, and after it the even ones are.
    """
    signs = [sum(map(piece.count, _SIGNS_OF_CODE)) for piece in pieces]
    # To pass over one more string hides it, and shows the piece after it.
    changes = [string - code for string, code in list(pairwise(signs))[1::2]]
    hidden = list(accumulate(changes, initial=0))
    return 2 * hidden.index(min(hidden)) + 1
