"""Read a checker's or interactor's arguments, and give its verdict, by the ICPC convention."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_RIGHT, _WRONG = 42, 43


def input_and_answer_paths() -> list[str]:
    if len(sys.argv) < 4:
        sys.exit(f"usage: {sys.argv[0]} INPUT ANSWER FEEDBACK_DIR < OUTPUT")
    return sys.argv[1:3]


def conclude(complaint: object) -> NoReturn:
    """End the program: None accepts the output, and a message refuses it."""
    if complaint is None:
        sys.exit(_RIGHT)
    if not isinstance(complaint, str):
        raise TypeError(f"a checker returns None or a message, not {complaint!r}")
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "wb") as file:
        file.write(complaint.encode(errors="backslashreplace"))
    sys.exit(_WRONG)
