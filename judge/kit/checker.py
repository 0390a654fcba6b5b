"""Write a checker as one function that takes three token readers or three texts.

from judge.kit.checker import token_checker

@token_checker
def check(given, answer, output):
    number = given.integer()
    if number % output.integer(2, number - 1):
        return "not a divisor"
"""

from __future__ import annotations

import sys

from judge.kit.verdict import conclude, input_and_answer_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from judge.kit.tokens import Tokens

__all__ = ["checker", "token_checker"]


def checker(function: Callable[[str, str, str], str | None]) -> None:
    """This decorator calls `function(input, answer, output)` at once, so put it last in the file.

    The function returns None for a right output, or else a message that says what is wrong. An
    exception counts as the checker's fault.
    """
    texts = []
    for path in input_and_answer_paths():
        with open(path, encoding="utf-8", errors="replace") as file:
            texts.append(file.read())
    conclude(function(texts[0], texts[1], sys.stdin.buffer.read().decode(errors="replace")))


def token_checker(function: Callable[[Tokens, Tokens, Tokens], str | None]) -> None:
    """Like `checker`, but with a token reader for each text. Malformed or extra output is wrong."""
    from judge.kit.tokens import Output, examine

    examine(function, Output())
