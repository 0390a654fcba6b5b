"""C, C++, Java and the languages that look like them, as tokens."""

from bisect import bisect_right

from pygments.lexer import include
from pygments.lexers.c_cpp import CppLexer
from pygments.token import Comment, Name, Punctuation, String

from judge.languages.c.definitions import definitions
from judge.languages.c.names import shapes
from judge.languages.code import END_OF_LINE, Code
from judge.languages.lexing import lex, quick_rules

_SIGN = r"[][(){},;.~?@]|\+\+|--|->|&&|\|\||::|(?:<<|/(?![/*])|[-+*%&|^<>=!])=?|:"
_PLAIN_TOKEN = rf"""\d[\w']*+|[\w$]++(?!["'])|{_SIGN}"""


class _Lexer(CppLexer):
    """A directive is read as code. `>>` is two tokens, as it may be written `> >`."""

    tokens = {  # noqa: RUF012 (Pygments' own interface)
        "root": [
            *quick_rules(_PLAIN_TOKEN),
            (r"#if\s+0\b", Comment, "if0"),
            (r"#", Punctuation),
            (r"//.*", Comment),
            (r"/\*(?![\s\S]*?\*/).*", Comment),  # one that is never closed takes only its line
            (r'"""[ \t]*\n[\s\S]*?"""', String),  # Java's text block
            include("whitespace"),
            (r"\w+(?<![LuUR8])(?=[\"'])", Name),
            include("statements"),
        ]
    }


def read_code(text: str, deadline: float) -> Code:
    lexer = _Lexer()  # type: ignore[no-untyped-call]
    words, lines = _with_ends_of_directives(*lex(lexer, _PLAIN_TOKEN, text, deadline))
    marked = shapes(words)
    return Code(words, marked, lines, definitions(words, marked), frozenset({"main"}))


def _with_ends_of_directives(
    tokens: list[str], token_lines: list[int], indents: dict[int, str]
) -> tuple[list[str], list[int]]:
    words: list[str] = []
    lines: list[int] = []
    starts, done = [*indents, len(tokens)], 0
    for start in indents:
        if tokens[start : start + 1] == ["#"]:
            stop = starts[bisect_right(starts, start)]
            words += [*tokens[done:stop], END_OF_LINE]
            lines += [*token_lines[done:stop], token_lines[stop - 1]]
            done = stop
    return words + tokens[done:], lines + token_lines[done:]
