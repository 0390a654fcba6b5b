"""Write a checker as one function.

from judge.kit.checker import checker

@checker
def check(given, answer, output):
    if sorted(output.split()) != sorted(answer.split()):
        return "not the same words"
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["checker"]

_RIGHT, _WRONG = 42, 43


def checker(function: Callable[[str, str, str], str | None]) -> None:
    """Call `function(input, answer, output)` now, so put it last in the file.

    It returns None for a right output, else what is wrong. An exception is the checker's fault.
    """
    if len(sys.argv) < 4:
        sys.exit(f"usage: {sys.argv[0]} INPUT ANSWER FEEDBACK_DIR < OUTPUT")
    texts = []
    for path in sys.argv[1:3]:
        with open(path, encoding="utf-8", errors="replace") as file:
            texts.append(file.read())
    complaint = function(texts[0], texts[1], sys.stdin.buffer.read().decode(errors="replace"))
    if complaint is None:
        sys.exit(_RIGHT)
    if not isinstance(complaint, str):
        raise TypeError(f"a checker returns None or a message, not {complaint!r}")
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w", encoding="utf-8") as file:
        file.write(complaint)
    sys.exit(_WRONG)
