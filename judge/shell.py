"""Quote commands and shorten paths, so that the user can paste them into their shell."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

Word = str | os.PathLike[str]


def command_line(words: Iterable[Word]) -> str:
    return " ".join(map(quoted, words))


def quoted(word: Word) -> str:
    if sys.platform != "win32":
        return shlex.quote(os.fspath(word))
    # Windows accepts forward slashes too, and cmd, PowerShell and Git Bash all leave them alone.
    return quoted_for_windows(os.fspath(word).replace("\\", "/"), is_cmd="PROMPT" in os.environ)


def quoted_for_windows(word: str, *, is_cmd: bool) -> str:
    """Quote a word for cmd or PowerShell.

    Double quotes serve both, unless the word has a character that PowerShell treats specially
    inside them. Then PowerShell gets single quotes.
    """
    if re.fullmatch(r"-|(--)?[\w./][\w./:+-]*", word):
        return word
    if is_cmd or not re.search("[$`“”„]", word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def shown_path(path: os.PathLike[str]) -> str:
    """Return the path relative to the working folder, unless it is on another drive."""
    try:
        return os.path.relpath(path)
    except ValueError:
        return os.fspath(path)
