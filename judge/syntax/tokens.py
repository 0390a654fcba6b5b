"""The tokens of a source in C, C++ or Java. They are the leaves of its syntax tree.

Two kinds of leaves cannot be taken as they are. The grammar leaves the body of a macro as one
piece of text. And while it recovers from an error, it can take code for a string or a string for
code. In both cases the text is parsed again from that place. So a broken source has the same
tokens as a sound one, wherever their texts are the same.
"""

import math
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from msgspec import Struct
from tree_sitter import Node

from judge.syntax import TooComplexError
from judge.syntax.trees import parse

_MAX_BYTES_PARSED_AGAIN = 8 << 20
_NAMES = frozenset(
    {"identifier", "type_identifier", "field_identifier"}
    | {"namespace_identifier", "statement_identifier"}
)
_COMMENTS = frozenset({"comment", "line_comment", "block_comment"})
_LITERALS = frozenset({"string_literal", "raw_string_literal", "char_literal", "character_literal"})
_PARTS_OF_LITERALS = frozenset(
    {"string_content", "raw_string_content", "raw_string_delimiter", "character"}
    | {"string_fragment", "multiline_string_fragment", "escape_sequence"}
)
_JOINED_SIGNS = frozenset({">>", ">>>", ">>=", ">>>=", "[[", "]]", "[]", "()"})
"""The grammar takes each of these for one token in some places, and for several in others."""
_TEXT_BLOCK = b'"""'
_BLANKS = b" \t\r\n\f\v\\"
"""The backslash is here because it joins two lines."""


class TokenKind(Enum):
    NAME = auto()
    """An identifier, as opposed to a keyword."""
    QUOTED = auto()
    """A string or a character, with its quotes."""
    COMMENT = auto()
    OTHER = auto()


class Token(Struct, gc=False):
    text: str
    kind: TokenKind
    start: int
    """The offset of its first byte in the source."""
    end: int
    line: int


Line = list[Token]
"""The tokens of a logical line, which goes on after a backslash or a comment of several lines."""


class ParsedSource(Struct, frozen=True):
    root: Node
    lines: list[Line]
    """The logical lines that have tokens. Comments are left out."""


def parse_source(grammar: str, text: bytes, deadline: float = math.inf) -> ParsedSource:
    """Return the tree and the tokens of UTF-8 text whose lines end in a newline.

    Raises TooSlow after the deadline, and TooComplexError if too much must be parsed again.
    """
    reader = _LeafReader(grammar, _with_comments_closed(text), deadline)
    root = reader.read_all()
    return ParsedSource(root, _logical_lines(text, reader.spans))


def with_plain_line_ends(text: str) -> bytes:
    """Return the text as `parse_source` needs it: in UTF-8, with a newline after each line."""
    lines = text.removeprefix("\ufeff").encode(errors="replace").splitlines()
    return b"\n".join([*lines, b""])


def directive_of(line: Line) -> str | None:
    """Return the word after the line's `#`, such as `include`. None for a line of code."""
    if line[0].text != "#":
        return None
    return line[1].text if len(line) > 1 else ""


def enabled_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines that are not switched off by `#if 0`, which people use as a comment."""
    depth = 0
    for line in lines:
        directive = directive_of(line)
        if not depth:
            if directive == "if" and [token.text for token in line[2:]] == ["0"]:
                depth = 1
            else:
                yield line
        elif directive in ("if", "ifdef", "ifndef"):
            depth += 1
        elif directive == "endif" or (depth == 1 and directive in ("else", "elif")):
            depth -= 1


def code_tokens(lines: Iterable[Line]) -> Iterator[Token]:
    """Yield the tokens that stand neither in a directive nor under `#if 0`."""
    for line in enabled_lines(lines):
        if directive_of(line) is None:
            yield from line


def _with_comments_closed(text: bytes) -> bytes:
    """Turn each `/*` that is never closed into `//`, so that it hides only its own line.

    This also saves the parser from searching the rest of the text once for each of them.
    """
    last_end = text.rfind(b"*/")
    closed = last_end + 2 if last_end >= 0 else 0
    return text[:closed] + text[closed:].replace(b"/*", b"//")


class _Span(Struct, gc=False):
    """The place of one token or comment in the source."""

    start: int
    end: int
    kind: TokenKind = TokenKind.OTHER


class _LeafReader:
    """Collects the places of a source's tokens, and parses again where the leaves mislead."""

    def __init__(self, grammar: str, text: bytes, deadline: float) -> None:
        self.spans: list[_Span] = []
        self._grammar, self._text, self._deadline = grammar, text, deadline
        self._bytes_parsed_again = 0

    def read_all(self) -> Node:
        """Fill `spans`, and return the root of the whole source's tree."""
        root, end = parse(self._grammar, self._text, self._deadline), len(self._text)
        self._read_again(self._take_leaves(root, 0, end), end)
        return root

    def _read_again(self, start: int, stop: int, *, is_macro_body: bool = False) -> None:
        while start < stop:
            self._bytes_parsed_again += stop - start
            if self._bytes_parsed_again > _MAX_BYTES_PARSED_AGAIN:
                raise TooComplexError
            piece = self._text[start:stop]
            if is_macro_body:  # there a `#` is an operator, and starts no directive
                piece = piece.replace(b"#", b";")
            start = self._take_leaves(parse(self._grammar, piece, self._deadline), start, stop)

    def _take_leaves(self, root: Node, offset: int, stop: int) -> int:
        """Take the leaves of the text from `offset` to `stop`, until one of them misleads.

        Return the place up to which the text has been read. It is always after `offset`.
        """
        done = offset
        for leaf in _leaves(root):
            start, end, node_type = offset + leaf.start_byte, offset + leaf.end_byte, leaf.type
            if end <= done or start == end:
                continue
            if done > offset and self._misleads(node_type, done, start, end):
                return done
            if node_type in _NAMES:
                self.spans.append(_Span(start, end, TokenKind.NAME))
                done = end
            elif node_type == "preproc_arg":
                self._read_again(start, end, is_macro_body=True)
                done = end
            else:
                self.spans += self._spans_of(node_type, start, end)
                done = self.spans[-1].end
        has_unread_text = done > offset and self._text[done:stop].strip(_BLANKS)
        return done if has_unread_text else stop

    def _misleads(self, node_type: str, done: int, start: int, end: int) -> bool:
        """True if the grammar has misread this leaf, or the text between `done` and it."""
        if start < done or self._text[done:start].strip(_BLANKS):
            return True
        if node_type == "preproc_arg":
            # The grammar ends a macro's body at `/*`, even within a string or a `//` comment.
            body = self._text[start:end]
            return self._text.startswith(b"/*", end) and (b'"' in body or b"//" in body)
        if node_type == "system_lib_string":
            return not self._text.endswith(b"include", 0, done)
        return node_type in _PARTS_OF_LITERALS or node_type.endswith('R"')

    def _spans_of(self, node_type: str, start: int, end: int) -> list[_Span]:
        """Return the tokens that start in a leaf. The last may end before or after the leaf."""
        text = self._text
        if node_type in _COMMENTS:
            return [_Span(start, end, TokenKind.COMMENT)]
        if node_type in _JOINED_SIGNS:
            return [_Span(at, at + 1) for at in range(start, end)]
        if node_type in _LITERALS or node_type.endswith(('"', "'")):
            return [self._literal(node_type, start, end)]
        if text.startswith((b"//", b"/*"), start):
            return [_Span(start, _end_of_comment(text, start), TokenKind.COMMENT)]
        if end - start > 1 and text[start] == ord("#"):  # as in `#  define`
            return [_Span(start, start + 1), _Span(end - len(text[start + 1 : end].lstrip()), end)]
        if node_type == "number_literal" and text[start] in b"+-":
            return [_Span(start, start + 1), _Span(start + 1, end)]
        if node_type == "ERROR":  # it may hold all that the parser has tried in vain to read
            first = text[start:end].decode(errors="surrogateescape")[0]
            return [_Span(start, start + len(first.encode(errors="surrogateescape")))]
        return [_Span(start, end)]

    def _literal(self, node_type: str, start: int, end: int) -> _Span:
        """Return the string or character that starts at a whole literal or at a loose quote."""
        text = self._text
        if node_type == '"""' and (closing := text.find(_TEXT_BLOCK, end)) >= 0:
            return _Span(start, closing + len(_TEXT_BLOCK), TokenKind.QUOTED)
        is_one_line = b"\n" not in text[start:end]
        may_span_lines = node_type == "raw_string_literal" or text.startswith(_TEXT_BLOCK, start)
        if node_type in _LITERALS and (is_one_line or may_span_lines):
            return _Span(start, end, TokenKind.QUOTED)
        opening = next((at for at in range(start, end) if text[at] in b"\"'"), start)
        return _Span(start, _end_of_quoted(text, opening), TokenKind.QUOTED)


def _leaves(root: Node) -> Iterator[Node]:
    """Yield the leaves in the order of the text. A literal without an error counts as one."""
    cursor = root.walk()
    if not cursor.goto_first_child():
        return
    while node := cursor.node:
        is_literal = node.type in _LITERALS and not node.has_error
        if not is_literal and cursor.goto_first_child():
            continue
        yield node
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return


def _end_of_comment(text: bytes, start: int) -> int:
    if text.startswith(b"/*", start) and (closing := text.find(b"*/", start + 2)) >= 0:
        return closing + 2
    line_end = text.find(b"\n", start)
    return line_end if line_end >= 0 else len(text)


def _end_of_quoted(text: bytes, opening: int) -> int:
    """Return the place after the closing quote.

    If its line has none, a string takes the rest of the line, and an apostrophe stands alone.
    """
    at = opening + 1
    while at < len(text) and text[at] != ord("\n"):
        if text[at] == text[opening]:
            return at + 1
        at += 2 if text[at] == ord("\\") else 1
    return min(at, len(text)) if text[opening] == ord('"') else opening + 1


def _logical_lines(text: bytes, spans: Iterable[_Span]) -> list[Line]:
    lines: list[Line] = [[]]
    number, previous_start, previous_end = 1, 0, 0
    for span in spans:
        word = text[span.start : span.end]
        if not word.strip(_BLANKS):  # the grammar has a leaf for the newline after an `#if`
            continue
        if newlines := text.count(b"\n", previous_start, span.start):
            number += newlines
            if b"\n" in text[previous_end : span.start].replace(b"\\\n", b""):
                lines.append([])
        line = lines[-1]
        if span.kind is not TokenKind.COMMENT:
            token = Token(word.decode(errors="replace"), span.kind, span.start, span.end, number)
            if line and line[-1].end == token.start and _is_one_word(line[-1], token):
                line[-1].text += token.text
                line[-1].end = token.end
            else:
                line.append(token)
        previous_start, previous_end = span.start, span.end
    return [line for line in lines if line]


def _is_one_word(first: Token, second: Token) -> bool:
    """True if two leaves that touch are parts of one word or number, as in `12_km`."""
    if TokenKind.QUOTED in (first.kind, second.kind):
        return False
    return (first.text[-1] + second.text[0]).replace("_", "a").isalnum()
