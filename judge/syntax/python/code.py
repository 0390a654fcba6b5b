"""Turn Python source into the `Code` that similarity compares.

Only tokens are used, and no syntax tree, so that a copy with a syntax error looks the same as its
original.
"""

import keyword
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from judge.syntax.code import DEDENT, END_OF_LINE, INDENT, OWN_NAME, Code, Definition
from judge.syntax.python.tokens import PythonTokens, is_string, tokenise

_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_BRACKETS = _OPENING | _CLOSING
_KEYWORDS = frozenset(keyword.kwlist)
_BINDING = frozenset({"=", ":=", "for", "as", "def", "class", "lambda"})
_READS_INPUT = frozenset({"input", "raw_input", "stdin", "open", "read", "fileinput"})


class _OwnNames(Struct, frozen=True):
    """The names that the author was free to choose."""

    variables: set[str]
    members: set[str]
    """The names that are the author's own where they follow a dot."""


class _IndentedBlock(Struct, frozen=True):
    definition: int | None
    """The index of the innermost function or class that holds the block."""
    is_body: bool = False
    """True if the block is that definition's whole body."""


def read_code(text: str, deadline: float) -> Code:
    tokens = _with_layout(tokenise(text, deadline))
    words = tokens.words
    return Code(words, _shapes(words), tokens.lines, _definitions(words), _READS_INPUT)


def _with_layout(tokens: PythonTokens) -> PythonTokens:
    """Return the tokens with markers for line ends and indentation, and without docstrings."""
    words: list[str] = []
    lines: list[int] = []
    widths = [0]
    for start, stop in pairwise([*_statement_starts(tokens), len(tokens.words)]):
        if stop - start == 1 and is_string(tokens.words[start]):  # a docstring
            continue
        width = len(tokens.indents.get(start, "").expandtabs())
        while width < widths[-1]:
            widths.pop()
            words.append(DEDENT)
            lines.append(lines[-1])
        if width > widths[-1]:
            widths.append(width)
            words.append(INDENT)
            lines.append(tokens.lines[start])
        words += [*tokens.words[start:stop], END_OF_LINE]
        lines += [*tokens.lines[start:stop], tokens.lines[stop - 1]]
    unclosed = len(widths) - 1
    return PythonTokens(words + [DEDENT] * unclosed, lines + lines[-1:] * unclosed)


def _statement_starts(tokens: PythonTokens) -> list[int]:
    """Return the index of each token that starts a statement.

    Brackets join lines, but a bracket that is never closed does not join the rest of the file.
    """
    starts: list[int] = []
    opened = []
    for at, word in enumerate(tokens.words):
        if at in tokens.indents:
            starts.append(at)
        if word in _OPENING:
            opened.append(len(starts))
        elif word in _CLOSING and opened:
            del starts[opened.pop() :]
    return starts


def _shapes(words: list[str]) -> list[str]:
    """Return the words, with OWN_NAME in place of each name that the author chose.

    A variable may be called `count` or `end`. The names in `s.count` and `print(end="")` are
    still Python's, and stay.
    """
    own = _own_names(words)
    shapes = list(words)
    in_library_call: list[bool] = []  # one entry for each bracket that is open
    notable = own.variables | own.members | _BRACKETS
    for at, word in enumerate(words):
        if word not in notable:
            continue
        if word in _OPENING:
            is_call = word == "(" and words[at - 2] != "def"
            in_library_call.append(is_call and shapes[at - 1] != OWN_NAME)
        elif word in _CLOSING:
            del in_library_call[-1:]
        elif words[at - 1] == ".":
            if word in own.members:
                shapes[at] = OWN_NAME
        elif word in own.variables:
            is_library_option = words[at + 1] == "=" and in_library_call[-1:] == [True]
            if not is_library_option:
                shapes[at] = OWN_NAME
    return shapes


def _own_names(words: list[str]) -> _OwnNames:
    variables, members = set[str](), set[str]()
    for at, word in enumerate(words):
        if word not in _BINDING:
            continue
        for bound in _bound_by(words, at):
            names = members if words[bound - 1] == "." else variables
            names.add(words[bound])
        if word in ("def", "class"):
            members.add(words[at + 1])
        if word in ("def", "lambda"):
            variables.update(words[index] for index in _parameters(words, at))
    return _OwnNames(
        set(filter(_is_free_choice, variables)),
        {name for name in members if name.isidentifier() and not name.startswith("__")},
    )


def _is_free_choice(word: str) -> bool:
    return word.isidentifier() and word not in _KEYWORDS and not _is_special_name(word)


def _is_special_name(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _depth_change(word: str) -> int:
    if word in _OPENING:
        return 1
    return -1 if word in _CLOSING else 0


def _bound_by(words: list[str], at: int) -> Iterator[int]:
    """Yield the indexes of the names that the token at `at` binds, apart from parameters."""
    if words[at] == "=":
        yield from _targets(words, at)
    elif words[at] == ":=":
        yield at - 1
    elif words[at] == "for":
        at += 1
        while words[at] not in ("in", "for", END_OF_LINE):
            yield at
            at += 1
    elif words[at] != "lambda":
        yield at + 1


def _targets(words: list[str], equals: int) -> list[int]:
    """Return the indexes of the names that this `=` assigns to. A keyword argument has none."""
    found, depth, at = list[int](), 0, equals - 1
    while words[at] not in (END_OF_LINE, INDENT, DEDENT, "=", ";") and at >= 0:
        word, following = words[at], words[at + 1]
        depth -= _depth_change(word)  # we read backwards
        if depth < 0:
            return []
        if word == ":" and not depth:
            is_annotation = words[at - 2] in (END_OF_LINE, INDENT, DEDENT, ".")
            return [at - 1] if is_annotation and words[at - 1] not in _KEYWORDS else found
        if following in (",", "=", ")", "]"):
            found.append(at)
        at -= 1
    is_later_argument = words[at] == "=" and words[equals - 2] == ","  # as in f(a=1, b=2)
    return [] if is_later_argument else found


def _parameters(words: list[str], at: int) -> Iterator[int]:
    """Yield the indexes of the parameters of the `def` or `lambda` at `at`."""
    level = 1 if words[at] == "def" else 0  # a lambda's parameters have no brackets
    depth = 0
    for index in range(at + 1, len(words)):
        word = words[index]
        if word in (END_OF_LINE, "def", words[at]) or (word == ":" and not depth):
            return
        depth += _depth_change(word)
        if depth == level and words[index - 1] in ("(", ",", "*", "**", "lambda"):
            yield index


def _definitions(words: list[str]) -> list[Definition]:
    """Return the functions, classes, imports and top-level named lambdas."""
    found: list[Definition] = []
    blocks = [_IndentedBlock(None)]
    start, follows_header = 0, False
    while start < len(words):
        first, parent, stop = words[start], blocks[-1].definition, start + 1
        if first == INDENT and follows_header:
            blocks.append(_IndentedBlock(len(found) - 1, is_body=True))
        elif first == INDENT:
            blocks.append(_IndentedBlock(parent))
        elif first == DEDENT:
            if blocks.pop().is_body and parent is not None:
                found[parent].stop = stop
        else:
            stop = words.index(END_OF_LINE, start) + 1
            if definition := _definition_at(words, start, stop, blocks):
                found.append(definition)
        start, follows_header = stop, first in ("def", "class")
    return found


def _definition_at(
    words: list[str], start: int, stop: int, blocks: list[_IndentedBlock]
) -> Definition | None:
    """Return the definition that the statement from `start` to `stop` begins, if any."""
    first, second, parent = words[start], words[start + 1], blocks[-1].definition
    if first in ("def", "class"):
        names = None if _is_special_name(second) else [second]
        return Definition(start, stop, names, parent)
    if first in ("import", "from") and ";" not in words[start:stop]:
        return Definition(start, stop, [], parent)
    if second == "=" and len(blocks) == 1 and words[start + 2] == "lambda":
        return Definition(start, stop, [first])
    return None
