"""Find mistakes that a source in C, C++ or Java shows better than its compiler's message does.

These are a file without any code, and a character that only looks like ASCII.
"""

from judge.decoding import as_text
from judge.diagnose.lookalikes import has_lookalike
from judge.languages.places import place_in
from judge.model.diagnosis import Place
from judge.model.program import Source
from judge.syntax import TooComplexError
from judge.syntax.c.preprocessor import preprocess
from judge.syntax.tokens import parse_source, with_plain_line_ends

_MAX_READ_BYTES = 128 << 10


def has_no_code(source: Source) -> bool:
    """True if the main file has nothing but comments and white space."""
    text = with_plain_line_ends(as_text(source.main_text))
    try:
        return len(text) <= _MAX_READ_BYTES and not parse_source("cpp", text).lines
    except TooComplexError:
        return False


def has_lookalike_up_to(place: Place | None, source: Source) -> bool:
    """True if C or C++ code has a lookalike of an ASCII character, on that line or above it.

    gcc may take such a character for a part of a name, and report an error only later.
    """
    file = place.file if place else source.entry
    text = with_plain_line_ends(as_text(dict(source.files).get(file, b"")))
    if text.isascii() or len(text) > _MAX_READ_BYTES:
        return False
    try:
        unit = preprocess(file, {file: text})
    except (TooComplexError, RecursionError):
        return False
    tokens = [*unit.tokens, *unit.headers]
    if place:
        tokens = [token for token in tokens if token.line <= place.line]
    return any(has_lookalike(token.text) for token in tokens)


def has_lookalike_at(place: Place | None, source: Source) -> bool:
    """True if that line of Java has a lookalike of an ASCII character. javac names the line."""
    whole = place and place_in(source, place.file, place.line)
    if whole is None or whole.code.isascii() or len(whole.code) > _MAX_READ_BYTES:
        return False
    try:
        lines = parse_source("java", with_plain_line_ends(whole.code)).lines
    except TooComplexError:
        return False
    return any(has_lookalike(token.text) for line in lines for token in line)
