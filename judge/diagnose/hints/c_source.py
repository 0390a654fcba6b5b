"""What a source in C, C++ or Java shows, whatever its compiler says about it."""

from collections.abc import Iterable

from judge.decoding import as_utf8
from judge.diagnose import lookalikes
from judge.languages.places import place_in
from judge.model.diagnosis import Place
from judge.model.program import Source
from judge.syntax import TooComplexError
from judge.syntax.preprocessor import Token, logical_lines, preprocess

_MAX_LEXED_BYTES = 128 << 10


def has_no_code(source: Source) -> bool:
    text = _text(source.main_text)
    return len(text) <= _MAX_LEXED_BYTES and not any(logical_lines(source.entry, text))


def has_lookalike_up_to(place: Place | None, source: Source) -> bool:
    """In C and C++. gcc may take such a sign for part of a name, and stumble only later."""
    file = place.file if place else source.entry
    text = _text(dict(source.files).get(file, b""))
    if text.isascii() or len(text) > _MAX_LEXED_BYTES:
        return False
    try:
        unit = preprocess(file, {file: text})
    except (TooComplexError, RecursionError):
        return False
    tokens = (*unit.tokens, *unit.headers)
    return _has_lookalike(token for token in tokens if not place or token.line <= place.line)


def has_lookalike_at(place: Place | None, source: Source) -> bool:
    """In Java, whose compiler names the very line."""
    whole = place and place_in(source, place.file, place.line)
    if whole is None or len(whole.code) > _MAX_LEXED_BYTES:
        return False
    return any(map(_has_lookalike, logical_lines(whole.file, whole.code + "\n")))


def _has_lookalike(tokens: Iterable[Token]) -> bool:
    return any(lookalikes.has_lookalike(token.text) for token in tokens)


def _text(content: bytes) -> str:
    return b"\n".join([*as_utf8(content).splitlines(), b""]).decode("utf-8-sig", errors="replace")
