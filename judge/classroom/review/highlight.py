"""Colour source code for the review page, within a limit of time for each file."""

import functools
import posixpath
import time

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, String, is_token_subtype

from judge.classroom.output.listing import Text, whole_text
from judge.languages.file_trees import without_txt

_MAX_COLOURED_CHARACTERS, _MAX_SECONDS = 30_000, 0.1
_CACHED_FILES = 400
_CLASSES = (
    (Comment, "c"),
    (Keyword, "k"),
    (String, "s"),
    (Number, "n"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Builtin, "b"),
)


class Highlighter:
    """Colours source files. `read` returns a file's lines, and caches those of recent files."""

    def __init__(self) -> None:
        self.read = functools.lru_cache(_CACHED_FILES)(self._read)
        self._lexer = functools.cache(_lexer)

    def _read(self, name: str, content: bytes) -> Text:
        plain = whole_text(name, content)
        lexer = self._lexer(posixpath.splitext(without_txt(name))[1].lower())
        coloured = _coloured(lexer, "\n".join(plain.lines)) if lexer else []
        return Text([*coloured, *plain.lines[len(coloured) :]], plain.is_cut)


def _lexer(extension: str) -> Lexer | None:
    kind = find_lexer_class_for_filename(f"program{extension}")
    return kind() if kind else None


def _coloured(lexer: Lexer, text: str) -> list[Markup]:
    """Return the first lines of the text as HTML: as many as there is time to colour."""
    lines, line, end = [], "", time.thread_time() + _MAX_SECONDS
    start = f"{text}\n"[:_MAX_COLOURED_CHARACTERS]
    for _, token, value in lexer.get_tokens_unprocessed(start):
        style = next((style for kind, style in _CLASSES if is_token_subtype(token, kind)), None)
        for number, part in enumerate(value.split("\n")):
            if number:
                lines.append(Markup(line))
                line = ""
            line += f'<span class="{style}">{escape(part)}</span>' if style else str(escape(part))
        if time.thread_time() > end:
            break
    return lines
