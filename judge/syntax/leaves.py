"""Find the places of a source's tokens, from the leaves of its syntax tree.

Two kinds of leaves cannot be taken as they are. The grammar leaves the body of a macro as one
piece of text. And while it recovers from an error, it can take code for a string or a string for
code. In both cases the text is parsed again from that place. So the same text gives the same
tokens, whether or not the source has an error elsewhere.
"""

from collections.abc import Iterator
from enum import Enum, auto

from tree_sitter import Node

from judge.syntax import TooComplexError
from judge.syntax.trees import edited, parse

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
_QUOTES = frozenset(
    {prefix + quote for prefix in ("", "L", "u", "U", "u8") for quote in ('"', "'", 'R"')} | {'"""'}
)
_DIRECTIVES = frozenset(
    {"#include", "#define", "#if", "#ifdef", "#ifndef", "#elif", "#elifdef", "#elifndef"}
    | {"#else", "#endif", "preproc_directive"}
)
_NOT_PLAIN = frozenset({"preproc_arg", "literal_suffix", "\n"}).union(
    _COMMENTS, _LITERALS, _QUOTES, _JOINED_SIGNS, _DIRECTIVES
)
"""In a tree without errors, any other leaf is exactly one token, except a number such as `-1`."""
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


Span = tuple[int, int, TokenKind]
"""The offset at which a token or a comment starts, the offset after it, and its kind."""


def read_leaves(grammar: str, text: bytes, deadline: float) -> tuple[Node, list[Span]]:
    """Return the root of the source's tree, and the places of its tokens and comments.

    Raises TooSlow after the deadline, and TooComplexError if too much must be parsed again.
    """
    reader = _LeafReader(grammar, _with_comments_closed(text), deadline)
    return reader.read_all(), reader.spans


def _with_comments_closed(text: bytes) -> bytes:
    """Turn each `/*` that is never closed into `//`, so that it hides only its own line.

    This also saves the parser from searching the rest of the text once for each of them.
    """
    last_end = text.rfind(b"*/")
    closed = last_end + 2 if last_end >= 0 else 0
    return text[:closed] + text[closed:].replace(b"/*", b"//")


class _LeafReader:
    """Collects the places of a source's tokens, and parses again where the leaves mislead."""

    def __init__(self, grammar: str, text: bytes, deadline: float) -> None:
        self.spans: list[Span] = []
        self._grammar, self._text, self._deadline = grammar, text, deadline
        self._bytes_parsed_again = 0
        self._loose_quotes: list[int] = []
        """The offset of each quote that is not closed on its line."""

    def read_all(self) -> Node:
        """Fill `spans`, and return the root of the whole source's tree."""
        root, end = parse(self._grammar, self._text, self._deadline), len(self._text)
        self._read_again(self._take_leaves(root, 0, end), end)
        if not (root.has_error and self._loose_quotes):
            return root
        # The grammar lets an unclosed string run over many lines, which spoils the rest of the
        # tree. So parse again without the unclosed quotes.
        blanks = [(at, at + 1, b" ") for at in self._loose_quotes]
        return parse(self._grammar, edited(self._text, blanks), self._deadline)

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
        """Record the leaves from `offset` to `stop`, until one that the grammar has misread.

        Return the place up to which the text has been read. It is always after `offset`.
        """
        done, is_sound, text = offset, not root.has_error, self._text
        name, other, add = TokenKind.NAME, TokenKind.OTHER, self.spans.append
        for leaf, node_type in _leaves(root):
            start, end = offset + leaf.start_byte, offset + leaf.end_byte
            if end <= done or start == end:
                continue
            is_signed = node_type == "number_literal" and text[start] in b"+-"
            if is_sound and node_type not in _NOT_PLAIN and not is_signed:
                # Nearly all leaves come this way, so it must be quick.
                add((start, end, name if node_type in _NAMES else other))
                done = end
            elif done > offset and self._misleads(node_type, done, start, end):
                return done
            elif self._has_code(done, start):
                return self._take_skipped(done, start)
            else:
                done = self._take_leaf(node_type, start, end)
        if not self._has_code(done, stop):
            return stop
        return done if done > offset else self._take_skipped(done, stop)

    def _take_skipped(self, start: int, end: int) -> int:
        """Take the first character of some text that is in no leaf, and return its end."""
        first = end - len(self._text[start:end].lstrip(_BLANKS))
        return self._take_leaf("ERROR", first, end)

    def _has_code(self, start: int, end: int) -> bool:
        return bool(self._text[start:end].strip(_BLANKS))

    def _take_leaf(self, node_type: str, start: int, end: int) -> int:
        """Add the tokens that start in a leaf, and return the place at which they end."""
        if node_type == "preproc_arg":
            self._read_again(start, end, is_macro_body=True)
            return end
        for span in self._spans_of(node_type, start, end):
            start, end, _ = span
            if self.spans and self._is_one_word(self.spans[-1], span):
                word_start, _, kind = self.spans.pop()
                self.spans.append((word_start, end, kind))
            elif self._has_code(start, end):  # the newline after an `#if` is a leaf too
                self.spans.append(span)
        return end

    def _is_one_word(self, first: Span, second: Span) -> bool:
        """True if two leaves touch and are parts of one word or number, as in `12_km`."""
        (_, end, first_kind), (start, _, second_kind) = first, second
        if end != start or {first_kind, second_kind} & {TokenKind.QUOTED, TokenKind.COMMENT}:
            return False
        before = self._text[max(end - 4, 0) : end].decode(errors="replace")[-1:]
        after = self._text[start : start + 4].decode(errors="replace")[:1]
        return (before + after).replace("_", "a").isalnum()

    def _misleads(self, node_type: str, done: int, start: int, end: int) -> bool:
        """True if the grammar has misread this leaf, or the text between `done` and it."""
        if start < done or self._has_code(done, start):
            return True
        if node_type == "preproc_arg":
            # The grammar ends a macro's body at `/*`, even within a string or a `//` comment.
            body = self._text[start:end]
            return self._text.startswith(b"/*", end) and (b'"' in body or b"//" in body)
        if node_type == "system_lib_string":
            return not self._text.endswith(b"include", 0, done)
        return node_type in _PARTS_OF_LITERALS or node_type.endswith('R"')

    def _spans_of(self, node_type: str, start: int, end: int) -> list[Span]:
        """Return the tokens that start in a leaf. The last may end before or after the leaf."""
        text, other = self._text, TokenKind.OTHER
        if node_type in _NAMES:
            return [(start, end, TokenKind.NAME)]
        if node_type in _COMMENTS:
            return [(start, end, TokenKind.COMMENT)]
        if node_type in _JOINED_SIGNS:
            return [(at, at + 1, other) for at in range(start, end)]
        if node_type in _LITERALS or node_type.endswith(('"', "'")):
            return [(start, self._end_of_literal(node_type, start, end), TokenKind.QUOTED)]
        if text.startswith((b"//", b"/*"), start):
            return [(start, _end_of_comment(text, start), TokenKind.COMMENT)]
        is_signed = node_type == "number_literal" and text[start] in b"+-"
        if is_signed or (end - start > 1 and text[start] == ord("#")):  # as in `#  define`
            rest = end - len(text[start + 1 : end].lstrip())
            return [(start, start + 1, other), (rest, end, other)]
        if node_type == "ERROR":  # it may be long, so take only its first character
            first = text[start:end].decode(errors="surrogateescape")[0]
            return [(start, start + len(first.encode(errors="surrogateescape")), other)]
        return [(start, end, other)]

    def _end_of_literal(self, node_type: str, start: int, end: int) -> int:
        """Return the end of the string or character that starts at a literal or a loose quote."""
        text = self._text
        if node_type == '"""' and (closing := text.find(_TEXT_BLOCK, end)) >= 0:
            return closing + len(_TEXT_BLOCK)
        is_one_line = b"\n" not in text[start:end]
        may_span_lines = node_type == "raw_string_literal" or text.startswith(_TEXT_BLOCK, start)
        if node_type in _LITERALS and (is_one_line or may_span_lines):
            return end
        opening = next((at for at in range(start, end) if text[at] in b"\"'"), start)
        if closed_at := _end_of_quoted(text, opening):
            return closed_at
        self._loose_quotes.append(opening)
        # A string takes the rest of its line, but an apostrophe stands alone.
        return _end_of_line(text, opening) if text[opening] == ord('"') else opening + 1


def _leaves(root: Node) -> Iterator[tuple[Node, str]]:
    """Yield each leaf and its type, in the order of the text. A valid literal counts as a leaf."""
    if not root.child_count:
        return
    cursor = root.walk()
    down, right, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        while down():
            pass
        node = cursor.node or root
        if (node_type := node.type) in _QUOTES:
            place = cursor.descendant_index
            up()
            whole = cursor.node or root
            if whole.type in _LITERALS and not whole.has_error:
                node, node_type = whole, whole.type
            else:
                cursor.goto_descendant(place)
        yield node, node_type
        while not right():
            if not up():
                return


def _end_of_comment(text: bytes, start: int) -> int:
    if text.startswith(b"/*", start) and (closing := text.find(b"*/", start + 2)) >= 0:
        return closing + 2
    return _end_of_line(text, start)


def _end_of_line(text: bytes, start: int) -> int:
    line_end = text.find(b"\n", start)
    return line_end if line_end >= 0 else len(text)


def _end_of_quoted(text: bytes, opening: int) -> int | None:
    """Return the place after the closing quote. None if the line has no such quote."""
    at = opening + 1
    while at < len(text) and text[at] != ord("\n"):
        if text[at] == text[opening]:
            return at + 1
        at += 2 if text[at] == ord("\\") else 1
    return None
