"""Python as tokens, with its blocks, its own names and its definitions."""

import keyword
from collections.abc import Iterator
from itertools import pairwise

from pygments.lexer import include
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Text

from judge.languages.lexing import is_string, lex, quick_rules
from judge.languages.python.unclosed import with_strings_closed
from judge.syntax.code import DEDENT, END_OF_LINE, INDENT, OWN_NAME, Code, Definition

_PLAIN_TOKEN = r"""\w++(?!["'])|[][(){},;.~]|(?:\*\*|//|<<|>>|[-+*/%&|^<>=!:@])=?"""
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_BRACKETS = _OPENING | _CLOSING
_KEYWORDS = frozenset(keyword.kwlist)
_BINDING = frozenset({"=", ":=", "for", "as", "def", "class", "lambda"})
_READS_INPUT = frozenset({"input", "raw_input", "stdin", "open", "read", "fileinput"})


class _Lexer(PythonLexer):
    tokens = {  # noqa: RUF012 (Pygments' own interface)
        "root": [
            *quick_rules(_PLAIN_TOKEN),
            (r"#.*", Comment),
            (r"\\\n", Text),
            include("expr"),
        ]
    }


def read_code(text: str, deadline: float) -> Code:
    words, lines = _with_layout(*lex(_Lexer(), _PLAIN_TOKEN, with_strings_closed(text), deadline))
    return Code(words, _shapes(words), lines, _definitions(words), _READS_INPUT)


def _with_layout(
    tokens: list[str], token_lines: list[int], indents: dict[int, str]
) -> tuple[list[str], list[int]]:
    words: list[str] = []
    lines: list[int] = []
    widths = [0]
    for start, stop in pairwise([*_statement_starts(tokens, indents), len(tokens)]):
        if stop - start == 1 and is_string(tokens[start]):  # a docstring
            continue
        width = len(indents.get(start, "").expandtabs())
        while width < widths[-1]:
            widths.pop()
            words.append(DEDENT)
            lines.append(lines[-1])
        if width > widths[-1]:
            widths.append(width)
            words.append(INDENT)
            lines.append(token_lines[start])
        words += [*tokens[start:stop], END_OF_LINE]
        lines += [*token_lines[start:stop], token_lines[stop - 1]]
    unclosed = len(widths) - 1
    return words + [DEDENT] * unclosed, lines + lines[-1:] * unclosed


def _statement_starts(tokens: list[str], indents: dict[int, str]) -> list[int]:
    """Brackets join lines, but one that is never closed does not swallow the rest of the file."""
    starts: list[int] = []
    opened = []
    for at, word in enumerate(tokens):
        if at in indents:
            starts.append(at)
        if word in _OPENING:
            opened.append(len(starts))
        elif word in _CLOSING and opened:
            del starts[opened.pop() :]
    return starts


def _shapes(words: list[str]) -> list[str]:
    """A variable may be called `count` or `end`, and `s.count` and `end=""` still be Python's."""
    variables, members, parameters = set[str](), set[str](), set[str]()
    for at in [at for at, word in enumerate(words) if word in _BINDING]:
        for bound in _bound_by(words, at):
            (members if words[bound - 1] == "." else variables).add(words[bound])
        if words[at] in ("def", "class"):
            members.add(words[at + 1])
        if words[at] in ("def", "lambda"):
            parameters.update(words[index] for index in _parameters(words, at))
    variables = {name for name in variables | parameters if name.isidentifier()} - _KEYWORDS
    members = {name for name in members if name.isidentifier() and not name.startswith("__")}
    variables -= {name for name in variables if name.startswith("__") and name.endswith("__")}
    shapes, callers = list(words), list[str]()
    notable = variables | members | _BRACKETS
    for at, word in [pair for pair in enumerate(words) if pair[1] in notable]:
        if word in _OPENING:
            callers.append(shapes[at - 1] if word == "(" and words[at - 2] != "def" else OWN_NAME)
        elif word in _CLOSING:
            del callers[-1:]
        elif words[at - 1] == ".":
            shapes[at] = OWN_NAME if word in members else word
        elif word in variables:
            is_option = words[at + 1] == "=" and callers and callers[-1] != OWN_NAME
            shapes[at] = word if is_option else OWN_NAME
    return shapes


def _bound_by(words: list[str], at: int) -> Iterator[int]:
    """The places of the names that the token at `at` binds, parameters aside."""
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
    """None for an argument's name, which stands in a bracket that is still open."""
    found, depth, at = list[int](), 0, equals - 1
    while words[at] not in (END_OF_LINE, INDENT, DEDENT, "=", ";") and at >= 0:
        word, following = words[at], words[at + 1]
        depth += (word in _CLOSING) - (word in _OPENING)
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
    level, depth = int(words[at] == "def"), 0
    for index in range(at + 1, len(words)):
        word = words[index]
        if word in (END_OF_LINE, "def", words[at]) or (word == ":" and not depth):
            return
        depth += (word in _OPENING) - (word in _CLOSING)
        if depth == level and words[index - 1] in ("(", ",", "*", "**", "lambda"):
            yield index


def _definitions(words: list[str]) -> list[Definition]:
    found: list[Definition] = []
    blocks: list[tuple[int | None, bool]] = [(None, False)]  # (within which, whether it is its own)
    start, has_just_begun = 0, False
    while start < len(words):
        first, parent = words[start], blocks[-1][0]
        if first == INDENT:
            blocks.append((len(found) - 1, True) if has_just_begun else (parent, False))
        elif first == DEDENT and blocks.pop()[1] and parent is not None:
            found[parent].stop = start + 1
        has_just_begun = False
        if first in (INDENT, DEDENT):
            start += 1
            continue
        stop = words.index(END_OF_LINE, start) + 1
        second = words[start + 1]
        if first in ("def", "class"):
            names = None if second.startswith("__") and second.endswith("__") else [second]
            found.append(Definition(start, stop, names, parent))
            has_just_begun = True
        elif first in ("import", "from") and ";" not in words[start:stop]:
            found.append(Definition(start, stop, [], parent))
        elif second == "=" and len(blocks) == 1 and words[start + 2] == "lambda":
            found.append(Definition(start, stop, [first]))
        start = stop
    return found
