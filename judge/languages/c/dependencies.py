"""The other files that a source in C or C++ names."""

import posixpath

from pygments.token import Comment, Name, String, is_token_subtype

from judge.languages.c.tokens import as_text, text_tokens
from judge.languages.family import Dependencies


def dependencies_of(name: str, text: bytes, companion_endings: tuple[str, ...]) -> Dependencies:
    included, texts, has_main = [], [], False
    for kind, value in text_tokens(as_text(text)):
        # `<array>` is the standard header, even beside a compiled program of that name.
        if kind is Comment.PreprocFile and (value.startswith('"') or "." in value):
            header = value[1:-1]
            included += [posixpath.join(posixpath.dirname(name), header), header]
        elif kind is String:
            texts.append(value)
        has_main |= value == "main" and is_token_subtype(kind, Name)
    return Dependencies(included, (), texts, companion_endings, has_main)
