"""Expand the macros and includes that a C or C++ program defines itself.

A grammar cannot read `rep(i, n) ret max(a, b);`, so this comes before the syntax tree. It takes its
tokens from Pygments, because tree-sitter can take code for a string when it recovers from an error.
"""

import itertools
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct, field
from msgspec.structs import replace
from pygments.lexer import Lexer, include
from pygments.lexers.c_cpp import CppLexer
from pygments.token import Comment, Number, String, is_token_subtype

from judge.syntax import TooComplexError

_MAX_EXPANDED_TOKENS = 300_000
_MAX_OPEN_CONDITIONS = 100
_OPERATOR_SIGNS = frozenset("~!%^&*+=|?:<>/-.")
_OPENERS = ("if", "ifdef", "ifndef")
_ALTERNATIVES = ("elif", "elifdef", "elifndef", "else")


class Token(Struct, frozen=True):
    text: str
    file: str
    line: int
    """Where it is written, which for a token from a macro is the macro's definition."""
    follows_space: bool = True
    expanded_from: frozenset[str] = frozenset()


class Unit(Struct):
    """A source file with all that it includes."""

    tokens: list[Token] = field(default_factory=list)
    unplaced: list[list[Token]] = field(default_factory=list)
    """Code that has no sure place: a macro that is never used, a branch that may be left out."""
    headers: list[Token] = field(default_factory=list)
    """The included files that are not the program's own."""
    macros: set[str] = field(default_factory=set)


class _Macro(Struct, frozen=True):
    parameters: tuple[str, ...] | None
    body: tuple[Token, ...]

    def fixed_tokens(self) -> list[Token]:
        return [token for token in self.body if token.text not in (self.parameters or ())]


class _Branch(Enum):
    """Whether the compiler reads the lines under an `#if`."""

    READ = auto()
    PROBABLY_SKIPPED = auto()
    UNKNOWN = auto()
    SKIPPED = auto()


class _StatementLexer(CppLexer):
    """Without the rules that look for a function's head: one try of theirs can take minutes."""

    tokens = {"root": [include("whitespace"), include("statements")]}  # noqa: RUF012


def preprocess(file: str, texts: Mapping[str, str]) -> Unit:
    """`texts` has each of the program's files, with every line ended by a newline."""
    preprocessor = _Preprocessor(texts)
    preprocessor.read(file, _Branch.READ)
    return preprocessor.finish()


def logical_lines(file: str, text: str) -> Iterator[list[Token]]:
    """The tokens of each logical line, without comments."""
    lexer: Lexer = _StatementLexer()  # type: ignore[no-untyped-call]
    tokens: list[Token] = []
    line, follows_space, follows_literal = 1, True, False
    # Where it sees a `#`, the lexer gives the rest of the line in one piece.
    for start, kind, masked in lexer.get_tokens_unprocessed(text.replace("#", "@")):
        value, is_string = text[start : start + len(masked)], is_token_subtype(kind, String)
        if is_token_subtype(kind, Comment) or not (is_string or value.strip("\\ \t\n\f\v")):
            if kind is not Comment.Multiline and "\n" in value.replace("\\\n", "") and tokens:
                yield tokens
                tokens = []
            follows_space = True
        else:
            goes_on = follows_literal and (is_string or value.isalnum())
            if not follows_space and (goes_on or _is_one_operator(tokens[-1].text, value)):
                tokens[-1] = replace(tokens[-1], text=tokens[-1].text + value)
            else:
                tokens.append(Token(value, file, line, follows_space))
            follows_space, follows_literal = False, is_string or is_token_subtype(kind, Number)
        line += value.count("\n")
    if tokens:
        yield tokens


def _is_one_operator(first: str, second: str) -> bool:
    return first == second == "#" or _OPERATOR_SIGNS.issuperset(first[-1] + second)


class _Preprocessor:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._unit = Unit()
        self._macros: dict[str, _Macro] = {}
        self._unused: dict[int, _Macro] = {}
        self._files_read: set[tuple[str, _Branch]] = set()
        self._expanded_tokens = 0

    def finish(self) -> Unit:
        self._unit.unplaced += (macro.fixed_tokens() for macro in self._unused.values())
        return self._unit

    def read(self, file: str, branch: _Branch) -> None:
        if (file, branch) in self._files_read:
            return
        self._files_read.add((file, branch))
        lines = list(logical_lines(file, self._texts[file]))
        conditions = [[branch]]  # for each open `#if`, its branches so far
        code: list[Token] = []
        for tokens, following in itertools.pairwise([*lines, []]):
            if tokens[0].text != "#":
                code += tokens
                continue
            branch = _innermost(conditions)
            self._add_code(code, branch)
            code = []
            directive = tokens[1].text if len(tokens) > 1 else ""
            if len(conditions) > _MAX_OPEN_CONDITIONS:
                raise TooComplexError
            if directive in _OPENERS:
                conditions.append([self._condition(tokens, following)])
            elif directive in _ALTERNATIVES and len(conditions) > 1:
                own = self._condition(tokens, following)
                conditions[-1].append(_alternative(conditions[-1], own))
            elif directive == "endif" and len(conditions) > 1:
                conditions.pop()
            elif branch is not _Branch.SKIPPED and len(tokens) > 2:
                self._obey(directive, tokens[2:], branch)
        self._add_code(code, _innermost(conditions))

    def _add_code(self, code: list[Token], branch: _Branch) -> None:
        if branch is _Branch.READ:
            self._unit.tokens += self._expand(code)
        elif branch is not _Branch.SKIPPED:
            self._unit.unplaced.append(code)

    def _condition(self, line: Sequence[Token], following: Sequence[Token]) -> _Branch:
        match [token.text for token in line[1:] if token.text not in ("(", ")")]:
            case ["else"] | [_, "1" | "true"]:
                return _Branch.READ
            case [_, "0" | "false"]:
                return _Branch.SKIPPED
            case ["ifdef" | "elifdef", name] | [_, "defined", name]:
                must_be_defined = True
            case ["ifndef" | "elifndef", name] | [_, "!", "defined", name]:
                must_be_defined = False
            case _:
                return _Branch.UNKNOWN
        if name in self._macros:
            return _Branch.READ if must_be_defined else _Branch.SKIPPED
        is_guard = [token.text for token in following] == ["#", "define", name]
        if (name.startswith("_") or name == "ONLINE_JUDGE") and not is_guard:
            return _Branch.UNKNOWN  # the compiler or its options may define it
        return _Branch.PROBABLY_SKIPPED if must_be_defined else _Branch.READ

    def _obey(self, directive: str, rest: Sequence[Token], branch: _Branch) -> None:
        if directive == "include":
            self._include(rest, branch)
        elif directive == "define":
            macro = _macro(rest[1:])
            self._unused[id(macro)] = macro
            if branch is _Branch.READ:
                self._macros[rest[0].text] = macro
                self._unit.macros.add(rest[0].text)
        elif directive == "undef":
            self._macros.pop(rest[0].text, None)

    def _include(self, rest: Sequence[Token], branch: _Branch) -> None:
        path = "".join(token.text for token in self._expand(rest)).strip('<>"')
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(rest[0].file), path))
        base = posixpath.basename(path).lower()
        own = [name for name in self._texts if posixpath.basename(name).lower() == base]
        if not own:
            self._unit.headers.append(replace(rest[0], text=path))
        for name in [beside] if beside in own else own:
            self.read(name, branch)

    def _expand(self, code: Sequence[Token]) -> Iterator[Token]:
        pending = list(reversed(code))
        while pending:
            token = pending.pop()
            macro = self._macros.get(token.text)
            if macro is None or token.text in token.expanded_from:
                yield token
                continue
            arguments = {} if macro.parameters is None else _take_arguments(macro, pending)
            if arguments is None:
                yield token
                continue
            self._unused.pop(id(macro), None)
            body = _substitute(macro, arguments, token.expanded_from | {token.text})
            self._expanded_tokens += len(body) + sum(map(len, arguments.values())) + 1
            if self._expanded_tokens > _MAX_EXPANDED_TOKENS:
                raise TooComplexError
            pending += reversed(body)


def _innermost(conditions: Sequence[Sequence[_Branch]]) -> _Branch:
    """What holds for a line under all of these open conditions."""
    current = {branches[-1] for branches in conditions}
    if _Branch.SKIPPED in current:
        return _Branch.SKIPPED
    return _Branch.READ if current == {_Branch.READ} else _Branch.UNKNOWN


def _alternative(earlier: Sequence[_Branch], own: _Branch) -> _Branch:
    """What holds for an `#else` or `#elif`, given the branches before it."""
    if own is _Branch.SKIPPED:
        return own
    if _Branch.READ in earlier:
        return _Branch.PROBABLY_SKIPPED
    return _Branch.UNKNOWN if _Branch.UNKNOWN in earlier else own


def _macro(after_name: Sequence[Token]) -> _Macro:
    texts = [token.text for token in after_name]
    if texts[:1] != ["("] or after_name[0].follows_space or ")" not in texts:
        return _Macro(None, tuple(after_name))
    end = texts.index(")")
    names = [text for text in texts[1:end] if text not in (",", "...")]
    if texts[end - 1] == "..." and texts[end - 2] in ("(", ","):
        names.append("__VA_ARGS__")
    return _Macro(tuple(names), tuple(after_name[end + 1 :]))


def _take_arguments(macro: _Macro, pending: list[Token]) -> dict[str, list[Token]] | None:
    """Remove a call's arguments from the reversed tokens. None if no call comes next."""
    if not pending or pending[-1].text != "(":
        return None
    parameters = macro.parameters or ()
    arguments: list[list[Token]] = [[]]
    depth = 1
    for index in range(len(pending) - 2, -1, -1):
        token = pending[index]
        if token.text in ("(", ")"):
            depth += 1 if token.text == "(" else -1
        if depth == 0:
            del pending[index:]
            missing: Iterator[list[Token]] = itertools.repeat([])
            return dict(zip(parameters, itertools.chain(arguments, missing), strict=False))
        if token.text == "," and depth == 1 and len(arguments) < len(parameters):
            arguments.append([])
        else:
            arguments[-1].append(token)
    raise TooComplexError  # the arguments go on past a directive


def _substitute(
    macro: _Macro, arguments: Mapping[str, list[Token]], expanded_from: frozenset[str]
) -> list[Token]:
    result: list[Token] = []
    operator, last_part = "", list[Token]()
    for token in macro.body:
        if token.text in ("#", "##"):
            operator = token.text
            continue
        if operator == "#":
            part = [replace(token, text='""')]
        else:
            part = arguments.get(token.text, [replace(token, expanded_from=expanded_from)])
        if operator == "##" and last_part and part and result[-1].text != ",":
            part = [replace(part[0], text=result.pop().text + part[0].text), *part[1:]]
        result += part
        operator, last_part = "", part
    return result
