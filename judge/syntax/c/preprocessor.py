"""Expand the macros and includes that a C or C++ program defines itself.

A grammar cannot read `rep(i, n) ret max(a, b);`. So before names are resolved, the tokens of a
source go through this preprocessor, and the result is parsed again. System headers are not read.
"""

import itertools
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct, field
from msgspec.structs import replace

from judge.syntax import TooComplexError
from judge.syntax.leaves import TokenKind
from judge.syntax.tokens import Line, parse_source

_MAX_EXPANDED_TOKENS = 300_000
_MAX_OPEN_CONDITIONS = 100
_OPERATOR_SIGNS = frozenset("~!%^&*+=|?:<>/-.")
_OPENERS = ("if", "ifdef", "ifndef")
_ALTERNATIVES = ("elif", "elifdef", "elifndef", "else")


class UnitToken(Struct, frozen=True):
    """A token of a translation unit, with the place that it comes from."""

    text: str
    file: str
    line: int
    """The line on which it is written. For a token from a macro, that is in the `#define`."""
    follows_space: bool = True
    expanded_from: frozenset[str] = frozenset()
    """The macros that produced the token. None of them is expanded again within itself."""


class TranslationUnit(Struct):
    """A source file with all that it includes."""

    tokens: list[UnitToken] = field(default_factory=list)
    unplaced: list[list[UnitToken]] = field(default_factory=list)
    """The code that is not in `tokens`: unused macros, and `#if` branches that may be skipped."""
    headers: list[UnitToken] = field(default_factory=list)
    """The included files that are not the program's own."""
    macros: set[str] = field(default_factory=set)


class _Macro(Struct, frozen=True):
    parameters: tuple[str, ...] | None
    """None means that the macro is used without brackets."""
    body: tuple[UnitToken, ...]

    def fixed_tokens(self) -> list[UnitToken]:
        """Return the body without the parameters."""
        return [token for token in self.body if token.text not in (self.parameters or ())]


class _Branch(Enum):
    """Whether the compiler reads the lines under an `#if`."""

    READ = auto()
    PROBABLY_SKIPPED = auto()
    UNKNOWN = auto()
    SKIPPED = auto()


def preprocess(file: str, texts: Mapping[str, bytes]) -> TranslationUnit:
    """Preprocess one file. `texts` has all of the program's files, with plain line ends.

    Raises TooComplexError if the macros or the conditions take too much work.
    """
    preprocessor = _Preprocessor(texts)
    preprocessor.read(file, _Branch.READ)
    return preprocessor.finish()


def _unit_tokens(file: str, line: Line) -> list[UnitToken]:
    """Convert a line's tokens, and join those that the grammar split, such as `>>` or `"a"s`."""
    tokens = [UnitToken(line[0].text, file, line[0].line)]
    for previous, token in itertools.pairwise(line):
        follows_space = previous.end < token.start
        is_suffix = previous.kind is TokenKind.QUOTED and token.text.isalnum()
        if not follows_space and (is_suffix or _is_one_operator(tokens[-1].text, token.text)):
            tokens[-1] = replace(tokens[-1], text=tokens[-1].text + token.text)
        else:
            tokens.append(UnitToken(token.text, file, token.line, follows_space))
    return tokens


def _is_one_operator(first: str, second: str) -> bool:
    return first == second == "#" or _OPERATOR_SIGNS.issuperset(first[-1] + second)


class _Preprocessor:
    def __init__(self, texts: Mapping[str, bytes]) -> None:
        self._texts = texts
        self._unit = TranslationUnit()
        self._macros: dict[str, _Macro] = {}
        self._unused: dict[int, _Macro] = {}
        self._files_read: set[tuple[str, _Branch]] = set()
        self._expanded_tokens = 0

    def finish(self) -> TranslationUnit:
        self._unit.unplaced += (macro.fixed_tokens() for macro in self._unused.values())
        return self._unit

    def read(self, file: str, branch: _Branch) -> None:
        if (file, branch) in self._files_read:
            return
        self._files_read.add((file, branch))
        source = parse_source("cpp", self._texts[file])
        lines = [_unit_tokens(file, line) for line in source.lines]
        conditions = [[branch]]  # for each open `#if`, its branches so far
        code: list[UnitToken] = []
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
                self._apply_directive(directive, tokens[2:], branch)
        self._add_code(code, _innermost(conditions))

    def _add_code(self, code: list[UnitToken], branch: _Branch) -> None:
        if branch is _Branch.READ:
            self._unit.tokens += self._expand(code)
        elif branch is not _Branch.SKIPPED:
            self._unit.unplaced.append(code)

    def _condition(self, line: Sequence[UnitToken], following: Sequence[UnitToken]) -> _Branch:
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

    def _apply_directive(self, directive: str, rest: Sequence[UnitToken], branch: _Branch) -> None:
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

    def _include(self, rest: Sequence[UnitToken], branch: _Branch) -> None:
        path = "".join(token.text for token in self._expand(rest)).strip('<>"')
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(rest[0].file), path))
        base = posixpath.basename(path).lower()
        own = [name for name in self._texts if posixpath.basename(name).lower() == base]
        if not own:
            self._unit.headers.append(replace(rest[0], text=path))
        if beside in own:
            own = [beside]
        for name in own:
            self.read(name, branch)

    def _expand(self, code: Sequence[UnitToken]) -> Iterator[UnitToken]:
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
    """Return whether the compiler reads a line that stands under all of these conditions."""
    current = {branches[-1] for branches in conditions}
    if _Branch.SKIPPED in current:
        return _Branch.SKIPPED
    return _Branch.READ if current == {_Branch.READ} else _Branch.UNKNOWN


def _alternative(earlier: Sequence[_Branch], own: _Branch) -> _Branch:
    """Return whether the compiler reads an `#else` or `#elif`, given the branches before it."""
    if own is _Branch.SKIPPED:
        return own
    if _Branch.READ in earlier:
        return _Branch.PROBABLY_SKIPPED
    return _Branch.UNKNOWN if _Branch.UNKNOWN in earlier else own


def _macro(after_name: Sequence[UnitToken]) -> _Macro:
    """Read a macro from the tokens that follow its name in a `#define`."""
    texts = [token.text for token in after_name]
    if texts[:1] != ["("] or after_name[0].follows_space or ")" not in texts:
        return _Macro(None, tuple(after_name))
    end = texts.index(")")
    names = [text for text in texts[1:end] if text not in (",", "...")]
    if texts[end - 1] == "..." and texts[end - 2] in ("(", ","):
        names.append("__VA_ARGS__")
    return _Macro(tuple(names), tuple(after_name[end + 1 :]))


def _take_arguments(macro: _Macro, pending: list[UnitToken]) -> dict[str, list[UnitToken]] | None:
    """Remove a call's arguments from the reversed tokens, and return them. None if no call."""
    if not pending or pending[-1].text != "(":
        return None
    parameters = macro.parameters or ()
    arguments: list[list[UnitToken]] = [[]]
    depth = 1
    for index in range(len(pending) - 2, -1, -1):
        token = pending[index]
        if token.text in ("(", ")"):
            depth += 1 if token.text == "(" else -1
        if depth == 0:
            del pending[index:]
            missing: Iterator[list[UnitToken]] = itertools.repeat([])
            return dict(zip(parameters, itertools.chain(arguments, missing), strict=False))
        if token.text == "," and depth == 1 and len(arguments) < len(parameters):
            arguments.append([])
        else:
            arguments[-1].append(token)
    raise TooComplexError  # the `)` is missing, or comes after a directive


def _substitute(
    macro: _Macro, arguments: Mapping[str, list[UnitToken]], expanded_from: frozenset[str]
) -> list[UnitToken]:
    """Return the macro's body with the arguments in place, and with `#` and `##` applied."""
    result: list[UnitToken] = []
    operator, last_part = "", list[UnitToken]()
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
